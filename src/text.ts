// Small pieces of the messages that users read.

/** Quotes input for a message, with nothing in it that a terminal would act on. */
export function quote(text: string): string {
  return JSON.stringify(text).replace(/\p{Cc}/gu, '?');
}

/** With commas between the thousands. `toLocaleString` takes milliseconds to load its tables. */
export function formatCount(count: number): string {
  return String(count).replace(/\B(?=(?:\d{3})+$)/g, ',');
}

export function plural(count: number, noun: string): string {
  return `${formatCount(count)} ${noun}${count === 1 ? '' : 's'}`;
}

export function listNames(names: readonly string[]): string {
  return names.length ? names.map(quote).join(', ') : 'none';
}
