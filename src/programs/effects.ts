// What a line does, in the seven words that rules can name. A wrong `read` runs unasked, so any doubt means `unknown`.

import { flat, flatMap } from "../basics/lists.js";
import { UNKNOWN } from "../basics/unknown.js";
import { mayBeMisread } from "./doubts.js";
import { givenIn } from "./given.js";
import { type Line, NO_ROW, shapeOf, subcommandsOf } from "./line.js";
import { optionsOf } from "./option-index.js";
import { takesRest } from "./read-option.js";
import type { Command, Effect, Effects, FileUse, Meaning, Option, Started, Use } from "./spec.js";
import type { Usage } from "./usage.js";
import type { Word } from "./word.js";

/** In the order in which they are shown. */
export const EFFECTS: readonly Effect[] = [
  "read",
  "remote-read",
  "write",
  "run",
  "remote-write",
  "secret",
  "destructive",
];

export type EffectOrUnknown = Effect | "unknown";

const WRITING_USES: ReadonlySet<Use> = new Set<FileUse>([
  "write",
  "both",
  "redirect",
  "remove",
  "remove-tree",
  "move",
  "destination",
  "fill",
]);

/** Writing to these changes no file, as in `curl -o /dev/null`. */
const NO_FILE = /^(-|\/dev\/(null|zero|stdout|stderr|fd\/\d+))$/;

const listed = (effects: Effects | undefined): readonly EffectOrUnknown[] =>
  typeof effects === "string" ? [effects] : (effects ?? []);

const BEYOND_READING: readonly EffectOrUnknown[] = [...EFFECTS.slice(1), "unknown"];

/** `read` means that there is no other effect, so it goes when another comes. */
export function combineEffects(...lists: readonly (readonly EffectOrUnknown[])[]): EffectOrUnknown[] {
  const all = flat(lists);
  if (all.length <= 1) return all;
  const others = BEYOND_READING.filter((effect) => all.includes(effect));
  return others.length === 0 ? ["read"] : others;
}

export const onlyReads = (effects: readonly EffectOrUnknown[]): boolean =>
  effects.length > 0 && effects.every((effect) => effect === "read" || effect === "remote-read" || effect === "secret");

/** As in `git commit --help`. Beside anything else the option may be a script's own, or be ignored. */
function asksForHelp({ levels, options, operands, rest, command }: Line): boolean {
  const [only, other] = options;
  if (!only || other || only.value || operands.length > 0 || rest || command === NO_ROW) return false;
  const own = levels.findLast((level) => level.command.help)?.command.help;
  if (levels.length === 1) return (own ?? ["--help", "--version"]).includes(only.name);
  // A name that only a `*` matched may be a plugin or a script, which does what it likes with the option.
  if (levels.some(({ isGuessed }, depth) => isGuessed && depth > 0)) return false;
  // After a subcommand, `-v` and `--version` often mean something else.
  return only.start > (levels.at(-1)?.at ?? 0) && (own ?? ["--help"]).includes(only.name) && !/^-+v/i.test(only.name);
}

const canActOn = (use: Use | null | undefined): boolean =>
  typeof use === "function" || use === "script" || takesRest(use) || WRITING_USES.has(use ?? "text");

const canAct = ({ effect, instead, changes, doubt, value }: Option): boolean =>
  Boolean(effect ?? instead ?? doubt) || canActOn(value) || Boolean(changes?.operands?.some(canActOn));

/** The rows whose options count at the end of the line. */
const rowsInForce = ({ levels, command }: Line): Command[] => [
  command,
  ...levels.flatMap((level) => (level.command.sharesOptions ? [level.command] : [])),
];

/** Whether an option that we cannot see could change the effects. */
function dependsOnOptions(line: Line): boolean {
  const { otherOptions, refine } = line.command;
  return (
    !otherOptions || refine !== undefined || rowsInForce(line).some((row) => [...optionsOf(row).values()].some(canAct))
  );
}

function hasUnlistedOption({ options, levels, command }: Line): boolean {
  const lastName = levels.at(-1)?.at ?? 0;
  // Before a subcommand it may take that word for its value, and then the subcommand is another.
  return options.some(({ known, start }) => !known && (start < lastName || !command.otherOptions));
}

/** Whether an unknown word may be an option, as `$x` may be `-delete` in `find . $x`. */
function mayHideOption({ options, operands, command }: Line): boolean {
  const early = command.optionsFirst ? operands.slice(0, 1) : operands;
  return (
    options.some(({ value, rest }) => value?.loose && !rest) ||
    early.some(
      ({ word, isAfterDashes }) => !isAfterDashes && (word.loose || (word.text[0] === UNKNOWN && !word.isPath)),
    )
  );
}

/** Whether an unknown word may be an operand that matters, or several: `uniq $x` writes to the second. */
function mayHideOperand(line: Line, usage: Usage): boolean {
  const { refine, subcommands } = line.command;
  const isCounted = Boolean(refine ?? subcommands) || Boolean(shapeOf(line).operands?.some(canActOn));
  return isCounted && usage.words.some(({ word, isOperand }) => word.loose || (isOperand && word.text[0] === UNKNOWN));
}

/** Whether a word that is only known at run time could change the effects. */
function hasTellingUnknown(line: Line, usage: Usage): boolean {
  const isHarmless = (word: Word): boolean =>
    Boolean(word.onlyNumbers) && usage.meanings.some((each) => each.word === word && each.meaning.takesAnyNumber);
  if (line.words.every((word) => !word.text.includes(UNKNOWN) || isHarmless(word))) return false;
  const isInLanguage = usage.words.some(({ word, use }) => typeof use === "function" && word.text.includes(UNKNOWN));
  return isInLanguage || mayHideOperand(line, usage) || (mayHideOption(line) && dependsOnOptions(line));
}

/** A flag such as Go's `--dry-run=false` may be switched off by its value, even after a subcommand that does not list it. */
function isSwitchedByValue({ options }: Line): boolean {
  const valued = options.filter(({ value }) => value !== undefined);
  if (valued.length === 0) return false;
  const flags = flatMap(options, ({ known }) =>
    known && !known.value && (known.instead ?? known.changes) ? [known] : [],
  );
  return [...new Set(flags)].some((flag) =>
    valued.some(({ name, known }) => (known ? known === flag : flag.names.includes(name))),
  );
}

/** An option of the program, such as apt's `-s`, promises nothing about a subcommand that we do not know. */
const lacksRow = ({ levels, command }: Line): boolean => levels.at(-1)?.command === NO_ROW && !command.effect;

/** Empty for a wrapper, which does nothing of its own. */
export function effectsOf(line: Line, usage: Usage, started: Started | undefined): EffectOrUnknown[] {
  if (started?.role === "wrapper") return [];
  if (asksForHelp(line)) return ["read"];
  const meanings: Meaning[] = usage.meanings.map(({ meaning }) => meaning);
  for (const { known } of line.options) if (known) meanings.push(known);
  const replaced = flatMap(meanings, ({ instead }) => listed(instead));
  const isSwitched = isSwitchedByValue(line);
  const effects = flatMap(meanings, ({ effect }) => listed(effect));
  if (replaced.length === 0 || isSwitched)
    effects.push(...listed(line.command.effect ?? (started?.role === "runner" ? "run" : "unknown")));
  if (usage.files.some(({ name, use }) => WRITING_USES.has(use) && !NO_FILE.test(name))) effects.push("write");
  // No option makes a runner a read, since an allow on it also allows the command that it starts.
  const isRunner = started?.role === "runner";
  if (usage.scripts.length > 0 || isRunner || started?.role === "privileged") effects.push("run");
  const isInDoubt = started?.doubt !== undefined || meanings.some(({ doubt }) => doubt !== undefined);
  if (isInDoubt || isSwitched || lacksRow(line) || hasUnlistedOption(line) || hasTellingUnknown(line, usage))
    effects.push("unknown");
  const known = combineEffects(replaced, effects);
  // An unlisted option may take a harmless one for its value, so a read has to know them all.
  const isUnearned =
    onlyReads(known) && line.command.otherOptions !== "declared" && line.options.some((option) => !option.known);
  return isUnearned || mayBeMisread(line) ? combineEffects(known, ["unknown"]) : known;
}

/** Whether the same subcommand could have an effect beyond these, as `git push` has with `--force`. */
export function hasWorseForms({ command }: Line, effects: readonly EffectOrUnknown[]): boolean {
  const isWorse = (effect: EffectOrUnknown): boolean =>
    effect !== "read" && effect !== "remote-read" && !effects.includes(effect);
  const options = [...optionsOf(command).values()];
  const uses = [command.first, ...(command.operands ?? []), ...options.map(({ value }) => value)];
  const possible = [command.effect, ...options.flatMap(({ effect, instead }) => [effect, instead])].flatMap(listed);
  if (uses.includes("script")) possible.push("run");
  if (onlyReads(effects) && uses.some((use) => WRITING_USES.has(use ?? "text"))) possible.push("write");
  return (
    Boolean(command.refine ?? command.subcommands) ||
    uses.some((use) => typeof use === "function") ||
    possible.some(isWorse)
  );
}

/** The facts of a row that hold only for a line which we understand in full. */
export function sureFacts(
  line: Line,
  usage: Usage,
  effects: readonly EffectOrUnknown[],
): {
  onlyLooks?: Command["onlyLooks"];
  copiesContents?: boolean;
  sparesExisting?: boolean;
  writes?: "named" | "mirror";
} {
  const { command, options } = line;
  if (effects.includes("unknown")) return {};
  if (!effects.includes("write")) return effects.join() === "read" ? { onlyLooks: command.onlyLooks } : {};
  const given = givenIn(line, () => undefined);
  if (command.onlyMirrors?.(given)) return { writes: "mirror" };
  if (options.some(({ known }) => !known) || mayHideOption(line)) return {};
  // Where no part of the row says `write`, it comes from a file that is named, as in `sort -o`.
  const parts: (Meaning | undefined)[] = [
    command,
    ...options.map(({ known }) => known),
    ...usage.meanings.map(({ meaning }) => meaning),
  ];
  const saysWrite = parts.some((part) => [...listed(part?.effect), ...listed(part?.instead)].includes("write"));
  return {
    copiesContents: command.copiesContents?.(given),
    sparesExisting: command.sparesExisting?.(given),
    writes: command.writesOnlyNamed || !saysWrite ? "named" : undefined,
  };
}

/** What the line loses, in words, if a row says. */
export function harmOf({ options, command }: Line, { meanings }: Usage): string | undefined {
  const sources = [...meanings.map(({ meaning }) => meaning), ...options.map(({ known }) => known), command];
  return sources.find((source) => source?.harm)?.harm;
}

/** These stand in for docker and kubectl, but have no row. */
const UNLISTED_CLIENTS: ReadonlySet<string> = new Set(["nerdctl", "oc"]);

/** Whether the command cannot work in a sandbox. */
export function needsHost(line: Line, effects: readonly EffectOrUnknown[]): boolean {
  const { levels, operands, options } = line;
  const when = UNLISTED_CLIENTS.has(levels[0]?.name ?? "") ? "always" : (levels[0]?.command.needsHost ?? []);
  if (when === "always")
    return levels.length > 1 || operands.length > 0 || !options.some(({ name }) => /^--(help|version)$/.test(name));
  return (typeof when === "function" ? when(subcommandsOf(line)) : when).some((effect) => effects.includes(effect));
}

/** The names of each option on the line that takes an agent's guard down. */
export const unguardingOptions = ({ options }: Line): (readonly string[])[] =>
  flatMap(options, ({ known, value }) => {
    const unguards = typeof known?.unguards === "function" ? known.unguards(value?.text ?? "") : known?.unguards;
    return known && unguards ? [known.names] : [];
  });
