// Our entries in the text of a hooks file: finding, adding and removing them, and nothing else.
import { isDeepStrictEqual } from "node:util";
import type { Node } from "jsonc-parser";
import type { HookedAgent } from "../../agents/hook-protocol.js";
import { appendItem, held, keyOf, removeItem, replaceNode, rootOf, withRoot } from "../../config/json-edit.js";
import { plainValue } from "../../config/tree.js";
import { field } from "./hooks-file.js";
import { type Launch, withLastWord } from "./launch.js";

type HookEvent = HookedAgent["events"][number];
type Hook = Launch & Record<string, unknown>;

/** `place` is its group's number and its own, by which Codex remembers that it is trusted. */
export type Entry = { event: string; place: string; node: Node; hook: Hook; isOurs: boolean; seesAll: boolean };

/** Both agents show this while the hook runs. It marks an entry as ours, wherever the program was installed. */
const MARK = "pi-permit";
const TIMEOUT_SECONDS = 600;

export const hookFor = ({ blocks }: HookEvent, launch: Launch): Hook => ({
  type: "command",
  ...launch,
  timeout: TIMEOUT_SECONDS,
  ...(blocks && { onFailure: "block" }),
  statusMessage: MARK,
});

const isOurs = (hook: Hook, id: string): boolean =>
  typeof hook?.command === "string" &&
  (hook.statusMessage === MARK || hook.command === `pi-permit hook ${id}`) &&
  withLastWord(hook, id, "") !== undefined;

export function entriesIn(text: string, id: string): Entry[] {
  const hooks = field(rootOf(text), "hooks");
  const events = (hooks?.children ?? []).filter((event) => field(hooks, keyOf(event)) === held(event));
  return events.flatMap((event) =>
    (held(event).children ?? []).flatMap((group, at) =>
      (field(group, "hooks")?.children ?? []).map((node, index) => {
        const hook = plainValue(node) as Hook;
        const seesAll = ["", "*", ".*"].includes(field(group, "matcher")?.value ?? "");
        return { event: keyOf(event), place: `${at}:${index}`, node, hook, isOurs: isOurs(hook, id), seesAll };
      }),
    ),
  );
}

export const oursIn = (text: string, id: string): Entry[] => entriesIn(text, id).filter((entry) => entry.isOurs);

/** The group, the event and `hooks` go too, if they hold nothing else. */
function without(text: string, { node }: Entry): string {
  const group = node.parent?.parent?.parent;
  const event = group?.parent?.parent;
  const hooks = event?.parent?.parent;
  const item = [node, group, event, hooks].find((each) => each?.parent?.children?.length !== 1);
  return item ? removeItem(text, item) : replaceNode(text, rootOf(text), "{}");
}

export function withoutOurs(text: string, id: string, isSpare = (_: Entry, __: Entry[]): boolean => true): string {
  const ours = oursIn(text, id);
  const spare = ours.find((entry) => isSpare(entry, ours));
  return spare ? withoutOurs(without(text, spare), id, isSpare) : text;
}

const oneLine = (value: unknown): string => JSON.stringify(value, null, 1).replace(/\n */g, " ");

/** An entry that is there keeps its place, and so do those after it. */
function withHook(text: string, id: string, event: HookEvent, hook: Hook): string {
  const old = oursIn(text, id).find((entry) => entry.event === event.name);
  if (old) return isDeepStrictEqual(old.hook, hook) ? text : replaceNode(text, old.node, oneLine(hook));
  const root = rootOf(text);
  const hooks = field(root, "hooks");
  const groups = field(hooks, event.name);
  if (groups) return appendItem(text, groups, oneLine({ ...(event.hasMatcher && { matcher: ".*" }), hooks: [hook] }));
  return withHook(appendItem(text, hooks ?? root, hooks ? `"${event.name}": []` : '"hooks": {}'), id, event, hook);
}

export function withOurs(text: string, { id, events }: HookedAgent, launch: Launch): string {
  const isSpare = (entry: Entry, ours: Entry[]): boolean =>
    !events.some(({ name }) => name === entry.event) ||
    entry !== ours.find(({ event, seesAll }) => event === entry.event && seesAll);
  const tidy = withoutOurs(withRoot(text), id, isSpare);
  return events.reduce((sum, event) => withHook(sum, id, event, hookFor(event, launch)), tidy);
}
