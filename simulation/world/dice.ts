/** The only source of chance. It also stands where the product takes its ids from `node:crypto`. */
export { createHash } from 'node:crypto';

let state = 0;

export function seedDice(seed: number): void {
  state = seed;
}

/** SplitMix32, whose neighbouring seeds have nothing in common. */
function roll(): number {
  state = (state + 0x9e3779b9) | 0;
  let mixed = Math.imul(state ^ (state >>> 16), 0x21f0aaad);
  mixed = Math.imul(mixed ^ (mixed >>> 15), 0x735a2d97);
  return ((mixed ^ (mixed >>> 15)) >>> 0) / 2 ** 32;
}

export const randomInt = (below: number): number => Math.floor(roll() * below);
export const randomUUID = (): string => roll().toString(16).slice(2).padEnd(8, '0');
export const chance = (odds: number): boolean => roll() < odds;
export const pick = <T>(choices: readonly T[]): T => choices[randomInt(choices.length)] as T;
