// For NODE_OPTIONS=--require: makes a command's fixed waits pass quickly. The processes that it starts keep real time.

delete process.env.NODE_OPTIONS;

// Each reading gains a millisecond, so a loop that runs for a set time soon ends, and a rare reading is still near enough.
const now = performance.now.bind(performance);
let readings = 0;
performance.now = () => now() + readings++;

// A timeout of five seconds or more takes a tenth as long.
const { setTimeout } = globalThis;
globalThis.setTimeout = (callback, delay, ...args) => setTimeout(callback, delay >= 5000 ? delay / 10 : delay, ...args);
