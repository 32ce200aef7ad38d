// A few boards, and a small dataset for each reader that holds them among bad records.
import { referenceChess, referenceChessCover, referenceXiangqi, uvaToFen } from '../reference/index.js';

export const ROOK = '4k3/8/8/8/8/8/8/4K2R w K - 0 1';
export const MATE = 'R3k3/8/4K3/8/8/8/8/8 b - - 0 1';
export const CHECK = '4k3/8/8/1B6/8/8/8/4K3 b - - 3 9';
export const XIANGQI = '3k5/R8/9/9/9/9/9/9/9/4K4 b - - 0 1';

export interface Part {
  /** With whatever parts it from the next record. */
  text: string;
  /** A good record's result. */
  safe?: number;
  /** A bad record's code, and how far below its first line the fault is. */
  fault?: [code: string, lines: number];
}

export interface Dataset {
  name: string;
  /** What detection would find. */
  hints: object;
  head: string;
  parts: Part[];
  tail: string;
}

const chess = (text: string, fen: string): Part => ({ text, safe: referenceChess(fen).safe });
const cover = (text: string, rows: string): Part => ({ text, safe: referenceChessCover(rows.split('/')).safe });
const uva = (text: string): Part => ({ text, safe: referenceXiangqi(uvaToFen(text)).safe });
const bad = (text: string, code: string, lines = 0): Part => ({ text, fault: [code, lines] });

export const DATASETS: Dataset[] = [
  {
    name: 'grid',
    hints: { from: 'grid' },
    head: '',
    parts: [
      cover('UUU\nUPU\nUUU\n\n', 'UUU/UPU/UUU'),
      cover('UUUU\nQUUU\nUUUU\n\n\n\n', 'UUUU/QUUU/UUUU'),
      bad('UUU\nUXU\nUUU\n\n', 'unknown-letter', 1),
      cover('UUU/KUU\n', 'UUU/KUU'),
      cover('{"UR","UU"}\n', 'UR/UU'),
      cover('uuuuuuuuuuuuuuuuuub\nuuuuuuuuuuuuuuuuuuu\n \n', `${'U'.repeat(18)}B/${'U'.repeat(19)}`),
      bad('UU\nUU\nUUU\n\n', 'row-length', 2),
      cover('U\n\n', 'U'),
      cover('UU\nUU\n', 'UU/UU'),
    ],
    tail: '',
  },
  {
    name: 'uva',
    hints: { from: 'uva' },
    head: '',
    parts: [
      uva('2 1 4\nG 10 5\nR 6 4\n\n'),
      uva('3 1 5\nH 4 5\nG 10 5\nC 7 5\n\n'),
      bad('2 1 4\nG 10 5\nR 11 4\n\n', 'off-board', 2),
      uva('2 2 6 g 8 4 r 10 9\n0 0 0\n'),
      uva('2\n3 4\nG 9\n6 H 5 5\n'),
      bad('3 1 4\nG 10 5\nR 6 4\n', 'piece-count'),
      uva('1 1 6\nG 10 4\n'),
      bad('2 1 4\nX 1 1\nG 10 5\n\n', 'bad-piece', 1),
      uva('2 3 5\nC 5 5\nG 10 4\n'),
    ],
    tail: '\n0 0 0\n',
  },
  {
    name: 'fen',
    hints: { from: 'fen', rules: 'chess' },
    head: '# positions\n',
    parts: [
      chess(`${ROOK}\n`, ROOK),
      chess(`${MATE} ;D1 0\n\n`, MATE),
      bad('4k3/8/8/8/8/8/8/4K3 x\n[Event "a"]\n', 'bad-side'),
      chess(`[FEN "${CHECK}"]\n`, CHECK),
      bad(`${XIANGQI}\n`, 'wrong-rules'),
      chess(`${MATE}\n`, MATE),
    ],
    tail: '',
  },
  {
    name: 'csv',
    hints: { from: 'csv', rules: 'chess', delimiter: ',', header: true, field: 2 },
    head: 'id,fen,note\n',
    parts: [
      chess(`1,${ROOK},"two\nlines, ""quoted""\n"\n`, ROOK),
      chess(`2,"${MATE}",5" tall\n\n`, MATE),
      bad(`3,${ROOK}\n`, 'too-few-fields'),
      chess(`4,${CHECK},\n,,\n`, CHECK),
      bad('5,8/8,x\n', 'rank-count'),
      chess(`6,${MATE},end\n`, MATE),
    ],
    tail: '',
  },
  {
    name: 'tsv',
    hints: { from: 'tsv', rules: 'chesscover', header: false, field: 2 },
    head: '',
    parts: [
      cover('1\tUU/UP\t"a\tb\nc"\n', 'UU/UP'),
      cover('2\t"[""UUU"",""KUU""]"\t""\n', 'UUU/KUU'),
      bad('3\tUU/UU\ta\tb\n', 'too-many-fields'),
      cover('4\tUUU/UUB\ta,b\n', 'UUU/UUB'),
      bad('5\t\tx\n', 'empty-board'),
      cover('6\tUU/UU\tend\n', 'UU/UU'),
    ],
    tail: '',
  },
  {
    name: 'JSON Lines',
    hints: { from: 'json', rules: 'chess', field: 'at.fen' },
    head: '',
    parts: [
      chess(`{"at":{"fen":"${ROOK}"},"n":[1,{"a":"}\\n"}]}\n`, ROOK),
      chess(`{ "n": -1.5e3, "at": { "fen": "${MATE.replaceAll('/', '\\/')}" } }\n\n`, MATE),
      bad('{"at":{"fen":"4k3\n', 'bad-json'),
      chess(`{"at":{"fen":"${CHECK}"}}\n`, CHECK),
      bad('{"n":true}\n', 'missing-field'),
      chess(`{"at":{"fen":"${MATE}"}}\n`, MATE),
    ],
    tail: '',
  },
  {
    name: 'a JSON array',
    hints: { from: 'json', rules: 'chesscover', field: 'rows' },
    head: '[\n',
    parts: [
      cover('{"rows":["UU","UP"],"n":"],\\"["},\n', 'UU/UP'),
      cover('{\n "rows": [\n  "UUU",\n  "KUU"\n ]\n},\n', 'UUU/KUU'),
      bad('{"rows":"UU/UU",\n"n":tru},\n', 'bad-json', 1),
      cover('{"rows":"UUU/UUB","n":[[],{}]},\n', 'UUU/UUB'),
      bad('{"rows":7},\n', 'not-a-board'),
      cover('{"rows":"UU/UU"}\n', 'UU/UU'),
    ],
    tail: ']\n',
  },
];

export const textOf = ({ head, parts, tail }: Dataset): string => head + parts.map(({ text }) => text).join('') + tail;

export const RESULTS = { columns: 'index,safe,error', onError: 'keep' };

/** What the dataset gives with the options in `RESULTS`. */
export function expectedOf({ head, parts }: Dataset) {
  const countLines = (text: string) => text.split('\n').length - 1;
  const rows = parts.map(({ safe, fault }, index) => `${[index + 1, safe, fault?.[0]].join()}\n`);
  const rejects = parts.flatMap(({ fault }, index) => {
    const before = parts.slice(0, index).reduce((lines, { text }) => lines + countLines(text), countLines(head));
    return fault ? [{ code: fault[0], index: index + 1, line: before + fault[1] + 1 }] : [];
  });
  return { text: `index,safe,error\n${rows.join('')}`, rejects };
}
