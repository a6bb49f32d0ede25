// What may be written at a place in a config: all that schema.json says, and the patterns that it cannot list.
import type { Completion } from "@codemirror/autocomplete";
import type { Segment } from "jsonc-parser";
import schema from "../../../schema.json" with { type: "json" };
import { NETWORK, SHELL_TOOLS } from "../../config/surfaces.js";
import { EFFECT_SAMPLES, MODE_WORDS, PRESET_WORDS } from "../glossary.js";

type Schema = {
  $ref?: string;
  allOf?: Schema[];
  anyOf?: Schema[];
  properties?: Record<string, Schema>;
  additionalProperties?: Schema | boolean;
  items?: Schema;
  enum?: string[];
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

function schemasAt(path: readonly Segment[]): Schema[] {
  const below = (node: Schema, step: Segment): Schema[] =>
    alternatives(typeof step === "number" ? node.items : (node.properties?.[step] ?? node.additionalProperties));
  return path.reduce<Schema[]>((nodes, step) => nodes.flatMap((node) => below(node, step)), [ROOT]);
}

const word = (value: string | boolean, info?: string): Completion => ({
  label: JSON.stringify(value),
  displayLabel: String(value),
  info,
});

const EFFECTS = Object.entries(EFFECT_SAMPLES).map(([effect, info]) => word(`@${effect}`, info));

const PATTERNS: ReadonlyMap<Segment | undefined, Completion[]> = new Map([
  ...SHELL_TOOLS.map((tool): [string, Completion[]] => [tool, [word("*", "Any command."), ...EFFECTS]]),
  [
    NETWORK,
    [
      word("*", "Any host. Without this, a host that no rule matches is not checked."),
      word("github.com", "One host, on every port."),
      word("*.github.com", "The hosts below it, but not github.com itself."),
      word("localhost:3000", "One host, on one port."),
    ],
  ],
]);

const LOCKS: Completion[] = ["ask", "deny"].map((action) => ({
  label: `{ "action": "${action}", "locked": true }`,
  displayLabel: `${action}, locked`,
  info: "No later file, approval, mode or yolo lifts it.",
}));

/** The words for the values of a top-level key. */
const MEANINGS: ReadonlyMap<Segment | undefined, Record<string, string>> = new Map<string, Record<string, string>>([
  ["extends", PRESET_WORDS],
  ["defaultMode", MODE_WORDS],
]);

/** Samples for the lists of `secrets`. */
const SECRETS: ReadonlyMap<Segment | undefined, Completion[]> = new Map([
  ["lend", [word(".env", "The project's own .env."), word("*.env", "A .env in any folder.")]],
  [
    "public",
    [word("NEXT_PUBLIC_*", "Values, by their name."), word("test/fixtures/*", "All the values in some files.")],
  ],
]);

/** `path` leads to the object that the key goes in. */
export function keysAt(path: readonly Segment[]): Completion[] {
  const patterns = (path.length === 2 && path[0] === "permission" && PATTERNS.get(path[1])) || [];
  const keys = schemasAt(path)
    .flatMap(({ properties = {} }) => Object.entries(properties))
    .filter(([, { description }]) => !description?.endsWith("It has no effect."))
    .map(([key, { description }]) => word(key, description));
  return [...patterns, ...keys];
}

export function valuesAt(path: readonly Segment[]): Completion[] {
  const schemas = schemasAt(path);
  const values = schemas
    .flatMap((node): (string | boolean)[] => (node.type === "boolean" ? [true, false] : (node.enum ?? [])))
    .map((value) => word(value, MEANINGS.get(path[0])?.[String(value)]));
  const samples = (path.length === 3 && path[0] === "secrets" && SECRETS.get(path[1])) || [];
  return [...values, ...samples, ...(schemas.some(({ properties }) => properties?.locked) ? LOCKS : [])];
}
