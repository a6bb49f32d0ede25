// The changes on one surface, each with the best witness that can be found.
//
// If the strictest of several layers has changed for a value, then some layer has changed for it in the same direction.
// So the layers are compared in pairs, and each witness is then looked up in all of them.

import { writtenPlace } from "../agents/pi/tool-path.js";
import { once } from "../basics/once.js";
import { NETWORK, undirected } from "../config/surfaces.js";
import type { ToolCall } from "../config/types.js";
import { openDisk } from "../paths/disk.js";
import { withoutMadeUpPort } from "../policy/access/hosts.js";
import type { CompiledPolicy } from "../policy/policy.js";
import { withEffect } from "../policy/rules/effect-rules.js";
import { foldOf } from "../policy/rules/patterns.js";
import { EFFECTS } from "../programs/effects.js";
import { GROUPS, MAY_HAVE } from "../programs/groups.js";
import type { Effect, Group } from "../programs/spec.js";
import { answerOf, exceptionsIn, OTHER_TOOLS, pairUp, type Side, sidesOf, strictness } from "./answers.js";
import { differences } from "./differences.js";
import { commandsWith } from "./examples.js";
import { callOn, isLoosened, noteOn, type RuleChange } from "./rule-change.js";
import { isSandboxOn } from "./setting-changes.js";
import { alphabetOf, budget, type Spend } from "./words.js";

/** For each surface. They take some seconds. */
const STEPS = 150_000_000;
/** How many real commands are decided for one change. */
const MOST_TRIES = 25;

/** Where witnesses are looked for. A later region only serves the changes that the earlier ones do not show. */
type Region = { within?: string; has(value: string): boolean; note?: string };

type Comparison = {
  surface: string;
  old: CompiledPolicy;
  fresh: CompiledPolicy;
  isConfined: boolean;
  spend: Spend;
};

/** The layers of both policies, as a command with this effect and in this group meets them. */
type View = { before: Side[]; after: Side[]; effect?: Effect; group?: Group };

type Tried = RuleChange & { call: ToolCall };

function regionsOf(surface: string, { machine }: CompiledPolicy): Region[] {
  if (surface === NETWORK) return [{ has: (value) => !/[/@\s]/.test(value) && /(^|:)(\d+|[^\d:]*)$/.test(value) }];
  if (undirected(surface) !== "external_directory") return [{ has: () => true }];
  const disk = openDisk(machine);
  const roots = machine.platform === "win32" ? [`${machine.cwd.slice(0, 2)}\\*`, "?:\\*", "\\\\*"] : ["/*"];
  const note = "This lies inside the project, so the change only counts in other projects.";
  return [
    ...roots.map((within) => ({ within, has: (value: string) => writtenPlace(disk, value).outside })),
    ...roots.map((within) => ({ within, has: () => true, note })),
  ];
}

/** Real values, which make better witnesses than made-up ones. */
function samplesOf(surface: string, effect: Effect | undefined): string[] {
  if (surface === NETWORK) return ["example.com:"];
  return surface === "bash" || surface === "powershell" ? commandsWith(effect ?? "any") : [];
}

function changeAt(surface: string, { before, after }: View, value: string): RuleChange {
  const [old, fresh] = [answerOf(before, value), answerOf(after, value)];
  return {
    surface: surface === OTHER_TOOLS ? value : surface,
    value: surface === OTHER_TOOLS ? "*" : surface === NETWORK ? withoutMadeUpPort(value) : value,
    before: old.action,
    after: fresh.action,
    ...(old.locked !== fresh.locked && { lock: fresh.locked ? "added" : "removed" }),
  };
}

const isSameShift = (a: RuleChange, b: RuleChange): boolean =>
  a.before === b.before && a.after === b.after && a.lock === b.lock;

/** The first value whose call gets the stated answers. Failing that the first value, with what else decides. */
function witnessed(comparison: Comparison, view: View, made: string, real: () => string[]): RuleChange {
  const { surface, old, fresh, isConfined } = comparison;
  const { effect } = view;
  const stated = changeAt(surface, view, made);
  const tried = (value: string): Tried => {
    const change = changeAt(surface, view, value);
    const call = callOn(surface, surface === NETWORK ? change.value : value, isConfined);
    const note = noteOn(change, call, old, fresh);
    return { ...change, call, ...(note && { note }) };
  };
  const hasEffect = ({ call }: Tried): boolean =>
    !effect ||
    fresh
      .read(call)
      .accesses.some(
        (access) =>
          access.kind === "command" &&
          access.command.effects.includes(effect) &&
          (!view.group || access.command.group() === view.group),
      );
  const own = tried(made);
  if (!own.note && hasEffect(own) && surface !== NETWORK) return own;

  let first: RuleChange | undefined;
  const alike = real().filter((value) => isSameShift(changeAt(surface, view, value), stated));
  for (const value of alike.slice(0, MOST_TRIES)) {
    const change = tried(value);
    if (!hasEffect(change)) continue;
    if (!change.note) return change;
    first ??= change;
  }
  if (surface === NETWORK) return own.note ? (first ?? own) : own;
  if (!effect || hasEffect(own)) return own;
  if (view.group) return first ?? { ...stated, value: withEffect(view.group, made).trim() };
  const note = `Only a command with the effect ${effect} is concerned. No example is known, so there may be none.`;
  return first ?? { ...stated, value: withEffect(effect, made).trim(), note };
}

function* changesIn(comparison: Comparison, view: View): Iterable<[made: string, change: () => RuleChange]> {
  const { surface, old, spend } = comparison;
  const { before, after, effect } = view;
  const fold = foldOf(surface, old.machine.platform);
  const alphabet = alphabetOf([...before, ...after].flatMap(({ table }) => table.patterns));
  const shift = (value: string): number => strictness(answerOf(after, value)) - strictness(answerOf(before, value));
  for (const pair of pairUp(before, after)) {
    const reported = new Set<string>();
    const openings = (loosened: boolean): string[][] =>
      (loosened ? after : before).filter((side) => !pair.includes(side)).map(exceptionsIn);
    const samples = once(() =>
      samplesOf(surface, effect).map((value) => ({ value, winners: pair.map(({ table }) => table.last(value)) })),
    );
    for (const { within, has, note } of regionsOf(surface, old)) {
      const shows = (value: string, loosened: boolean): boolean => (loosened ? -1 : 1) * shift(value) > 0 && has(value);
      for (const { value, winners } of differences(...pair, {
        fold,
        spend,
        alphabet,
        within,
        shows,
        openings,
        reported,
      })) {
        const real = (): string[] =>
          samples()
            .filter((each) => each.winners[0] === winners[0] && each.winners[1] === winners[1])
            .map((each) => each.value);
        yield [value, () => ({ ...witnessed(comparison, view, value, real), ...(note && { note }) })];
      }
    }
  }
}

/** What changes for a group, beyond what does for any command with the same effect. */
function* changesForGroup(comparison: Comparison, plain: View, group: Group): Iterable<RuleChange> {
  if ([...plain.before, ...plain.after].every(({ table }) => table.forEffect(group) === table)) return;
  const reported = new Set<string>();
  for (const effect of MAY_HAVE[group]) {
    const viewOf = (its?: Group): View => {
      const meeting = (side: Side): Side => ({ ...side, table: side.table.forEffect(effect, () => its) });
      return { before: plain.before.map(meeting), after: plain.after.map(meeting), effect, group: its };
    };
    const [view, others] = [viewOf(group), viewOf()];
    for (const [made, witness] of changesIn(comparison, view)) {
      const shift = changeAt(comparison.surface, view, made);
      const key = `${shift.before} ${shift.after} ${made}`;
      if (reported.has(key) || isSameShift(changeAt(comparison.surface, others, made), shift)) continue;
      reported.add(key);
      yield { ...witness(), effect: group };
    }
  }
}

function viewFor(effect: Effect, { before, after }: View): View {
  const meeting = (side: Side): Side => ({ ...side, table: side.table.forEffect(effect) });
  return { before: before.map(meeting), after: after.map(meeting), effect };
}

/** The changes for commands that meet no rule on an effect. The only witness may be one that does, as `cat` meets `@read`. */
function* plainChanges(comparison: Comparison, plain: View): Iterable<RuleChange> {
  const { surface, fresh } = comparison;
  for (const [made, witness] of changesIn(comparison, plain)) {
    const change = witness();
    const accesses = change.note && change.call ? fresh.read(change.call).accesses : [];
    const effects = accesses.find((access) => access.kind === "command")?.command.effects ?? [];
    const effect = EFFECTS.find(
      (each) => effects.includes(each) && !isSameShift(changeAt(surface, viewFor(each, plain), made), change),
    );
    const limit = `Only a form of it that is not @${effect} is concerned, and there may be none.`;
    yield effect ? { ...change, note: `${change.note} ${limit}` } : change;
  }
}

export function* changesOn(surface: string, old: CompiledPolicy, fresh: CompiledPolicy): Iterable<RuleChange> {
  const isConfined = isSandboxOn(fresh.composition.settings, fresh.machine);
  const comparison = { surface, old, fresh, isConfined, spend: budget(STEPS) };
  const plain: View = { before: sidesOf(old, surface, isConfined), after: sidesOf(fresh, surface, isConfined) };
  yield* plainChanges(comparison, plain);

  for (const effect of EFFECTS) {
    if ([...plain.before, ...plain.after].every(({ table }) => table.forEffect(effect) === table)) continue;
    const view = viewFor(effect, plain);
    for (const [made, witness] of changesIn(comparison, view)) {
      const anyway = changeAt(surface, plain, made);
      if (isSameShift(anyway, changeAt(surface, view, made))) continue;
      const change = witness();
      // A new deny of `rm *` also overrides an allow of `@read`. Without a real command, that says nothing new.
      const isSaid = anyway.before !== anyway.after && isLoosened(anyway) === isLoosened(change);
      if (change.call || !isSaid) yield { ...change, effect };
    }
  }
  for (const group of GROUPS) yield* changesForGroup(comparison, plain, group);
}
