import { vi } from 'vitest';

let loaded: Promise<unknown> | undefined;

/** With a global `fetch`, its loader would try to fetch its own file. */
async function load() {
  vi.stubGlobal('fetch', undefined);
  try {
    const { default: ffish } = await import('ffish');
    await new Promise((resolve) => Object.assign(ffish, { onRuntimeInitialized: resolve }));
    return ffish;
  } finally {
    vi.unstubAllGlobals();
  }
}

/** The library starts only once in a process, which test files share. */
export function loadFairyStockfish() {
  loaded ??= load();
  return loaded;
}
