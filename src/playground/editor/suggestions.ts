// What may be written at a place in a config: all that schema.json says, and the patterns that it cannot list.
import schema from "../../../schema.json" with { type: "json" };
import { isHeededIfManaged } from "../../config/settings.js";
import { BUILT_IN_SURFACES, isCrossTool, type Surface, surfaceNamed } from "../../config/surfaces.js";
import type { Action } from "../../config/types.js";
import { EFFECT_SAMPLES, MODE_WORDS, PRESET_WORDS } from "../glossary.js";
import type { Slot, Step } from "./slot.js";

type Schema = {
  $ref?: string;
  allOf?: Schema[];
  anyOf?: Schema[];
  properties?: Record<string, Schema>;
  additionalProperties?: Schema | boolean;
  items?: Schema;
  enum?: (string | boolean)[];
  default?: unknown;
  type?: string;
  description?: string;
};

const ROOT = schema as unknown as Schema & { definitions: Record<string, Schema> };

/** A schema and all that it refers to. */
function alternatives(node: Schema | boolean | undefined): Schema[] {
  if (typeof node !== "object") return [];
  const target = ROOT.definitions[node.$ref?.split("/").at(-1) ?? ""];
  return [node, ...[target, ...(node.allOf ?? []), ...(node.anyOf ?? [])].flatMap(alternatives)];
}

function schemasAt(path: readonly Step[]): Schema[] {
  const below = (node: Schema, step: Step): Schema[] =>
    alternatives(
      step === null
        ? node.items
        : (new Map(Object.entries(node.properties ?? {})).get(step) ?? node.additionalProperties),
    );
  return path.reduce<Schema[]>((nodes, step) => nodes.flatMap((node) => below(node, step)), [ROOT]);
}

/** Text to write. What is between `start` and `end` is selected, or else the cursor goes there. */
export type Snippet = { start: string; selected?: string; end?: string };

export type Suggestion = {
  label: string;
  help?: string;
  /** A value. For a key it is what follows the colon, so that the file is JSON at once. */
  value: Snippet;
  /** It is one of many things that could be written here, so it must not replace the user's own. */
  isSample?: true;
};

const word = (value: string | boolean, help?: string): Suggestion => ({
  label: String(value),
  help,
  value: { start: JSON.stringify(value) },
});

const EMPTY_STRING: Snippet = { start: '"', end: '"' };
const EMPTY_MAP: Snippet = { start: "{", end: "}" };

/** The value that a new key starts with. It chooses nothing, where JSON has a way not to. */
function blankFor(property: Schema): Snippet {
  const forms = alternatives(property);
  const has = (type: string): boolean => forms.some((form) => form.type === type);
  if (has("array")) return { start: "[", end: "]" };
  if (has("string") || forms.some((form) => form.enum)) return EMPTY_STRING;
  if (has("object")) return EMPTY_MAP;
  return { start: "", selected: JSON.stringify(property.default ?? (has("boolean") ? false : 0)) };
}

const samples = (helps: Record<string, string>): Suggestion[] =>
  Object.entries(helps).map(([text, help]) => ({ ...word(text, help), isSample: true }));

const PATTERNS: Record<Surface["matches"], Record<string, string>> = {
  command: {
    "*": "Any command.",
    ...Object.fromEntries(Object.entries(EFFECT_SAMPLES).map(([effect, help]) => [`@${effect}`, help])),
  },
  path: {
    "*": "Any file.",
    "*.env": "Files by the end of their name, in any folder.",
    "~/.ssh/*": "All that is in one folder.",
    "{repo}/*": "The repository and its worktrees.",
  },
  host: {
    "*": "Any host. Without this, a host that no rule matches asks in the sandbox, and is not checked outside it.",
    "github.com": "One host, on every port.",
    "*.github.com": "The hosts below it, but not github.com itself.",
    "localhost:3000": "One host, on one port.",
  },
  "mcp-name": { "*": "Any tool of any server.", "github:*": "Every tool of one server." },
  "skill-name": { "*": "Any skill." },
  nothing: { "*": "Any call of this tool." },
};

const ACTION_WORDS: Record<Action, string> = {
  allow: "Runs with no prompt.",
  ask: "You are asked first.",
  deny: "Never runs.",
};

const LONG_RULES: Suggestion[] = [
  {
    label: "deny, with a reason",
    help: "The model is told why, or what to do instead.",
    value: { start: '{ "action": "deny", "reason": "', end: '" }' },
  },
  ...["ask", "deny"].map((action) => ({
    label: `${action}, locked`,
    help: "No later file, approval, mode or yolo lifts it.",
    value: { start: `{ "action": "${action}", "locked": true }` },
  })),
];

/** The words for the values below a top-level key. */
const MEANINGS = new Map<Step | undefined, Record<string, string>>([
  ["extends", PRESET_WORDS],
  ["defaultMode", MODE_WORDS],
  ["permission", ACTION_WORDS],
]);

/** For the values that the schema leaves open, by the keys that lead to them. */
const SAMPLE_VALUES = new Map<string, Suggestion[]>([
  ["secrets.lend", samples({ ".env": "The project's own .env.", "*.env": "A .env in any folder." })],
  [
    "secrets.public",
    samples({ "NEXT_PUBLIC_*": "Values, by their name.", "test/fixtures/*": "All the values in some files." }),
  ],
  ["tests.tool", BUILT_IN_SURFACES.filter((name) => !isCrossTool(name)).map((name) => word(name))],
]);

/** Whole files, for an empty one. */
export const STARTS: readonly Suggestion[] = Object.entries(PRESET_WORDS).map(([name, help]) => ({
  label: `extends ${name}`,
  help,
  value: { start: `{\n  "extends": ["${name}"`, end: "]\n}" },
}));

/** A surface's map holds patterns, unless it is one rule that is written out. */
export const takesPatterns = ({ path, siblings }: Slot): boolean =>
  path.length === 2 && path[0] === "permission" && path[1] !== "*" && !siblings.has("action");

/** What the schema allows, and yet would be refused or ignored. */
function isIdle(key: string, { description }: Schema, { path, siblings }: Slot, isManaged: boolean): boolean {
  if (path.length === 0)
    return Boolean(description?.endsWith("It has no effect.")) || (isManaged && !isHeededIfManaged(key));
  if (path[0] === "tests")
    return (key === "value" && siblings.has("input")) || (key === "input" && siblings.has("value"));
  return key === "locked" && siblings.get("action") === "allow";
}

export function keysAt(slot: Slot, isManaged: boolean): Suggestion[] {
  const { path, siblings } = slot;
  const keys = takesPatterns(slot)
    ? samples(PATTERNS[surfaceNamed(String(path[1])).matches]).map((each) => ({ ...each, value: EMPTY_STRING }))
    : schemasAt(path)
        .flatMap(({ properties = {} }) => Object.entries(properties))
        .filter(([key, property]) => !isIdle(key, property, slot, isManaged))
        .map(([label, property]) => ({ label, help: property.description, value: blankFor(property) }));
  // Of a key that is written twice, the second would cancel the first.
  return keys.filter(({ label }) => !siblings.has(label));
}

/** A pattern of the user's own that was typed without its quotes. */
export const ownPattern = (label: string): Suggestion => ({ label, help: "As a pattern.", value: EMPTY_STRING });

export function valuesAt({ path, siblings }: Slot): Suggestion[] {
  const forms = schemasAt(path);
  const words = forms
    .flatMap((form) => (form.type === "boolean" ? [true, false] : (form.enum ?? [])))
    .map((value) => word(value, MEANINGS.get(path[0])?.[String(value)]));
  const isRule = forms.some(({ properties }) => properties?.locked);
  const isList = forms.some(({ type }) => type === "array");
  const isMap = forms.some(({ type, properties }) => type === "object" && !properties?.locked);
  const found = [
    ...words,
    ...((!isList && SAMPLE_VALUES.get(path.filter((step) => step !== null).join("."))) || []),
    ...(isMap ? [{ label: "{ }", help: isRule ? "A rule for each pattern." : "A map.", value: EMPTY_MAP }] : []),
    ...(isRule ? LONG_RULES : []),
    ...(isList ? [{ label: "[ ]", help: "A list.", value: { start: "[", end: "]" } }] : []),
  ];
  return path.at(-1) === null ? found.filter(({ label }) => !siblings.has(label)) : found;
}
