// Follows lint's advice from its words, as a reader would, and judges the result by real decisions.
import fc from "fast-check";
import { expect, test } from "vitest";
import { lintPolicy } from "../../src/analysis.js";
import { PRESETS } from "../../src/config/presets.js";
import { isStricter } from "../../src/config/types.js";
import { createPolicy } from "../../src/index.js";
import { environmentOf } from "../support/policy.js";
import { runs } from "../support/runs.js";
import { CALLS, configs } from "./configs.js";

const environment = environmentOf({ files: ["/home/u/app/build/a", "/home/u/app/src/a.env", "/home/u/lib/a"] });

const actionOf = ({ value }) => value.action ?? value;

/** A list of rules, so that a pattern can stand twice. Rule `n` is on line `n + 2`. */
function sourcesOf(settings, rules) {
  const lines = rules.map(({ surface, pattern, value }, at) => {
    if (surface === "*") return `"*": ${JSON.stringify(value)},`;
    const [opens, closes] = [at - 1, at + 1].map((other) => rules[other]?.surface !== surface);
    return `${opens ? `"${surface}": {` : ""}${JSON.stringify(pattern)}: ${JSON.stringify(value)}${closes ? "}" : ""},`;
  });
  return [
    { scope: "global", text: `${JSON.stringify(settings).slice(0, -1)}, "permission": {\n${lines.join("\n")}\n}}` },
  ];
}

const quotedIn = (text) => [...text.matchAll(/"(?:[^"\\]|\\.)*"/g)].map(([each]) => JSON.parse(each));
const replace = (rules, rule, ...others) => rules.flatMap((each) => (each === rule ? others : [each]));
const without = (rules, gone) => rules.filter((each) => !gone.includes(each));
const withPatterns = (rule, text) => quotedIn(text).map((pattern) => ({ ...rule, pattern }));

/** `at` is the rule that the finding points to, and `named` are all that it is about. */
const ADVICE = [
  [/^Remove (it|them)\.$/, (rules, { named }) => without(rules, named)],
  [/^Write (".*")\.$/, (rules, { at }, list) => replace(rules, at, ...withPatterns(at, list))],
  [/^Add (".*") after it\.$/, (rules, { at }, list) => replace(rules, at, at, ...withPatterns(at, list))],
  [
    /^Put it first\.$/,
    (rules, { at }) => {
      const first = rules.find(({ surface }) => surface === at.surface);
      return first === at ? rules : replace(without(rules, [at]), first, at, first);
    },
  ],
  [
    /^Move (".*") above (?:it|them)\.$/,
    (rules, { named, later }, pattern) => replace(without(rules, [later(pattern)]), named[0], later(pattern), named[0]),
  ],
  [
    /^(Move|Repeat) (.*) just below (".*")\.$/,
    (rules, { named, later }, verb, which, pattern) => {
      const kinds = { "the asks": ["ask"], "the denies": ["deny"] }[which] ?? ["ask", "deny"];
      const moved = named.filter((rule) => kinds.includes(actionOf(rule)));
      const below = later(pattern);
      const copies = moved.map((rule) => ({ ...rule, surface: below.surface }));
      return replace(verb === "Move" ? without(rules, moved) : rules, below, below, ...copies);
    },
  ],
  [
    /^Repeat such denies at the end of "path_read"\.$/,
    (rules, { named }) => [...rules, ...named.map((rule) => ({ ...rule, surface: "path_read" }))],
  ],
  [/^Add "bash": "ask", or/, (rules) => [...rules, { surface: "bash", pattern: "*", value: "ask" }]],
  [
    /^Add "\*": "(\w+)" at the start of "network"\.$/,
    (rules, _, value) => [{ surface: "network", pattern: "*", value }, ...rules],
  ],
];

test("following any advice, alone or with all the rest, loosens no call", () => {
  const followed = new Set();
  const property = fc.property(configs, ({ permission, ...settings }) => {
    const rules = Object.entries(permission).flatMap(([surface, map]) =>
      Object.entries(surface === "*" ? { "*": map } : map).map(([pattern, value]) => ({ surface, pattern, value })),
    );
    const answers = (list) => {
      const policy = createPolicy(sourcesOf(settings, list), environment);
      expect(policy.diagnostics).toEqual([]);
      const actions = CALLS.map((call) => policy.decide(call).action);
      policy.dispose();
      return actions;
    };
    const presetRule = ({ line }) => {
      const [, pattern, value] = /(".*"): (".*")/.exec(PRESETS.starter.text.split("\n")[line - 1]);
      return { pattern: JSON.parse(pattern), value: JSON.parse(value) };
    };
    const ruleAt = (place) => (place.source === "global" ? rules[place.line - 2] : presetRule(place));

    function follow(list, finding) {
      const [words, edit] = ADVICE.find(([each]) => each.test(finding.fix)) ?? expect.unreachable(finding.fix);
      followed.add(words);
      const at = ruleAt(finding);
      const [, line] = /(?:later .*\(line (\d+)\))/.exec(finding.message) ?? [];
      const later = (words) => {
        const [pattern, surface] = quotedIn(words);
        return [rules[line - 2], at, ...rules].find(
          (rule) => rule?.pattern === pattern && rule.surface === (surface ?? rule.surface),
        );
      };
      const named = (finding.rules ?? [finding]).map(ruleAt);
      // Earlier advice may have replaced a rule that this one speaks of.
      const isStale = [at, rules[line - 2], ...named].some((rule) => rules.includes(rule) && !list.includes(rule));
      return isStale ? list : edit(list, { at, named, later }, ...words.exec(finding.fix).slice(1));
    }

    const advice = lintPolicy(sourcesOf(settings, rules), environment).filter(({ fix }) => fix);
    const before = answers(rules);
    for (const chosen of [...advice.map((each) => [each]), advice]) {
      const after = answers(chosen.reduce(follow, rules));
      const loosened = CALLS.filter((_, at) => isStricter(before[at], after[at]));
      expect(loosened, chosen.map(({ message }) => message).join("\n")).toEqual([]);
    }
  });
  const askBeforeDeny = {
    extends: [],
    permission: { bash: { "git push *": "ask", "* --force*": "deny", "git *": "allow" } },
  };
  const namesakes = {
    extends: [],
    permission: { path: { "src/gen/*": "ask", "src/*": "allow" }, path_write: { "src/*": "deny" } },
  };
  fc.assert(property, { seed: 10, numRuns: runs(25, 100), examples: [[askBeforeDeny], [namesakes]] });
  const unfollowed = ADVICE.map(([words]) => words).filter((words) => !followed.has(words));
  // Only the long run comes upon the rarest advice.
  expect(unfollowed.length, unfollowed.join("\n")).toBeLessThanOrEqual(runs(3, 0));
});
