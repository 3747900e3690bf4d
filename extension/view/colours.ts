/** Each with the hue at which it ends. */
const HUES: [name: string, end: number][] = [
  ['red', 15],
  ['orange', 45],
  ['yellow', 70],
  ['green', 165],
  ['cyan', 195],
  ['blue', 260],
  ['purple', 310],
  ['pink', 345],
];

/** The everyday word for a computed `rgb()` colour. */
export function colourName(colour: string): string {
  const [red = 0, green = 0, blue = 0] = colour.match(/[\d.]+/g)?.map(Number) ?? [];
  const [most, least] = [Math.max(red, green, blue), Math.min(red, green, blue)];
  if (most - least < 24) return most < 50 ? 'black' : least > 235 ? 'white' : 'grey';
  const angle = Math.atan2(Math.sqrt(3) * (green - blue), 2 * red - green - blue);
  const hue = ((angle * 180) / Math.PI + 360) % 360;
  return HUES.find(([, end]) => hue < end)?.[0] ?? 'red';
}
