import type { Random } from './random.js';

/** Raise it for a longer search. */
export const ROUNDS = Number(process.env.ATTACKMAP_MUTATIONS ?? 80);

/** A few edits, mostly with the bytes that mean something to a reader. */
export function mutate(random: Random, original: Uint8Array, tellingBytes: Uint8Array): Buffer {
  const bytes = [...original];
  for (let edits = random.between(1, 3); edits > 0; edits--) {
    const at = random.between(0, bytes.length - 1);
    const byte = random.chance(0.8) ? random.pick(tellingBytes) : random.between(0, 255);
    const from = random.between(0, bytes.length);
    random.pick([
      () => bytes.splice(at, 1, byte),
      () => bytes.splice(at, 0, byte),
      () => bytes.splice(at, random.pick([1, 1, 2, 9])),
      () => bytes.splice(at, 0, ...bytes.slice(from, from + random.between(1, 40))),
    ])();
  }
  return Buffer.from(bytes);
}
