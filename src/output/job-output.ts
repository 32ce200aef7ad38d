import type { Sink } from '../io/sink.js';
import type { Progress, Resumption } from './checkpoint.js';
import type { Spool } from './rejects.js';

/** Where one job writes. Only a file can do the optional things. */
export interface JobOutput extends Sink {
  readonly resumption?: Resumption;
  /** Where the job's bad records go, if they must outlast this run. */
  readonly spool?: Spool | undefined;
  overwriteHead?(bytes: Uint8Array): void;
  checkpoint?(progress: Progress): Promise<void>;
  publish?(progress: Progress): Promise<void>;
  release(): void;
}
