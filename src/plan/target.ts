import type { InputShare } from '../input/opener.js';
import type { Destination } from '../output/destination.js';
import type { Receiver } from './settings.js';

/** What one job is to do: where it writes, and every input that has a say in its columns. */
export interface Target {
  destination: Destination | Receiver;
  /** The path of each of the job's output files. A stream has none. */
  paths: string[];
  shares: InputShare[];
}
