import { benchCommand } from './bench.js';
import { checkCommand } from './check.js';
import type { Command } from './command.js';
import { generateCommand } from './generate.js';
import { queueCommands } from './queue.js';
import { runCommand } from './run.js';
import { showCommand } from './show.js';

/** In the order of the help. */
export const COMMANDS: Command[] = [
  runCommand,
  showCommand,
  generateCommand,
  checkCommand,
  benchCommand,
  ...queueCommands,
];
