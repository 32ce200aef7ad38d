// Encodes one column chunk as snappy-compressed pages.

import { Buffer, scratch } from '../core/buffers';
import { writeByte } from '../core/bytes';
import { ColumnFlag, PageKind, SortOrder } from './abi';
import { Dictionary } from './dictionary';
import { onPage, onStatistics } from './host';
import { resetBuffer } from './memory';
import { MinMax } from './min-max';
import { writeBitPacked, writeHybrid, writeRleRun } from './rle-hybrid';
import { maxCompressedLength, snappyCompress } from './snappy-compress';
import { Values, writeVarint } from './values';

/** Rows are added at most this many at a time. Pages end, and dictionaries are judged, between such slices. */
export const SLICE_ROWS: u32 = 1024;
const MAX_PAGE_BYTES: usize = 512 << 10;
const MIN_PAGE_BYTES: usize = 16 << 10;
/** The budget for the open pages of all columns, so a wide table gets smaller pages. */
const OPEN_PAGES_BYTES: usize = 32 << 20;
/** A page's row limit is its byte limit divided by this. */
const PAGE_BYTES_PER_ROW: usize = 16;
/** Upper limits on the encoded size of a page's definition levels, and of one dictionary index. */
const MAX_LEVEL_BYTES: usize = MAX_PAGE_BYTES / PAGE_BYTES_PER_ROW / 4;
const MAX_INDEX_BYTES: usize = 5;
const MAX_DICTIONARY_BYTES: usize = 1 << 20;
/** The share of a page's values that must be repeats rises from 1 in 32 after a slice, and is a half from this many on. */
const FULL_SAMPLE: u32 = 16 << 10;
/** From this many on, 8-byte values must be three fifths repeats, since snappy alone halves a column of masks. */
const WORD_SAMPLE: u32 = 8 << 10;

/** A page's levels and, unless they are PLAIN as they stand, its values. */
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
  /** The size of the dictionary before the open page. */
  earlierEntries: u32;
  /** The open page's values: u32 dictionary indices, or else PLAIN-encoded. */
  values: Buffer;
  plainBytes: u64;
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
    this.dictionary.truncate(0, width);
    this.clearPage();
    // The extra half is for the page's last slice: a buffer that grows leaves its old copy in memory.
    this.values.reserve(this.pageBytes + (this.pageBytes >> 1));
    this.levels.reserve(this.pageBytes / PAGE_BYTES_PER_ROW + SLICE_ROWS);
    this.nulls = 0;
  }

  private clearPage(): void {
    this.values.clear();
    this.levels.clear();
    this.plainBytes = this.pageNulls = 0;
    this.earlierEntries = this.dictionary.count;
  }

  /** Seeds the dictionary. */
  addCategories(values: Values): void {
    this.hasCategories = true;
    this.usesDictionary =
      this.usesDictionary && this.dictionary.encode(values, this.width, resetBuffer(scratch, 4 * values.count));
    this.clearPage();
  }

  /** Adds a slice of `rows`. If there are fewer values, `levels` has a byte for each row. */
  add(values: Values, rows: u32, levels: usize): void {
    if (this.flags & ColumnFlag.Copied) return this.minMax.update(values, this.width);
    if (values.count < rows) memory.copy(this.levels.take(rows), levels, rows);
    else memory.fill(this.levels.take(rows), 1, rows);
    this.pageNulls += rows - values.count;
    const plainBytes = values.plainBytes(this.width);
    if (this.usesDictionary) this.addIndices(values);
    if (!this.usesDictionary) {
      this.values.reserve(plainBytes);
      values.writePlain(this.values.take(<usize>plainBytes), plainBytes, this.width);
    }
    if (!this.usesDictionary || this.hasCategories) this.minMax.update(values, this.width);
    this.plainBytes += plainBytes;
    if (this.plainBytes >= this.pageBytes || this.levels.used >= this.pageBytes / PAGE_BYTES_PER_ROW) this.flushPage();
  }

  private addIndices(values: Values): void {
    const seen = <u32>this.levels.used - this.pageNulls;
    const minRepeats = seen < SLICE_ROWS ? 0 : max(seen >> 5, (seen * min(seen, FULL_SAMPLE)) / (2 * FULL_SAMPLE));
    const maxEntries = this.width == 8 && seen >= WORD_SAMPLE ? (2 * seen) / 5 : seen - minRepeats;
    if (this.dictionary.encode(values, this.width, this.values.next) && this.paysToAdd(maxEntries))
      this.values.take(4 * values.count);
    else this.dropDictionary();
  }

  private paysToAdd(maxEntries: i32): bool {
    const added = <i32>(this.dictionary.count - this.earlierEntries);
    return !added || (added <= maxEntries && this.dictionary.page.used <= MAX_DICTIONARY_BYTES);
  }

  /** Makes the open page PLAIN. The dictionary keeps the entries of the pages before it. */
  private dropDictionary(): void {
    const values = this.values;
    const indices = resetBuffer(scratch, values.used);
    const end = indices + values.used;
    memory.copy(indices, values.start, values.used);
    values.next = this.dictionary.decode(resetBuffer(values, <usize>this.plainBytes), indices, end, this.width);
    if (!this.hasCategories) this.minMax.update(this.dictionary.values(), this.width);
    this.dictionary.truncate(this.earlierEntries, this.width);
    this.usesDictionary = false;
  }

  private writeLevels(start: usize): usize {
    const levels = this.levels;
    const end = this.pageNulls
      ? writeHybrid<u8>(start + 4, levels.start, levels.next, 1)
      : writeRleRun(start + 4, 1, <u32>levels.used, 1);
    store<u32>(start, <u32>(end - start - 4));
    return end;
  }

  /** Writes the values that are packed into bits. */
  private writePacked(out: usize): usize {
    const values = this.values;
    if (!this.usesDictionary) return writeBitPacked<u8>(out, values.start, <u32>values.used, 1);
    const bitWidth = 32 - clz((this.dictionary.count - 1) | 1);
    return writeHybrid<u32>(writeByte(out, bitWidth), values.start, values.next, bitWidth);
  }

  private flushPage(): void {
    const rows = <u32>this.levels.used;
    if (!rows) return;
    if (this.usesDictionary && !(this.dictionary.count && this.paysToAdd(((rows - this.pageNulls) >> 1) - 8)))
      this.dropDictionary();
    resetBuffer(page, MAX_LEVEL_BYTES + rows * MAX_INDEX_BYTES);
    if (!(this.flags & ColumnFlag.Required)) page.next = this.writeLevels(page.next);
    if (this.usesDictionary || this.flags & ColumnFlag.Boolean) {
      page.next = this.writePacked(page.next);
      this.values.clear();
    }
    this.compressPage(this.usesDictionary ? PageKind.DictionaryIndices : PageKind.Plain, rows, this.values);
    this.nulls += this.pageNulls;
    this.clearPage();
  }

  /** Reports a page of the bytes in `page`, and then those in `plain`. */
  private compressPage(kind: PageKind, valueCount: u32, plain: Buffer): void {
    const size = page.used + plain.used;
    const start = resetBuffer(scratch, maxCompressedLength(size));
    let end = snappyCompress(writeVarint(start, <u32>size), page.start, page.next, false);
    end = snappyCompress(end, plain.start, plain.next, this.width == 8);
    onPage(this.index, kind, valueCount, size, start, end - start);
  }

  finish(): void {
    this.flushPage();
    const minMax = this.minMax;
    const dictionary = this.dictionary;
    page.clear();
    if (dictionary.count) this.compressPage(PageKind.Dictionary, dictionary.count, dictionary.page);
    if (this.usesDictionary && !this.hasCategories) minMax.update(dictionary.values(), this.width);
    const minStart = minMax.hasValues && minMax.order != SortOrder.None ? minMax.min.start : 0;
    onStatistics(this.index, this.nulls, minStart, minMax.min.used, minMax.max.start, minMax.max.used);
  }
}
