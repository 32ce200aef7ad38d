// Messages and the progress line, on standard error.

import type { Progress } from '../options/table.js';
import type { Summary } from '../output/summary.js';
import { formatCount, plural, printable } from '../text.js';

const CLEAR_LINE = '\r\x1b[K';
let isStatusLineShown = false;

export function clearStatusLine(): void {
  if (isStatusLineShown) process.stderr.write(CLEAR_LINE);
  isStatusLineShown = false;
}

/** Prints a line on standard error. It masks the credentials of a Redis URL, which a usage error may quote. */
export function say(message: string): void {
  clearStatusLine();
  process.stderr.write(`${printable(message).replace(/((?:redis|valkey)s?:\/\/?).*@/gis, '$1***@')}\n`);
}

export const warn = (message: string): void => say(`warning: ${message}`);

/** Replaces the status line, if standard error is a terminal. */
function showStatusLine(text: string): void {
  if (!process.stderr.isTTY) return;
  process.stderr.write(CLEAR_LINE + printable(text).slice(0, (process.stderr.columns || 80) - 1));
  isStatusLineShown = true;
}

function print(text: string): void {
  clearStatusLine();
  process.stdout.write(`${text}\n`);
}

export const TERMINAL = { print, say, onStatus: showStatusLine };

function formatRate(perSecond: number): string {
  if (perSecond >= 1e6) return `${(perSecond / 1e6).toFixed(1)} M`;
  return perSecond >= 1e3 ? `${(perSecond / 1e3).toFixed(0)} k` : perSecond.toFixed(0);
}

function formatDuration(seconds: number): string {
  if (seconds < 60) return `${Math.ceil(seconds)} s`;
  return seconds < 3600
    ? `${Math.floor(seconds / 60)} min ${Math.floor(seconds % 60)} s`
    : `${(seconds / 3600).toFixed(1)} h`;
}

/** Rates are taken from the first report on, so that work done by an earlier run does not count. */
export function progressPrinter(): (progress: Progress) => void {
  let first: Progress | undefined;
  return (progress) => {
    first ??= progress;
    const { boards, bytes, totalBytes, seconds } = progress;
    const elapsed = seconds - first.seconds;
    const parts = [plural(boards, 'board')];
    if (elapsed > 0) parts.push(`${formatRate((boards - first.boards) / elapsed)} boards/s`);
    if (totalBytes) parts.unshift(`${Math.floor((100 * bytes) / totalBytes)}%`);
    if (totalBytes && bytes > first.bytes)
      parts.push(`${formatDuration(((totalBytes - bytes) * elapsed) / (bytes - first.bytes))} left`);
    showStatusLine(parts.join('  '));
  };
}

export function summaryLine({ boards, written, rejected, seconds, boards_per_second }: Summary): string {
  const counts = `${plural(boards, 'board')}, ${formatCount(written)} written, ${formatCount(rejected)} rejected`;
  return `${counts} in ${seconds.wall.toFixed(2)} s (${formatRate(boards_per_second)} boards/s)`;
}
