const RATES = {
  domestic: { priceCents: 590, freeFromCents: 6000 },
  international: { priceCents: 1400, freeFromCents: 15000 },
};

export type Zone = keyof typeof RATES;

export function shippingFor(zone: Zone, subtotalCents: number): number {
  const rate = RATES[zone];
  return subtotalCents >= rate.freeFromCents ? 0 : rate.priceCents;
}
