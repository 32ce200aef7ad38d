import { Status, STATUS_COUNT, Warning } from '../abi';

/** What `advance` did, for the host to read. */
@unmanaged
export class Tally {
  // In the whole chunk so far.
  lines: u32;
  records: u32;
  // In the last call.
  boards: u32;
  written: u32;
  rejects: u32;
  warnings: u32;
  /** With `Warning.CutOff`: the line of the first such game, from the chunk's start. */
  cutOffLine: u32;
  outputLength: u32;
  planesLength: u32;
  /** 1 once `Verdict.KeepAndStop` has ended the chunk. */
  isStopped: u32;
  /** The first of an array: a count for each `Status`. */
  statuses: u32;


  @inline addStatus(status: Status, count: u32): void {
    const at = changetype<usize>(this) + offsetof<Tally>('statuses') + status * 4;
    store<u32>(at, load<u32>(at) + count);
  }


  @inline clearLastCall(): void {
    const first = offsetof<Tally>('boards');
    memory.fill(changetype<usize>(this) + first, 0, TALLY_BYTES - first);
  }
}

const TALLY_BYTES = offsetof<Tally>('statuses') + STATUS_COUNT * 4;
export const tally = changetype<Tally>(memory.data(<i32>TALLY_BYTES, 4));

export function warn(warning: Warning): void {
  tally.warnings |= warning;
}
