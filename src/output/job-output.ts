import type { Sink } from '../io/sink.js';
import type { JobState, Resumption } from './checkpoint.js';
import type { Spool } from './rejects.js';

/** Where one job writes. Only files can do the optional things. */
export interface JobOutput {
  /** A sink for each of the job's output files. */
  readonly sinks: (Sink & { overwrite?(bytes: Uint8Array, position: number): void })[];
  /** Set when the run may be resumed. */
  readonly checkpoints?: {
    readonly resumption: Resumption;
    /** Where the job's bad records go, so that they outlast this run. */
    readonly spool: Spool;
    save(state: JobState): Promise<void>;
  };
  /** Makes the whole output durable, so that `publish` has only the names left to give. */
  finish?(state: JobState): Promise<void>;
  publish?(): Promise<void>;
  release(): void;
}
