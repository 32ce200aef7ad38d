// Submits a job and works on its shards, without a server.

import { join } from 'node:path';
import { expect } from 'vitest';
import { manifestId } from '../../dist/src/commands/queue/formats.js';
import { JobFolder } from '../../dist/src/commands/queue/job-folder.js';
import { planJob } from '../../dist/src/commands/queue/manifest.js';
import { Root } from '../../dist/src/commands/queue/root.js';
import { runShard } from '../../dist/src/commands/queue/shard.js';
import { asLines, fens, runInProcess, textOf } from './jobs.js';
import { scratch } from './product.js';
import { visible } from './queue.js';

export const { signal } = new AbortController();
export const tuning = { chunkBytes: 1024, checkpointMilliseconds: 0 };
export const PARTS = ['part-00000.jsonl', 'part-00001.jsonl'];

export function sharedDisk(files = { 'in/a.fen': asLines(fens(400)) }) {
  const root = scratch(files);
  const at = (...names) => join(root, ...names);
  const options = { inputs: at('in'), output: at('out/'), to: 'jsonl', shards: 2 };
  const submit = async (extra) => {
    const { folder, manifest } = await planJob({ ...options, ...extra });
    const id = manifestId(manifest);
    const files = new JobFolder(folder, id);
    await files.install(manifest, signal);
    const job = { format: 1, folder, id, ticket: '0'.repeat(16), submittedAt: Date.now() };
    return { files, jobs: Array.from({ length: manifest.shards }, (_, shard) => ({ ...job, shard })) };
  };
  const work = (job, onWarning) => runShard(job, { root: new Root(root), threads: 1, signal, tuning, onWarning });
  const workAll = async ({ jobs }) => {
    for (const job of jobs) await work(job);
  };
  const published = () => visible(at('out'));
  const expectWhole = async () => {
    await runInProcess({ inputs: at('in'), output: at('whole.jsonl') });
    expect(published()).toEqual(['_summary.json', ...PARTS]);
    expect(PARTS.map((part) => textOf(at('out', part))).join('')).toBe(textOf(at('whole.jsonl')));
    expect(JSON.parse(textOf(at('out/_summary.json')))).toMatchObject({ schema: 1, boards: 400 });
  };
  return { root, at, options, submit, work, workAll, published, expectWhole };
}
