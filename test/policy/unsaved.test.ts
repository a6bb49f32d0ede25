import { describe, expect, test } from "vitest";
import { compilePolicy } from "../../src/agents/compile.js";
import { settingChanges } from "../../src/analysis/setting-changes.js";
import { callFor } from "../../src/config/surfaces.js";
import { suggestApprovals } from "../../src/policy/advice/suggest.js";
import { profileOf } from "../../src/policy/profile/profile.js";
import { decideForwarded } from "../../src/policy/subagents/forwarded.js";
import { decidingChecks, describeCause } from "../../src/report/describe.js";
import { environmentOf } from "../support/policy.js";

const ROOT = "/home/u/app";
const STORE = "/home/u/.pi/agent/pi-permit/undo";
const inProject = (names) => names.split(/\s+/).map((name) => `${ROOT}/${name}`);

const environment = environmentOf({
  files: [
    ...inProject(`a.txt src/a.ts src/a.pyc data/big.bin data/notes.txt data/b.pyc corpus/one.txt corpus/sub/two.txt
      node_modules/x/index.js dist/a.js vendor/lib/.git/config vendor/lib/a.c .git/config backup/data/big.bin
      fresh/data/other.txt empty/`),
    ...["/home/u/lib/a.txt", "/tmp/t/a.txt", "/run/scratch/a.txt", `${STORE}/p/HEAD`],
  ],
  symlinks: { [`${ROOT}/to-big`]: "data/big.bin", [`${ROOT}/to-data`]: "data", [`${ROOT}/corpus/to-a`]: "../a.txt" },
});

const UNSAVED = {
  "data/big.bin": "large",
  corpus: "heavy",
  node_modules: "remade",
  dist: "remade",
  "vendor/lib/.git": "repository",
  ".git": "repository",
};
const saved = {
  roots: [ROOT],
  unsaved: Object.entries(UNSAVED).map(([name, why]) => ({ path: `${ROOT}/${name}`, why })),
};
const trouble = { trouble: "the disk is full" };

const ADDED = { external_directory: { "~/lib/*": "allow", "~/lib": "allow", "/tmp/*": "allow" } };
const compile = (config = {}, options = {}, sources = []) =>
  compilePolicy(
    [{ scope: "global", text: JSON.stringify({ extends: ["starter"], permission: ADDED, ...config }) }, ...sources],
    environment,
    { scratch: "/run/scratch", ...options },
  );
const policy = compile();
const bash = (command, terms, by = policy) => by.decide(callFor("bash", command), terms);
const asking = (decision) => decision.checks.filter(({ action }) => action !== "allow");
const why = (decision) => decidingChecks(decision).map((check) => describeCause(check));

const EDITS = { mode: "edits" };
const SANDBOX = { confined: true };

const LOSING = {
  "data/big.bin": [
    "rm data/big.bin",
    "cd data && rm *.bin",
    "rm -r data",
    "mv data old",
    "mv data/big.bin b",
    "cp a.txt data/big.bin",
    "cp backup/data/big.bin data/",
    "cp -r backup/data .",
    "cp -r backup/data/. data",
    "rsync -a backup/data/ data",
    "echo > data/big.bin",
    "echo > to-big",
    "cp a.txt to-big",
    "rm to-data/big.bin",
    "rm -r to-data/",
    "truncate -s 0 data/big.bin",
    "sed -i s/a/b/ data/big.bin",
    "echo | tee data/big.bin",
    "find data -name '*.bin' -delete",
    "bash -c 'rm data/big.bin'",
    "gzip data/big.bin",
    "ln -sf a.txt data/big.bin",
  ],
  corpus: ["rm corpus/one.txt", "rm -r corpus/sub", "rm corpus/to-a", "tar xf a.tar -C corpus"],
  "vendor/lib/.git": ["rm -rf vendor", "mv vendor/lib lib"],
  "~/lib/a.txt": ["sed -i s/a/b/ ../lib/a.txt", "cp a.txt ../lib/"],
};

const HARMLESS = [
  "rm a.txt",
  "rm -r src",
  "echo > new.txt",
  "echo > corpus/new.txt",
  "cp a.txt corpus/",
  "cp a.txt data/",
  "mv a.txt corpus",
  "mkdir -p corpus data",
  "touch data/big.bin",
  "chmod -R u+w data corpus",
  "echo >> data/big.bin",
  "echo | tee -a data/big.bin",
  "rm -rf node_modules dist",
  "find data -name '*.pyc' -delete",
  "cp data/big.bin copy",
  "cp -r fresh/data .",
  "cp -r fresh/data/. data",
  "rm to-big",
  "rm -r to-data",
  "ln -s data/big.bin other",
  "ln -sf a.txt to-big",
  "echo > corpus/to-a",
  "tar xf a.tar",
  "tar cf a.tar corpus",
  "git add data/big.bin corpus",
  "git commit -m x data/big.bin",
  "git rm --cached data/big.bin",
  "git restore --staged data/big.bin",
  "echo > ../lib/new.txt",
  "rm /tmp/t/a.txt",
  "echo > /run/scratch/a.txt",
  "echo > /dev/null",
];

describe.each([
  ["edits mode", EDITS],
  ["the sandbox", SANDBOX],
  ["both", { ...EDITS, ...SANDBOX }],
])("%s", (_, terms) => {
  test.each(Object.entries(LOSING).flatMap(([path, commands]) => commands.map((command) => [command, path])))(
    "asks about %s, until it is approved",
    (command, path) => {
      expect(bash(command, terms).action).toBe("allow");
      const decision = bash(command, { ...terms, saved });
      expect(decision.action).toBe("ask");
      for (const { cause } of asking(decision)) expect(cause).toMatchObject({ kind: "unsaved", files: [{ path }] });
      const approved = compile({}, { approvals: suggestApprovals(decision, policy.machine) });
      expect(bash(command, { ...terms, saved }, approved).action).toBe("allow");
    },
  );

  test.each(HARMLESS)("lifts %s", (command) =>
    expect(asking(bash(command, { ...terms, saved })).map(({ value, cause }) => [value, cause])).toEqual([]),
  );

  test("only the command that loses a file asks, and says why", () => {
    const decision = bash("mkdir out && rm data/big.bin && rm a.txt", { ...terms, saved });
    expect(asking(decision).map(({ value }) => value)).toEqual(["rm data/big.bin"]);
    expect(why(decision)).toEqual(["it could not be undone: data/big.bin is too large for a snapshot"]);
  });

  test("what a rule or yolo allows is left alone", () => {
    for (const config of [{ permission: { bash: { "rm *": "allow" } } }, { yoloMode: true }])
      for (const each of [saved, trouble])
        expect(bash("rm -r data", { ...terms, saved: each }, compile(config)).action).toBe("allow");
  });
});

test("the write tool asks where it overwrites, and the edit tool does not", () => {
  const action = (tool, path, each) => policy.decide(callFor(tool, path), { ...EDITS, saved: each }).action;
  expect(
    ["data/big.bin", "corpus/one.txt", "corpus/new.txt", "a.txt"].map((path) => action("write", path, saved)),
  ).toEqual(["ask", "ask", "allow", "allow"]);
  expect(["a.txt", "new.txt"].map((path) => action("write", path, trouble))).toEqual(["ask", "allow"]);
  expect([saved, trouble].map((each) => action("edit", "data/big.bin", each))).toEqual(["allow", "allow"]);
});

test.each([
  ["npm test", "allow"],
  ["python train.py data/big.bin corpus", "allow"],
  ['eval "$STEP"', "allow"],
  ["uv run rm data/big.bin", "ask"],
  ["npx rimraf data", "ask"],
  ["find data -type f | xargs rm", "ask"],
  ["find . -name data -exec rm -r {} +", "ask"],
  ["find . -name '*.pyc' | xargs rm", "allow"],
])("the sandbox on %s: %s", (command, action) => {
  expect(bash(command, SANDBOX).action).toBe("allow");
  expect(bash(command, { ...SANDBOX, saved }).action).toBe(action);
});

test("on Windows", () => {
  const big = "C:\\Work\\App\\data\\big.bin";
  const windows = compilePolicy([], environmentOf({ platform: "win32", files: [big, "C:\\Work\\App\\a.txt"] }));
  const terms = { ...EDITS, saved: { roots: ["C:\\Work\\App"], unsaved: [{ path: big, why: "large" }] } };
  const action = (command) => windows.decide(callFor("powershell", command), terms).action;
  expect(["Remove-Item DATA\\Big.bin", "Remove-Item -Recurse data", "Remove-Item a.txt"].map(action)).toEqual([
    "ask",
    "ask",
    "allow",
  ]);
});

describe("with no snapshot", () => {
  test.each([
    ...["rm a.txt", "rm -r src", "echo > a.txt", "rm -rf dist", "tar xf a.tar -C src"].map((command) => [
      command,
      "ask",
    ]),
    ...["echo > new.txt", "mkdir -p src/b", "cp a.txt src/", "rm -r empty", "rm /tmp/t/a.txt", "git add ."].map(
      (command) => [command, "allow"],
    ),
  ])("edits mode on %s: %s", (command, action) => {
    expect(bash(command, { ...EDITS, saved: trouble }).action).toBe(action);
    expect(bash(command, { ...EDITS, ...SANDBOX, saved: trouble }).action).toBe(action);
  });

  test("the sandbox lifts no script", () => {
    const terms = { ...SANDBOX, saved: trouble };
    expect(why(bash("npm test", terms))).toEqual(["it could not be undone: there is no snapshot (the disk is full)"]);
    expect(asking(bash('eval "$STEP"', terms)).map(({ cause }) => cause.kind)).toContain("unreadable");
  });

  test("the masked read is still lifted", () => {
    const masked = compile({ permission: { path: { "*.pyc": "deny" } } });
    expect(bash("grep -r x src", {}, masked).action).toBe("deny");
    expect(bash("grep -r x src", { ...SANDBOX, saved: trouble }, masked).action).toBe("allow");
  });
});

test("a parent's edits mode does not answer a subagent's ask, and its user's approval does", () => {
  const text = "rm data/big.bin";
  const ask = {
    call: callFor("bash", `mkdir out; ${text}`),
    isWhole: true,
    surface: "bash",
    shown: text,
    values: [text],
    commands: [text],
    reason: "unsaved",
  };
  const action = (...patterns) =>
    decideForwarded(compile({}, { approvals: patterns.map((pattern) => ({ surface: "bash", pattern })) }), ask, EDITS)
      .action;
  expect([action(), action("mkdir *"), action(text)]).toEqual(["ask", "ask", "allow"]);
});

test.each(["pi-permit", "npx pi-permit", "npx -y pi-permit@latest", "pnpm exec pi-permit"])(
  "%s undo asks",
  (program) => {
    for (const terms of [{}, EDITS, SANDBOX])
      for (const rest of ["undo --yes", "undo 3 -y", "undo $FLAG", "undo --list --yes"])
        expect(bash(`${program} ${rest}`, terms).action).toBe("ask");
  },
);

test("listing what can be undone only reads", () => expect(bash("pi-permit undo --list").action).toBe("allow"));

describe("the settings", () => {
  const undoOf = (own, scope, undo) =>
    compile({ undo: own }, {}, [{ scope, text: JSON.stringify({ undo }) }]).composition.settings.undo;

  test("an untrusted project has no say", () =>
    expect(undoOf({}, "project", { enabled: false, maxFileMB: 1, maxStoreMB: 1, keepDays: 1 })).toEqual({
      enabled: true,
      maxFileMB: 50,
      maxStoreMB: 2000,
      keepDays: 14,
    }));

  test("a managed file can turn it on, and not off", () => {
    expect(undoOf({ enabled: false }, "managed", { enabled: true }).enabled).toBe(true);
    expect(undoOf({}, "managed", { enabled: false }).enabled).toBe(true);
  });

  test("a diff names each key", () => {
    const changed = compile({ undo: { enabled: false, maxFileMB: 1, keepDays: 30 } });
    expect(settingChanges(policy.composition.settings, changed.composition.settings, policy.machine)).toEqual([
      { setting: "undo.enabled", before: true, after: false, loosened: true },
      { setting: "undo.maxFileMB", before: 50, after: 1, loosened: true },
      { setting: "undo.keepDays", before: 14, after: 30, loosened: false },
    ]);
  });
});

describe("the store", () => {
  test.each([
    `rm -r ${STORE}`,
    `echo > ${STORE}/p/HEAD`,
    "rm -r ~/.pi/agent/pi-permit",
    'echo > "$dir/pi-permit/undo/p/HEAD"',
  ])("is guarded from %s", (command) => {
    const decision = bash(command, {}, compile({ permission: { "*": "allow" }, yoloMode: true }));
    expect(asking(decision).map(({ cause }) => cause.kind)).toContain("policy-file");
  });

  test.each([
    { external_directory: { "~/.pi/agent/*": "allow" } },
    { external_directory_read: { "~/.pi/agent/*": "allow" } },
  ])("is hidden in the sandbox under %j", (permission) => {
    const { areas, masks } = profileOf(compile({ permission }), {
      programFolders: [],
      repository: undefined,
      isInGit: () => false,
    });
    expect(areas.findLast(({ path }) => STORE.startsWith(path))?.access).toMatch(/read|write/);
    expect(masks).toContainEqual({ path: STORE, isDirectory: true });
  });

  test("is not infrastructure", () => {
    const wide = compile({ piInfrastructureReadPaths: ["~/.pi/agent"] });
    const action = (tool, path) => wide.decide({ tool, input: { path } }).action;
    expect(action("read", "~/.pi/agent/notes.md")).toBe("allow");
    expect([action("read", `${STORE}/p/HEAD`), action("grep", "~/.pi/agent/pi-permit")]).toEqual(["ask", "ask"]);
  });
});
