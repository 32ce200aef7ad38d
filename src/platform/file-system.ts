// The parts of a run that need files.

export { openPath, watchForChange } from '../input/open-file.js';
export { openOutput } from '../output/open.js';
export { RunFiles } from '../run/run-files.js';
