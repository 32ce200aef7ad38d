// This compiles only while the browser's module has every export of Node's, with a type that fits.

import type * as Browser from './browser.js';
import type * as Node from './node.js';

type Implementation<Module extends typeof Node> = Module;

export type BrowserPlatform = Implementation<typeof Browser>;
