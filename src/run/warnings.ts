import { Warning } from '../../assembly/abi.js';

/** What to say, once in a run, for each warning of the core. */
export const WARNINGS: [Warning, string][] = [
  [Warning.NoSide, 'a FEN has no side to move, so White moves'],
  [
    Warning.Formula,
    "a cell that a spreadsheet would run as a formula was given a leading '; --no-escape-formulas leaves such cells alone",
  ],
  [
    Warning.NotUtf8,
    'text that is not UTF-8 was written as U+FFFD; csv and tsv output keep the bytes of CSV and FEN input',
  ],
];
