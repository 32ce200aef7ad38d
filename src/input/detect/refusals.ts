// Says what a file that holds no boards looks like.

import { InputError } from '../../errors.js';
import { MAX_RECORD_BYTES } from '../../limits.js';
import { quote } from '../../text.js';
import type { Hints } from '../layout.js';
import { pipeThrough, refusal } from './advice.js';
import { refuseJsonForm } from './json-refusals.js';
import { type Sample, textOf } from './sample.js';

const PLACEMENT = /(?:[1-9pnbrqkaceh]{1,9}\/){7}/i;
const DASHED_PLACEMENT = '([1-8pnbrqkPNBRQK]{1,8}-){7}[1-8pnbrqkPNBRQK]{1,8}';
const TAR_NAME = /\.(?:tar\.\w+|txz|tbz2?)$/i;
/** This much of a sample is enough to describe it by. */
const HEAD_LENGTH = 64 << 10;

const UNTAR = 'tar -xOf -';

const WXF = 'a WXF file; save its games as PGN, in which WXF moves are read';
const DHTMLXQ = 'a game in DhtmlXQ; save it as PGN';
const CHESSBASE_NAME = /\.2?cb[a-z]{1,3}$/i;

const SIGNATURES: [start: string | RegExp, description: string, unpacker?: string][] = [
  ['version https://git-lfs.', 'a Git LFS pointer, not the data; fetch the real file with `git lfs pull`'],
  [/^\s*<(?:!doctype html|html|head|body)/i, 'an HTML page, perhaps an error from a download; fetch the file again'],
  [/^\s*<\?xml/i, 'an XML document, perhaps an error from a download; fetch the file again'],
  [
    'PK\x03\x04',
    'a spreadsheet, which must be saved as CSV, or a ZIP archive, which is read only from a file named *.zip',
  ],
  ['\xd0\xcf\x11\xe0', 'an Excel workbook; save the sheet as CSV'],
  ['\xfd7zXZ', 'an xz archive', 'xz -dc'],
  [/^BZh\d1AY/, 'a bzip2 archive', 'bzip2 -dc'],
  ['7z\xbc\xaf', 'a 7-Zip archive; unpack it first'],
  [/^.{257}ustar/s, 'a tar archive', UNTAR],
  ['PAR1', 'Parquet, which is read only from an uncompressed file, not from a pipe or an archive'],
  [/^\s*FORMAT[ \t]+WXF/, WXF],
  [/^\s*\[DhtmlXQ/i, DHTMLXQ],
  ['%PDF', 'a PDF document'],
  ['SQLite format', 'an SQLite database; export the table as CSV'],
  ['\x93NUMPY', 'a NumPy array'],
  ['\xff\xfe\0\0', 'UTF-32 text; save it as UTF-8'],
];

export function refuseKnownSignature(sample: Sample): void {
  const head = sample.text.slice(sample.start, 512);
  const known = SIGNATURES.find(([start]) => (typeof start === 'string' ? head.startsWith(start) : start.test(head)));
  if (!known) return;
  const [, description, unpacker] = known;
  if (!unpacker) throw refusal(sample, description);
  const filter = unpacker !== UNTAR && TAR_NAME.test(sample.name) ? `${unpacker} | ${UNTAR}` : unpacker;
  const ofMany = filter.endsWith(UNTAR) ? ', or if it holds several files, unpack it and give the folder' : '';
  throw refusal(sample, `${description}; ${pipeThrough(sample, filter)}${ofMany}`);
}

export function isBinary({ text }: Pick<Sample, 'text'>): boolean {
  const head = text.slice(0, 4096);
  let controls = 0;
  for (let at = 0; at < head.length; at++)
    if (head.charCodeAt(at) < 0x20 && !'\t\r\n'.includes(head.charAt(at))) controls++;
  return controls * 20 > head.length;
}

function showStart(line: string): string {
  return `it starts ${quote(textOf(line.slice(0, 60)))}`;
}

function describeJson(firstLine: string): string {
  const advice = 'give a record a line or one array of records, and name the field with --field';
  return `JSON that is broken, cut off or has no field of boards (${showStart(firstLine)}); ${advice}`;
}

function describeText(sample: Sample, firstLine: string): string {
  const head = sample.text.slice(sample.start, HEAD_LENGTH);
  if (PLACEMENT.test(head)) {
    const advice = 'a FEN must start its line or fill a cell or a JSON field, and quotes must be closed';
    return `text with FENs inside other text (${showStart(firstLine)}); ${advice}`;
  }
  if (new RegExp(DASHED_PLACEMENT).test(head)) {
    const remedy = pipeThrough(sample, `grep -oE '${DASHED_PLACEMENT}' | tr - /`);
    return `placements with dashes for slashes, as in the names of pictures; ${remedy}`;
  }
  const advice = 'if it holds boards, say how with --from, --field and --rules, or name its moves with --play';
  return `other text, or a table with no field of boards or a quote never closed (${showStart(firstLine)}); ${advice}`;
}

/** The formats of games that have no sure signature, and so are named only once no boards were found. */
function describeGameFormat(sample: Sample): string | undefined {
  const head = sample.text.slice(sample.start, HEAD_LENGTH);
  if (/\[DhtmlXQ/i.test(head)) return DHTMLXQ;
  if (/^[ \t]*START[ \t]*\{/m.test(head)) return WXF;
  if (head.startsWith('XQ') && head.charCodeAt(2) < 0x20 && head.includes('\0')) return 'a game in XQF; save it as PGN';
  const isChessBase = CHESSBASE_NAME.test(sample.name) || /^\0\0[$,]\0\./.test(head);
  return isChessBase ? 'a ChessBase database; save its games as PGN' : undefined;
}

export function refuseUnknown(sample: Sample, { from }: Hints): InputError {
  const ofGames = describeGameFormat(sample);
  if (ofGames) return refusal(sample, ofGames);
  if (isBinary(sample)) return refusal(sample, 'binary data');
  const [line = ''] = sample.lines(1);
  if (from === 'pgn') return refusal(sample, `text without a game in PGN (${showStart(line)}); drop or change --from`);
  const isJson = /^[[{]/.test(line);
  const ofForm = isJson && refuseJsonForm(sample);
  if (ofForm) return ofForm;
  // Only a record that never ends makes the sample grow so long.
  if (line && !sample.isWhole && sample.text.length > MAX_RECORD_BYTES) {
    const cause = 'one of the first records is over the limit of 16 MiB, or a quote or bracket in it is never closed';
    return new InputError('record-too-large', cause, { file: sample.name, line: 1 });
  }
  return refusal(sample, isJson ? describeJson(line) : describeText(sample, line));
}
