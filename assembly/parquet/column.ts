// Encodes one column of a row group as pages that are compressed with snappy.

import { NULL_LENGTH } from '../abi';
import { Buffer, scratch } from '../core/buffers';
import { copyBytes, put } from '../core/bytes';
import { Order, Page, Trait } from './abi';
import { Bounds, KEPT_BYTES } from './bounds';
import { Dictionary } from './dictionary';
import { emptied } from './buffers';
import { takePage, takeStatistics } from './host';
import { putHybrid, putPacked, putRun } from './hybrid';
import { mostPacked, snappy } from './snappy';
import { Cell, CELL_BYTES } from './values';

const MOST_PAGE_BYTES: usize = 256 << 10;
const LEAST_PAGE_BYTES: usize = 16 << 10;
/** Every column has a page open at once, so a group of many columns has smaller ones. */
const OPEN_PAGES_BYTES: usize = 32 << 20;
/** A page has at most one row for this many of its bytes. */
const ROW_BYTES: usize = 8;
/** More than the levels of a page take, and than a place in the dictionary takes. */
const MOST_LEVEL_BYTES: usize = MOST_PAGE_BYTES / ROW_BYTES / 4;
const MOST_PLACE_BYTES: usize = 5;

const page = changetype<Buffer>(memory.data(offsetof<Buffer>(), 4));


@unmanaged
@final
export class Column {
  index: u32;
  /** Of each value, or 0 when they vary. */
  width: usize;
  traits: Trait;
  pageBytes: usize;
  bounds: Bounds;
  dictionary: Dictionary;
  /** Until a page's values repeat too little. */
  usesDictionary: bool;
  /** Whether the dictionary may have values that no row has. */
  hasCategories: bool;
  /** Of the page so far, as PLAIN stores them. */
  values: Buffer;
  /** A byte for each row of the page: whether it has a value. */
  levels: Buffer;
  pageNulls: u32;
  nulls: u32;

  begin(index: u32, columnCount: u32, width: usize, order: Order, traits: Trait): void {
    this.index = index;
    this.pageBytes = max(LEAST_PAGE_BYTES, min(MOST_PAGE_BYTES, OPEN_PAGES_BYTES / columnCount));
    this.width = width;
    this.traits = traits;
    this.bounds.order = order;
    this.bounds.hasValues = this.hasCategories = false;
    this.usesDictionary = !(traits & (Trait.Boolean | Trait.Copied));
    this.dictionary.clear();
    this.clearPage();
    // With room for a usual last value, as each outgrown copy would stay in memory.
    this.values.reserve(this.pageBytes + (this.pageBytes >> 3));
    this.levels.reserve(this.pageBytes / ROW_BYTES);
    this.nulls = 0;
  }

  private clearPage(): void {
    this.values.clear();
    this.levels.clear();
    this.pageNulls = 0;
  }

  /** The starts of the cells count from `base`. With `areCategories`, they go into the dictionary and are no rows. */
  add(cells: usize, end: usize, base: usize, areCategories: bool): void {
    const pageRows = this.pageBytes / ROW_BYTES;
    while (cells < end) {
      cells = this.fillPage(cells, min<usize>(end, cells + (pageRows - this.levels.used) * CELL_BYTES), base);
      if (areCategories) this.listCategories();
      else if (this.levels.used == pageRows || this.values.used >= this.pageBytes) this.endPage();
    }
  }

  /** Returns the first cell that it left. */
  private fillPage(first: usize, end: usize, base: usize): usize {
    const values = this.values;
    const levels = this.levels;
    const prefix: usize = this.width ? 0 : 4;
    // A few stored bytes can stand for a long value in every row.
    const longest = this.traits & Trait.Copied && !this.width ? KEPT_BYTES : i32.MAX_VALUE;
    memory.fill(levels.next, 1, (end - first) / CELL_BYTES);
    // The first cell always fits, and the last of a page is the one that fills it.
    values.reserve(4 + <i64>changetype<Cell>(first).length);
    const limit = values.start + this.pageBytes;
    let out = values.next;
    let cell = first;
    do {
      const length = min(changetype<Cell>(cell).length, longest);
      if (length == NULL_LENGTH) {
        put(levels.next + (cell - first) / CELL_BYTES, 0);
        this.pageNulls++;
        continue;
      }
      if (out + prefix + length >= limit) {
        if (cell > first) break;
        end = first;
      }
      const start = base + changetype<Cell>(cell).start;
      store<i32>(out, length);
      out = copyBytes(out + prefix, start, start + length);
    } while ((cell += CELL_BYTES) < end);
    values.next = out;
    levels.take((cell - first) / CELL_BYTES);
    return cell;
  }

  /** Leaves the places of the page's values in `scratch`. */
  private findPlaces(isForced: bool): void {
    const count = <u32>this.levels.used - this.pageNulls;
    const places = emptied(scratch, 4 * count);
    this.usesDictionary =
      this.usesDictionary &&
      this.dictionary.list(this.values.start, count, this.width, places, isForced) &&
      this.dictionary.count > 0;
  }

  private listCategories(): void {
    this.hasCategories = true;
    this.findPlaces(true);
    this.clearPage();
  }

  private putLevels(start: usize): usize {
    const levels = this.levels;
    const end = this.pageNulls
      ? putHybrid<u8>(start + 4, levels.start, levels.next, 1)
      : putRun(start + 4, 1, <u32>levels.used, 1);
    store<u32>(start, <u32>(end - start - 4));
    return end;
  }

  private putValues(out: usize, count: u32): usize {
    const values = this.values;
    if (this.traits & Trait.Boolean) return putPacked<u8>(out, values.start, count, 1);
    if (this.usesDictionary) {
      const bits = 32 - clz((this.dictionary.count - 1) | 1);
      return putHybrid<u32>(put(out, bits), scratch.start, scratch.start + 4 * count, bits);
    }
    memory.copy(out, values.start, values.used);
    return out + values.used;
  }

  private endPage(): void {
    const values = this.values;
    const rows = <u32>this.levels.used;
    if (!rows) return;
    this.findPlaces(false);
    if (!this.usesDictionary || this.hasCategories) this.bounds.widen(values.start, values.next, this.width);
    if (!(this.traits & Trait.Copied)) {
      const start = emptied(page, MOST_LEVEL_BYTES + max<usize>(values.used, rows * MOST_PLACE_BYTES));
      const end = this.putValues(this.traits & Trait.Required ? start : this.putLevels(start), rows - this.pageNulls);
      this.handOver(this.usesDictionary ? Page.Places : Page.Plain, rows, start, end);
    }
    this.nulls += this.pageNulls;
    this.clearPage();
  }

  private handOver(kind: Page, entries: u32, start: usize, end: usize): void {
    const packed = emptied(scratch, mostPacked(end - start));
    const packedEnd = snappy(packed, start, end, this.width == 8 && kind != Page.Places ? end : 0);
    takePage(this.index, kind, entries, end - start, packed, packedEnd - packed);
  }

  finish(): void {
    this.endPage();
    const bounds = this.bounds;
    const listed = this.dictionary.values;
    if (this.dictionary.count) this.handOver(Page.Dictionary, this.dictionary.count, listed.start, listed.next);
    if (!this.hasCategories) bounds.widen(listed.start, listed.next, this.width);
    const least = bounds.hasValues && bounds.order != Order.None ? bounds.min.start : 0;
    takeStatistics(this.index, this.nulls, least, bounds.min.used, bounds.max.start, bounds.max.used);
  }
}
