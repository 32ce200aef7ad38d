// Has the core read the FEN that `position` or `includes` is given.

import { Input, Output, Warning } from '../../../assembly/abi.js';
import { encodePlan } from '../../engine/plan.js';
import { sharedCore } from '../../engine/shared-core.js';
import { toUtf8 } from '../../engine/utf8.js';
import { ValuesReader } from '../../engine/values.js';
import type { RuleSet } from '../../rules/index.js';
import { type ResultColumn, storageOf } from '../../schema/columns.js';
import { describeFault } from '../../schema/faults.js';
import { quote } from '../../text.js';
import { ExpressionError } from './error.js';
import type { Term } from './term.js';

interface ReadFen {
  columns: Map<ResultColumn, unknown>;
  hasSide: boolean;
}

/** Throws unless the term is one well-formed FEN or placement, in quotes. */
export function readFen(rules: RuleSet, term: Term, columns: ResultColumn[]): ReadFen {
  const text = term.type === 'text' ? term.literal?.trim() : undefined;
  if (!text || /[\r\n]/.test(text)) throw new ExpressionError('write one FEN in quotes here', term);
  const core = sharedCore();
  const bytes = toUtf8(text);
  const cells = ['comment' as const, ...columns].map((source) => ({ source }));
  core.load(encodePlan({ rules, input: Input.Board, output: Output.Values, cells }), bytes);
  const { badRecords, output, warnings } = core.processFirst();
  if (badRecords[0]) throw new ExpressionError(`the FEN is wrong: ${describeFault(badRecords[0], rules)}`, term);
  const reader = new ValuesReader(output);
  reader.nextRow();
  const comment = reader.nextValue('text');
  if (comment) throw new ExpressionError(`the FEN is wrong: ${quote(String(comment))} is no part of one`, term);
  return {
    columns: new Map(columns.map((column) => [column, reader.nextValue(storageOf(column, rules))])),
    hasSide: !(warnings & Warning.NoSide),
  };
}
