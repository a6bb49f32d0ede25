// The shell options that change what a glob matches.

/** The options that are on, one bit for each. */
export type GlobOptions = number;

export const DOTGLOB = 1;
export const GLOBSTAR = 2;
export const NOCASEGLOB = 4;
export const NULLGLOB = 8;

export const GLOB_OPTIONS: ReadonlyMap<string, GlobOptions> = new Map(
  Object.entries({ dotglob: DOTGLOB, globstar: GLOBSTAR, nocaseglob: NOCASEGLOB, nullglob: NULLGLOB }),
);

/** With these a glob matches the most. */
export const WIDEST = DOTGLOB | GLOBSTAR | NOCASEGLOB;

export const eitherOptions = (a: readonly GlobOptions[], b: readonly GlobOptions[]): readonly GlobOptions[] =>
  a === b || b.every((options) => a.includes(options)) ? a : [...new Set([...a, ...b])];
