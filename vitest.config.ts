import { defineConfig } from 'vitest/config';

// No test reaches another host, and reading these would slow each start of the command.
delete process.env.NODE_EXTRA_CA_CERTS;

export default defineConfig({
  test: {
    include: [process.env.ATTACKMAP_PROJECT ? 'test/package/installed.check.ts' : 'test/**/*.test.ts'],
    globalSetup: 'test/support/build.ts',
    // Many tests wait for a process or a server.
    maxWorkers: '150%',
    // Timeouts only catch hangs: no test measures speed.
    testTimeout: 120_000,
    hookTimeout: 120_000,
    server: { deps: { external: [/\/dist\//] } },
  },
});
