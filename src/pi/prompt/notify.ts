// Calls the user back to the terminal.
import type { Settings } from "../../config/settings.js";
import { oneLine } from "../../report/printable.js";

type Kinds = Settings["promptNotifications"];

const SEQUENCES: Record<Kinds[number], (text: string) => string> = {
  bell: () => "\x07",
  osc9: (text) => `\x1b]9;pi-permit: ${text}\x07`,
  osc777: (text) => `\x1b]777;notify;pi-permit;${text}\x07`,
};

/** What to write to the terminal. */
export function notifications(kinds: Kinds, title: string): string {
  // A semicolon would start another field.
  const text = oneLine(title).replaceAll(";", ",");
  return [...new Set(kinds)].map((kind) => SEQUENCES[kind](text)).join("");
}
