// The browsers on PATH.

import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { type Browser, chromium } from 'playwright-core';
import { afterAll, beforeAll, describe } from 'vitest';

export const findProgram = (names: string[]) =>
  names
    .flatMap((name) => (process.env.PATH ?? '').split(delimiter).map((folder) => join(folder, name)))
    .find((path) => existsSync(path));

const CHROMIUM = findProgram(['chromium', 'chromium-browser', 'google-chrome']);
const IS_SKIPPED = !CHROMIUM && !process.env.ATTACKMAP_REQUIRE_ALL;

/** Open during the tests of `describeInChromium`. */
export let browser: Browser;

export function describeInChromium(name: string, body: () => void) {
  describe.skipIf(IS_SKIPPED)(`${name}${IS_SKIPPED ? ' (skipped: no chromium on PATH)' : ''}`, () => {
    beforeAll(async () => {
      if (!CHROMIUM) throw new Error('ATTACKMAP_REQUIRE_ALL is set, but there is no chromium on PATH');
      browser = await chromium.launch({ executablePath: CHROMIUM, args: ['--disable-gpu', '--disable-quic'] });
    });
    afterAll(() => browser?.close());
    body();
  });
}
