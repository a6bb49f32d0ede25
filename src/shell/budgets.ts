// The limits on one analysis. A script that passes one is asked about, so no input can make a decision slow.
import type { Span, Unreadable } from "./types.js";

export const SHELL_LIMITS = { length: 4 * 1024 * 1024, depth: 64, words: 10_000, directories: 64 } as const;

export const TOO_DEEP = "it is nested deeper than the limit of 64 levels";

const TOO_MANY_WORDS = "its expansion passes the limit of 10,000 words";

const BUDGETS = {
  commands: { size: 10_000, detail: "it has more than the limit of 10,000 simple commands" },
  words: { size: SHELL_LIMITS.words, detail: TOO_MANY_WORDS },
  /** Work that adds no written command or word: a round of a loop, a wrapped command, listing a directory. */
  steps: { size: 25_000, detail: TOO_MANY_WORDS },
  /** The text that expansion builds, which `a=$a$a` doubles each time. */
  characters: { size: 4 * SHELL_LIMITS.length, detail: "its expansion passes the limit of 4 MB" },
  /** The characters of very long working directories, which `cd a; cd a; …` builds up. */
  longDirectories: { size: 500_000, detail: "it goes deeper into directories than can be followed" },
  /** A folder's list of names counts again for each stage that it passes, and each command that may open them. */
  handedOn: { size: 50_000, detail: "it hands on more lists of names than can be followed" },
};

type Budget = keyof typeof BUDGETS;

/** Ends an analysis whose budget is gone. What it had found by then still counts. */
export class OutOfBudget extends Error {}

export class Budgets {
  readonly #spent: Record<Budget, number> = {
    commands: 0,
    words: 0,
    steps: 0,
    characters: 0,
    longDirectories: 0,
    handedOn: 0,
  };
  readonly #unreadable: Unreadable[];

  /** Each limit that is passed is added to `unreadable`, once. */
  constructor(unreadable: Unreadable[]) {
    this.#unreadable = unreadable;
  }

  reportLimit(span: Span, detail: string): void {
    if (!this.#unreadable.some((known) => known.detail === detail))
      this.#unreadable.push({ span, kind: "limit", detail });
  }

  /** Says whether the budget still holds. */
  spend(budget: Budget, amount: number, span: Span): boolean {
    this.#spent[budget] += amount;
    const holds = this.#spent[budget] <= BUDGETS[budget].size;
    if (!holds) this.reportLimit(span, BUDGETS[budget].detail);
    return holds;
  }

  spendOrStop(budget: Budget, amount: number, span: Span): void {
    if (!this.spend(budget, amount, span)) throw new OutOfBudget();
  }
}
