import { atLeast, type Figure, type Ratios, type Section, type Target } from "../harness/section.js";
import { chart } from "../lookup/chart.js";
import { contendersInProcess, LABELS, type Name } from "../lookup/contenders.js";
import { nativeContenders } from "../lookup/native.js";
import { type Timing, timeCase } from "../lookup/timing.js";
import { format } from "../report/markdown.js";
import { SHAPES } from "../workloads.js";

const RULE_COUNTS = [10, 100, 1_000, 10_000, 100_000];

function figuresOf(plain: Timing[]): Figure[] {
  return plain
    .filter(({ shape, rules }) => shape === "paths" && [100, 10_000].includes(rules))
    .map(({ rules, ns: { engine = Number.NaN, hyperscan } }) => ({
      what: `Looking a path up in ${format(rules)} rules`,
      ownMs: engine / 1e6,
      peer: hyperscan ? { name: LABELS.hyperscan, ms: hyperscan / 1e6 } : undefined,
    }));
}

function speedUps(name: Name, timings: Timing[]): Ratios {
  return Object.fromEntries(
    timings.flatMap(({ shape, rules, ns: { hyperscan, [name]: own } }) =>
      hyperscan && own ? [[`${shape} ${format(rules)}`, hyperscan / own]] : [],
    ),
  );
}

function targetsOf(plain: Timing[], folded: Timing[]): Target[] {
  const [few, many] = [plain.filter(({ rules }) => rules < 100), plain.filter(({ rules }) => rules >= 100)];
  return [
    atLeast("`lastMatches`: speed-up over Hyperscan", 1.25, speedUps("batch", plain)),
    atLeast("The same, with the win32 fold", 1.25, speedUps("batch", folded)),
    atLeast("`lastMatch`: speed-up over Hyperscan, from 100 rules", 1, speedUps("engine", many)),
    atLeast("The same, at 10 rules", 0.6, speedUps("engine", few)),
  ];
}

export const lookup: Section = {
  name: "lookup",
  method: "Finding the last rule that a new value matches. See [Lookups](#lookups)",
  async measure(quick) {
    const gaps: string[] = [];
    const inProcess = await contendersInProcess();
    const all = [...inProcess, ...nativeContenders((gap) => gaps.push(gap))];
    const folding = all.filter(({ name }) => name === "batch" || name === "hyperscan");
    // Lets the JavaScript and WASM optimisers finish before the first case.
    await timeCase({ shape: "paths", rules: 300, fold: false }, inProcess, quick);
    const [plain, folded]: [Timing[], Timing[]] = [[], []];
    for (const shape of SHAPES) {
      for (const rules of quick ? [10, 100] : RULE_COUNTS) {
        const timing = await timeCase({ shape, rules, fold: false }, all, quick);
        plain.push(timing);
        if (timing.ns.hyperscan) folded.push(await timeCase({ shape, rules, fold: true }, folding, quick));
      }
    }
    return {
      figures: figuresOf(plain),
      targets: folded.length > 0 ? targetsOf(plain, folded) : [],
      charts: { "docs/performance.svg": chart(plain) },
      gaps,
    };
  },
};
