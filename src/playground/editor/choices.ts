// The completions at one place in a config, each as an edit that brings the quotes, colon, value and commas it needs.
import { splitEffect } from "../../policy/rules/effect-rules.js";
import { type Slot, slotAt } from "./slot.js";
import { keysAt, ownPattern, type Snippet, STARTS, type Suggestion, takesPatterns, valuesAt } from "./suggestions.js";

export type Choice = Pick<Suggestion, "label" | "help"> & {
  changes: { from: number; to: number; insert: string }[];
  /** In the new text. */
  selection: { anchor: number; head: number };
  /** The cursor lands where a value is still to be chosen. */
  leadsOn: boolean;
};

export type Choices = Pick<Slot, "typed" | "isQuoted"> & { choices: Choice[] };

/** What an effect is followed by, when it is put at the start of a pattern. It takes the place of another effect. */
function afterEffect({ typed, rest }: Slot): string {
  const { effect } = splitEffect(typed + rest);
  return (effect ? (typed + rest).slice(effect.length + 1) : rest).trimStart();
}

function keyText({ label }: Suggestion, slot: Slot): string {
  const command = label[0] === "@" && slot.isQuoted ? afterEffect(slot) : "";
  // The command is as it was written, with its escapes.
  return command ? `"${label} ${command}"` : JSON.stringify(label);
}

function snippetFor(suggestion: Suggestion, slot: Slot): Snippet {
  const { value } = suggestion;
  if (slot.kind === "value" || STARTS.includes(suggestion)) return value;
  const key = keyText(suggestion, slot);
  if (slot.hasColon) return { start: key };
  const [open, close] = slot.kind === "file" ? ["{\n  ", "\n}"] : ["", ""];
  return { ...value, start: `${open}${key}: ${value.start}`, end: `${value.end ?? ""}${close}` };
}

function choiceOf(suggestion: Suggestion, slot: Slot): Choice {
  const { from, to, commaAt, needsCommaAfter } = slot;
  const { label, help, value } = suggestion;
  const { start, selected = "", end = "" } = snippetFor(suggestion, slot);
  const comma = commaAt === undefined ? [] : [{ from: commaAt, to: commaAt, insert: "," }];
  const head = from + comma.length + start.length;
  return {
    label,
    help,
    changes: [...comma, { from, to, insert: `${start}${selected}${end}${needsCommaAfter ? "," : ""}` }],
    selection: { anchor: head + selected.length, head },
    // In a new map, Enter has to stay a line break.
    leadsOn: !slot.hasColon && (value.start === "[" || (slot.kind !== "value" && /^"?$/.test(value.start))),
  };
}

/** Inside the user's own text only an effect is offered, which goes before it and takes nothing away. */
const sparesText = ({ label, isSample }: Suggestion, { typed, rest }: Slot): boolean =>
  !isSample || rest === "" || (label[0] === "@" && /^(@[\w-]*)?$/.test(typed));

/** Those that start with what was typed, and then those that hold it. */
export function choicesAt(text: string, at: number, isManaged = false): Choices | undefined {
  const slot = slotAt(text, at);
  if (!slot) return undefined;
  const { kind, typed, rest, isQuoted } = slot;
  const all = kind === "value" ? valuesAt(slot) : [...(kind === "file" ? STARTS : []), ...keysAt(slot, isManaged)];
  const place = ({ label }: Suggestion): number => label.toLowerCase().indexOf(typed.toLowerCase());
  const fitting = all
    .filter((each) => place(each) >= 0 && sparesText(each, slot))
    .sort((a, b) => Math.sign(place(a)) - Math.sign(place(b)));
  const isBarePattern = kind === "key" && takesPatterns(slot) && !isQuoted && typed !== "";
  if (isBarePattern && !/^[@*]/.test(typed)) fitting.push(ownPattern(typed + rest));
  return { typed, isQuoted, choices: fitting.map((each) => choiceOf(each, slot)) };
}
