// The option `boards` as a dataset. The core reads each element as a line of a JSON array, so that it is one record
// whatever it holds, and its line is its number.

import { nextTurn } from '#platform';
import { Input, Moves } from '../../assembly/abi.js';
import type { Counts } from '../engine/core.js';
import { UsageError } from '../errors.js';
import type { MemoryBody } from '../io/body.js';
import { wrapIoError } from '../io/errors.js';
import { releasePage, retainPage, takePage } from '../io/shared-pages.js';
import { MAX_RECORD_BYTES } from '../limits.js';
import { DEFAULT_GAME, GRID_RULES, isGame, type RuleSet } from '../rules/index.js';
import { type ByteRange, type Chunk, type Dataset, RecordTooLarge } from './dataset.js';
import { MANY_LINES } from './detect/fen-lines.js';
import { withMoves } from './detect/moves.js';
import { likelyRules, mostCommon } from './detect/shapes.js';
import { findSide } from './detect/side.js';
import { looksLikeMoves, tryFields } from './detect/trial.js';
import { type Hints, type Layout, layoutOf } from './layout.js';
import type { IteratorStep, MemorySource } from './sources.js';

const FIRST_CHUNK_BYTES = 16 << 10;
/** The bytes that JSON puts around an element. */
const FRAME_BYTES = 5;
/** A result at the end of a line, and then a tag or a first move. */
const NEXT_GAME = /(?:1-0|0-1|1\/2-1\/2|\*) *\r?\n\s*(?:\[\w|1\.)/;

const encoder = new TextEncoder();

/** Takes elements from an iterable, and no more than it is asked for. */
class ElementReader {
  texts: string[] = [];
  isDone = false;
  /** Why the elements ended early. The failure counts once the elements before it have been solved. */
  failure: Error | undefined;
  readonly #name: string;
  readonly #boards: MemorySource;
  readonly #signal: AbortSignal;
  #count = 0;
  #bytes = 0;
  #filling: Promise<void> | undefined;
  #onChange: (() => void) | undefined;
  readonly #wake = (): void => {
    this.#onChange?.();
    this.#onChange = undefined;
  };

  constructor(name: string, boards: MemorySource, signal: AbortSignal) {
    this.#name = name;
    this.#boards = boards;
    this.#signal = signal;
    signal.addEventListener('abort', this.#wake);
  }

  #add({ done, value }: IteratorStep): void {
    this.isDone ||= Boolean(done);
    if (this.isDone) return;
    this.#count++;
    if (typeof value !== 'string') throw new UsageError(`${this.#name}:${this.#count}: this element is not a string`);
    if (value.length > MAX_RECORD_BYTES) throw new RecordTooLarge();
    this.texts.push(value);
    this.#bytes += value.length + FRAME_BYTES;
  }

  async #fill(maxBytes: number): Promise<void> {
    try {
      while (!this.isDone && this.#bytes < maxBytes) {
        const step = this.#boards.next();
        this.#add(this.#boards.isAsync ? await step : (step as IteratorStep));
        this.#wake();
      }
    } catch (error) {
      this.failure = error instanceof RecordTooLarge ? error : wrapIoError(error, this.#name, 'read');
      this.isDone = true;
    }
  }

  /** Waits for more than `count` texts, and then takes in only those that come without waiting. */
  async gather(count: number, maxBytes: number): Promise<void> {
    this.#filling ??= this.#fill(maxBytes).then(() => {
      this.#filling = undefined;
      this.#wake();
    });
    while (this.#filling !== undefined && this.texts.length <= count && !this.#signal.aborted)
      await new Promise<void>((resolve) => {
        this.#onChange = resolve;
      });
    if (this.#boards.isAsync) await nextTurn();
    this.#signal.throwIfAborted();
  }

  take(): string[] {
    const { texts } = this;
    [this.texts, this.#bytes] = [[], 0];
    return texts;
  }

  close(): void {
    this.#signal.removeEventListener('abort', this.#wake);
    this.#boards.stop();
    this.isDone = true;
  }
}

/** The rules of the elements, or `games` if they are moves. Null if no element looks like either. */
function kindOf(texts: string[]): RuleSet | 'games' | null {
  const kindOfText = (text: string): RuleSet | 'games' | null =>
    likelyRules(text.trim()) ?? (looksLikeMoves(text) ? 'games' : null);
  return mostCommon(texts.slice(0, MANY_LINES).map(kindOfText));
}

/** Refuses an element with several records, since the core would take all but the first for a comment. */
function refuseWholeFiles(name: string, texts: string[]): void {
  const isFen = (line: string): boolean => isGame(likelyRules(line.trim()));
  const at = texts.findIndex(
    (text) => NEXT_GAME.test(text) || (text.includes('\n') && text.split('\n', MANY_LINES).filter(isFen).length > 1),
  );
  if (at >= 0)
    throw new UsageError(`${name}:${at + 1}: this element holds several records; give a file's text or stream as data`);
}

function layoutFor(name: string, texts: string[], hints: Hints): Layout {
  const kind = kindOf(texts);
  const hasRecords = texts.length > 0;
  const trial =
    kind === 'games'
      ? tryFields(
          texts.map((moves) => ({ moves })),
          hints,
        )
      : undefined;
  const rules = hints.rules ?? trial?.rules ?? (kind as RuleSet | null) ?? (hasRecords ? DEFAULT_GAME : null);
  const found = {
    rules,
    firstRank: trial?.firstRank,
    hasRecords,
    hasBoard: kind !== null,
    side: findSide(name, [], hints),
  };
  const layout =
    kind === 'games' && isGame(rules)
      ? layoutOf('json', Input.JsonArray, { ...found, moves: Moves.InPlaceOfBoard })
      : layoutOf(rules === GRID_RULES ? 'grid' : 'fen', Input.JsonArray, found);
  return withMoves(name, layout, hints);
}

/** Each chunk is an array of its own, which the core is given without its first line, `[`. */
function chunkOf(texts: string[], start: number): Chunk<MemoryBody> {
  const parts: Uint8Array[] = [];
  for (let rest = JSON.stringify(texts, null, 1).slice('[\n'.length); rest; ) {
    const page = takePage();
    const { read, written } = encoder.encodeInto(rest, page);
    parts.push(page.subarray(0, written));
    rest = rest.slice(read);
  }
  const body: MemoryBody = { kind: 'memory', parts, length: parts.reduce((sum, { length }) => sum + length, 0) };
  const counts = { lines: texts.length, records: texts.length };
  return { start, end: start + body.length, isLast: true, body, counts };
}

export class BoardsDataset implements Dataset<MemoryBody> {
  readonly name: string;
  readonly layout: Layout;
  readonly #elements: ElementReader;
  #end = 0;

  private constructor(name: string, layout: Layout, elements: ElementReader) {
    this.name = name;
    this.layout = layout;
    this.#elements = elements;
  }

  static async open(name: string, boards: MemorySource, hints: Hints, signal: AbortSignal): Promise<BoardsDataset> {
    const elements = new ElementReader(name, boards, signal);
    try {
      const { texts } = elements;
      for (let seen = -1; texts.length > seen && !kindOf(texts); await elements.gather(seen, FIRST_CHUNK_BYTES))
        seen = texts.length;
      refuseWholeFiles(name, texts);
      return new BoardsDataset(name, layoutFor(name, texts, hints), elements);
    } catch (error) {
      elements.close();
      throw error;
    }
  }

  async *chunks(_: ByteRange, chunkBytes: number): AsyncIterable<Chunk<MemoryBody>> {
    const elements = this.#elements;
    while (elements.texts.length || !elements.isDone) {
      await elements.gather(0, chunkBytes);
      if (!elements.texts.length) continue;
      const chunk = chunkOf(elements.take(), this.#end);
      this.#end = chunk.end;
      yield chunk;
      chunk.body.parts.forEach(releasePage);
    }
    if (elements.failure) throw elements.failure;
  }

  hold({ body: { parts } }: Chunk<MemoryBody>): () => void {
    parts.forEach(retainPage);
    return () => parts.forEach(releasePage);
  }

  async firstChunk(): Promise<Chunk<MemoryBody>> {
    return chunkOf(this.#elements.texts, 0);
  }

  async countBefore(): Promise<Counts> {
    return { lines: 0, records: 0 };
  }

  storedBytes(_: ByteRange, chunk?: Chunk): number {
    return chunk?.end ?? this.#end;
  }

  close(): void {
    this.#elements.close();
  }
}
