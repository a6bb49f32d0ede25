export function percentile(samples: number[], percent: number): number {
  return samples.toSorted((a, b) => a - b)[Math.ceil((samples.length * percent) / 100) - 1] ?? Number.NaN;
}

export const median = (samples: number[]): number => percentile(samples, 50);

export const mean = (samples: number[]): number => samples.reduce((sum, each) => sum + each, 0) / samples.length;
