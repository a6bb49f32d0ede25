// The dialog on Pi's real terminal library, with a stand-in for the screen and the clock.
import { stripVTControlCharacters } from "node:util";
import * as kit from "@earendil-works/pi-tui";
import { afterEach, beforeEach, describe, expect, test, vi } from "vitest";
import { mergeSettings, type Settings } from "../../src/config/settings.js";
import type { Question, UserAnswer } from "../../src/pi/prompt/question.js";
import { askInTerminal } from "../../src/pi/prompt/terminal.js";

const [ENTER, ESC, TAB, DOWN, UP, PAGE_DOWN, HOME, END, CLEAR] = [
  "\r",
  "\x1b",
  "\t",
  "\x1b[B",
  "\x1b[A",
  "\x1b[6~",
  "\x1b[H",
  "\x1b[F",
  "\x15",
];
const paste = (text: string) => `\x1b[200~${text}\x1b[201~`;
const PUSH = { surface: "bash", pattern: "git push *" };
const REMOVE = { surface: "bash", pattern: "rm *.o", exact: true };
const QUESTION: Question = {
  title: "Pi wants to run bash",
  source: { text: "ls && git push", highlights: [{ start: 6, end: 14 }] },
  items: [{ subject: "git push", why: "a rule asks" }],
  approvals: [PUSH, REMOVE],
};
const THEME = {
  fg: (_: string, text: string) => text,
  bold: (text: string) => text,
  underline: (text: string) => `\x1b[4m${text}\x1b[24m`,
};
const numbered = <Item>(length: number, item: (index: number) => Item) => Array.from({ length }, (_, at) => item(at));
const OFFERS = { denies: [PUSH, REMOVE], offersEdits: true, offersStop: true };
const CHANGE: Question["change"] = {
  kind: "edit",
  path: "a.txt",
  notes: [],
  lines: numbered(100, (at) => ({ sign: at < 3 ? " " : "+", number: `${at + 1}`, text: `line ${at + 1}` })),
};

async function open(
  question: Partial<Question> = {},
  settings: Partial<Settings> = {},
  { rows = 24, wait = 1000, draft = "" } = {},
) {
  const controller = new AbortController();
  let component: kit.Component;
  const dialog = {
    answer: undefined as UserAnswer | undefined,
    written: "",
    options: undefined as unknown,
    abort: () => controller.abort(),
    lines: (width = 80) => component.render(width),
    screen: () => stripVTControlCharacters(dialog.lines().join("\n")),
    keys(...keys: string[]) {
      for (const key of keys) {
        component.handleInput?.(key);
        dialog.lines();
      }
      return dialog.answer;
    },
  };
  const tui = { requestRender() {}, terminal: { rows, write: (text: string) => (dialog.written += text) } };
  const custom = (factory: (...args: unknown[]) => kit.Component, options: unknown) =>
    new Promise((resolve) => {
      dialog.options = options;
      component = factory(tui, THEME, undefined, (answer: UserAnswer) => {
        dialog.answer ??= answer;
        resolve(answer);
      });
      dialog.lines();
    });
  const host = { loadToolkit: async () => kit, diffTools: {} } as never;
  const ctx = { ui: { custom, getEditorText: () => draft } } as never;
  void askInTerminal(ctx, { ...QUESTION, ...question }, mergeSettings([settings]), host, controller.signal);
  await vi.advanceTimersByTimeAsync(wait);
  return dialog;
}

beforeEach(() => void vi.useFakeTimers());
afterEach(() => void vi.useRealTimers());

describe("keys", () => {
  const remember = (scope: string, approvals: object[] = [PUSH, REMOVE]) => ({ kind: "remember", scope, approvals });

  test.each<[string, string[], object | undefined]>([
    ["Enter allows once", [ENTER], { kind: "once" }],
    ["Esc denies", [ESC], { kind: "deny" }],
    ["one press of a hotkey does nothing", ["y"], undefined],
    ["two presses answer", ["y", "y"], { kind: "once" }],
    ["the two presses must be adjacent", ["y", "n", "y"], undefined],
    ["a Kitty press counts", ["\x1b[110u", "\x1b[110u"], { kind: "deny" }],
    ["a repeat or a release does not", ["y", "\x1b[121;1:2u", "\x1b[121;1:3u", "\x1b[13;1:2u"], undefined],
    ["nor does a paste", [paste("y"), paste("y"), ENTER], undefined],
    ["nor does a sentence", [..."ok yy", ENTER], undefined],
    ["moving wraps around", [UP, "k", ENTER], { kind: "deny" }],
    ["the patterns come before the answer", ["j", ENTER], undefined],
    ["session", ["s", "s"], remember("session")],
    ["project", [DOWN, DOWN, ENTER, ENTER], remember("project")],
    ["everywhere", ["e", ENTER], remember("everywhere")],
    ["a reason", ["r", "r", ..."yes no", ENTER], { kind: "deny", reason: "yes no" }],
    ["an empty reason", ["r", "r", " ", ENTER], { kind: "deny" }],
    ["Ctrl+C in a field", ["r", "r", "\x03"], { kind: "deny" }],
    [
      "an added wildcard ends exactness",
      ["s", DOWN, TAB, " ", "*", ENTER, ENTER],
      remember("session", [PUSH, { surface: "bash", pattern: "rm *.o *" }]),
    ],
    [
      "another edit does not",
      ["s", DOWN, TAB, "b", ENTER, ENTER],
      remember("session", [PUSH, { ...REMOVE, pattern: "rm *.ob" }]),
    ],
    ["an empty pattern is refused", ["s", TAB, CLEAR, " ", ENTER, ESC, ENTER], remember("session")],
    ["going back drops edits", ["s", TAB, "x", ENTER, ESC, "p", "p"], remember("project")],
  ])("%s", async (_, keys, answer) => {
    expect((await open()).keys(...keys)).toEqual(answer);
  });

  test.each<[string, string[], object | undefined]>([
    ["accept edits", ["a", "a"], { kind: "edits" }],
    ["stop", ["x", "x"], { kind: "stop" }],
    ["a deny for the project", ["d", "d"], { kind: "save-deny", scope: "project", denies: [PUSH, REMOVE] }],
    ["a deny for one part", ["f", "\x1b[3~", ENTER], { kind: "save-deny", scope: "global", denies: [REMOVE] }],
    ["the right arrow reaches the second column", ["\x1b[C", ENTER], { kind: "edits" }],
  ])("%s", async (_, keys, answer) => {
    expect((await open(OFFERS)).keys(...keys)).toEqual(answer);
  });

  test.each(["add a test", "apply it", "assume so", "do it", "fix it"])("typing %j answers nothing", async (words) => {
    for (const doublePressToConfirm of [true, false])
      expect((await open(OFFERS, { doublePressToConfirm })).keys(...words, ENTER)).toBeUndefined();
  });

  test("the user's hotkeys win over ours, and can act at once", async () => {
    const permissionDialogKeys = { ...mergeSettings([]).permissionDialogKeys, deny: "p" };
    const dialog = await open({}, { permissionDialogKeys, doublePressToConfirm: false });
    expect(dialog.screen()).toContain("1  Always allow in this project");
    expect(dialog.keys("p")).toEqual({ kind: "deny" });
  });

  test("both directions are offered only for a directed approval", async () => {
    expect((await open()).screen()).not.toContain("reading and writing");
    const dialog = await open({ approvals: [{ surface: "path_read", pattern: "~/lib/*" }] });
    expect(dialog.keys("b", "b")).toEqual(remember("session", [{ surface: "path", pattern: "~/lib/*" }]));
  });

  test("an unsent draft lengthens the wait", async () => {
    expect((await open({}, {}, { wait: 600 })).keys(ENTER)).toEqual({ kind: "once" });
    expect((await open({}, {}, { wait: 600, draft: "and then" })).keys(ENTER)).toBeUndefined();
  });

  test("someone who keeps typing never answers", async () => {
    const dialog = await open({}, {}, { wait: 100 });
    for (const key of [ENTER, ..."yyssnn".repeat(5), ESC]) {
      expect(dialog.keys(key)).toBeUndefined();
      vi.advanceTimersByTime(600);
    }
    expect(dialog.screen()).toContain("until you stop typing");
    vi.advanceTimersByTime(600);
    expect(dialog.keys(ENTER)).toEqual({ kind: "once" });
  });
});

describe("closing by itself", () => {
  test.each([5000, 2 ** 31 + 5000])("times out after %d ms", async (promptTimeoutMs) => {
    const dialog = await open({}, { promptTimeoutMs }, { wait: promptTimeoutMs - 1 });
    expect(dialog.answer).toBeUndefined();
    vi.advanceTimersByTime(1);
    expect(dialog.answer).toEqual({ kind: "timeout" });
  });

  test("a key stops the clock", async () => {
    const dialog = await open({}, { promptTimeoutMs: 5000 });
    dialog.keys(DOWN);
    vi.advanceTimersByTime(10_000);
    expect(dialog.answer).toBeUndefined();
  });

  test("an abort closes it and leaves no timer", async () => {
    const dialog = await open({}, { promptTimeoutMs: 5000 });
    dialog.abort();
    await vi.advanceTimersByTimeAsync(0);
    expect([dialog.answer, vi.getTimerCount()]).toEqual([{ kind: "abort" }, 0]);
  });
});

describe("drawing", () => {
  test("shows hidden characters, and keeps the highlight on its words", async () => {
    const text = "echo \x1b[2J\u202e; rm x";
    const source = { text, highlights: [{ start: text.indexOf("rm"), end: text.length }] };
    const dialog = await open({ source, approvals: [{ ...REMOVE, pattern: `${text}\n` }] });
    expect(dialog.lines()).toContain(" ▶ echo \\x1b[2J\\u{202e}; \x1b[4mrm x\x1b[24m");
    dialog.keys("s");
    expect(dialog.screen()).toContain("bash: echo \\x1b[2J\\u{202e}; rm x\\n (exact)");
    dialog.keys(TAB, paste("a\x1b[2J"), "\u202e");
    expect(dialog.screen()).toContain("> a\\x1b[2J\\u{202e}");
  });

  test("notifies once, with nothing that a terminal would obey", async () => {
    const dialog = await open({ title: "a;\x07b" }, { promptNotifications: ["bell", "osc9", "osc777"] });
    dialog.keys(DOWN);
    expect(dialog.written).toBe("\x07\x1b]9;pi-permit: a,\\x07b\x07\x1b]777;notify;pi-permit;a,\\x07b\x07");
    expect(dialog.options).toMatchObject({ blocked: { kind: "permission" } });
  });

  test("wraps wide characters without losing any", async () => {
    const text = "漢字❤️😀".repeat(12);
    const dialog = await open({ source: { text, highlights: [] } }, {}, { rows: 60 });
    for (const width of [21, 40, 79]) {
      const rows = dialog.lines(width).filter((line) => /^ [│┆]/.test(line));
      expect(rows.map((line) => line.slice(3)).join("")).toBe(text);
    }
  });

  const text = `${"x".repeat(1_000_000)}\ngit push\n${"漢\n".repeat(100)}`;
  const huge: Question = {
    title: "漢".repeat(100),
    source: { text, highlights: [{ start: 1_000_001, end: 1_000_009 }] },
    items: numbered(60, (at) => ({ subject: `item${at}`, why: "why" })),
    approvals: numbered(60, (at) => ({ surface: "bash", pattern: `pattern${at}` })),
  };

  test.each([14, 24, 50])("every step fits %d rows, at any width", async (rows) => {
    const dialog = await open(huge, {}, { rows });
    for (const key of [DOWN, "s", TAB]) {
      dialog.keys(key);
      for (const width of [3, 30, 80]) {
        const lines = dialog.lines(width);
        expect(lines.length).toBeLessThanOrEqual(rows - 4);
        expect(Math.max(...lines.map(kit.visibleWidth))).toBeLessThanOrEqual(width);
      }
    }
  });

  test("opens at the highlight, and reaches the last item and the last pattern", async () => {
    const dialog = await open(huge);
    expect(dialog.screen()).toMatch(/▶ git push.*item0.*Allow once.*Deny with a reason/s);
    dialog.keys(PAGE_DOWN);
    expect(dialog.screen()).not.toContain("git push");
    dialog.keys(TAB, END);
    expect(dialog.screen()).toContain("item59");
    dialog.keys("s", UP);
    expect(dialog.screen()).toContain("→ bash: pattern59");
  });

  test.each([1, 6, 12, 24])("promptMaxRows of %d holds in every step", async (promptMaxRows) => {
    for (const change of [undefined, CHANGE]) {
      const dialog = await open({ ...huge, ...OFFERS, change }, { promptMaxRows }, { rows: 50 });
      for (const key of [DOWN, "s", TAB, ESC, ESC, "d", ESC, "r", "r"]) {
        dialog.keys(key);
        for (const width of [30, 80]) expect(dialog.lines(width).length).toBeLessThanOrEqual(promptMaxRows);
      }
    }
  });

  test.each([40, 80])("at %d columns, the chosen line is in view however few the rows", async (width) => {
    const dialog = await open({ ...huge, ...OFFERS }, { promptMaxRows: 8 });
    for (const key of "yspenraxdf") {
      expect(dialog.lines(width).join()).toContain(`→ ${key}  `);
      dialog.keys(DOWN);
    }
  });

  test("a diff opens at its first changed line, above every choice, and scrolls to both ends", async () => {
    const dialog = await open({ ...OFFERS, source: undefined, change: CHANGE });
    expect(dialog.screen()).toMatch(/a\.txt {2}edit \+97\n \+ {2}4 line 4\n.*Allow once.*deny everywhere.*a reason/s);
    dialog.keys(END);
    expect(dialog.screen()).toContain("+100 line 100");
    dialog.keys(HOME);
    expect(dialog.screen()).toContain("   1 line 1\n");
  });
});

test("a long heredoc gets the rows that the items and the choices can spare", async () => {
  const text = `cat > a.py <<END\n${numbered(40, (at) => `line ${at}`).join("\n")}\nEND`;
  const why = `a rule asks, ${"in a file with a long name ".repeat(2)}`;
  const items = numbered(3, (at) => ({ subject: `the command number ${at}`, why }));
  const dialog = await open({ source: { text, highlights: [] }, items, denies: [PUSH], offersStop: true });
  expect(dialog.screen().match(/line \d/g)).toHaveLength(5);
  expect(dialog.screen().match(/number \d|a rule asks/g)).toEqual(["number 0", "number 1", "number 2", "a rule asks"]);
});

test("only Enter accepts the set-up, once its screen has been up for a moment", async () => {
  const setup = { title: "Set up?", sections: [{ label: "No prompt", text: "Edits" }], accept: () => "" };
  const dialog = await open({ setup });
  expect(dialog.keys("u", "u", ENTER)).toBeUndefined();
  expect(dialog.screen()).toContain("No prompt  Edits");
  vi.advanceTimersByTime(1000);
  expect(dialog.keys(ESC, ENTER, ENTER)).toBeUndefined();
  vi.advanceTimersByTime(1000);
  expect(dialog.keys(ENTER)).toEqual({ kind: "setup" });
});
