import { Core } from './core.js';
import { coreModule } from './module.js';

let core: Core | undefined;

/** The thread's core for work that is over within one synchronous call, such as `analyze`, detection and finding cuts. */
export function sharedCore(): Core {
  core ??= new Core(coreModule());
  return core;
}
