// `npm test` is the quick run. `npm run test:long` runs in full every test file that imports this one.
export const isLong = Boolean(process.env.LONG_RUNS);

/** How many generated cases a seeded property test tries. */
export const runs = (quick: number, long: number): number => (isLong ? long : quick);

/** The variants of one test that each start a browser, Pi or many other processes. The quick run takes the first few. */
export const variants = <Item>(quick: number, all: readonly Item[]): Item[] => all.slice(0, runs(quick, all.length));
