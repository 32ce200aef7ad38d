// This module runs from dist/src and, bundled, from dist/bin, so each path must be right from both. In an app's bundle
// the files do not exist, and if that bundle is CommonJS, `import.meta.url` is undefined.
const HERE = import.meta.url ?? 'file:///';

export const WORKER_URL = new URL('../bin/worker.js', HERE);
export const PISCINA_URL = new URL('../bin/piscina/main.js', HERE);
export const ZSTD_WORKER_URL = new URL('../bin/zstd-worker.js', HERE);
export const COMMAND_URL = new URL('../bin/attackmap.js', HERE);
export const PAGE_URL = new URL('../page/', HERE);
