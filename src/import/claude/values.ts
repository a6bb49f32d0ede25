// Reading the values in Claude Code's settings. `where` is the path to a value, for the error.
import { isRecord } from "../../basics/records.js";

export const NO_SUCH_SETTING = "there is no such setting, so it is NOT enforced";

export function stringsAt(value: unknown, where: string): string[] {
  const list = value ?? [];
  if (Array.isArray(list) && list.every((item) => typeof item === "string")) return list;
  throw new Error(`"${where}" must be a list of strings`);
}

export function mapAt(value: unknown, where: string): Record<string, unknown> {
  const map = value ?? {};
  if (isRecord(map)) return map;
  throw new Error(`"${where}" must be a map`);
}
