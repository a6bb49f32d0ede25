import { button, byId, type Child, element, fill } from "./dom.js";

const BRIEFLY_MS = 3000;

export const clearNotice = (): void => fill(byId("notice"));

/** Stays until it is dismissed or another config is loaded. */
export function notify(level: "info" | "error", ...children: Child[]): void {
  const notice = element("div", `notice ${level}`, element("p", "", ...children), button("", clearNotice, "Dismiss"));
  if (level === "error") notice.role = "alert";
  fill(byId("notice"), notice);
}

export function confirmBriefly(text: string): void {
  const toast = element("p", "", text);
  fill(byId("toast"), toast);
  setTimeout(() => toast.remove(), BRIEFLY_MS);
}
