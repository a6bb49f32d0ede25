import { button, byId, type Child, element, fill } from "./dom.js";

const BRIEFLY_MS = 3000;
const GAP_PX = 8;

/** Tells the styles how much room the notices take, and keeps the button that was just pressed above them. */
function makeRoom(): void {
  const { height, top } = byId("notices").getBoundingClientRect();
  document.documentElement.style.setProperty("--notices", `${height}px`);
  const pressed = document.activeElement?.closest("main button");
  const box = pressed?.getBoundingClientRect();
  if (box && box.bottom > top && box.top < innerHeight) scrollBy(0, Math.ceil(box.bottom - top) + GAP_PX);
}

export function bindNotices(): void {
  new ResizeObserver(makeRoom).observe(byId("notices"));
}

export const clearNotice = (): void => fill(byId("notice"));

/** Stays until it is dismissed or another config is loaded. */
export function notify(level: "info" | "error", ...children: Child[]): void {
  const notice = element("div", `notice ${level}`, element("p", "", ...children), button("", clearNotice, "Dismiss"));
  if (level === "error") notice.role = "alert";
  fill(byId("notice"), notice);
  makeRoom();
}

export function confirmBriefly(text: string): void {
  const toast = element("p", "toast", text);
  fill(byId("toast"), toast);
  makeRoom();
  setTimeout(() => toast.remove(), BRIEFLY_MS);
}
