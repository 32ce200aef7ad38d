// The function `hash`, from its definition.

function mix(hash: bigint, word: bigint): bigint {
  let z = BigInt.asUintN(64, (hash ^ word) + 0x9e3779b97f4a7c15n);
  z = BigInt.asUintN(64, (z ^ (z >> 30n)) * 0xbf58476d1ce4e5b9n);
  z = BigInt.asUintN(64, (z ^ (z >> 27n)) * 0x94d049bb133111ebn);
  return z ^ (z >> 31n);
}

export function hashOf(text: string): bigint {
  const bytes = Buffer.from(text);
  const padded = Buffer.concat([bytes], Math.ceil(bytes.length / 8) * 8);
  const words = Array.from({ length: padded.length / 8 }, (_, at) => padded.readBigUInt64LE(8 * at));
  return words.reduce(mix, mix(0n, BigInt(bytes.length)));
}
