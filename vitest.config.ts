import { availableParallelism } from 'node:os';
import { defineConfig } from 'vitest/config';

// No test reaches another host, and reading these certificates would slow each start of the command.
delete process.env.NODE_EXTRA_CA_CERTS;

export default defineConfig({
  test: {
    include: [process.env.ATTACKMAP_PROJECT ? 'test/package/installed.check.ts' : 'test/**/*.test.ts'],
    globalSetup: 'test/support/build.ts',
    // Many tests wait for a process or a server. This is a count, since vitest caps a percentage at 100.
    maxWorkers: Math.ceil(1.5 * availableParallelism()),
    // Test files share a process, and with it the compiled cores and libraries. A test undoes what it changes there.
    isolate: false,
    unstubEnvs: true,
    // Each run's WebAssembly memories bring on full collections, and with every core busy, helper threads only add cost.
    // Most of a test's code runs too briefly to repay the optimizing compiler, so that starts later.
    execArgv: ['--single-threaded-gc', '--interrupt-budget=1000000'],
    // Timeouts only catch hangs: no test measures speed.
    testTimeout: 120_000,
    hookTimeout: 120_000,
    server: { deps: { external: [/\/dist\//] } },
  },
});
