// What the rest of the host knows of an output format.

import type { Output } from '../../assembly/abi.js';
import type { FormatModule } from './container.js';

/** The facts that a run needs before it opens anything. They are plain and light, since every run loads them all. */
export interface OutputFormat {
  /** The core's writer of cells. */
  writer: Output;
  /** The first extension is the one that is given to files under `-o DIR/`. */
  extensions: readonly [string, ...string[]];
  /** Set when the extension is too common to choose the format by. */
  needsFlag?: true;
  /** `fixed`: every row has the same columns. `free`: each row names its own. */
  columns: 'fixed' | 'free' | 'none';
  /** Whether the file takes the core's planes: in place of its cells, unless it has columns. */
  hasPlanes?: true;
  /** Whether the file takes whole games in place of rows: each record that has a row to write. */
  hasGames?: true;
  /** Whether the format has a `BlockEncoder`, which takes the fields of Parquet input without the core seeing them. */
  isColumnar?: true;
  /** The character between the cells of delimited text. */
  delimiter?: string;
  /** Each chunk costs the host a fixed time, so chunks are as large as they can be while their output stays small. */
  chunkBytes: number;
  /** The messages for destinations that the format cannot be written to. */
  refusals?: { ifTerminal?: string; ifCompressed?: string; unlessPlainFile?: string };
  /** For a format that has several forms: the one for an output. */
  variant?(output: { extension: string; isStream: boolean; wantsPlanes: boolean }): OutputFormat;
  /** @internal This mark keeps Node's types out of those that an app sees. */
  load(): Promise<FormatModule>;
}
