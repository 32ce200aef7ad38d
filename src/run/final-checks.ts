// Turns the totals of a whole run into a failure or warnings.

import { InputError } from '../errors.js';
import type { Rejection, Totals } from '../output/totals.js';
import { tableOf } from '../plan/outputs.js';
import type { Settings } from '../plan/settings.js';
import { plural } from '../text.js';

function firstRejection({ causes }: Totals): Rejection | undefined {
  return Object.values(causes)[0]?.examples[0];
}

/** Throws if the bad records fail the run as a whole. With `isShard`, other runs may have had the good records. */
export function checkBadRecords(totals: Totals, maxErrors: number, isShard = false): void {
  const first = firstRejection(totals);
  if (!first) return;
  if (totals.rejected > maxErrors) {
    throw new InputError(
      'too-many-errors',
      `${first.message} (the first of ${totals.rejected} bad records, more than --max-errors allows)`,
      first,
    );
  }
  if (!totals.records && !(isShard && totals.sawBoard)) {
    const flags = first.code === 'refused' ? '--reject-if' : '--from, --rules and --field';
    throw new InputError('no-good-records', `${first.message} (every record is bad; check ${flags})`, first);
  }
}

export function closingWarnings(totals: Totals, settings: Settings): string[] {
  const { onError, rejects } = settings;
  const warnings: string[] = [];
  const first = firstRejection(totals);
  if (first) {
    const what = `${onError === 'keep' ? 'kept' : 'skipped'} ${plural(totals.rejected, 'bad record')}`;
    warnings.push(
      `${first.file}:${first.line}: ${first.message} (${what} in all; ${rejects ? `see ${rejects}` : '--rejects FILE lists them'})`,
    );
  }
  const dropped = Math.max(totals.records, totals.boards) + totals.rejected - totals.written;
  const { name, format } = tableOf(settings);
  if (dropped && format.columns === 'none' && !format.hasGames && !totals.hasGames) {
    warnings.push(`dropped ${plural(dropped, 'row')}, so the ${name} output no longer lines up with the input`);
  }
  return warnings;
}
