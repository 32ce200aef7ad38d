// Cuts text into chunks at the ends of records. Where a chunk ends depends only on the text and on where it starts.

import { Input, Output } from '../../assembly/abi.js';
import { encodePlan } from '../engine/plan.js';
import { sharedCore } from '../engine/shared-core.js';
import { fromLatin1 } from '../engine/utf8.js';
import { readBody, type TextBody } from '../io/body.js';
import { MAX_RECORD_BYTES } from '../limits.js';
import { HAS_SEQUENTIAL_CUTS } from '../schema/formats.js';
import { type Chunk, type ChunkOptions, RecordTooLarge } from './dataset.js';
import { guessRecordStart } from './guess-record-start.js';
import type { Layout } from './layout.js';
import { loadText, type Prescan, type Prescanner, prescan } from './prescan.js';
import { readingPlan } from './reading-plan.js';
import type { Source } from './sources.js';

/** The limit on a record, with room for the bytes that show that it has ended. */
export const MAX_CHUNK_BYTES = MAX_RECORD_BYTES + 64;
const PEEK_BYTES = 2048;
const MAX_GUESS_BYTES = 256 << 10;
const OPENING_BYTES = 128;

export interface TextRange {
  source: Source;
  /** The offset of the first record. */
  start: number;
  /** The last chunk ends at the last cut before this offset, or before the source's end. */
  stop: number;
  /** Whether the input ends where the source does. */
  endsInput: boolean;
}

/** An attempt at one chunk, whose start may be a guess. */
interface Attempt {
  start: number;
  /** The chunk ends at the last cut before this offset. */
  limit: number;
  /** The cut, or `start` if there is none. It is undefined when finding it takes a prescan. */
  end: number | undefined;
  prescan: Promise<Prescan> | undefined;
  /** Whether the attempt reaches the end of the range, and whether that is the end of the input. */
  isFinal: boolean;
  isLast: boolean;
  /** Why the text ended early, if it did. */
  failure: unknown;
}

const latin1 = (body: TextBody): string => fromLatin1(readBody(body));

export class Chunker {
  readonly #layout: Layout;
  #encodedPlan: Uint8Array | undefined;

  constructor(layout: Layout) {
    this.#layout = layout;
  }

  get isSequential(): boolean {
    return HAS_SEQUENTIAL_CUTS[this.#layout.reader];
  }

  get #plan(): Uint8Array {
    this.#encodedPlan ??= encodePlan({ ...readingPlan(this.#layout), output: Output.Values });
    return this.#encodedPlan;
  }

  #cutIn(source: Source, from: number, limit: number, startsAtRecord: boolean): number {
    return loadText(sharedCore(), this.#plan, source.body(from, limit)).cut(startsAtRecord);
  }

  /**
   * The last cut between `start` and `limit`, or `start` if there is none. The reader's cuts must not be sequential.
   */
  cutBefore(source: Source, start: number, limit: number, startsAtRecord = true): number {
    for (let window = PEEK_BYTES; ; window *= 8) {
      const from = Math.max(start, limit - window);
      const cut = this.#cutIn(source, from, limit, startsAtRecord && from === start);
      if (cut || from === start) return from + cut;
      if (window > MAX_CHUNK_BYTES) throw new RecordTooLarge();
    }
  }

  /** Finds a cut among bad records or blank lines, when even the longest chunk shows no usual one. */
  #cutAsLastResort(source: Source, { start, limit }: Attempt): number {
    const cut = loadText(sharedCore(), this.#plan, source.body(start, limit)).cut(true, true);
    if (!cut) throw new RecordTooLarge();
    return start + cut;
  }

  /** Where a sequential chunk probably ends, or its start if there is no telling. */
  #guessEnd(source: Source, { start, limit }: Attempt): number {
    const record = latin1(source.body(start, Math.min(start + OPENING_BYTES, limit)));
    for (let window = 2 * PEEK_BYTES; window <= MAX_GUESS_BYTES; window *= 8) {
      const from = Math.max(start, limit - window);
      const recordStart = guessRecordStart(this.#layout, latin1(source.body(from, limit)), record);
      const cut = recordStart < 0 ? 0 : this.#cutIn(source, from + recordStart, limit, true);
      if (cut || (recordStart > 0 && this.#layout.reader !== Input.Csv)) return from + recordStart + cut;
    }
    return start;
  }

  async #attempt(
    { source, stop, endsInput }: TextRange,
    start: number,
    bytes: number,
    wantsCounts: boolean,
    prescanner: Prescanner,
  ): Promise<Attempt> {
    let failure: unknown;
    try {
      await source.reach(start + bytes + 1);
    } catch (error) {
      failure = error;
    }
    const isFinal = Math.min(stop, source.length) <= start + bytes;
    const isLast = isFinal && endsInput && !failure;
    const limit = Math.max(start, Math.min(start + bytes, stop, source.length));
    const needsCut = this.isSequential && !isLast;
    const end = needsCut ? undefined : isLast ? limit : this.cutBefore(source, start, limit);
    const task =
      needsCut || wantsCounts
        ? { plan: this.#plan, body: source.body(start, end ?? limit), isLast, needsCut, wantsCounts }
        : undefined;
    const prescan = task && prescanner.prescan(task);
    // A failure counts when the attempt's turn comes, if it ever does.
    prescan?.catch(() => {});
    return { start, limit, end, prescan, isFinal, isLast, failure };
  }

  /**
   * Other threads prescan several chunks ahead. A sequential chunk starts at a guess, which the prescan of the chunk
   * before it confirms. After a wrong guess, the work that followed from it is dropped, and the look-ahead grows again
   * from one.
   */
  async *chunks(textRange: TextRange, chunkBytes: number, options: ChunkOptions = {}): AsyncGenerator<Chunk, void> {
    const { source } = textRange;
    const { wantsCounts = false, prescanner = { depth: 1, prescan: async (task) => prescan(sharedCore(), task) } } =
      options;
    const attempt = (start: number, bytes: number): Promise<Attempt> =>
      this.#attempt(textRange, start, bytes, wantsCounts, prescanner);
    let { start } = textRange;
    let ahead: Attempt[] = [];
    for (let bytes = chunkBytes, depth = 1; ; ) {
      source.drop(start);
      const head = ahead.shift() ?? (await attempt(start, bytes));
      for (
        let last = ahead.at(-1) ?? head;
        last.prescan && !last.isFinal && ahead.length + 1 < depth;
        ahead.push(last)
      ) {
        const next = last.end ?? this.#guessEnd(source, last);
        if (next === last.start) break;
        last = await attempt(next, chunkBytes);
      }
      let found = await head.prescan;
      let end = found ? start + found.length : (head.end as number);
      if (end === start && bytes >= MAX_CHUNK_BYTES && !head.isFinal && !head.failure) {
        end = this.#cutAsLastResort(source, head);
        const body = source.body(start, end);
        found = await prescanner.prescan({ plan: this.#plan, body, isLast: false, needsCut: false, wantsCounts });
      }
      const isMiss = ahead[0] !== undefined && ahead[0].start !== end;
      if (isMiss) ahead = [];
      depth = isMiss ? 1 : Math.min(2 * depth, prescanner.depth);

      const { isLast } = head;
      if (end > start || isLast)
        yield {
          start,
          end,
          isLast,
          body: found?.body ?? source.body(start, end),
          counts: found?.counts,
          frame: source.frameBefore?.(end),
        };
      if (head.failure) throw head.failure;
      if (head.isFinal) return;
      bytes = end === start ? Math.min(bytes * 4, MAX_CHUNK_BYTES) : chunkBytes;
      start = end;
    }
  }
}
