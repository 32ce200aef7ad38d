// Constants that the zstd module and its host share. The host compiles this same file.

export const MAX_BLOCK_BYTES = 128 << 10;
/** Copies are made in whole vectors, so a window needs this many spare bytes after it. */
export const WINDOW_PADDING = 64;

/** What can be wrong with a frame, by libzstd's error numbers. */
export enum ZstdError {
  UnknownMagic = 10,
  ReservedBit = 14,
  WindowTooLarge = 16,
  Corrupt = 20,
  WrongChecksum = 22,
  TooFewLiterals = 24,
  NoHuffmanTable = 30,
  NeedsDictionary = 32,
  TooMuchText = 70,
  CutOff = 72,
}
