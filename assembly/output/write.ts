// Dispatches on the output format.

import { Output } from '../abi';
import { output, planeOutput } from '../core/buffers';
import { plan } from '../core/plan';
import { GameRules, RuleSet } from '../rules/rule-set';
import { addToBatch } from './batches';
import { writeDelimited, writeDelimitedHeader } from './delimited';
import { writeJsonLines } from './jsonl';
import { writeJudge } from './judge';
import { writeMembers } from './members';
import { writePgn } from './pgn/games';
import { writePlanes } from './planes';
import { ESCAPED_BYTES } from './utf8';

/** A byte of input can be written as a field, as `board` and as `comment`; planes and masks need less. */
const COPIES: u64 = 3;

function writeAt(out: usize, count: u32): usize {
  switch (plan.output) {
    case Output.Judge:
      return writeJudge(out, count);
    case Output.Delimited:
      return writeDelimited(out);
    case Output.JsonLines:
      return writeJsonLines(out, count);
    case Output.None:
      return out;
    case Output.Members:
      return writeMembers(out, count);
    default:
      return unreachable();
  }
}

/** `textBytes` is the most text of the input that the rows can repeat. */
export function writeRows<R extends RuleSet>(rules: R, count: u32, textBytes: usize): void {
  if (rules instanceof GameRules) if (plan.output == Output.Pgn) return writePgn(rules, count);
  if (plan.output == Output.Values || plan.output == Output.ValuesAndPlanes) {
    addToBatch(count);
  } else {
    output.reserve(
      <u64>count * plan.rowBytes + (COPIES + plan.pathOverlap + plan.addedTexts) * textBytes * ESCAPED_BYTES,
    );
    output.next = writeAt(output.next, count);
  }
  if (!plan.planeCount) return;
  const planes = plan.output == Output.ValuesAndPlanes ? output : planeOutput;
  // A plan may leave the size open. A board of rows has no more squares than its text has bytes.
  planes.reserve(<u64>count * plan.planeBytes + (plan.width ? 0 : plan.layerCount * (90 * count + textBytes)));
  planes.next = writePlanes(rules, planes.next, count);
}

export function writeHeader(): usize {
  output.clear();
  output.reserve(plan.rowBytes);
  if (plan.output == Output.Delimited) output.next = writeDelimitedHeader(output.next);
  return output.used;
}
