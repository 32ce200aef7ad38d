// What a program can give in place of a path. These are spelt out, so that they need neither Node's types nor the DOM's.

/** The parts of a `ReadableStream` that are used. */
export interface WebStream {
  readonly locked: boolean;
  getReader(): { read(): Promise<{ done: boolean; value?: unknown }>; cancel(): Promise<void> };
}

/** Text, bytes, a stream of either, or a `Blob`. */
export type Data =
  string | ArrayBufferView | ArrayBufferLike | AsyncIterable<string | Uint8Array> | WebStream | { stream(): WebStream };

export type Boards = Iterable<string> | AsyncIterable<string>;
