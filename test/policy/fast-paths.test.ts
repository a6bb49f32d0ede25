// Each fast path of a decision, against the plain way to the same result.
import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { isPathWithinDirectory, normalizePath, relativeWithin } from "../../src/engine/path.js";
import { createPolicy } from "../../src/index.js";
import { describeMachine, followLinks, openDisk } from "../../src/paths/disk.js";
import { accessOf } from "../../src/paths/environment.js";
import { memoryFileSystem } from "../../src/paths/memory-file-system.js";
import { isWithin, partBelow, tidyPath } from "../../src/paths/syntax.js";
import { analyseShell } from "../../src/shell/analyse.js";
import { runs } from "../support/runs.js";

const check = (property) => fc.assert(property, { seed: 1, numRuns: runs(100, 500) });
const joined = (names, separator, maxLength) =>
  fc.array(fc.constantFrom(...names), { minLength: 1, maxLength }).map((each) => each.join(separator));

const LINUX = { platform: "linux", home: "/home/u", cwd: "/home/u/app" };

it("tidy paths are treated as the engine treats them", () => {
  const path = joined(["/a", "/a", "/A", "/ab", "/.a", "/...", "/.", "/..", "/", "a", "\\"], "", 4);
  check(
    fc.property(path, path, fc.constantFrom("linux", "darwin", "win32"), (parent, rest, platform) => {
      const child = rest.startsWith("/A") ? rest : parent + rest;
      expect(tidyPath(child, platform)).toBe(normalizePath(child, platform));
      expect(isWithin(child, parent, platform)).toBe(isPathWithinDirectory(child, parent, platform));
      expect(partBelow(child, parent, platform)).toBe(relativeWithin(child, parent, platform));
    }),
  );
});

describe.each([
  ["linux", "/", "/"],
  ["darwin", "/", "/"],
  ["win32", "C:\\", "\\"],
])("on %s", (platform, root, separator) => {
  const entry = joined(["a", "b", "B"], separator, 3).map((rest) => root + rest);
  const query = joined(["a", "a", "a", "b", "b", "B", "x", ".", "..", ""], separator, 5).map((rest) => root + rest);
  const files = fc.array(entry, { maxLength: 4 });
  const queries = fc.array(query, { minLength: 1, maxLength: 12 });

  it("a path resolves as it does from its root, whatever was resolved before", () => {
    const symlinks = fc.dictionary(entry, fc.oneof(entry, joined(["a", "b", ".."], separator, 2)), { maxKeys: 2 });
    check(
      fc.property(files, symlinks, queries, (files, symlinks, paths) => {
        // No disk has entries inside a link.
        const isInLink = (path) =>
          Object.keys(symlinks).some((link) => path.toLowerCase().startsWith(link.toLowerCase() + separator));
        fc.pre(!Object.keys(symlinks).some(isInLink));
        const fs = memoryFileSystem({ platform, files: files.filter((path) => !isInLink(path)), symlinks });
        const disk = openDisk(describeMachine({ platform, home: `${root}h`, cwd: `${root}h${separator}c`, fs }));
        for (const path of paths)
          expect(disk.resolve(path)).toEqual(followLinks(path, disk.kind, accessOf(fs), platform));
      }),
    );
  });

  it("a pretend disk with no links finds what one with an unrelated link finds", () => {
    check(
      fc.property(files, queries, (files, paths) => {
        const [fast, plain] = [{}, { [`${root}link`]: "z" }].map((symlinks) =>
          accessOf(memoryFileSystem({ platform, files: [...files, `${root}z`], symlinks })),
        );
        for (const path of paths)
          expect([fast.kind(path), fast.realPath(path)]).toEqual([plain.kind(path), plain.realPath(path)]);
      }),
    );
  });
});

it("a working directory that a pretend disk lists as a file is still a directory", () => {
  const fs = memoryFileSystem({ platform: "linux", files: [LINUX.cwd] });
  expect(openDisk(describeMachine({ ...LINUX, fs })).resolve(LINUX.cwd).kind).toBe("directory");
});

it("a quoted word means what it does with empty quotes after it", () => {
  const disk = openDisk(describeMachine(LINUX));
  const wordsOf = (word) => analyseShell(`echo ${word}`, disk, { dialect: "bash" }).commands.at(-1).words;
  const text = joined(["a", " ", "*", "~", "{a,b}", "\\\\", "\\$", "\\n", "\\\n", "$HOME", ""], "", 4);
  check(
    fc.property(text, fc.constantFrom("'", '"'), (text, quote) => {
      expect(wordsOf(quote + text + quote)).toEqual(wordsOf(`${quote + text + quote}''`));
    }),
  );
});

it.each(["1", "2"])("a redirect to descriptor %s names no file, as when it is quoted", (number) => {
  const disk = openDisk(describeMachine(LINUX));
  for (const target of [number, `"${number}"`]) {
    expect(analyseShell(`true 3>&${target}`, disk, { dialect: "bash" }).files).toEqual([]);
    expect(analyseShell(`true 3>${target}`, disk, { dialect: "bash" }).files).toHaveLength(1);
  }
});

it("rules that ignore the text decide as they do beside one that never matches", () => {
  const rules = fc.dictionary(
    fc.constantFrom("*", "@read", "@write", "@run *", "@destructive"),
    fc.constantFrom("allow", "ask", "deny"),
  );
  const command = joined(
    ["cat ../a", "/bin/ls ~", "A=1 git -C x status", "sudo rm -rf /", "PATH=x ls", "timeout 5 cp 'a b' $x", "npx tsc"],
    " && ",
    3,
  );
  function decide(bash, command) {
    const policy = createPolicy([{ scope: "global", text: JSON.stringify({ permission: { bash } }) }], LINUX);
    const { checks } = policy.decide({ tool: "bash", input: { command } });
    policy.dispose();
    return checks;
  }
  check(
    fc.property(rules, command, (bash, command) => {
      expect(decide(bash, command)).toEqual(decide({ ...bash, "never-used *": "deny" }, command));
    }),
  );
});

it("rules on other programs decide as they do beside one that could start any command", () => {
  const patterns = [
    "*",
    "@read",
    "rm -rf *",
    "git push *",
    "docker rm *",
    "npx *",
    "cat /home/u/app/*",
    "fd *",
    "A=1 *",
  ];
  const rules = fc.dictionary(fc.constantFrom(...patterns), fc.constantFrom("allow", "ask", "deny"));
  const command = fc.constantFrom(
    ...[
      "rm -r -f a",
      "/bin/rm -fr a",
      "git-push",
      "git -C a push",
      "docker container rm a",
      "podman rm a",
      "npm exec a",
    ],
    ...["cat a", "'cat' a", "fdfind a", "A=1 cat a", "ls ~", "./cat a"],
  );
  function decide(bash, command) {
    const policy = createPolicy([{ scope: "global", text: JSON.stringify({ permission: { bash } }) }], LINUX);
    return policy.decide({ tool: "bash", input: { command } }).checks;
  }
  check(
    fc.property(rules, command, (bash, command) => {
      expect(decide(bash, command)).toEqual(decide({ ...bash, "*never-used": "deny" }, command));
    }),
  );
});
