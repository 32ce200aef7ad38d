import { vi } from 'vitest';

/** With a global `fetch`, its loader would try to fetch its own file. */
export async function loadFairyStockfish() {
  vi.stubGlobal('fetch', undefined);
  try {
    const { default: ffish } = await import('ffish');
    await new Promise((resolve) => Object.assign(ffish, { onRuntimeInitialized: resolve }));
    return ffish;
  } finally {
    vi.unstubAllGlobals();
  }
}
