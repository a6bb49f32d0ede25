// Made-up secrets, generated so that no secret scanner finds one in our sources.
const DIGITS = "0123456789";
const CAPITALS = "ABCDEFGHIJKLMNOPQRSTUVWXYZ";
const PLAIN = CAPITALS + CAPITALS.toLowerCase() + DIGITS;
const ALPHABETS = { "": PLAIN, h: `${DIGITS}abcdef`, d: DIGITS, U: `${CAPITALS}234567`, b: `${PLAIN}+/` };

/** Gives a function that fills in `{20}` and its kin, which `src/secrets/shapes/shape.ts` explains. */
export function madeUp(seed: number) {
  let state = seed;
  const below = (count: number) => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    return Math.floor((state / 2 ** 32) * count);
  };
  return (template: string) =>
    template.replace(/\{(\d+)([hdUb]?)\}/g, (_, length, kind: keyof typeof ALPHABETS) =>
      Array.from({ length: Number(length) }, () => ALPHABETS[kind][below(ALPHABETS[kind].length)]).join(""),
    );
}
