import type { Command } from './command.js';

export const showCommand: Command = { name: 'show', describe: '', flags: {}, examples: [], handle: async () => 3 };
