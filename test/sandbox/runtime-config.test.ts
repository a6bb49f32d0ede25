// What sandbox-runtime would tell Seatbelt for our config, on a pretend Mac.
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { compilePolicy } from "../../src/agents/compile.js";
import { openDisk } from "../../src/paths/disk.js";
import { memoryFileSystem } from "../../src/paths/memory-file-system.js";
import { areaAt, folderOf, isAtOrBelow, isShown, isWritable } from "../../src/policy/profile/layout.js";
import { profileOf } from "../../src/policy/profile/profile.js";
import { findRepository } from "../../src/policy/profile/repository.js";
import { cacheVariables } from "../../src/sandbox/runtime/caches.js";
import { runtimeConfigFor } from "../../src/sandbox/runtime/config.js";
import { runs } from "../support/runs.js";
import { readSeatbelt, seatbeltText } from "./seatbelt.js";

const HOME = "/Users/kim";
const APP = `${HOME}/code/app`;
const TEMPORARY = "/private/var/folders/ab/cd/T";
const SCRATCH = `${TEMPORARY}/pi-permit-1`;
const CACHES = `${HOME}/.cache/pi-permit/app-1`;
const STARTER = { extends: ["starter"] };
const SYSTEM = ["/usr/bin/git", "/opt/homebrew/bin/node", "/private/etc/hosts"];
const PRIVATE = [
  ...[".ssh/id_ed25519", ".pi/agent/auth.json", "Library/Keychains/login.keychain-db", "Documents/a.txt", ".npm/a"].map(
    (name) => `${HOME}/${name}`,
  ),
  ...[
    "/Users/lee/a.txt",
    "/Volumes/Backup/a.txt",
    "/private/tmp/a.txt",
    "/private/var/tmp/a.txt",
    `${TEMPORARY}/a.txt`,
  ],
  `/System/Volumes/Data${HOME}/.ssh/id_ed25519`,
];
const PROJECT = [".git/HEAD", ".git/config", ".git/hooks/", "src/a.js", ".env", "api/keys/.env"];

type Mac = { cwd?: string; typed?: string; files?: string[]; links?: object; programFolders?: string[] };

async function onMac(settings: object, { cwd = APP, typed = cwd, files = [], links, programFolders = [] }: Mac = {}) {
  const fs = memoryFileSystem({
    platform: "darwin",
    files: [...SYSTEM, ...PRIVATE, `${SCRATCH}/`, ...PROJECT.map((name) => `${cwd}/${name}`), ...files],
    symlinks: { "/tmp": "private/tmp", "/var": "private/var", "/etc": "private/etc", ...links },
  });
  const policy = compilePolicy(
    [{ scope: "global", text: JSON.stringify(settings) }],
    { platform: "darwin", home: HOME, cwd: typed, tmpDir: "/var/folders/ab/cd/T", fs },
    { scratch: SCRATCH },
  );
  const repository = findRepository(openDisk(policy.machine));
  const profile = profileOf(policy, { programFolders, caches: CACHES, repository, isInGit: () => false });
  const made = runtimeConfigFor(profile, {
    platform: "darwin",
    proxyPort: 4100,
    settings: policy.composition.settings.sandbox,
    scratch: SCRATCH,
  });
  const text = await seatbeltText(made.config, HOME, cwd);
  return { policy, profile, ...made, text, may: readSeatbelt(text) };
}

/** The paths for which the answer is not this one. */
const unlike = (judge: (path: string) => unknown, answer: boolean, paths: string[]) =>
  paths.filter((path) => judge(path) !== answer);
const inApp = (...names: string[]) => names.map((name) => `${APP}/${name}`);
const allowing = (...patterns: string[]) => ({
  ...STARTER,
  permission: { external_directory: Object.fromEntries(patterns.map((each) => [each, "allow"])) },
});

describe("a typical project", () => {
  test("is open, and the home directory and the denied files are not", async () => {
    const { may, text, problem, profile } = await onMac(STARTER, { files: [`${HOME}/.gitconfig`] });
    expect([problem, profile.problem]).toEqual([undefined, undefined]);
    const own = [...inApp("src/a.js", "api/keys/new", ".git/index.lock"), `${SCRATCH}/a`, `${CACHES}/npm/a`];
    const shut = [...PRIVATE, ...inApp(".env", "api/keys/.env")];
    const fixed = [...SYSTEM, `${HOME}/.gitconfig`, ...inApp(".git/config", ".git/hooks/pre-commit")];
    expect(unlike(may.read, true, [...own, ...fixed])).toEqual([]);
    expect(unlike(may.read, false, shut)).toEqual([]);
    for (const change of [may.write, may.create, may.move]) {
      expect(unlike(change, true, own)).toEqual([]);
      expect(unlike(change, false, [...shut, ...fixed])).toEqual([]);
    }
    expect(text).toContain(`(allow file-write*\n`);
    expect(text).toContain(`(subpath "${APP}/.env")`);
    expect(text.match(/^\(allow network-outbound.*/gm)).toEqual([
      '(allow network-outbound (remote ip "localhost:*"))',
      `(allow network-outbound (remote unix-socket (subpath "${SCRATCH}")))`,
      '(allow network-outbound (remote ip "localhost:4100"))',
    ]);
  });

  test("a guarded name cannot be made, in any letter case", async () => {
    const { may } = await onMac(STARTER);
    expect(unlike(may.create, false, inApp(".pi", ".PI", ".Pi/a", ".git/commondir", ".git/CommonDir"))).toEqual([]);
    expect(may.create(`${APP}/.pip`)).toBe(true);
  });

  test("the folders above a masked file, and each writable folder, keep their places", async () => {
    const { may } = await onMac(allowing("~/lib/*"), { files: [`${HOME}/lib/a`] });
    const folders = [...inApp("api", "api/keys", ".git"), APP, SCRATCH, `${HOME}/lib`, `${CACHES}/npm`];
    expect(unlike(may.move, false, folders)).toEqual([]);
    expect(unlike(may.move, true, [`${APP}/src`, `${HOME}/lib/a`])).toEqual([]);
  });

  test("the places that the library opens by itself stay shut", async () => {
    const reads = { permission: { external_directory_read: { "~/.claude/*": "allow" } } };
    const { may } = await onMac(reads, { files: [`${HOME}/.claude/debug/a`] });
    const places = ["/private/tmp/claude/a", `${HOME}/.claude/debug/a`, `${HOME}/.npm/_logs/a`];
    expect(unlike(may.write, false, places)).toEqual([]);
  });

  test("programs are led to the project's own caches", async () => {
    const { may, profile } = await onMac(STARTER);
    const variables = cacheVariables(profile, "darwin");
    expect(variables.npm_config_cache).toBe(`${CACHES}/npm`);
    const files = Object.values(variables).map((folder) => `${folder}/a`);
    expect(unlike(may.write, true, files)).toEqual([]);
  });

  test("of ~/Library, only toolchains and downloaded browsers show", async () => {
    const library = (...names: string[]) => names.map((name) => `${HOME}/Library/${name}`);
    const shown = library("bin/a", "Python/3.9/lib/a.py", "Caches/ms-playwright/chromium-1/a");
    const hidden = library("Caches/ms-playwright/mcp-chrome/Cookies", "Keychains/login.keychain-db");
    const { may } = await onMac(STARTER, {
      files: [...shown, ...hidden, ...library("Python/3.9/bin/a")],
      programFolders: library("bin", "Python/3.9/bin"),
    });
    expect([unlike(may.read, true, shown), unlike(may.read, false, hidden)]).toEqual([[], []]);
  });
});

describe("paths", () => {
  test.each([
    [`${HOME}/[wip] a*/it's "b"?`, undefined],
    ["/private/tmp/app", "/tmp/app"],
    [`${HOME}/Code/App`, `${HOME}/code/app`],
  ])("%s is named as macOS resolves it, and as no pattern", async (cwd, typed) => {
    const { may } = await onMac(STARTER, { cwd, typed });
    expect([may.write(`${cwd}/src/a.js`), may.read(`${cwd}/.env`), may.create(`${cwd}/.PI`)]).toEqual([
      true,
      false,
      false,
    ]);
    expect(may.read(`${HOME}/w ab/it's "b"c/src/a.js`)).toBe(false);
  });

  test("a project stays open in a hidden home in a folder that is shown", async () => {
    const { may } = await onMac(allowing("/Users/*"));
    expect([may.read(`${APP}/src/a.js`), may.write(`${APP}/src/a.js`), may.read("/Users/lee/a.txt")]).not.toContain(
      false,
    );
    expect([may.read(`${APP}/.env`), may.read(`${HOME}/.pi/agent/auth.json`)]).toEqual([false, false]);
    expect(may.write(`${HOME}/.pi/agent/auth.json`)).toBe(false);
  });

  test("what is hidden in a writable folder cannot be written", async () => {
    const other = `${folderOf(CACHES)}/other-2/npm/a`;
    const { may } = await onMac(allowing("~/.cache/*"), { files: [other] });
    expect([may.write(`${HOME}/.cache/a`), may.read(other), may.write(other)]).toEqual([true, false, false]);
  });

  test("a folder that is shown in a hidden home is searched too", async () => {
    const { may } = await onMac(allowing("/Users/*", "~/lib/*"), { files: [`${HOME}/lib/a/.env`] });
    expect([may.read(`${HOME}/lib/a/b`), may.read(`${HOME}/lib/a/.env`)]).toEqual([true, false]);
  });

  test.each(["a\u0001.env", `${"é".repeat(120)}/`.repeat(4).concat(".env")])(
    "a denied name that Seatbelt may misread is a problem (%#)",
    async (name) => {
      expect((await onMac(STARTER, { files: inApp(name) })).problem).toContain("cannot be named to Seatbelt");
    },
  );
});

describe("for random policies and trees", () => {
  const ROOTS = [
    APP,
    `${HOME}/code`,
    `${HOME}/lib`,
    `${HOME}/.pi/agent`,
    HOME,
    "/Users/lee",
    "/private/tmp",
    TEMPORARY,
  ];
  const file = fc
    .tuple(
      fc.constantFrom(APP, APP, ...ROOTS),
      fc.array(fc.constantFrom("a", "keys", "[x]", "b c"), { maxLength: 2 }),
      fc.constantFrom("f.txt", ".env", "k.pem", "s*.txt"),
    )
    .map(([root, folders, name]) => [root, ...folders, name].join("/"));
  const anchored = fc
    .tuple(
      fc.constantFrom(...ROOTS, "/Users", "/tmp", "~/LIB"),
      fc.constantFrom("*", "*", "a/*", "keys/*", "[x]/*", "f.txt"),
    )
    .map((parts) => parts.join("/"));
  const floating = fc.constantFrom("*.env", "*.pem", "*/keys/*", "a/*", "keys/f.txt");
  const table = (pattern: fc.Arbitrary<string>, ...actions: string[]) =>
    fc.array(fc.tuple(pattern, fc.constantFrom(...actions)), { maxLength: 4 }).map(Object.fromEntries);
  const onPath = table(fc.oneof(anchored, floating), "deny", "deny", "allow");
  const outside = table(anchored, "allow", "allow", "deny");
  const permission = fc.record(
    { path: onPath, path_write: onPath, external_directory: outside, external_directory_read: outside },
    { requiredKeys: ["path", "external_directory"] },
  );

  test("Seatbelt allows nothing that `decide` denies, and most of what it allows", async () => {
    const seen = { denied: 0, allowed: 0, open: 0 };
    const property = fc.asyncProperty(
      permission,
      fc.array(file, { minLength: 15, maxLength: 30 }),
      async (rules, files) => {
        const { policy, profile, problem, may } = await onMac(
          { permission: { read: "allow", write: "allow", ...rules } },
          { files },
        );
        expect([problem, profile.problem]).toEqual([undefined, undefined]);
        for (const path of [...files, ...PRIVATE]) {
          const area = areaAt(profile.areas, path);
          const isMasked = profile.masks.some((mask) => isAtOrBelow(path, mask.path));
          const isKept = isMasked || profile.readOnly.some((each) => isAtOrBelow(path, each));
          const inProfile = { read: isShown(area) && !isMasked, write: isWritable(area) && !isKept };
          for (const way of ["read", "write"] as const) {
            const { action, checks } = policy.decide({ tool: way, input: { path, content: "" } });
            expect(checks.filter(({ cause }) => cause.kind === "error")).toEqual([]);
            if (!inProfile[way]) expect(may[way](path), `${way} ${path}, by the profile`).toBe(false);
            if (action === "allow") {
              seen.allowed++;
              seen.open += Number(may[way](path) === true);
            }
            // The profile lists that a rule starting with `*` holds only as far as a folder is searched.
            const isUnsearched = area.search === "top" && folderOf(path) !== area.path;
            const denies = checks.filter((check) => check.action === "deny");
            if (action !== "deny" || (isUnsearched && denies.every(({ rule }) => rule?.pattern.startsWith("*"))))
              continue;
            // A rule may allow the same file by another of its names.
            const other = path.replace(`${HOME}/lib/`, `${HOME}/LIB/`).replace(/^\/private/, "");
            if (policy.decide({ tool: way, input: { path: other, content: "" } }).action === "allow") continue;
            seen.denied++;
            expect(may[way](path), `${way} ${path}`).toBe(false);
            for (let step = path; step !== "/"; step = folderOf(step))
              expect(may.move(step), `move ${step}`).toBe(false);
          }
        }
      },
    );
    await fc.assert(property, { seed: 30, numRuns: runs(30, 300), endOnFailure: true });
    expect(seen.denied).toBeGreaterThan(200);
    expect(seen.open / seen.allowed).toBeGreaterThan(0.8);
  });
});
