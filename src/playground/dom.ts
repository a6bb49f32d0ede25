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

export const dialog = (name: string): HTMLDialogElement => byId(`${name}-dialog`);

/** The few words beside a card's heading. `tone` is an action, for its colour. */
export function showSummary(card: string, text: string, tone = ""): void {
  Object.assign(byId(`${card}-summary`), { textContent: text, className: `summary ${tone}` });
}

/** Leaves a field alone if it has that value, which keeps its cursor. */
export function setValue(id: string, value: string): void {
  if (field(id).value !== value) field(id).value = value;
}

export const ACTION_NAMES: Record<Action, string> = { allow: "Allow", ask: "Ask", deny: "Deny" };

export const badge = (action: Action): HTMLElement => element("span", `badge signed ${action}`, ACTION_NAMES[action]);

export const hint = (text: string): HTMLElement => element("p", "hint", text);

export const counted = (count: number, noun: string): string =>
  `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;

const ROWS_AT_ONCE = 100;

export function rows<Item>(items: readonly Item[], row: (item: Item) => Child[]): HTMLElement {
  const list = element("ul", "rows");
  function addFrom(start: number): void {
    const end = start + ROWS_AT_ONCE;
    list.append(...items.slice(start, end).map((item) => element("li", "", ...row(item))));
    if (end >= items.length) return;
    const showMore = (): void => {
      rest.remove();
      addFrom(end);
    };
    const rest = element(
      "li",
      "hint",
      button("link", showMore, `… and ${(items.length - end).toLocaleString("en")} more`),
    );
    list.append(rest);
  }
  addFrom(0);
  return list;
}
