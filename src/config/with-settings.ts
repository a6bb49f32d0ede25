// A config's text with a top-level key changed, and otherwise as written.
import type { Node } from "jsonc-parser";
import {
  appendItem,
  held,
  insertBefore,
  keyOf,
  removeItem,
  replaceNode,
  rootOf,
  textOf,
  withRoot,
} from "./json-edit.js";
import type { PresetName } from "./presets.js";

const json = JSON.stringify;

/** The preset comes before all else that the file extends, as it did when it lay beneath the file. */
export function withPreset(given: string, preset: PresetName): string {
  const text = withRoot(given);
  const root = rootOf(text);
  const property = root.children?.find((each) => keyOf(each) === "extends");
  if (!property) {
    const [first, item] = [root.children?.find((each) => keyOf(each) !== "$schema"), `"extends": [${json(preset)}]`];
    return first ? insertBefore(text, first, item) : appendItem(text, root, item);
  }
  const list = held(property);
  if (list.type !== "array") return replaceNode(text, list, `[${json(preset)}, ${textOf(text, list)}]`);
  return list.children?.[0] ? insertBefore(text, list.children[0], json(preset)) : appendItem(text, list, json(preset));
}

const valueIn = (object: Node, key: string): Node | undefined =>
  object.children?.findLast((property) => keyOf(property) === key)?.children?.[1];

/** The text must load without an error. */
export function withSandboxEnabled(given: string): string {
  const text = withRoot(given);
  const root = rootOf(text);
  const sandbox = valueIn(root, "sandbox");
  if (!sandbox) return appendItem(text, root, '"sandbox": { "enabled": true }');
  const enabled = valueIn(sandbox, "enabled");
  return enabled ? replaceNode(text, enabled, "true") : appendItem(text, sandbox, '"enabled": true');
}

/** Adds to `secrets.lend`. A slip there is only a warning when the file loads, so it is caught here. */
export function withLent(given: string, pattern: string): string {
  const text = withRoot(given);
  const root = rootOf(text);
  const secrets = valueIn(root, "secrets");
  if (!secrets) return appendItem(text, root, `"secrets": { "lend": [${json(pattern)}] }`);
  if (secrets.type !== "object") throw new Error('its "secrets" is not a map');
  const lend = valueIn(secrets, "lend");
  if (!lend) return appendItem(text, secrets, `"lend": [${json(pattern)}]`);
  if (lend.type !== "array" || lend.children?.some(({ type, value }) => type !== "string" || value === ""))
    throw new Error('its "secrets.lend" is not a list of strings');
  const [first] = lend.children ?? [];
  return first
    ? appendItem(text, lend, json(pattern))
    : replaceNode(text, lend, `[${json(pattern)}${textOf(text, lend).slice(1)}`);
}

export function withoutSettings(text: string, keys: readonly string[]): string {
  const found = rootOf(withRoot(text)).children?.find((property) => keys.includes(keyOf(property)));
  return found ? withoutSettings(removeItem(text, found), keys) : text;
}
