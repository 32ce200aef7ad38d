// What a name means in an expression: an added column, a result, a field of the input, or some squares.

import { keysOf } from '../../input/field-keys.js';
import type { Layout } from '../../input/layout.js';
import { RULE_SETS } from '../../rules/index.js';
import { needsMoves, RESULT_PREFIX, resultsOf } from '../../schema/columns.js';
import { listNames, quote } from '../../text.js';
import { absenceReason, adviceWithoutGames, resultIn } from '../columns.js';
import { NAME, unquoted } from '../where.js';
import { ExpressionError, type Span, suggest } from './error.js';
import type { StepBuilder, Value } from './step-builder.js';

/** Tags that the first games of a file may well lack. */
const COMMON_TAGS =
  `Event Site Date Round White Black Red ECO Opening Variation Variant TimeControl Termination WhiteTitle
  BlackTitle FEN SetUp`.split(/\s+/);
const BARE_NAME = new RegExp(`^(?:${NAME.source})$`);

/** The masks `e4`, `file_e` and `rank_8`. */
function nameSquares({ rules }: StepBuilder): Map<string, bigint> {
  const masks = new Map<string, bigint>();
  const { width = 0, height = 0 } = RULE_SETS[rules].size ?? {};
  for (let square = 0; square < width * height; square++) {
    const file = String.fromCharCode(97 + (square % width));
    const rank = Math.floor(square / width) + RULE_SETS[rules].firstRank;
    for (const name of [file + rank, `file_${file}`, `rank_${rank}`])
      masks.set(name, (masks.get(name) ?? 0n) | (1n << BigInt(square)));
  }
  return masks;
}

export class Scope {
  readonly added = new Map<string, Value>();
  readonly keys: string[];
  /** The fields that were named, with a warning, though the first records lack them. */
  readonly unsampled = new Set<string>();
  /** Whether `--pov mover` turns the boards with Black to move. */
  readonly turnsBoards: boolean;
  readonly #values: StepBuilder;
  readonly #layout: Layout;
  readonly #squares: Map<string, bigint>;
  readonly #warn: (message: string) => void;

  constructor(values: StepBuilder, layout: Layout, turnsBoards: boolean, warn: (message: string) => void) {
    this.keys = keysOf(layout.fields);
    this.turnsBoards = turnsBoards;
    this.#values = values;
    this.#layout = layout;
    this.#squares = nameSquares(values);
    this.#warn = warn;
  }

  requireGames(name: string, span: Span): void {
    const advice = adviceWithoutGames(this.#values.rules, this.#layout);
    if (advice) throw new ExpressionError(`${name} applies only to games; ${advice}`, span);
  }

  /** A name in backticks is a field if it can be. */
  find(written: string, span: Span): Value | undefined {
    const [values, layout, name] = [this.#values, this.#layout, unquoted(written)];
    const quotedKey = name === written ? undefined : this.keys[layout.fields.findIndex((field) => field.name === name)];
    if (quotedKey !== undefined) return values.field(quotedKey);
    if (this.added.has(name)) return this.added.get(name);
    const result = resultIn(layout, name);
    if (result) {
      const absence = absenceReason(result, values.rules, layout);
      if (absence) throw new ExpressionError(absence, span);
      return values.column(result);
    }
    if (this.keys.includes(name) || (layout.format === 'pgn' && COMMON_TAGS.includes(name))) return values.field(name);
    const squares = this.#squares.get(name.startsWith(RESULT_PREFIX) ? name.slice(RESULT_PREFIX.length) : name);
    if (squares !== undefined) return { type: 'mask', step: values.mask(squares) };
    if (written === 'true' || written === 'false') return { type: 'truth', step: values.truth(written === 'true') };
    return undefined;
  }

  resolve(written: string, span: Span): Value {
    const found = this.find(written, span);
    if (found) return found;
    const { hasRecords, mayHaveMoreFields, moves } = this.#layout;
    const name = unquoted(written);
    // An empty input may have any field.
    if (!hasRecords) return this.#values.field(name);
    if (mayHaveMoreFields && name !== written) {
      this.unsampled.add(name);
      this.#warn(`the first records have no field ${quote(name)}; it stays empty unless later ones do`);
      return this.#values.field(name);
    }
    const columns = [
      ...this.added.keys(),
      ...resultsOf(this.#values.rules).filter((name) => moves || !needsMoves(name)),
    ];
    const nearest = suggest(name, [...this.keys, ...columns, ...this.#squares.keys()], (other) =>
      BARE_NAME.test(other) ? other : `\`${other}\``,
    );
    const later = mayHaveMoreFields ? '; put one that only later records have in backticks' : '';
    throw new ExpressionError(`nothing is named ${quote(name)}${nearest || '; text goes in quotes'}`, span, [
      `The columns are ${columns.join(', ')}.`,
      `The fields are ${listNames(this.keys)}${later}.`,
    ]);
  }
}
