import { readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { compilePolicy } from "../../src/agents/compile.js";
import { lintPolicy } from "../../src/analysis.js";
import { logFields, outcomeFields } from "../../src/gate/outcome-fields.js";
import { environmentOf, policyOf } from "../support/policy.js";

const APP = "/home/u/app";
const FILES = [".env", ".env.example", "a.txt", "keys/id", "../.ssh/id_rsa"].map((name) =>
  name.startsWith("..") ? `/home/u${name.slice(2)}` : `${APP}/${name}`,
);
const OPEN = { "*": "allow", external_directory: "ask", path: { "keys/*": "deny" } };
const world = (more = {}) => ({ files: [...FILES, "/tmp/old"], settings: { extends: ["secrets"] }, ...more });
const casesOf = (byAction: Record<string, string[]>) =>
  Object.entries(byAction).flatMap(([action, commands]) => commands.map((command) => [command, action]));

describe("a look at a denied file", () => {
  const { bash } = policyOf(OPEN, world());
  test.each(
    casesOf({
      allow: [
        ...["ls -l .env", "ls -la .env* | head", "test -f .env && echo there", "[ -e .env ]", "[[ -s .env ]]"],
        ...["stat -c %s .env", "git check-ignore -v .env", "du -h .env", "realpath .env", "ls .env.local"],
        ...["test -d keys", "ls -l keys/id", "[ -f .env ] && make", "echo $(stat -c %s .env)"],
      ],
      ask: ["test -f ~/.ssh/id_rsa", "stat ~/.ssh", "stat -t ~/.netrc"],
      deny: [
        ...["ls .env | xargs cat", "cat $(ls .env)", "stat -c %n .env | xargs cat", "cat $(realpath .env)"],
        ...["git check-ignore .env | xargs cat", "ls .env | while read f; do cat $f; done", "ls .env | python x.py"],
        ...["ls .env > l; xargs cat < l", "test -f .env && cat $_", "f=$(ls .env); cat ./$f", "cat <(ls .env) | sh"],
        ...["ls .env | tar cf - -T -", "ls .env | sort --files0-from=-", "ls .env | git hash-object --stdin-paths"],
        ...["ls ~/.ssh", "ls keys", "ls keys/*", "stat keys/*", "du -a keys", "wc -c .env", "sha256sum .env"],
        ...["./ls .env", "PATH=. ls .env", "du --files0-from=.env", "ls < .env", "ls a.txt > .env"],
      ],
    }),
  )("%s: %s", (command, action) => expect(bash(command)).toBe(action));

  test("in PowerShell", () => {
    const { action } = policyOf(OPEN, world({ platform: "win32", files: ["C:\\Work\\App\\.env"] }));
    const commands = ["Test-Path .env", "Get-Item .env", "Get-Item .env | Get-Content", "gci .env | gc"];
    expect(commands.map((command) => action("powershell", command))).toEqual(["allow", "allow", "deny", "deny"]);
  });

  test("a locked rule and a rule for all paths hold", () => {
    for (const path of [{ "*.env": { action: "deny", locked: true } }, { "*": "deny" }])
      expect(policyOf({ ...OPEN, path }, world()).bash("ls .env")).toBe("deny");
  });

  test("runs outside the sandbox only where it would meet a mask, and takes nothing along unasked", () => {
    const fate = (command: string, more = {}) => {
      const text = JSON.stringify({ extends: ["starter"], ...more });
      const policy = compilePolicy([{ scope: "global", text }], environmentOf(world()), { confined: true });
      const { action, placement } = policy.decide({ tool: "bash", input: { command } });
      return `${action} ${placement}`;
    };
    expect(fate("[[ -f .env ]] && echo there")).toBe("allow outside");
    expect(fate("test -f .env && make")).toBe("ask outside");
    expect(fate("test -f .env.local && make")).toBe("allow inside");
    expect(fate("test -f .env && make", { secrets: { lend: [".env"] } })).toBe("allow inside");
  });
});

describe("a denied file that is made from a template", () => {
  const files = FILES.slice(1);
  const { bash } = policyOf(OPEN, world({ files, options: { mode: "auto" }, symlinks: { [`${APP}/l.env`]: "gone" } }));
  test.each(
    casesOf({
      ask: [
        ...["cp .env.example .env", "cp -nv .env.example .env.local", "install -m 600 .env.example .env"],
        "test -f .env || cp .env.example .env",
      ],
      deny: [
        ...["-l", "-s", "--link", "--sym", "-a", "-P", "-r", "$x"].map((option) => `cp ${option} .env.example .env`),
        ...["ln .env.example .env", "mv .env.example .env", "cp a.txt .env", "cp .env.example l.env"],
        ...["cp .env.example keys/new", "cp .env.example ~/.netrc", "cp .env.example .env && cat .env"],
      ],
    }),
  )("%s: %s", (command, action) => expect(bash(command)).toBe(action));

  const COPY = "cp .env.example .env";
  test.each(
    casesOf({
      ask: [
        ...["test -f .env ||", "[ -e ./.env ] ||", "[ ! -f .env ] &&", "[[ -f .env ]] ||", "! test -f .env &&"].map(
          (guard) => `${guard} ${COPY}`,
        ),
        ...[`if [ ! -f .env ]; then echo new; ${COPY}; fi`, "cp -n .env.example .env"],
      ],
      deny: [
        ...["test -f .env &&", "test -f .env;", "test -f a ||", "[ ! -f .env ] ||", "test -d .env ||"].map(
          (guard) => `${guard} ${COPY}`,
        ),
        ...[`test -f .env && false || ${COPY}`, `test -f .env || true; ${COPY}`, "cp -nf .env.example .env"],
      ],
    }),
  )("when it is there, %s: %s", (command, action) => expect(policyOf(OPEN, world()).bash(command)).toBe(action));

  test("stays denied if it is there, or the rule is locked", () => {
    expect(policyOf(OPEN, world()).bash("cp .env.example .env")).toBe("deny");
    const path = { "*.env": { action: "deny", locked: true } };
    expect(policyOf({ ...OPEN, path }, world({ files })).bash("cp .env.example .env")).toBe("deny");
  });
});

describe("plan mode", () => {
  const planning = { options: { mode: "plan" }, symlinks: { "/tmp/link": APP, [`${APP}/out`]: "/tmp/old" } };
  const { bash, action } = policyOf({ "*": "allow" }, world(planning));
  test.each(
    casesOf({
      allow: ["git diff > /tmp/d", "mkdir -p /tmp/a/b", "cp a.txt /tmp/", "sort -o /tmp/s a.txt", "rm /tmp/old"],
      ask: ["git fetch origin", "git fetch --all --prune", "git remote update"],
      deny: [
        ...["git pull", "git fetch origin main:main", "git fetch > log", "mv a.txt /tmp/a", "cp /tmp/old b"],
        ...["echo > /tmp/link/a.txt", "echo > /tmp/../home/u/a", "cp -l a.txt /tmp/a", "git worktree add /tmp/w"],
        ...["touch /tmp/a b", "rm out", "touch /tmp/$x", "ln -s a.txt /tmp/a"],
      ],
    }),
  )("%s: %s", (command, expected) => expect(bash(command)).toBe(expected));

  test("the write tool may use the temporary directory, but not a project in it", () => {
    expect(action("write", "/tmp/notes.md")).toBe("allow");
    const inside = policyOf({ "*": "allow" }, { cwd: "/tmp/x/app", options: { mode: "plan" } });
    expect([inside.action("write", "a"), inside.bash("chmod -R 0 /tmp/x")]).toEqual(["deny", "deny"]);
  });
});

const RUNS_DEPLOY = [
  ...["npm run", "npm run-script", "npm -w a run", "npm run --workspace a", "pnpm", "pnpm run", "pnpm -r run"],
  ...[
    "pnpm --filter a",
    "pnpm -F a run",
    "pnpm recursive run",
    "yarn",
    "yarn run",
    "yarn workspace a",
    "bun",
    "bun run",
  ],
  ...["yarn workspace a run", "yarn workspaces run", "yarn workspaces foreach -A run", "bun run --filter a"],
  ...["bun --filter a", "node --run", "corepack pnpm run", "npx yarn"],
].map((start) => `${start} deploy`);

describe("a rule on a script", () => {
  test.each(["npm run deploy *", "pnpm run deploy", "yarn deploy *", "bun run deploy", "node --run deploy *"])(
    "a deny on %s holds under every manager",
    (pattern) => {
      const { bash } = policyOf({ bash: { "*": "allow", [pattern]: "deny" } });
      expect([...RUNS_DEPLOY, "node --run=deploy"].filter((command) => bash(command) !== "deny")).toEqual([]);
      expect(["pnpm build", "yarn add deploy", "npm run a deploy", "node deploy"].map(bash)).not.toContain("deny");
      expect(bash('pnpm run "$x"')).toBe("ask");
    },
  );

  test("a script's own command and its arguments count", () => {
    const { bash } = policyOf({ bash: { "*": "allow", "npm test *": "deny", "npm run db -- --reset *": "deny" } });
    expect(["yarn test", "npm run test", "pnpm t", "yarn db --reset"].map(bash)).toEqual(Array(4).fill("deny"));
    expect(["bun test", "yarn db"].map(bash)).toEqual(["allow", "allow"]);
  });

  test("an allow does not widen, and nor does a rule on a whole manager", () => {
    expect(policyOf({ bash: { "npm run build *": "allow" } }).bash("pnpm run build")).toBe("ask");
    const { bash } = policyOf({ bash: { "*": "allow", "npm run *": "deny", "yarn *": "deny", "bun build*": "deny" } });
    expect(bash("pnpm run build")).toBe("allow");
  });
});

describe("the team recipe, as the docs print it", () => {
  const page = readFileSync(new URL("../../docs/layers.md", import.meta.url), "utf8");
  const text = /\*\*A team\.\*\*.*?```json\n(.*?)```/s.exec(page)?.[1] ?? "";
  const project = (config: string, trusted = true) => [{ scope: "project" as const, text: config, trusted }];

  test.each([true, false])("works with no global config (trusted: %s)", (trusted) => {
    const policy = compilePolicy(project(text, trusted), environmentOf());
    const decide = (command: string, mode: "ask" | "auto" = "ask") =>
      policy.decide({ tool: "bash", input: { command } }, { mode }).action;
    expect(["ls", "npm run build", "cat infra/secrets/a"].map((each) => decide(each))).toEqual([
      "allow",
      trusted ? "allow" : "ask",
      "deny",
    ]);
    const deploys = RUNS_DEPLOY.flatMap((command) => [command, `${command}:prod`]);
    expect(deploys.filter((command) => decide(command, "auto") !== "ask")).toEqual([]);
  });

  test("lint passes it, and finds the problem once `extends` is gone", () => {
    const codes = (config: string) => lintPolicy(project(config), environmentOf()).map(({ code }) => code);
    expect(codes(text)).toEqual([]);
    expect(codes(JSON.stringify({ ...JSON.parse(text), extends: undefined }))).toEqual(["replaces-starter"]);
  });
});

test.each([
  ["session", "user_approved_for_session"],
  ["project", "user_approved_for_project"],
  ["everywhere", "user_approved_everywhere"],
] as const)("the log names an approval's scope, %s, and the event keeps its word", (scope, resolution) => {
  const outcome = {
    kind: "approved",
    by: { kind: "user", via: "tui" },
    remembered: { scope, approvals: [] as [] },
  } as const;
  expect(logFields(outcome).resolution).toBe(resolution);
  expect(outcomeFields(outcome).resolution).toBe("user_approved_for_session");
});
