// Elements are only ever built from text nodes, so nothing in a config or link can become markup.
import type { Action } from "../config/types.js";

export type Child = Node | string | false | undefined;

export function element<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  className: string,
  ...children: Child[]
): HTMLElementTagNameMap[Tag] {
  const made = document.createElement(tag);
  if (className) made.className = className;
  fill(made, ...children);
  return made;
}

export function fill(parent: Element, ...children: Child[]): void {
  parent.replaceChildren(...children.filter((child) => child !== false && child !== undefined));
}

export function button(className: string, onClick: () => void, ...children: Child[]): HTMLButtonElement {
  return Object.assign(element("button", className, ...children), { type: "button", onclick: onClick });
}

export const byId = <Type extends HTMLElement = HTMLElement>(id: string): Type => document.getElementById(id) as Type;

export const field = (id: string): HTMLInputElement => byId(id);

/** Leaves a field alone if it has that value, which keeps its cursor. */
export function setValue(id: string, value: string): void {
  if (field(id).value !== value) field(id).value = value;
}

export const ACTION_NAMES: Record<Action, string> = { allow: "Allow", ask: "Ask", deny: "Deny" };

export const badge = (action: Action): HTMLElement => element("span", `badge signed ${action}`, ACTION_NAMES[action]);

export const hint = (text: string): HTMLElement => element("p", "hint", text);

export const counted = (count: number, noun: string): string =>
  `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;

const MOST_ROWS = 100;

export function rows<Item>(items: readonly Item[], row: (item: Item) => Child[]): HTMLElement {
  const more = items.length - MOST_ROWS;
  return element(
    "ul",
    "rows",
    ...items.slice(0, MOST_ROWS).map((item) => element("li", "", ...row(item))),
    more > 0 && element("li", "hint", `… and ${more.toLocaleString("en")} more`),
  );
}
