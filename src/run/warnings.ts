import { Warning } from '../../assembly/abi.js';

/** What to say, once in a run, for each warning of the core. */
const CORE_WARNINGS: [Warning, string][] = [
  [Warning.NoSide, 'a FEN has no side to move, so White moves; --side w, b or FIELD says who does'],
  [
    Warning.Formula,
    "a cell that a spreadsheet would run as a formula was given a leading '; --no-escape-formulas leaves such cells alone",
  ],
  [
    Warning.NotUtf8,
    'text that is not UTF-8 was written as U+FFFD; csv and tsv output keep the bytes of CSV and FEN input, and --encoding decodes them',
  ],
  [
    Warning.Comment,
    'text after a FEN is left out; a table can have it as the column comment, as with --columns board,comment',
  ],
  [Warning.Variant, "a FEN has a variant's extra field, such as +0+3, which is ignored: the usual rules apply"],
  [Warning.OtherLines, 'its FENs follow a keyword, so its other lines are skipped'],
  [Warning.NotFinite, 'NaN or Infinity was written as null, since JSON lacks them; other formats keep them'],
  [Warning.NoMoves, 'a record has no moves and no result, so it gives only the starting position'],
  [Warning.SecondGame, 'a field or a line holds a second game, which is left out; give each game its own'],
  [
    Warning.Latin1,
    'a tag or comment that is not UTF-8 was read as Latin-1 (windows-1252); --encoding names another encoding',
  ],
  [
    Warning.LateField,
    'a record past the first ones has a field with the name of a result in --columns, and the result was written; for the field, move such a record to the top',
  ],
];

/** Passes each warning of a run on once. */
export class Warnings {
  readonly #onWarning: ((message: string) => void) | undefined;
  readonly #messages = new Set<string>();
  readonly #encodings = new Set<string>();
  #coreBits = 0;

  constructor(onWarning: ((message: string) => void) | undefined) {
    this.#onWarning = onWarning;
  }

  readonly warn = (message: string): void => {
    if (!this.#onWarning || this.#messages.has(message)) return;
    this.#messages.add(message);
    this.#onWarning(message);
  };

  /** Each encoding that was guessed is named only for the first file that has it. */
  warnOfEncoding(file: string, encoding: string): void {
    if (this.#encodings.has(encoding)) return;
    this.#encodings.add(encoding);
    this.warn(`${file}: it is not UTF-8, and was read as ${encoding}; if that is wrong, give --encoding`);
  }

  warnOfCutOff(file: string, line: number): void {
    this.warn(
      `${file}:${line}: this game may be cut off: its Result tag is decided, but its moves end without a result`,
    );
  }

  /** `bits` are those of `Warning`. Each is given only for the first file that has it. */
  warnFromCore(file: string, bits: number): void {
    for (const [bit, message] of CORE_WARNINGS) if (bits & bit & ~this.#coreBits) this.warn(`${file}: ${message}`);
    this.#coreBits |= bits;
  }
}
