// Encodes one column chunk as snappy-compressed pages.

import { NULL_LENGTH } from '../abi';
import { Buffer, scratch } from '../core/buffers';
import { copyBytes, writeByte } from '../core/bytes';
import { ColumnFlag, PageKind, SortOrder } from './abi';
import { Dictionary } from './dictionary';
import { onPage, onStatistics } from './host';
import { resetBuffer } from './memory';
import { MinMax, TRUNCATED_BYTES } from './min-max';
import { writeBitPacked, writeHybrid, writeRleRun } from './rle-hybrid';
import { maxCompressedLength, snappyCompress } from './snappy-compress';
import { Cell, CELL_BYTES } from './values';

const MAX_PAGE_BYTES: usize = 256 << 10;
const MIN_PAGE_BYTES: usize = 16 << 10;
/** The budget for the open pages of all columns, so a wide table gets smaller pages. */
const OPEN_PAGES_BYTES: usize = 32 << 20;
/** A page's row limit is its byte limit divided by this. */
const PAGE_BYTES_PER_ROW: usize = 8;
/** Upper limits on the encoded size of a page's definition levels, and of one dictionary index. */
const MAX_LEVEL_BYTES: usize = MAX_PAGE_BYTES / PAGE_BYTES_PER_ROW / 4;
const MAX_INDEX_BYTES: usize = 5;

const page = changetype<Buffer>(memory.data(offsetof<Buffer>(), 4));


@unmanaged
@final
export class ColumnWriter {
  index: u32;
  /** The bytes of each value, or 0 for BYTE_ARRAY. */
  width: usize;
  flags: ColumnFlag;
  pageBytes: usize;
  minMax: MinMax;
  dictionary: Dictionary;
  /** Becomes false, for the rest of the chunk, when a page has too many distinct values. */
  usesDictionary: bool;
  /** Whether the dictionary was seeded with categories, and so may hold values that no row has. */
  hasCategories: bool;
  /** The open page's values, PLAIN-encoded. */
  values: Buffer;
  /** The open page's definition levels, a byte for each row: 0 for a null, and 1 for a value. */
  levels: Buffer;
  pageNulls: u32;
  nulls: u32;

  begin(index: u32, columnCount: u32, width: usize, order: SortOrder, flags: ColumnFlag): void {
    this.index = index;
    this.pageBytes = max(MIN_PAGE_BYTES, min(MAX_PAGE_BYTES, OPEN_PAGES_BYTES / columnCount));
    this.width = width;
    this.flags = flags;
    this.minMax.order = order;
    this.minMax.hasValues = this.hasCategories = false;
    this.usesDictionary = !(flags & (ColumnFlag.Boolean | ColumnFlag.Copied));
    this.dictionary.clear();
    this.clearPage();
    // The extra eighth is for the page's last value: a buffer that grows leaves its old copy in memory.
    this.values.reserve(this.pageBytes + (this.pageBytes >> 3));
    this.levels.reserve(this.pageBytes / PAGE_BYTES_PER_ROW);
    this.nulls = 0;
  }

  private clearPage(): void {
    this.values.clear();
    this.levels.clear();
    this.pageNulls = 0;
  }

  /** Adds cells whose starts are relative to `base`. With `areCategories`, they only seed the dictionary. */
  add(cells: usize, end: usize, base: usize, areCategories: bool): void {
    const pageRows = this.pageBytes / PAGE_BYTES_PER_ROW;
    while (cells < end) {
      cells = this.fillPage(cells, min<usize>(end, cells + (pageRows - this.levels.used) * CELL_BYTES), base);
      if (areCategories) this.addCategories();
      else if (this.levels.used == pageRows || this.values.used >= this.pageBytes) this.flushPage();
    }
  }

  /** Appends cells to the open page, and returns the first that did not fit. */
  private fillPage(first: usize, end: usize, base: usize): usize {
    const values = this.values;
    const levels = this.levels;
    const prefix: usize = this.width ? 0 : 4;
    // A copied column's values are truncated, since a small dictionary page can repeat a long value in every row.
    const maxLength = this.flags & ColumnFlag.Copied && !this.width ? TRUNCATED_BYTES : i32.MAX_VALUE;
    memory.fill(levels.next, 1, (end - first) / CELL_BYTES);
    // The first cell is always taken, even if it overfills the page; it is then the page's last.
    values.reserve(4 + <i64>changetype<Cell>(first).length);
    const limit = values.start + this.pageBytes;
    let out = values.next;
    let cell = first;
    do {
      const length = min(changetype<Cell>(cell).length, maxLength);
      if (length == NULL_LENGTH) {
        writeByte(levels.next + (cell - first) / CELL_BYTES, 0);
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

  /** Writes the open page's dictionary indices to `scratch`, or falls back to PLAIN. */
  private encodeDictionary(isForced: bool): void {
    const count = <u32>this.levels.used - this.pageNulls;
    const indices = resetBuffer(scratch, 4 * count);
    this.usesDictionary =
      this.usesDictionary &&
      this.dictionary.encode(this.values.start, count, this.width, indices, isForced) &&
      this.dictionary.count > 0;
  }

  private addCategories(): void {
    this.hasCategories = true;
    this.encodeDictionary(true);
    this.clearPage();
  }

  private writeLevels(start: usize): usize {
    const levels = this.levels;
    const end = this.pageNulls
      ? writeHybrid<u8>(start + 4, levels.start, levels.next, 1)
      : writeRleRun(start + 4, 1, <u32>levels.used, 1);
    store<u32>(start, <u32>(end - start - 4));
    return end;
  }

  private writeValues(out: usize, count: u32): usize {
    const values = this.values;
    if (this.flags & ColumnFlag.Boolean) return writeBitPacked<u8>(out, values.start, count, 1);
    if (this.usesDictionary) {
      const bitWidth = 32 - clz((this.dictionary.count - 1) | 1);
      return writeHybrid<u32>(writeByte(out, bitWidth), scratch.start, scratch.start + 4 * count, bitWidth);
    }
    memory.copy(out, values.start, values.used);
    return out + values.used;
  }

  private flushPage(): void {
    const values = this.values;
    const rows = <u32>this.levels.used;
    if (!rows) return;
    this.encodeDictionary(false);
    if (!this.usesDictionary || this.hasCategories) this.minMax.update(values.start, values.next, this.width);
    if (!(this.flags & ColumnFlag.Copied)) {
      const start = resetBuffer(page, MAX_LEVEL_BYTES + max<usize>(values.used, rows * MAX_INDEX_BYTES));
      const valuesStart = this.flags & ColumnFlag.Required ? start : this.writeLevels(start);
      const end = this.writeValues(valuesStart, rows - this.pageNulls);
      this.compressPage(this.usesDictionary ? PageKind.DictionaryIndices : PageKind.Plain, rows, start, end);
    }
    this.nulls += this.pageNulls;
    this.clearPage();
  }

  private compressPage(kind: PageKind, valueCount: u32, start: usize, end: usize): void {
    const compressed = resetBuffer(scratch, maxCompressedLength(end - start));
    const hasWords = this.width == 8 && kind != PageKind.DictionaryIndices;
    const compressedEnd = snappyCompress(compressed, start, end, hasWords ? end : 0);
    onPage(this.index, kind, valueCount, end - start, compressed, compressedEnd - compressed);
  }

  finish(): void {
    this.flushPage();
    const minMax = this.minMax;
    const distinct = this.dictionary.values;
    if (this.dictionary.count)
      this.compressPage(PageKind.Dictionary, this.dictionary.count, distinct.start, distinct.next);
    if (!this.hasCategories) minMax.update(distinct.start, distinct.next, this.width);
    const minStart = minMax.hasValues && minMax.order != SortOrder.None ? minMax.min.start : 0;
    onStatistics(this.index, this.nulls, minStart, minMax.min.used, minMax.max.start, minMax.max.used);
  }
}
