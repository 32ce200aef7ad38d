// Warns of a field that an expression reads as a number, when none of an input's first records has one there.

import { CellType, Needs, Output } from '../../assembly/abi.js';
import type { Core } from '../engine/core.js';
import { encodePlan, type PlanCell } from '../engine/plan.js';
import { ValuesReader } from '../engine/values.js';
import { InputError } from '../errors.js';
import type { ChunkBody } from '../input/chunk-body.js';
import { type Dataset, RecordTooLarge } from '../input/dataset.js';
import type { Layout } from '../input/layout.js';
import { readingPlan } from '../input/reading-plan.js';
import { FieldTable } from '../plan/cells.js';
import { StepBuilder } from '../plan/expressions/step-builder.js';
import type { ChunkWork } from '../plan/output-plan.js';
import { chooseRules } from '../plan/rules.js';
import type { Settings } from '../plan/settings.js';
import type { RuleSet } from '../rules/index.js';
import type { ValueCell } from '../schema/columns.js';
import { plural, quote } from '../text.js';
import { runExclusive, solveChunk } from './solve-chunk.js';

const EXAMPLE_LENGTH = 40;

/** Has the core give each field twice for each record: as a number, and as text. */
function workFor(layout: Layout, rules: RuleSet, keys: string[]): ChunkWork {
  const values = new StepBuilder(rules);
  const cellOf = (step: number, type: ValueCell): PlanCell => ({
    source: { step, type, needs: Needs.Board, isOptional: true },
  });
  const cells = keys.flatMap((key) => {
    const field = values.field(key);
    return [cellOf(values.asNumber(field), CellType.Real), cellOf(field.step, CellType.Text)];
  });
  const table = new FieldTable(layout);
  const read = keys.map((key) => table.numberOf(key));
  const plan = encodePlan({
    ...readingPlan(layout),
    keys: table.keys,
    plies: layout.plies && { first: 0, last: 0 },
    output: Output.Values,
    cells,
    program: { steps: values.steps, fields: read },
  });
  return { plan };
}

/** The input must have records. */
export async function numberFieldWarnings(
  dataset: Dataset<ChunkBody>,
  settings: Settings,
  core: Core,
): Promise<string[]> {
  const { name, layout } = dataset;
  const [rules, expressions] = await chooseRules(layout, settings);
  const keys = expressions?.numberKeys ?? [];
  if (!keys.length) return [];
  /** The first value of each field that has not been a number yet. */
  const examples = new Map<string, unknown>(keys.map((key) => [key, null]));
  let records = 0;
  const sample = async (): Promise<void> => {
    const { body, isLast } = await dataset.firstChunk();
    for await (const { outputs } of solveChunk(core, { ...workFor(layout, rules, keys), body, isLast })) {
      for (const rows = new ValuesReader(outputs[0] ?? new Uint8Array()); rows.hasRow && examples.size; records++) {
        rows.nextRow();
        for (const key of keys) {
          const [isNumber, text] = [rows.nextCell(), rows.nextValue('text')];
          if (isNumber) examples.delete(key);
          else if (examples.get(key) === null) examples.set(key, text);
        }
      }
    }
  };
  await runExclusive(core, sample).catch((error) => {
    // The run meets the same fault in its turn, unless it lies in another shard or past `--limit`.
    if (!(error instanceof InputError || error instanceof RecordTooLarge)) throw error;
  });
  return [...(records ? examples : [])].map(([key, text]) => {
    const found =
      text === null ? 'it is empty' : `it has text, such as ${quote(String(text).slice(0, EXAMPLE_LENGTH))}`;
    const cause = `the field ${key} is used as a number, but in the first ${plural(records, 'record')} ${found}`;
    return `${name}: ${cause}; where it is no number, every comparison with it is false`;
  });
}
