export function median(samples: number[]): number {
  return samples.toSorted((a, b) => a - b)[Math.ceil(samples.length / 2) - 1] ?? Number.NaN;
}

export const mean = (samples: number[]): number => samples.reduce((sum, each) => sum + each, 0) / samples.length;

export function millisecondsOf(work: () => unknown): number {
  const start = performance.now();
  work();
  return performance.now() - start;
}
