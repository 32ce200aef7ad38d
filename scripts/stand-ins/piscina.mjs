// Stands in for piscina in the bundle. It finds its worker by `__dirname`, so it has a CommonJS bundle of its own.

import { createRequire } from 'node:module';

export const Piscina = createRequire(import.meta.url)('./piscina/main.js');
