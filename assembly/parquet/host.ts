// What the Parquet module asks of its host.

import { PageKind } from './abi';

/** Hands over a compressed page of `entries` rows or dictionary values, which unpacks to `size` bytes. */
export declare function onPage(column: u32, kind: PageKind, count: u32, size: usize, start: usize, length: usize): void;

/** Hands over a finished column's count of nulls, and its least and greatest value. `min` is 0 if it has none. */
export declare function onStatistics(
  column: u32,
  nulls: u32,
  min: usize,
  minLength: usize,
  max: usize,
  maxLength: usize,
): void;
