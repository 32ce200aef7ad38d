import { loadFileSystem } from '#platform';
import { InputError, IoError, UsageError } from '../errors.js';
import { pauseFor } from '../io/pause.js';
import type { ChunkBody } from './chunk-body.js';
import type { ByteRange, Dataset } from './dataset.js';
import type { InputFile } from './input-file.js';
import { ARCHIVE_EXTENSION } from './names.js';
import { holdsNoBoards, withoutFieldHints } from './no-boards.js';
import { openDataset } from './open.js';
import type { OpenOptions } from './open-text.js';

export interface InputShare {
  input: InputFile;
  /** The range is null when the input falls to other shards. */
  range: ByteRange | null;
}

/** Opens each of a job's inputs once, and keeps track of those that are still open. */
export class InputOpener {
  /** The reason for each input that was skipped as holding no boards. */
  readonly skipped = new Map<number, InputError>();
  readonly #shares: InputShare[];
  readonly #options: OpenOptions;
  readonly #maySkip: boolean;
  readonly #open = new Map<number, Promise<Dataset<ChunkBody> | null>>();
  /** A test for each open file of whether it has changed since it was opened. */
  readonly #watches = new Map<number, () => boolean>();

  /** With `maySkip`, a file without boards is skipped, unless the user named it. */
  constructor(shares: InputShare[], options: OpenOptions, maySkip = false) {
    this.#shares = shares;
    this.#options = options;
    this.#maySkip = maySkip;
  }

  #input(index: number): InputFile {
    return (this.#shares[index] as InputShare).input;
  }

  async #openOrSkip(index: number): Promise<Dataset<ChunkBody> | null> {
    const input = this.#input(index);
    if (input.identity) this.#watches.set(index, (await loadFileSystem()).watchForChange(input));
    try {
      return await openDataset(input, this.#options);
    } catch (thrown) {
      const isUsageError = input.isFound && thrown instanceof UsageError && thrown.code === 'usage';
      const error = isUsageError ? await this.#reclassifyOpenError(input, thrown) : thrown;
      if (!(this.#maySkip && input.isFound && holdsNoBoards(error))) throw error;
      this.skipped.set(index, error);
      return null;
    }
  }

  /**
   * A file that was found in a folder may lack the fields that the options name. If it has no boards either, that is no
   * usage error.
   */
  async #reclassifyOpenError(input: InputFile, usageError: UsageError): Promise<Error> {
    const hints = withoutFieldHints(this.#options.hints);
    try {
      (await openDataset(input, { ...this.#options, hints })).close();
    } catch (error) {
      const cause = `no boards found, and ${usageError.message.replace(`${input.path}: `, '')}`;
      if (holdsNoBoards(error)) return new InputError(error.code, cause, { file: input.path });
    }
    return usageError;
  }

  /** Resolves to null for an input that is skipped. */
  open(index: number): Promise<Dataset<ChunkBody> | null> {
    let opening = this.#open.get(index);
    if (!opening) {
      opening = this.#openOrSkip(index);
      // A failure counts when the input's turn comes.
      opening.catch(() => {});
      this.#open.set(index, opening);
    }
    return opening;
  }

  /** Opens each file that can be opened, out of turn. Each dataset is valid until the next is asked for. */
  async *peekAtFiles(): AsyncIterable<Dataset<ChunkBody>> {
    const pause = pauseFor(this.#options.signal);
    for (const { input } of this.#shares) {
      await pause();
      const dataset = input.size === null ? null : await openDataset(input, this.#options).catch(() => null);
      try {
        if (dataset) yield dataset;
      } finally {
        dataset?.close();
      }
    }
  }

  /** Throws if an open file was written to. */
  assertUnchanged(indexes: Iterable<number> = this.#watches.keys()): void {
    for (const index of indexes)
      if (this.#watches.get(index)?.())
        throw new IoError('input-changed', `${this.#input(index).path}: it changed while it was read; run again`);
  }

  /** Starts on the archives among the `count` inputs after `index`, so that they are decompressed side by side. */
  openAhead(index: number, count: number): void {
    for (let ahead = index + 1; ahead <= index + count; ahead++) {
      const share = this.#shares[ahead];
      if (share?.range && ARCHIVE_EXTENSION.test(share.input.path)) void this.open(ahead);
    }
  }

  /**
   * The lead input settles the columns. It is the first with records, or else the first with fields, or else the first.
   * There is none if all are skipped.
   */
  async openLead(): Promise<Dataset<ChunkBody> | undefined> {
    const empty: Dataset<ChunkBody>[] = [];
    for (const index of this.#shares.keys()) {
      const dataset = await this.open(index);
      if (dataset?.layout.hasRecords) return dataset;
      if (dataset) empty.push(dataset);
    }
    return empty.find(({ layout }) => layout.fields.length) ?? empty[0];
  }

  close(index: number): void {
    this.#open
      .get(index)
      ?.then((dataset) => dataset?.close())
      .catch(() => {});
    this.#open.delete(index);
    this.#watches.delete(index);
  }

  closeAll(): void {
    for (const index of this.#open.keys()) this.close(index);
  }
}
