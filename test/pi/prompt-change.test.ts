import { readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { gated } from "../support/gated.js";
import { describePi } from "../support/programs.js";

const write = (path: string, content: string) => ({ tool: "write", input: { path, content } });
const edit = (path: string, oldText: string, newText: string) => ({
  tool: "edit",
  input: { path, edits: [{ oldText, newText }] },
});
const numbered = (length: number, word = "line") => Array.from({ length }, (_, at) => `${word} ${at + 1}\n`).join("");

/** What each call's prompt shows between its title and its items. Every call is denied. */
async function shownFor(run, calls): Promise<string[]> {
  const { dialogs } = await run({ calls });
  expect(dialogs).toHaveLength(calls.length);
  return dialogs.map(({ title }) => title.slice(title.indexOf("\n") + 1, title.indexOf("\n• ")));
}

describePi("the change in a prompt", () => {
  test("is a plain diff over RPC, or a summary", async () => {
    const { space, run } = gated({ promptMaxRows: 12, permission: { "*": "ask", read: "allow" } });
    space.write("a.txt", numbered(50));
    space.write("crlf.txt", "\ufeffone\r\ntwo\r\n");
    space.write("huge.txt", numbered(200_000));
    space.write("long.txt", numbered(5000));
    writeFileSync(join(space.cwd, "image.png"), Buffer.from([0x89, 0x50, 0, 0xff]));
    const cases = [
      [
        edit("a.txt", "line 50", "last"),
        "a.txt: edit +1 -1\n 47 line 47\n 48 line 48\n 49 line 49\n-50 line 50\n+50 last",
      ],
      [write("new/b.txt", "one\ntwo\n"), "new/b.txt: new file +2\n+1 one\n+2 two"],
      [write("empty", ""), "empty: new file\nIt will be empty."],
      [write("a.txt", numbered(50)), "a.txt: replaces the file\nNothing changes."],
      [write("a.txt", numbered(20)), /^a.txt: replaces the file -30\n-21 line 21\n(-.*\n){7}… 22 more lines$/],
      [edit("crlf.txt", "two", "2"), "crlf.txt: edit +1 -1\n 1 one\n-2 two\n+2 2"],
      [
        write("crlf.txt", "one\ntwo"),
        /from CRLF to LF.\nThe byte order mark is removed.\nThe last line break is removed/,
      ],
      [edit("a.txt", "absent", "x"), /this fails: Could not find.*\n- absent\n\+ x$/],
      [edit("missing.txt", "a", "b"), /does not exist now.*\n- a\n\+ b$/],
      [write("long.txt", numbered(5000, "row")), /^long.txt: replaces the file \+5000 -5000\n- +1 line 1\n/],
      [write("huge.txt", "x"), /too large to compare \(2.3 MB\).\n\+1 x$/],
      [write("big.txt", "x".repeat(1_500_000)), "big.txt: new file\nThe new text is too large to show (1.5 MB)."],
      [write("image.png", "\0\0\x01a"), /content is binary \(4 B\).\nThe file there is binary/],
      [write("run.sh", "echo shown # \0"), "run.sh: new file +1\n+1 echo shown # \\x00"],
      [
        write("c\x1b[2J.txt", "\x1b]0;title\x07a\rb\u202e\n• the end"),
        "c\\x1b[2J.txt: new file +2\n+1 \\x1b]0;title\\x07a\\rb\\u{202e}\n+2 • the end",
      ],
    ] as const;
    const shown = await shownFor(
      run,
      cases.map(([call]) => call),
    );
    expect(shown).toEqual(cases.map(([, text]) => (text instanceof RegExp ? expect.stringMatching(text) : text)));
    expect(readFileSync(join(space.cwd, "a.txt"), "utf8")).toBe(numbered(50));
  });

  test("holds nothing of a file that may not be read", async () => {
    const { space, run } = gated({
      permission: { "*": "ask", read: { "*": "allow", "*.ask": "ask" }, path_read: { "*.key": "deny" } },
    });
    const key = space.write("a.key", "SECRET\nknown\n");
    space.write("a.ask", "SECRET\nknown\n");
    const calls = [
      write("a.key", "new"),
      write("a.ask", "new"),
      edit("a.ask", "known", "new"),
      edit("a.ask", "guess", "new"),
    ];
    if (process.platform !== "win32") {
      symlinkSync(key, join(space.cwd, "link.txt"));
      calls.push(write("link.txt", "new"));
    }
    for (const shown of await shownFor(run, calls)) {
      expect(shown).toMatch(/does not allow reading it.*\+1? new$/s);
      // That an edit would fail tells something of the file too.
      expect(shown).not.toMatch(/SECRET|fails/);
    }
  });
});
