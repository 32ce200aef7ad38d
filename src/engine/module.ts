import { BINARY } from './binary.js';
import { toLatin1 } from './utf8.js';

let compiled: WebAssembly.Module | undefined;

/** The text is an argument, because Vite copies a constant to wherever it is named. */
function fromBase64(text: string): Uint8Array<ArrayBuffer> {
  // Node's decoder saves milliseconds of start-up.
  return globalThis.Buffer?.from(text, 'base64') ?? toLatin1(atob(text));
}

/** Compiled once for the process, and handed to workers, so that all threads share the optimised code. */
export function coreModule(): WebAssembly.Module {
  compiled ??= new WebAssembly.Module(fromBase64(BINARY));
  return compiled;
}
