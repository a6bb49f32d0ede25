import { expect } from "vitest";
import { importPolicy, lintPolicy } from "../../src/analysis.js";
import { callFromText } from "../../src/config/surfaces.js";
import { createPolicy } from "../../src/index.js";
import { environmentOf } from "../support/policy.js";

/** Imports a config, and checks that the result passes lint. `later` is a project's config, and `agent` one of the file's. */
export function imported(format, config, { root, later, agent, options, world } = {}) {
  const result = importPolicy(format, JSON.stringify(config), { root });
  const sources = [{ scope: "global", text: result.text }];
  // On this machine the project is not in the home directory, where a rule on one could cover a rule on the other.
  expect(lintPolicy(sources, { platform: "linux", home: "/h", cwd: "/w/p" }), result.text).toEqual([]);
  if (later)
    sources.push({ scope: "project", trusted: true, text: typeof later === "string" ? later : JSON.stringify(later) });
  if (result.agents?.[agent]) sources.push({ scope: "agent", name: "agent.md", text: result.agents[agent] });
  const policy = createPolicy(sources, environmentOf(world), options);
  expect(policy.diagnostics).toEqual([]);
  /** Takes "tool value". */
  function answer(call) {
    const [tool, value] = call.split(/ (.*)/s);
    const { action, checks } = policy.decide(callFromText(tool, value || undefined));
    expect(checks.filter(({ cause }) => cause.kind === "error")).toEqual([]);
    return action;
  }
  return { ...result, answer };
}

/** A row is a title, a config, the calls by their answer, a pattern for each note, and the options of `imported`. */
export const checkRow =
  (format) =>
  (_, config, expected, notes = [], options = {}) => {
    const result = imported(format, config, options);
    const wanted = Object.entries(expected).flatMap(([action, calls]) => calls.map((call) => [call, action]));
    expect(Object.fromEntries(wanted.map(([call]) => [call, result.answer(call)]))).toEqual(Object.fromEntries(wanted));
    expect(result.notes).toEqual(notes.map((note) => expect.stringMatching(note)));
    expect(result.text.match(/^\/\/ - /gm) ?? []).toHaveLength(notes.length);
  };
