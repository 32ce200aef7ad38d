// Dates and times as ISO 8601 text, with every digit that is stored.

const DAY_MILLISECONDS = 86_400_000;
/** The calendar repeats after 400 years, which brings any date within the range of `Date`. */
const CYCLE_DAYS = 146_097;
const JULIAN_DAY_OF_1970 = 2_440_588n;
const DAY_NANOSECONDS = 86_400_000_000_000n;

export const UNIT_DIGITS = { MILLIS: 3, MICROS: 6, NANOS: 9 };

const padded = (value: number, digits = 2): string => String(value).padStart(digits, '0');

function fractionText(ticks: number, digits: number): string {
  return ticks ? `.${padded(ticks, digits).replace(/0+$/, '')}` : '';
}

export function dateText(days: number): string {
  const cycles = Math.floor(days / CYCLE_DAYS);
  const date = new Date((days - cycles * CYCLE_DAYS) * DAY_MILLISECONDS);
  const year = date.getUTCFullYear() + cycles * 400;
  const yearText = year >= 0 && year <= 9999 ? padded(year, 4) : (year < 0 ? '-' : '+') + padded(Math.abs(year), 6);
  return `${yearText}-${padded(date.getUTCMonth() + 1)}-${padded(date.getUTCDate())}`;
}

/** A tick is 10^-`digits` of a second. */
export function timeText(ticks: number, digits: number): string {
  if (ticks < 0) return `-${timeText(-ticks, digits)}`;
  const seconds = Math.floor(ticks / 10 ** digits);
  const clock = `${padded(Math.floor(seconds / 3600))}:${padded(Math.floor(seconds / 60) % 60)}:${padded(seconds % 60)}`;
  return clock + fractionText(ticks % 10 ** digits, digits);
}

export function timestampText(ticks: bigint, digits: number): string {
  const dayTicks = BigInt(86_400 * 10 ** digits);
  const sinceMidnight = ((ticks % dayTicks) + dayTicks) % dayTicks;
  return `${dateText(Number((ticks - sinceMidnight) / dayTicks))}T${timeText(Number(sinceMidnight), digits)}`;
}

export function int96Nanoseconds(view: DataView, at: number): bigint {
  const days = BigInt(view.getInt32(at + 8, true)) - JULIAN_DAY_OF_1970;
  return days * DAY_NANOSECONDS + view.getBigInt64(at, true);
}

export function int96Text(view: DataView, at: number): string {
  return timestampText(int96Nanoseconds(view, at), UNIT_DIGITS.NANOS);
}

export function intervalText(view: DataView, at: number): string {
  const part = (index: number): number => view.getUint32(at + index * 4, true);
  return `P${part(0)}M${part(1)}DT${part(2) / 1000}S`;
}
