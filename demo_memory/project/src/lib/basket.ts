import { shippingFor, type Zone } from "../config/shipping";

export type Line = { sku: string; priceCents: number; quantity: number };

export function basketTotal(lines: Line[], discountCents: number, zone: Zone): number {
  const subtotal = lines.reduce((sum, line) => sum + line.priceCents * line.quantity, 0);
  const discounted = Math.max(0, subtotal - discountCents);
  return discounted + shippingFor(zone, discounted);
}
