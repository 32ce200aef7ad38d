// Creates and tidies the folder of `-o DIR/`.

import { existsSync, mkdirSync, readdirSync, rmSync } from 'node:fs';
import { dirname, join } from 'node:path';
import type { InputFile } from '../input/input-file.js';
import { wrapIoError } from '../io/errors.js';
import { removeIfEmpty } from '../io/files.js';
import { workFolderOf } from '../io/staged-file.js';
import type { Settings } from '../plan/settings.js';
import type { Target } from '../plan/target.js';
import { mirroredPaths, mirroredStem } from '../plan/targets.js';

/** Makes the folders of `-o DIR/`. Those that stay empty are removed on release. */
export function makeFolders(targets: Target[]): { release(): void } {
  const made: string[] = [];
  const release = (): void => made.toReversed().forEach(removeIfEmpty);
  const make = (folder: string): void => {
    if (existsSync(folder)) return;
    make(dirname(folder));
    try {
      // The call is recursive so that it does not fail if another shard has just made the folder.
      if (mkdirSync(folder, { recursive: true })) made.push(folder);
    } catch (error) {
      release();
      throw wrapIoError(error, folder, 'write');
    }
  };
  for (const path of targets.flatMap(({ paths }) => paths)) make(dirname(path));
  return { release };
}

/**
 * When the inputs or the number of shards change, so do the ranges, and an earlier run's part of an input can hold rows
 * that another part has now. Each shard removes those of its own number, and its share of the numbers past the last.
 */
export function removeStaleParts(settings: Settings, inputs: InputFile[], targets: Target[]): string[] {
  const { destination, shard, outputs } = settings;
  if (!shard || destination.kind !== 'folder') return [];
  const stems = new Set(inputs.map((input) => mirroredStem(destination.path, input)));
  const kept = new Set([...targets.map(({ paths }) => paths[0]), ...inputs.map(({ path }) => join(path))]);
  const part = new RegExp(`^(.*)\\.part-(\\d{5,})\\.${outputs[0].format.extensions[0]}$`, 's');
  const isStale = (path: string): boolean => {
    const [, stem = '', number] = part.exec(path) ?? [];
    return stems.has(stem) && Number(number) % shard.count === shard.index && !kept.has(path);
  };
  try {
    const folders = [...new Set([...stems].map(dirname))].filter(existsSync);
    const stale = folders.flatMap((folder) => readdirSync(folder).map((name) => join(folder, name))).filter(isStale);
    for (const path of stale.flatMap((part) => mirroredPaths(part, settings)))
      for (const old of [path, workFolderOf(path)]) rmSync(old, { recursive: old !== path, force: true });
    return stale;
  } catch (error) {
    throw wrapIoError(error, destination.path, 'write');
  }
}
