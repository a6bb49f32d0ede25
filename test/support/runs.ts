/**
 * How many generated cases a seeded property test tries: `quick` in `npm test`, and `long` in `npm run test:long`,
 * which runs every test file that imports this one.
 */
export const runs = (quick: number, long: number): number => (process.env.LONG_RUNS ? long : quick);
