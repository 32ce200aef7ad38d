// What only the library has: the sources `data` and `boards`, and the loop of `rows` in place of an output.

import { UsageError } from '../errors.js';
import type { InputFile } from '../input/discover.js';
import { OF_OUTPUT, type RunOptions } from '../options/table.js';
import type { Receiver } from './destination.js';

export interface Ends {
  /** What `takeSource` made of the options. */
  source?: InputFile;
  receiver?: Receiver;
}

/** They say how a text is laid out. */
const OF_TEXT = ['from', 'delimiter', 'header', 'field', 'names', 'play', 'types', 'encoding'] as const;

const WRONG_KIND = {
  boards: 'boards takes an iterable of strings, such as [fen]; give text or bytes as data',
  data: "data takes text, bytes, a Blob or a stream, such as a response's body; give a list of strings as boards",
};

export function checkEnds(options: Partial<RunOptions>, { source, receiver }: Ends): void {
  const isSet = (name: keyof RunOptions): boolean => options[name] !== undefined;
  const ofOutput = receiver && OF_OUTPUT.find(isSet);
  if (ofOutput)
    throw new UsageError(`rows gives objects, so the option ${ofOutput} does not apply; it is one of run's`);
  const [option, rival] = (['boards', 'data', 'inputs'] as const).filter(isSet);
  if (rival) throw new UsageError(`give either ${option} or ${rival}, not both`);
  if (!option || option === 'inputs') return;
  const misfit = ['exclude' as const, ...(option === 'boards' ? OF_TEXT : [])].find(isSet);
  if (misfit) throw new UsageError(`the option ${misfit} does not apply to ${option}`);
  if (!source) throw new UsageError(WRONG_KIND[option]);
}
