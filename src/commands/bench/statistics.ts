// Robust statistics, which one outlier cannot move.

export interface Estimate {
  value: number;
  /** The standard deviation, in the unit of `value`. */
  spread: number;
}

/** The interquartile range of a normal distribution, in standard deviations. */
const NORMAL_IQR = 1.349;
/** The standard error of a median, as a multiple of that of a mean. */
const MEDIAN_ERROR_FACTOR = Math.sqrt(Math.PI / 2);

function quantile(samples: readonly number[], fraction: number): number {
  const sorted = samples.toSorted((a, b) => a - b);
  const index = (sorted.length - 1) * fraction;
  const below = sorted[Math.floor(index)] as number;
  return below + ((sorted[Math.ceil(index)] as number) - below) * (index % 1);
}

export const median = (samples: readonly number[]): number => quantile(samples, 0.5);

export function estimate(samples: readonly number[]): Estimate {
  return { value: median(samples), spread: (quantile(samples, 0.75) - quantile(samples, 0.25)) / NORMAL_IQR };
}

/** The median, with its own standard error in place of the samples' spread. */
export function estimateMedian(samples: readonly number[]): Estimate {
  const { value, spread } = estimate(samples);
  return { value, spread: (spread * MEDIAN_ERROR_FACTOR) / Math.sqrt(samples.length) };
}

export function ratio(numerator: Estimate, denominator: Estimate): Estimate {
  const value = numerator.value / denominator.value;
  return {
    value,
    spread: value * Math.hypot(numerator.spread / numerator.value, denominator.spread / denominator.value),
  };
}

export function difference(first: Estimate, second: Estimate): Estimate {
  return { value: first.value - second.value, spread: Math.hypot(first.spread, second.spread) };
}

export function scaled({ value, spread }: Estimate, factor: number): Estimate {
  return { value: value * factor, spread: spread * factor };
}
