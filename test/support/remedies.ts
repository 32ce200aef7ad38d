// Follows the advice of a refusal, as a user would.
import { spawnSync } from 'node:child_process';
import { COMMAND } from './product.js';

export const hasPrograms = (...names) =>
  names.every((name) => spawnSync('sh', ['-c', `command -v ${name}`]).status === 0);

/** Runs the command that a message shows, and returns the `status` of each row. */
export function followRemedy(message, options = {}) {
  const [, command] = /`(.+)`/.exec(message);
  const script = `attackmap() { "$0" "$COMMAND" "$@" --columns status; }; ${command}`;
  const env = { ...process.env, COMMAND };
  const { stdout, stderr, status } = spawnSync('sh', ['-c', script, process.execPath], {
    env,
    encoding: 'utf8',
    ...options,
  });
  if (status !== 0) throw new Error(`${command} failed: ${stderr}`);
  return stdout.trim().split('\n').slice(1);
}
