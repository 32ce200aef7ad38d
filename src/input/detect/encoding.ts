// Guesses the encoding of PGN that is not UTF-8.

import { isUtf8 } from '#platform';
import { Input } from '../../../assembly/abi.js';
import { decodeText } from '../../codecs/decode.js';
import { toLatin1, toUtf8 } from '../../engine/utf8.js';
import type { Sample } from './sample.js';
import { type MoveHints, tryGames } from './trial.js';

/** This much of a sample, from its first byte above ASCII, is enough to guess by. */
const HEAD_LENGTH = 64 << 10;

const UTF8_CHARACTER = /[\xc2-\xdf][\x80-\xbf]|[\xe0-\xef][\x80-\xbf]{2}|[\xf0-\xf4][\x80-\xbf]{3}/g;
export const DIRECTIONS = '进進退平';
const CHINESE_MOVE = new RegExp(`[${DIRECTIONS}][一二三四五六七八九１-９1-9]`, 'g');
const count = (text: string, pattern: RegExp): number => text.match(pattern)?.length ?? 0;

/** Counts of the pairs that a text has if each byte above ASCII is taken to start a character of two bytes. */
interface Pairs {
  all: number;
  /** Those whose second byte is above ASCII too. */
  high: number;
  /** Those that start where Chinese has only rare characters. */
  rare: number;
  /** Those that have a byte below 0xC0. */
  low: number;
  /** The bytes above ASCII, with a last one that has no second. */
  highBytes: number;
}

function countPairs(bytes: Uint8Array): Pairs {
  const pairs = { all: 0, high: 0, rare: 0, low: 0, highBytes: 0 };
  for (let at = 0; at < bytes.length; at++) {
    const first = bytes[at] as number;
    if (first < 0x80) continue;
    pairs.highBytes++;
    if (++at === bytes.length) break;
    const second = bytes[at] as number;
    pairs.all++;
    pairs.high += second >> 7;
    pairs.highBytes += second >> 7;
    pairs.rare += Number(first >= 0xd8);
    pairs.low += Number(Math.min(first, second) < 0xc0);
  }
  return pairs;
}

/**
 * Whether pairs of bytes are spread as those of Chinese are. Single-byte alphabets, such as Windows-1251, keep their
 * letters above 0xBF, and the small ones where Chinese has only rare characters.
 */
function isSpreadLikeChinese({ all, rare, low }: Pairs): boolean {
  return rare * 2 <= all && (all < 8 || low * 4 >= all);
}

/**
 * Detects GBK or Big5, whose second bytes can look like brackets, so that the input must be decoded before it is read.
 * Latin-1 needs no decoding, since the core converts each text that is not UTF-8.
 */
export function findChineseEncoding({ text }: Sample, hints: MoveHints): string | undefined {
  const bytes = toLatin1(text);
  if (isUtf8(bytes)) return undefined;
  const start = Math.max(text.search(/[\x80-\xff]/), 0);
  const head = text.slice(start, start + HEAD_LENGTH);
  const headBytes = bytes.subarray(start, start + HEAD_LENGTH);
  const pairs = countPairs(headBytes);
  if ((head.length - head.replace(UTF8_CHARACTER, '').length) * 2 > pairs.highBytes) return undefined;
  // Accented letters mostly stand alone. Simplified characters are two high bytes, and so is more than half of Big5.
  const share = pairs.high / pairs.all;
  if (pairs.all < 2 || share < 1 / 3) return undefined;
  const isChineseText = /[\x80-\xff]{4}/.test(head) && isSpreadLikeChinese(pairs);
  const readings = (share > 0.95 ? ['gbk', 'big5'] : ['big5', 'gbk'])
    .map((encoding) => ({ encoding, text: decodeText(headBytes, encoding, false) }))
    .map(({ encoding, text }) => ({ encoding, moves: count(text, CHINESE_MOVE), lost: count(text, /\ufffd/g) }))
    .filter(({ moves, lost }) => moves > lost || (lost * 100 <= pairs.all && isChineseText));
  const encoding = readings.sort((a, b) => b.moves - a.moves)[0]?.encoding;
  if (!encoding) return undefined;
  // A wrong guess makes one character of a letter and the brace after it, and so loses moves.
  const games = bytes.subarray(0, start + HEAD_LENGTH);
  const pliesIn = (games: Uint8Array): number => tryGames(games, Input.Pgn, hints).plies;
  const undecoded = pliesIn(games);
  return !undecoded || pliesIn(toUtf8(decodeText(games, encoding))) >= undecoded ? encoding : undefined;
}
