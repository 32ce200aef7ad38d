import type { Command } from './command.js';

export const benchCommand: Command = { name: 'bench', describe: '', flags: {}, examples: [], handle: async () => 3 };
