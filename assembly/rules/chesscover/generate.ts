import { ascii, LF, writeByte } from '../../core/bytes';
import { randomBelow, randomBits } from '../../generate/random';
import { PIECE_LETTERS } from './letters';

/** Each board has its own share of pieces, from 2% to 26%. */
export function writeRandomGrid(out: usize, width: u32, height: u32): usize {
  const letters = changetype<usize>(PIECE_LETTERS);
  const threshold: u32 = ((200 + randomBelow(2401)) << 16) / 10000;
  for (let row: u32 = 0; row < height; row++) {
    for (let file: u32 = 0; file < width; file++) {
      const bits = <u32>randomBits();
      const piece: u32 = load<u16>(letters + (((bits >> 16) * 5) >> 16) * 2);
      out = writeByte(out, select<u32>(piece, ascii('U'), (bits & 0xffff) < threshold));
    }
    out = writeByte(out, LF);
  }
  return writeByte(out, LF);
}
