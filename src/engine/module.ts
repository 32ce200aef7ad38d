import { BINARY } from './binary.js';

let compiled: WebAssembly.Module | undefined;

function decodeBinary(): Uint8Array<ArrayBuffer> {
  // Node's decoder saves milliseconds of start-up.
  return globalThis.Buffer?.from(BINARY, 'base64') ?? Uint8Array.from(atob(BINARY), (byte) => byte.charCodeAt(0));
}

/** Compiled once for the process, and handed to workers, so that all threads share the optimised code. */
export function coreModule(): WebAssembly.Module {
  compiled ??= new WebAssembly.Module(decodeBinary());
  return compiled;
}
