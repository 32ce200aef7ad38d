import type { ObjectShape } from '../formats/objects/reader.js';
import type { Sink } from '../io/sink.js';
import type { JobState, Resumption } from './checkpoint.js';
import type { Spool } from './rejects.js';

/** Where one job writes. Only a file can do the optional things. */
export interface JobOutput extends Sink {
  readonly resumption?: Resumption;
  /** Where the job's bad records go, if they must outlast this run. */
  readonly spool?: Spool | undefined;
  /** The second file, which appears together with the first. */
  readonly labels?: Sink | undefined;
  /** For objects: what the rows that are written from here on hold. */
  expect?(shape: ObjectShape): void;
  overwriteHead?(bytes: Uint8Array): void;
  checkpoint?(state: JobState): Promise<void>;
  /** Makes the whole output last, so that `publish` has only the name left to give. */
  finish?(state: JobState): Promise<void>;
  publish?(): Promise<void>;
  release(): void;
}
