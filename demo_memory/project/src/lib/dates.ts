export function formatOrderDate(placedAt: Date, locale: string): string {
  return placedAt.toLocaleDateString(locale, { timeZone: "Asia/Seoul" });
}
