// Guesses the encoding of PGN that is not UTF-8.

import { Input } from '../../../assembly/abi.js';
import { isUtf8, toLatin1, toUtf8 } from '../../engine/utf8.js';
import type { Sample } from './sample.js';
import { type MoveHints, tryGames } from './trial.js';

/** This much of a sample, from its first byte above ASCII, is enough to guess by. */
const HEAD_LENGTH = 64 << 10;

const UTF8_CHARACTER = /[\xc2-\xdf][\x80-\xbf]|[\xe0-\xef][\x80-\xbf]{2}|[\xf0-\xf4][\x80-\xbf]{3}/g;
const CHINESE_MOVE = /[进進退平][一二三四五六七八九１-９1-9]/g;
const count = (text: string, pattern: RegExp): number => text.match(pattern)?.length ?? 0;

/**
 * Whether pairs of bytes are spread as those of Chinese are. Single-byte alphabets, such as Windows-1251, keep their
 * letters above 0xBF, and the small ones where Chinese has only rare characters.
 */
function isSpreadLikeChinese(pairs: string[]): boolean {
  const rare = pairs.filter((pair) => pair.charCodeAt(0) >= 0xd8).length;
  const low = pairs.filter((pair) => /[^\xc0-\xff]/.test(pair)).length;
  return rare * 2 <= pairs.length && (pairs.length < 8 || low * 4 >= pairs.length);
}

/**
 * Detects GBK or Big5, whose second bytes can look like brackets, so that the input must be decoded before it is read.
 * Latin-1 needs no decoding, since the core converts each text that is not UTF-8.
 */
export function findChineseEncoding({ text }: Sample, hints: MoveHints): string | undefined {
  if (isUtf8(toLatin1(text))) return undefined;
  const start = Math.max(text.search(/[\x80-\xff]/), 0);
  const head = text.slice(start, start + HEAD_LENGTH);
  if (count(head.replace(UTF8_CHARACTER, ''), /[\x80-\xff]/g) * 2 < count(head, /[\x80-\xff]/g)) return undefined;
  const pairs = head.match(/[\x80-\xff]./gs) ?? [];
  // Accented letters mostly stand alone. Simplified characters are two high bytes, and so is more than half of Big5.
  const share = pairs.filter((pair) => pair.charCodeAt(1) >= 0x80).length / pairs.length;
  if (pairs.length < 2 || share < 1 / 3) return undefined;
  const isChineseText = /[\x80-\xff]{4}/.test(head) && isSpreadLikeChinese(pairs);
  const readings = (share > 0.95 ? ['gbk', 'big5'] : ['big5', 'gbk'])
    .map((encoding) => ({ encoding, text: new TextDecoder(encoding).decode(toLatin1(head), { stream: true }) }))
    .map(({ encoding, text }) => ({ encoding, moves: count(text, CHINESE_MOVE), lost: count(text, /\ufffd/g) }))
    .filter(({ moves, lost }) => moves > lost || (lost * 100 <= pairs.length && isChineseText));
  const encoding = readings.sort((a, b) => b.moves - a.moves)[0]?.encoding;
  if (!encoding) return undefined;
  // A wrong guess makes one character of a letter and the brace after it, and so loses moves.
  const bytes = toLatin1(text.slice(0, start + HEAD_LENGTH));
  const pliesIn = (games: Uint8Array): number => tryGames(games, Input.Pgn, hints).plies;
  return pliesIn(toUtf8(new TextDecoder(encoding).decode(bytes))) >= pliesIn(bytes) ? encoding : undefined;
}
