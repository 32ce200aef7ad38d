// Summaries of samples that one stray sample cannot move.

export interface Estimate {
  value: number;
  /** The standard deviation, in the unit of `value`. */
  spread: number;
}

/** The distance between the quartiles of a normal distribution, in standard deviations. */
const QUARTILE_RANGE = 1.349;
/** How much less certain a median is than a mean. */
const MEDIAN_ERROR = Math.sqrt(Math.PI / 2);

function quantile(samples: readonly number[], share: number): number {
  const sorted = samples.toSorted((a, b) => a - b);
  const place = (sorted.length - 1) * share;
  const below = sorted[Math.floor(place)] as number;
  return below + ((sorted[Math.ceil(place)] as number) - below) * (place % 1);
}

export const median = (samples: readonly number[]): number => quantile(samples, 0.5);

export function estimate(samples: readonly number[]): Estimate {
  return { value: median(samples), spread: (quantile(samples, 0.75) - quantile(samples, 0.25)) / QUARTILE_RANGE };
}

/** The median, with its own standard error in place of the samples' spread. */
export function estimateMedian(samples: readonly number[]): Estimate {
  const { value, spread } = estimate(samples);
  return { value, spread: (spread * MEDIAN_ERROR) / Math.sqrt(samples.length) };
}

export function ratio(top: Estimate, bottom: Estimate): Estimate {
  const value = top.value / bottom.value;
  return { value, spread: value * Math.hypot(top.spread / top.value, bottom.spread / bottom.value) };
}

export function difference(first: Estimate, second: Estimate): Estimate {
  return { value: first.value - second.value, spread: Math.hypot(first.spread, second.spread) };
}

export function scaled({ value, spread }: Estimate, factor: number): Estimate {
  return { value: value * factor, spread: spread * factor };
}
