// Formatting for the messages that users read.

const MAX_QUOTED = 200;
const MAX_LISTED = 30;
/** A list ends with the item that takes it past this many characters. */
const LIST_LENGTH = 600;

/** Quotes input for a message, with nothing in it that a terminal would act on. A long text is cut short. */
export function quote(text: string): string {
  return JSON.stringify(text.length > MAX_QUOTED ? `${text.slice(0, MAX_QUOTED)}…` : text).replace(/\p{Cc}/gu, '?');
}

/** Escapes control characters, which file names and other programs' output can hold and a terminal would act on. */
export function printable(text: string): string {
  return text.replace(/(?![\n\t])\p{Cc}/gu, (code) => `\\x${code.charCodeAt(0).toString(16).padStart(2, '0')}`);
}

export function quoteForShell(text: string): string {
  return /^[\w./=+,:@%-]+$/.test(text) ? text : `'${text.replaceAll("'", "'\\''")}'`;
}

/** Puts commas between the thousands. `toLocaleString` would take milliseconds to load its tables. */
export function formatCount(count: number): string {
  return String(count).replace(/\B(?=(?:\d{3})+$)/g, ',');
}

export function plural(count: number, noun: string): string {
  return `${formatCount(count)} ${noun}${count === 1 ? '' : 's'}`;
}

/** Lists the first few items, and says how many more there are. */
export function listSome(items: readonly string[], show = (item: string): string => item): string {
  let list = '';
  let count = 0;
  for (const item of items.slice(0, MAX_LISTED))
    if (list.length <= LIST_LENGTH) list += (count++ ? ', ' : '') + show(item);
  return count < items.length ? `${list} and ${formatCount(items.length - count)} more` : list;
}

export function listNames(names: readonly string[]): string {
  return names.length ? listSome(names, quote) : 'none';
}

function joinWith(conjunction: string, words: readonly string[]): string {
  return words.length > 1 ? `${words.slice(0, -1).join(', ')} ${conjunction} ${words.at(-1)}` : words.join();
}

/** Joins words as in "a, b or c". */
export const listChoices = (words: readonly string[]): string => joinWith('or', words);

/** Joins words as in "a, b and c". */
export const joinWithAnd = (words: readonly string[]): string => joinWith('and', words);
