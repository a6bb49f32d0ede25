// A denied file's own lines, in what the real git and grep print.
import { expect, test } from "vitest";
import { compilePolicy } from "../../src/agents/compile.js";
import { nodeFileSystem } from "../../src/node/index.js";
import { ownLinesMasker } from "../../src/secrets/own-lines.js";
import { onDisk } from "../support/on-disk.js";

const { home, cwd, run } = onDisk()(`
  mkdir 'my app'; printf 'hidden %s\\n' 1 2 3 4 5 6 7 8 9 > .env; cp .env 'my app/é.env'; echo 'shown 1' > b.txt
  git add -f .; git commit -qm three; git switch -qc other; echo 'hidden other' >> .env; git commit -qam four
  git switch -q main; echo 'hidden main' >> .env; git commit -qam five; git merge other
  echo '-- hidden merged' >> .env; git commit -qam six; git mv 'my app/é.env' moved.txt; echo 'hidden' >> moved.txt
  git commit -qam seven; cp .env old.env; printf 'hidden end' >> .env; echo 'shown 2' >> b.txt`);
const policy = compilePolicy([], { platform: "linux", home, cwd, fs: nodeFileSystem });
const mask = (text: string) => ownLinesMasker(policy, (name) => `[secret:${name}]`)(text);
const count = (text: string, word: string) => text.split(word).length - 1;

test.each([
  "git diff",
  "git diff -U0 --no-prefix",
  "git diff --color --word-diff",
  "git -C src diff -R",
  "git log -p --cc",
  "git log -p --graph --oneline --color",
  "git format-patch --stdout -3 HEAD~2",
  "diff -u old.env .env; cat b.txt",
  "grep -rn -C1 -e 'hidden [0-9]' -e shown .env b.txt",
  "grep -H -e hidden -e shown .env b.txt --color=always",
  "git grep -n -e hidden -e shown HEAD -- .env b.txt",
])("%s", (command) => {
  const output = String(run(command));
  expect(output).toContain("hidden");
  const masked = mask(output);
  expect([count(masked, "hidden"), count(masked, "shown")]).toEqual([0, count(output, "shown")]);
});

test("other text is left as it is", () => {
  const text = `${run("git log -p -- a.txt b.txt")}.env: No such file\r\nsee .env:3\n.env:3 LowercaseKey\n.env:3:1: warning\nmissing.env:1:a\n12:30:45 up\n`;
  expect(mask(text)).toBe(text);
});
