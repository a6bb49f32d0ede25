// What the three panels of reports share.
import { byId, type Child, element, fill, showSummary } from "../dom.js";

export const PANELS = ["problems", "tests", "changes"] as const;

export function showPanel(panel: (typeof PANELS)[number], summary: string, tone: string, ...content: Child[]): void {
  showSummary(panel, summary, tone);
  fill(byId(panel), ...content);
  byId(panel).ariaBusy = "false";
}

export const what = (main: Child, ...whys: (string | false | undefined)[]): HTMLElement =>
  element("span", "what", main, ...whys.map((why) => (why ? element("span", "why", why) : undefined)));
