// The Parquet module's imports.

import { PageKind } from './abi';

/** Reports a compressed page of `count` rows or dictionary values. `size` is its uncompressed size. */
export declare function onPage(column: u32, kind: PageKind, count: u32, size: usize, start: usize, length: usize): void;

/** Reports a finished column chunk's null count, minimum and maximum. `min` is 0 if there is no minimum. */
export declare function onStatistics(
  column: u32,
  nulls: u32,
  min: usize,
  minLength: usize,
  max: usize,
  maxLength: usize,
): void;
