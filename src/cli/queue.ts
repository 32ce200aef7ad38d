import type { Command } from './command.js';

export const queueCommands: Command[] = [];
