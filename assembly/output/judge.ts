// Writes `Output.Judge`: a contest's answer for each board.

import { Input, STATUS_COUNT } from '../abi';
import { rowAt } from '../core/block';
import { LF, writeByte, writeAscii } from '../core/bytes';
import { writeNumber } from '../core/numbers';
import { plan } from '../core/plan';

const NO: u64 = 0x0a4f4e;
const YES: u64 = 0x0a534559;
const ILLEGAL: u64 = 0x0a4c4147454c4c49;

/** The answer for each status. In the second table, for `uva`, the only illegal case is one where Black captures. */
const ANSWERS = memory.data<u64>([NO, NO, YES, YES, ILLEGAL, NO, NO, YES, YES, NO], 8);

export function writeJudge(out: usize, count: u32): usize {
  const answers = ANSWERS + (plan.input == Input.Uva ? STATUS_COUNT * 8 : 0);
  const isCount = !plan.isGame;
  for (let index: u32 = 0; index < count; index++) {
    const row = rowAt(index);
    if (!row.isWritten) continue;
    if (row.fault) {
      out = writeAscii(out, 'ERROR\n');
    } else if (isCount) {
      out = writeByte(writeNumber(out, row.safe), LF);
    } else {
      const answer = load<u64>(answers + row.status * 8);
      store<u64>(out, answer);
      out += 8 - <usize>(clz(answer) >> 3);
    }
  }
  return out;
}
