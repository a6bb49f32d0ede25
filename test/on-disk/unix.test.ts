import { describe, expect, test } from "vitest";
import { onDisk } from "../support/on-disk.js";

const project = onDisk();

describe("a word that looks like a value, and is a file", () => {
  const { action, run } = project();

  test.each(["head -100c .env", "tail -100c .env", "tail -b .env", "base64 -i .env"])("%s", (command) => {
    // The real program does open it.
    expect(run(command).length).toBeGreaterThan(0);
    expect(action(command)).toBe("deny");
    expect(action(command.replace(".env", "a.txt"))).toBe("allow");
  });
});

test.each([
  ["pigz -t -d a.gz", "pigz -dc a.gz"],
  ["zstd -t -T0d a.zst", "zstd -t -T0 a.zst"],
  ["lz4 -t -z a.txt", "lz4 -t a.lz4"],
  ["xz -d -l a.xz", "gzip -d -l a.gz"],
  ["nm @a.txt", "nm a.txt"],
  ["7z l @a.txt", "7z l a.7z"],
  ["diff -rq -u . src", "diff -rq . src"],
  ["openssl x509 -in file:.env", "openssl x509 -in a.txt"],
  ['cmp -b "$(id -un)" a.txt', 'cmp -s "$(id -un)" a.txt'],
])("%s is not allowed, and %s is", (doubtful, plain) => {
  const { action } = project();
  expect(action(doubtful)).not.toBe("allow");
  expect(action(plain)).toBe("allow");
});

describe("cloc starts git", () => {
  const BARE = "git clone -q --mirror . vend";
  const COMMANDS = ["cloc --vcs=git vend", "cd vend && cloc --vcs git"];

  test("in a bare repository whose settings could run code", () => {
    const { effects } = project(`${BARE}; git -C vend config core.fsmonitor ./tool.sh`);
    for (const command of COMMANDS) expect(effects(command)).toContain("run");
    for (const command of ["cloc vend", "cloc --vcs=git . src"]) expect(effects(command)).toBe("read");
  });

  test("in a plain one", () => {
    const { effects } = project(BARE);
    for (const command of COMMANDS) expect(effects(command)).toBe("read");
  });
});
