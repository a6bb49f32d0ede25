// Where the dialog stands, and what each key does to it.
import type { Input, KeyId } from "@earendil-works/pi-tui";
import type { Settings } from "../../config/settings.js";
import { bothDirections } from "../../policy/advice/suggest.js";
import type { Approval } from "../../policy/types.js";
import { visible } from "../../report/printable.js";
import type { Toolkit } from "../host.js";
import { answerFor, type Choice, type Offer, offersOf, type Question, savesDeny, type UserAnswer } from "./question.js";

export type Option = Offer & { key: string };

export type Review = { name: "review"; option: Option; patterns: Approval[]; index: number };

export type Step =
  | { name: "choose" }
  | { name: "setup"; isAlone: boolean }
  | Review
  | { name: "edit"; review: Review; input: Input }
  | { name: "reason"; input: Input };

/** A part that scrolls. Drawing sets its size and keeps `top` in range. */
export type Pane = { top: number; height: number; length: number };

export type PaneName = "source" | "items" | "patterns" | "setup";

export type State = {
  options: Option[];
  selected: number;
  /** The first option of the second column. Drawing sets it. */
  split: number;
  step: Step;
  /** The option whose hotkey has been pressed once. */
  armed: Option | undefined;
  /** Why the last key was refused. */
  problem: string | undefined;
  panes: Record<PaneName, Pane>;
  /** The pane that the user would like the page keys to move. */
  preferred: PaneName;
  needsTwoPresses: boolean;
};

/**
 * An answer closes the dialog, and undefined leaves it open. `stray` is input that means nothing here, and so was
 * probably meant for Pi's editor.
 */
export type KeyResult = UserAnswer | "stray" | undefined;

const DIGITS = "1234567890";
const PASTE_START = "\x1b[200~";
const PASTE_END = "\x1b[201~";

function optionsFor(question: Question, keys: Settings["permissionDialogKeys"]): Option[] {
  const taken = new Set(Object.values(keys));
  function free(wanted: string, spare: string): string {
    const key = [wanted, ...spare].find((each) => !taken.has(each)) ?? "";
    taken.add(key);
    return key;
  }
  const hotkeys: Record<Choice, string> = {
    once: keys.approve,
    session: keys.approveSession,
    project: free("p", "12345"),
    everywhere: free("e", "67890"),
    deny: keys.deny,
    reason: keys.denyWithReason,
    edits: free("a", DIGITS),
    stop: free("x", DIGITS),
    denyInProject: free("d", DIGITS),
    denyEverywhere: free("f", DIGITS),
    setup: free("u", DIGITS),
  };
  const { approvals } = question;
  const both = approvals.map(bothDirections);
  const isWider = both.some(({ surface }, index) => surface !== approvals[index]?.surface);
  return offersOf(question).flatMap(({ choice, label, patterns }) => {
    const option = { choice, label, key: hotkeys[choice], patterns };
    if (choice !== "session" || !isWider) return [option];
    const distinct = [...new Map(both.map((each) => [JSON.stringify(each), each])).values()];
    return [
      option,
      { choice, label: `${label}, reading and writing`, key: keys.approveSessionBoth, patterns: distinct },
    ];
  });
}

/** The choices after "Deny with a reason" stand in a second column, where there is room for one. */
export const secondColumn = (options: Option[]): number => options.findIndex(({ choice }) => choice === "reason") + 1;

export function createState(question: Question, settings: Settings): State {
  const pane = (): Pane => ({ top: 0, height: 0, length: 0 });
  const options = optionsFor(question, settings.permissionDialogKeys);
  return {
    options,
    selected: 0,
    split: secondColumn(options),
    step: question.isOnlySetup ? { name: "setup", isAlone: true } : { name: "choose" },
    armed: undefined,
    problem: undefined,
    panes: { source: pane(), items: pane(), patterns: pane(), setup: pane() },
    preferred: "source",
    needsTwoPresses: settings.doublePressToConfirm,
  };
}

/** The panes that hide some of their rows, starting with the one that the page keys move. */
export function scrollable({ panes, preferred, step }: State): PaneName[] {
  const hidesRows = (name: PaneName): boolean => panes[name].length > panes[name].height;
  if (step.name === "setup") return hidesRows("setup") ? ["setup"] : [];
  if (step.name === "review" && hidesRows("patterns")) return ["patterns"];
  const order: PaneName[] = preferred === "items" ? ["items", "source"] : ["source", "items"];
  return order.filter(hidesRows);
}

/** A `*` that was literal in the suggestion stays so, unless the user adds a wildcard of their own. */
function edited(suggested: Approval, pattern: string): Approval {
  const wildcards = (text: string): number => text.replace(/[^*?]/g, "").length;
  return wildcards(pattern) > wildcards(suggested.pattern)
    ? { surface: suggested.surface, pattern }
    : { ...suggested, pattern };
}

const SCROLLS: [KeyId, (pane: Pane) => number][] = [
  ["pageUp", ({ top, height }) => top - Math.max(1, height - 1)],
  ["pageDown", ({ top, height }) => top + Math.max(1, height - 1)],
  ["home", () => 0],
  ["end", ({ length }) => length],
];

const MOVES: [KeyId, number][] = [
  ["up", -1],
  ["k", -1],
  ["down", 1],
  ["j", 1],
];

/** Applies one key, or one paste. */
export function press(state: State, data: string, kit: Toolkit): KeyResult {
  const { step, armed, options } = state;
  const is = (key: KeyId): boolean => kit.matchesKey(data, key);
  const typed = kit.decodeKittyPrintable(data) ?? data;
  const isHotkey = ({ key }: Option): boolean => typed === key;
  const isText = data.startsWith(PASTE_START) || /^\P{Cc}+$/u.test(typed);
  // A held key may move and type, but never answers.
  if (kit.isKeyRepeat(data) && (is("enter") || is("escape") || (!("input" in step) && options.some(isHotkey))))
    return undefined;
  state.armed = undefined;
  state.problem = undefined;

  function go(next: Step): undefined {
    state.step = next;
  }

  function field(text: string): Input {
    const input = new kit.Input();
    // Unlike `setValue`, a paste leaves the cursor at the end in every Pi.
    input.handleInput(PASTE_START + text + PASTE_END);
    return input;
  }

  /** The field prints its value as it is, so nothing invisible may get in. */
  function type(input: Input): undefined {
    const text = typed.replace(PASTE_START, "").replace(PASTE_END, "");
    const printable = visible(text.replace(/[\r\n\t]+/g, " "));
    input.handleInput(isText && printable !== typed ? PASTE_START + printable + PASTE_END : data);
  }

  function move(index: number, count: number): number {
    const by = MOVES.find(([key]) => is(key))?.[1] ?? 0;
    return (index + by + count) % count;
  }

  function scroll(): KeyResult {
    const [name] = scrollable(state);
    const to = SCROLLS.find(([key]) => is(key))?.[1];
    if (name && to) state.panes[name].top = to(state.panes[name]);
    return isText && !MOVES.some(([key]) => is(key)) ? "stray" : undefined;
  }

  function take(option: Option): KeyResult {
    const { choice, patterns } = option;
    if (patterns.length > 0) return go({ name: "review", option, patterns, index: 0 });
    if (choice === "setup") return go({ name: "setup", isAlone: false });
    return choice === "reason" ? go({ name: "reason", input: field("") }) : answerFor(choice, patterns);
  }

  function choose(): KeyResult {
    if (is("escape")) return { kind: "deny" };
    const hot = options.find(isHotkey);
    // Many words begin with this key, and "add" or "apply" would go on to save a rule.
    if (armed?.choice === "edits" && hot && hot !== armed) return "stray";
    state.selected = hot ? options.indexOf(hot) : move(state.selected, options.length);
    if (is("left")) state.selected = 0;
    if (is("right") && state.split < options.length) state.selected = state.split;
    const option = options[state.selected];
    if (is("tab")) state.preferred = scrollable(state)[1] ?? state.preferred;
    if (!option || !(hot || is("enter"))) return scroll();
    // A choice that remembers needs no second press here, because the next step shows its patterns and asks again.
    // A change of mode outlasts the call too, and has no such step, so it always needs one.
    const needsTwo = state.needsTwoPresses || option.choice === "edits";
    if (!hot || !needsTwo || armed === hot || hot.patterns.length > 0 || hot.choice === "setup") return take(option);
    state.armed = hot;
    return undefined;
  }

  function review(current: Review): KeyResult {
    const { option, patterns, index } = current;
    if (is("escape")) return go({ name: "choose" });
    if (is("enter") || isHotkey(option)) return answerFor(option.choice, patterns);
    // Of `make && git push`, the user may want to forbid only the push.
    if ((is("delete") || is("backspace")) && savesDeny(option.choice) && patterns.length > 1) {
      const rest = { ...option, patterns: option.patterns.toSpliced(index, 1) };
      return go({ ...current, option: rest, patterns: patterns.toSpliced(index, 1), index: Math.max(0, index - 1) });
    }
    if (is("tab")) {
      const pattern = patterns[index]?.pattern ?? "";
      const fitsField = visible(pattern) === pattern && !pattern.includes("\n");
      return go({ name: "edit", review: current, input: field(fitsField ? pattern : "") });
    }
    current.index = move(index, patterns.length);
    return scroll();
  }

  /** Only Enter accepts, so that the habit of pressing a key twice cannot skip the screen. */
  function setUp(isAlone: boolean): KeyResult {
    if (is("escape")) return isAlone ? { kind: "deny" } : go({ name: "choose" });
    return is("enter") ? { kind: "setup" } : scroll();
  }

  function edit(back: Review, input: Input): KeyResult {
    if (is("escape")) return go(back);
    if (!is("enter")) return type(input);
    const { option, patterns, index } = back;
    const value = input.getValue();
    const suggested = option.patterns[index];
    if (!suggested || value === patterns[index]?.pattern) return go(back);
    if (value.trim()) return go({ ...back, patterns: patterns.with(index, edited(suggested, value.trim())) });
    state.problem = "A pattern cannot be empty. Esc keeps the old one.";
    return undefined;
  }

  function giveReason(input: Input): KeyResult {
    if (is("escape")) return go({ name: "choose" });
    if (!is("enter")) return type(input);
    const reason = input.getValue().trim();
    return reason ? { kind: "deny", reason } : { kind: "deny" };
  }

  if (is("ctrl+c")) return { kind: "deny" };
  if (step.name === "choose") return choose();
  if (step.name === "setup") return setUp(step.isAlone);
  if (step.name === "review") return review(step);
  if (is("pageUp") || is("pageDown")) return scroll();
  return step.name === "edit" ? edit(step.review, step.input) : giveReason(step.input);
}
