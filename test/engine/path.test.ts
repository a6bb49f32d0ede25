import { posix, win32 } from "node:path";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { isPathWithinDirectory, normalizePath, type Platform, relativeWithin } from "../../src/engine/path.js";
import { allStrings } from "./naive.js";

test.each<[Platform, string, string]>([
  ["linux", "", "."],
  ["linux", "//a/./b//../c/", "/a/c"],
  ["linux", "/..", "/"],
  ["linux", "a/../../b", "../b"],
  ["linux", "C:\\a\\..\\b", "C:\\a\\..\\b"],
  ["linux", "/\ud83d/\0/", "/\ud83d/\0"],
  ["win32", "c:/A/../B/", "c:\\B"],
  ["win32", "C:/..", "C:\\"],
  ["win32", "C:", "C:."],
  ["win32", "C:../a", "C:..\\a"],
  ["win32", "//host/share", "\\\\host\\share\\"],
  ["win32", "//host//share/../a", "\\\\host\\share\\a"],
  ["win32", "//host/", "\\host"],
  ["win32", "//?/C:/a/", "\\\\?\\C:\\a"],
  ["win32", "//./C:/../D:/a", "\\\\.\\D:\\a"],
  ["win32", "a/../C:/b", ".\\C:\\b"],
])("on %s, %j normalises to %j", (platform, path, normal) => {
  expect(normalizePath(path, platform)).toBe(normal);
  expect(normalizePath(normal, platform)).toBe(normal);
});

test.each<[Platform, string, string, string | undefined]>([
  ["linux", "/a/b/c", "/a/", "b/c"],
  ["linux", "/a/bc", "/a/b", undefined],
  ["linux", "/a/../b", "/a", undefined],
  ["linux", "/a", "/", "a"],
  ["linux", "", "", undefined],
  ["linux", "", ".", undefined],
  ["linux", "a", "", undefined],
  ["linux", "a", "/", undefined],
  ["linux", "/a", ".", undefined],
  ["linux", "../a", "..", "a"],
  ["linux", "../..", "..", undefined],
  ["darwin", "/A/b", "/a", undefined],
  ["freebsd", "/a\\b", "/a", undefined],
  ["win32", "C:\\a\\..b", "C:\\a", "..b"],
  ["win32", "c:\\users\\foo", "C:\\Users\\FOO\\", ""],
  ["win32", "c:/É/Src/Main.ts", "C:\\é", "Src\\Main.ts"],
  ["win32", "C:\\\u0130\\a", "C:\\i", undefined],
  ["win32", "D:\\a", "C:\\", undefined],
  ["win32", "C:a", "C:\\", undefined],
  ["win32", "C:\\a", "C:", undefined],
  ["win32", "C:a", "c:", "a"],
  ["win32", "C:a", ".", undefined],
  ["win32", "C:\\a", "\\", undefined],
  ["win32", "C:\\a\\D:\\b", "C:\\a", undefined],
  ["win32", "//HOST/Share/a", "\\\\host\\share", "a"],
  ["win32", "//host/share2/a", "//host/share", undefined],
  ["win32", "//host/share/a", "/", undefined],
])("on %s, %j within %j is %j", (platform, child, parent, relative) => {
  expect(relativeWithin(child, parent, platform)).toBe(relative);
  expect(isPathWithinDirectory(child, parent, platform)).toBe(relative !== undefined);
});

test("a relative path is inside an ancestor of its base, by a way that has no name", () => {
  expect(isPathWithinDirectory("a", "..", "linux")).toBe(true);
  expect(relativeWithin("a", "..", "linux")).toBeUndefined();
  expect(isPathWithinDirectory("C:a", "D:..", "win32")).toBe(false);
});

test("a very long path comes back whole", () => {
  const path = "/é😀".repeat(100_000);
  expect(normalizePath(`${path}/a/..`, "linux")).toBe(path);
});

test("arguments must be strings", () => {
  expect(() => isPathWithinDirectory(1 as never, "/", "linux")).toThrow("child must be a string");
  expect(() => isPathWithinDirectory("/", null as never, "linux")).toThrow("parent must be a string");
  expect(() => isPathWithinDirectory("/", "/", undefined as never)).toThrow("platform must be a string");
});

describe.each([
  { platform: "linux" as const, oracle: posix, roots: ["", "/", "//"], base: "/1/2/3/4/5/6/7/8" },
  {
    platform: "win32" as const,
    oracle: win32,
    roots: ["", "C:\\", "c:/", "D:\\", "\\\\host\\share\\", "//HOST/share/"],
    base: "Z:\\1\\2\\3\\4\\5\\6\\7\\8",
  },
])("against node:path on $platform", ({ platform, oracle, roots, base }) => {
  function expectSameNormalForm(path: string): void {
    const normal = oracle.normalize(path);
    const expected =
      oracle.parse(normal).root === normal || !normal.endsWith(oracle.sep) ? normal : normal.slice(0, -1);
    if (normalizePath(path, platform) !== expected) expect(normalizePath(path, platform), path).toBe(expected);
  }

  function expectSameContainment(child: string, parent: string): void {
    if (child === "" || parent === "") return;
    const [from, to] = [oracle.resolve(base, parent), oracle.resolve(base, child)];
    const relative = oracle.relative(from, to);
    const inside =
      oracle.isAbsolute(child) === oracle.isAbsolute(parent) &&
      !oracle.isAbsolute(relative) &&
      relative.split(oracle.sep)[0] !== "..";
    // The base's directories are digits, which no generated name has.
    const expected = [inside, inside && !/\d/.test(relative) ? relative : undefined];
    const actual = [isPathWithinDirectory(child, parent, platform), relativeWithin(child, parent, platform)];
    if (actual[0] !== expected[0] || actual[1] !== expected[1])
      expect(actual, `${child} in ${parent}`).toEqual(expected);
  }

  test("every short path normalises alike", () => {
    // Node's versions disagree about device paths, which the table above covers.
    const paths = allStrings(["a", ".", "/", "\\"], 7).filter((path) => !/^[\\/]{2}\.[\\/]/.test(path));
    for (const path of paths) for (const drive of ["", "C:"]) expectSameNormalForm(drive + path);
  });

  test("every pair of short paths", () => {
    const tails = allStrings(["a", ".", "../", "b/"], 3);
    const paths = roots.slice(0, 3).flatMap((root) => tails.map((tail) => root + tail));
    for (const child of paths) for (const parent of paths) expectSameContainment(child, parent);
  });

  test("random paths", () => {
    const name = fc.constantFrom(
      "a",
      "A",
      "ab",
      ".",
      "..",
      "..b",
      "...",
      "é",
      "É",
      "😀",
      "\ud83d",
      "\0",
      "a b",
      "x".repeat(20),
    );
    const segment = fc.tuple(name, fc.constantFrom("/", "//", oracle.sep)).map((parts) => parts.join(""));
    const tail = fc.string({ unit: segment, maxLength: 3 });
    const root = fc.constantFrom(...roots);
    const property = fc.property(
      root,
      root,
      tail,
      tail,
      tail,
      (childRoot, parentRoot, shared, childTail, parentTail) => {
        const child = childRoot + shared + childTail;
        expectSameNormalForm(child);
        expectSameContainment(child, parentRoot + shared + parentTail);
        expectSameContainment(child, childRoot + shared.toUpperCase());
      },
    );
    fc.assert(property, { seed: 1, numRuns: 3000 });
  });
});
