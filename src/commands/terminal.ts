/** Where `check` and `bench` write their text. */
export interface Terminal {
  /** Writes a line to standard output. */
  print(text: string): void;
  /** Writes a line to standard error. */
  say(text: string): void;
  /** Replaces the status line. */
  onStatus(text: string): void;
}
