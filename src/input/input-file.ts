import type { ZipEntry } from '../codecs/zip.js';
import type { MemorySource } from './sources.js';

export interface InputFile {
  path: string;
  /** The path under the folder or glob that found the file, or else its base name. */
  relativePath: string;
  /** A pipe or a device has no size. */
  size: number | null;
  /** The identity is the same for every path to one file. A pipe or a device has none. */
  identity: string | null;
  /** Whether a folder or a glob brought the file in, so that the user did not name it. */
  isFound?: boolean;
  /** Set for an entry of a ZIP file. `size` is then its stored size, and `identity` is the archive's. */
  entry?: ZipEntry;
  /** Why a ZIP file gave no entries. The failure counts when the input's turn comes. */
  failure?: Error;
  /** Set for the options `data` and `boards`. */
  memorySource?: MemorySource;
}

/** The file that holds an input's bytes. */
export function storedPathOf({ path, entry }: Pick<InputFile, 'path' | 'entry'>): string {
  return entry?.archive ?? path;
}
