// A config's text without some of its settings, and otherwise as written.
import type { Node } from "jsonc-parser";
import { parseJson } from "./json.js";
import { removeItem } from "./json-edit.js";
import { createReporter } from "./tree.js";

export function withoutSettings(text: string, keys: readonly string[]): string {
  const root = parseJson(text, createReporter("", text)) as Node | undefined;
  const found = root?.children?.find((property) => keys.includes(property.children?.[0]?.value));
  return found ? withoutSettings(removeItem(text, found), keys) : text;
}
