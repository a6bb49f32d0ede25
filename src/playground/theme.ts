import { byId } from "./dom.js";

const KEY = "pi-permit:theme";

/** The page follows the system until the button is pressed. */
export function bindTheme(): void {
  const { style } = document.documentElement;
  const system = (): string => (matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light");
  try {
    style.colorScheme = localStorage.getItem(KEY) ?? "";
  } catch {
    // Storage is switched off.
  }
  byId("theme").onclick = () => {
    const next = (style.colorScheme || system()) === "dark" ? "light" : "dark";
    style.colorScheme = next === system() ? "" : next;
    try {
      localStorage.setItem(KEY, style.colorScheme);
    } catch {
      // The choice then lasts until a reload.
    }
  };
}
