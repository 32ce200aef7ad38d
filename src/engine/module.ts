import { readFileSync } from 'node:fs';
import { CORE_URL } from '../paths.js';

let compiled: WebAssembly.Module | undefined;

/** Compiled once for the process, and handed to workers, so that all threads share the optimised code. */
export function coreModule(): WebAssembly.Module {
  compiled ??= new WebAssembly.Module(readFileSync(CORE_URL));
  return compiled;
}
