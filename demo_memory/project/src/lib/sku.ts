export function isValidSku(sku: string): boolean {
  return /^[A-Z0-9-]{1,16}$/.test(sku);
}
