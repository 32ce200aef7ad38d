// The options that say how to read the inputs.

import { UsageError } from '../errors.js';
import type { Hints } from '../input/layout.js';
import type { RunOptions } from '../options/table.js';
import { namesOf, oneOf } from '../options/types.js';
import { ALL_RULES } from '../rules/index.js';
import { RESERVED_NAMES } from '../schema/columns.js';
import { INPUT_FORMATS, isPlainFormat } from '../schema/formats.js';
import { isOneOf, namesIn } from '../schema/names.js';
import { quote } from '../text.js';
import { parsePlies } from './plies.js';
import type { Types } from './types.js';

const DELIMITER_NAMES: Record<string, string> = { tab: '\t', '\\t': '\t', comma: ',', semicolon: ';', bar: '|' };

/** The encoding's name as the Encoding Standard spells it. */
function parseEncoding(label: string | undefined): string | undefined {
  try {
    return label && new TextDecoder(label).encoding;
  } catch {
    throw new UsageError(
      `--encoding ${quote(String(label))} is not known; give one such as utf-8, gbk, big5 or latin1`,
    );
  }
}

/** `named` are the names in the options that may be those of fields. */
export function parseHints(options: Partial<RunOptions>, named: string[], types: Types | undefined): Hints {
  const given = options.delimiter;
  const delimiter = given !== undefined && Object.hasOwn(DELIMITER_NAMES, given) ? DELIMITER_NAMES[given] : given;
  if (delimiter !== undefined && !/^[\t!#-,.:-@\\^_`|~]$/.test(delimiter)) {
    throw new UsageError('--delimiter takes one punctuation mark, such as , ; or |, or the word tab');
  }
  const from = oneOf('--from', namesIn(INPUT_FORMATS), options.from);
  const field = options.field?.toString();
  const names = options.names === undefined ? undefined : namesOf('--names', options.names);
  for (const [flag, value] of Object.entries({ field, names }))
    if (value !== undefined && isPlainFormat(from)) throw new UsageError(`--${flag} does not apply to ${from} input`);
  const { side } = options;
  const play = options.play?.toString();
  const asked = [...named, ...(side && side !== 'w' && side !== 'b' ? [side] : []), ...(play ? [play] : [])];
  asked.push(...(types?.named ?? []).map(([name]) => name));
  const askedFields = asked.filter((name) => !isOneOf(RESERVED_NAMES, name));
  return {
    rules: oneOf('--rules', ALL_RULES, options.rules),
    from,
    delimiter,
    header: options.header,
    field,
    encoding: parseEncoding(options.encoding),
    names,
    side,
    play,
    plies: parsePlies(options.plies),
    askedFields: askedFields.length ? askedFields : undefined,
    wantsTypes: types?.isAuto || undefined,
  };
}
