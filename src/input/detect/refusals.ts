// Says what a file that holds no boards looks like.

import { InputError } from '../../errors.js';
import { MAX_RECORD_BYTES } from '../../limits.js';
import { quote } from '../../text.js';
import { parseSampleText } from './json-text.js';
import { bytesOf, type Sample } from './sample.js';

const UNPACK = 'unpack it first, or use gzip or zstd';

const PGN = 'PGN games, which hold moves; export their positions as FEN first';
const PLACEMENT = /(?:[1-9pnbrqkaceh]{1,9}\/){7}/i;
/** Enough of a sample to explain it by. */
const GLANCE = 64 << 10;

const SIGNATURES: [start: string | RegExp, description: string][] = [
  ['version https://git-lfs.', 'a Git LFS pointer, not the data; fetch the real file with `git lfs pull`'],
  [/^\s*<(?:!doctype html|html|head|body)/i, 'an HTML page, perhaps an error from a download; fetch the file again'],
  [/^\s*<\?xml/i, 'an XML document, perhaps an error from a download; fetch the file again'],
  ['PK\x03\x04', 'a ZIP archive or a spreadsheet; unpack it, or save the sheet as CSV'],
  ['\xd0\xcf\x11\xe0', 'an Excel workbook; save the sheet as CSV'],
  ['\xfd7zXZ', `an xz archive; ${UNPACK}`],
  [/^BZh\d1AY/, `a bzip2 archive; ${UNPACK}`],
  ['7z\xbc\xaf', `a 7-Zip archive; ${UNPACK}`],
  [/^.{257}ustar/s, 'a tar archive; unpack it and give the folder'],
  ['PAR1', 'Parquet, which is read only from an uncompressed file, not from a pipe or an archive'],
  ['%PDF', 'a PDF document'],
  ['SQLite format', 'an SQLite database; export the table as CSV'],
  ['\x93NUMPY', 'a NumPy array'],
  ['\xff\xfe\0\0', 'UTF-32 text; save it as UTF-8'],
];

function refusal(sample: Sample, description: string): InputError {
  return new InputError('not-boards', `no boards found: this looks like ${description}`, {
    file: sample.name,
    line: 1,
  });
}

export function refuseKnownSignature(sample: Sample): void {
  const head = sample.text.slice(sample.start, 512);
  const known = SIGNATURES.find(([start]) => (typeof start === 'string' ? head.startsWith(start) : start.test(head)));
  if (known) throw refusal(sample, known[1]);
}

export function refuseGames(sample: Sample): InputError {
  return refusal(sample, PGN);
}

export function isBinary(sample: Sample): boolean {
  const head = sample.text.slice(0, 4096);
  let controls = 0;
  for (let at = 0; at < head.length; at++)
    if (head.charCodeAt(at) < 0x20 && !'\t\r\n'.includes(head.charAt(at))) controls++;
  return controls * 20 > head.length;
}

function showStart(line: string): string {
  return `it starts ${quote(bytesOf(line.slice(0, 60)).toString())}`;
}

/** The key of an object's array, when that array holds the boards. */
function findWrapper(head: string): string | undefined {
  return PLACEMENT.test(head) ? /^\s*\{[^[{]*?"(\w+)"\s*:\s*\[/.exec(head)?.[1] : undefined;
}

function describeJson(head: string, firstLine: string): string {
  const wrapper = findWrapper(head);
  if (wrapper) return `JSON with its records inside "${wrapper}"; take them out, as with \`jq -c '.${wrapper}[]'\``;
  if (firstLine === '{') return 'JSON objects that span lines; put each on one line, as with `jq -c .`';
  if (/^\[\s*\{/.test(firstLine) && parseSampleText(firstLine) && PLACEMENT.test(firstLine))
    return "several JSON arrays; join their records, as with `jq -c '.[]'`";
  if (/[:,[]\s*-?(?:NaN|Infinity)\b/.test(head))
    return 'JSON with NaN or Infinity, which JSON lacks; write null instead';
  const advice = 'give a record a line or one array of records, and name the field with --field';
  return `JSON that is broken, cut off or has no field of boards (${showStart(firstLine)}); ${advice}`;
}

function describeText(head: string, firstLine: string): string {
  if (/^1\. ?[a-hN][a-h1-8]/.test(firstLine)) return PGN;
  if (PLACEMENT.test(head)) {
    const advice = 'a FEN must start its line or fill a cell or a JSON field, and quotes must be closed';
    return `text with FENs inside other text (${showStart(firstLine)}); ${advice}`;
  }
  const advice = 'if it holds boards, say how with --from, --field and --rules';
  return `other text, or a table with no field of boards or a quote never closed (${showStart(firstLine)}); ${advice}`;
}

export function refuseUnknown(sample: Sample): InputError {
  if (isBinary(sample)) return refusal(sample, 'binary data');
  const [line = ''] = sample.lines(1);
  const head = sample.text.slice(sample.start, GLANCE);
  // Only a record that never ends makes the sample grow so long.
  if (line && !sample.isWhole && sample.text.length > MAX_RECORD_BYTES && !findWrapper(head)) {
    const cause = 'one of the first records is over the limit of 16 MiB, or a quote or bracket in it is never closed';
    return new InputError('record-too-large', cause, { file: sample.name, line: 1 });
  }
  const describe = /^[[{]/.test(line) ? describeJson : describeText;
  return refusal(sample, describe(head, line));
}
