// The real Claude Code as the oracle for `import`: both judge the same calls, and every difference is listed here.
// No command runs. A stub takes each one in place of the shell, `rm` is `true`, and the disk is read-only.
import { once } from "node:events";
import { chmodSync, mkdirSync, realpathSync } from "node:fs";
import { join, resolve } from "node:path";
import { createInterface } from "node:readline";
import { expect, test } from "vitest";
import { importPolicy } from "../../src/analysis.js";
import { callFromText } from "../../src/config/surfaces.js";
import { type Action, isStricter } from "../../src/config/types.js";
import { createPolicy, memoryFileSystem, type PolicySource } from "../../src/index.js";
import { describeWith, programPath } from "../support/programs.js";
import { type Workspace, workspace } from "../support/workspace.js";
import { startOffline } from "./client.js";
import { CLIENTS_BIN } from "./install.js";
import { type Call, MockModel, type ToolResult } from "./mock-model.js";

type Scope = "user" | "project" | "local";

/** Each scope has its `permissions`. In rules and calls, `OUT` is a folder outside the home directory. */
type Case = Partial<Record<Scope, object>> & {
  /** As "tool value". */
  calls: string[];
  /** The calls that get a looser answer from us. Each is of a kind that the limits in docs/import.md name. */
  looser?: string[];
  stricter?: string[];
};

const SETTINGS: Record<Scope, string> = {
  user: "../.claude/settings.json",
  project: ".claude/settings.json",
  local: ".claude/settings.local.json",
};

const FILES = ["a.txt", "src/a.ts", ".env", "apps/api/.env", ".git/config", "../lib/.env", "../../out/a.txt"];
const SKILLS = ["deploy", "deploy-prod", "review"];
const SERVERS = ["db", "db2", "my-notes"];
const ASKED = "The user would be asked";

const MCP_SERVER = `require("readline").createInterface(process.stdin).on("line", (line) => {
  const { id, method, params } = JSON.parse(line);
  const tools = ["get", "get-all", "drop"].map((name) => ({ name, inputSchema: { type: "object" } }));
  const start = { protocolVersion: params?.protocolVersion, capabilities: { tools: {} }, serverInfo: { name: "a", version: "1" } };
  const result = { initialize: start, "tools/list": { tools } }[method] ?? { content: [] };
  if (id !== undefined) console.log(JSON.stringify({ jsonrpc: "2.0", id, result }));
});`;

function claudeCall(call: string, { cwd }: Workspace): Call {
  const [tool = "", value = ""] = call.split(/ (.*)/s);
  const file_path = resolve(cwd, value);
  const calls: Record<string, Call> = {
    bash: { name: "Bash", input: { command: value } },
    read: { name: "Read", input: { file_path } },
    write: { name: "Write", input: { file_path, content: "a" } },
    edit: { name: "Edit", input: { file_path, old_string: "", new_string: "a" } },
    skill: { name: "Skill", input: { skill: value } },
  };
  return calls[tool] ?? { name: tool, input: {} };
}

function verdictIn({ call, text, isError }: ToolResult): Action {
  if (text.includes(ASKED)) return "ask";
  if (call.name === "Bash" && !isError) expect(text).toBe("not run");
  // The disk refuses only what the client has allowed.
  if (!isError || /EROFS|File does not exist/.test(text)) return "allow";
  if (/denied|deny rule|blocked by permission|No such tool available/.test(text)) return "deny";
  throw new Error(`No verdict on ${JSON.stringify(call)}: ${text}`);
}

/** The options of bubblewrap. Claude Code keeps its state in the home directory, and will not bypass as root. */
function readOnlyView({ root, home, cwd }: Workspace): string[] {
  return [
    ...["--unshare-user", "--uid", "1000", "--gid", "1000", "--ro-bind", "/", "/", "--dev", "/dev"],
    ...[home, join(root, "tmp")].flatMap((path) => ["--bind", path, path]),
    ...[cwd, join(home, "lib")].flatMap((path) => ["--ro-bind", path, path]),
    ...["--ro-bind", "/bin/true", realpathSync("/bin/rm")],
  ];
}

async function claudeAnswers(calls: string[], space: Workspace): Promise<Action[]> {
  const server = space.write("../server.cjs", MCP_SERVER);
  // MCP servers are started through the stub too.
  const stub = space.write(
    "../stub",
    `#!/bin/sh\ncase "$1" in *server.cjs*) exec node '${server}';; esac\necho not run\n`,
  );
  chmodSync(stub, 0o755);
  space.write("../.claude.json", { projects: { [space.cwd]: { hasTrustDialogAccepted: true } } });
  const servers = calls.some((call) => call.startsWith("mcp__")) ? SERVERS : [];
  const mcpServers = Object.fromEntries(servers.map((name) => [name, { command: "node", args: [server] }]));
  const model = new MockModel([calls.map((call) => claudeCall(call, space))]);
  const options = "-p --verbose --input-format stream-json --output-format stream-json --permission-prompt-tool stdio";
  const claude = [join(CLIENTS_BIN, "claude"), ...options.split(" "), "--mcp-config", JSON.stringify({ mcpServers })];
  const env = {
    ANTHROPIC_BASE_URL: "http://127.0.0.1:8400",
    ANTHROPIC_API_KEY: "dummy",
    CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1",
    CLAUDE_CODE_SHELL_PREFIX: stub,
  };
  const child = startOffline([programPath("bwrap"), ...readOnlyView(space), ...claude], { ...space, env }, model);
  const closed = once(child, "close");
  const send = (message: object): boolean => child.stdin.write(`${JSON.stringify(message)}\n`);
  let errors = "";
  child.stderr.on("data", (data) => (errors += data));
  send({ type: "user", message: { role: "user", content: model.prompt } });
  for await (const line of createInterface(child.stdout)) {
    const { type, request_id } = JSON.parse(line);
    const response = { subtype: "success", request_id, response: { behavior: "deny", message: ASKED } };
    if (type === "control_request") send({ type: "control_response", response });
    if (type === "result") child.stdin.end();
  }
  await closed;
  expect(model.results, errors).toHaveLength(calls.length);
  return model.results.map(verdictIn);
}

async function compare({ calls, looser = [], stricter = [], ...scopes }: Case): Promise<void> {
  const space = workspace();
  const placed = (text: string): string => text.replaceAll("OUT", join(space.root, "out"));
  mkdirSync(join(space.root, "tmp"));
  const files = FILES.map((path) => space.write(path, "a\n"));
  // A skill that asks for no tools needs no rule.
  for (const name of SKILLS) space.write(`.claude/skills/${name}/SKILL.md`, "---\nallowed-tools: Read\n---\nGo.\n");
  const all = { user: { defaultMode: "default" }, ...scopes };
  const sources = Object.entries(all).map(([scope, permissions]): PolicySource => {
    const settings = placed(JSON.stringify({ permissions }));
    files.push(space.write(SETTINGS[scope as Scope], settings));
    const { text } = importPolicy("claude", settings, { root: scope === "user" ? "~/.claude" : "." });
    return scope === "user" ? { scope: "global", text } : { scope: "project", trusted: true, text };
  });
  const fs = memoryFileSystem({ platform: "linux", files });
  const policy = createPolicy(sources, { platform: "linux", home: space.home, cwd: space.cwd, fs });
  expect(policy.diagnostics).toEqual([]);

  const answers = await claudeAnswers(calls.map(placed), space);
  const found = { looser: [] as string[], stricter: [] as string[] };
  answers.forEach((theirs, index) => {
    const call = calls[index] ?? "";
    const [tool = "", value] = placed(call).split(/ (.*)/s);
    // Pi writes `_` for `-` in the name of an MCP tool.
    const ours = policy.decide(callFromText(tool.replaceAll("-", "_"), value)).action;
    if (ours !== theirs) found[isStricter(ours, theirs) ? "stricter" : "looser"].push(call);
  });
  expect(found).toEqual({ looser, stricter });
  // Settings that the client did not load would give one answer to all.
  expect(new Set(answers).size).toBeGreaterThan(1);
}

const words = (text: string): string[] => text.trim().split(/\s+/);
const bash = (...commands: string[]): string[] => commands.map((command) => `bash ${command}`);

/** `K` is a name. Each form gets one of its own, so that a run holds them all. */
const FORMS = words(`K ./K /K K/ ./K/ /K/ K/* ./K/* /K/* K/** ./K/** /K/** **/K **/K/** K/a.ts ./K/a.ts K/*.ts K/**/*.ts
  K* ./K* ~/lib/K ~/lib/K/ ~/lib/K/* ~/lib/K/** /OUT/K /OUT/K/** OUT/K ../lib/K/**`);

const PLACES = words("K K/a.ts K/b/a.ts x/K x/K/a.ts ../lib/K/a.ts ../lib/K/b/a.ts OUT/K/a.ts");

const named = (form: string, text: string): string => text.replace("K", `k${FORMS.indexOf(form)}k`);
const rulesOn = (tool: string): string[] => FORMS.map((form) => `${tool}(${named(form, form)})`);
const callsOf = (tool: string, places = PLACES, forms = FORMS): string[] =>
  forms.flatMap((form) => places.map((place) => `${tool} ${named(form, place)}`));

/** Our `*` crosses directories, and we keep a guard through `..`, which is ignored there. */
const widerGuards = (tool: string): string[] => [
  ...callsOf(tool, ["K/b/a.ts"], ["K/*.ts"]),
  ...callsOf(tool, ["../lib/K/a.ts", "../lib/K/b/a.ts"], ["../lib/K/**"]),
];

const PATHS: Record<string, Case> = {
  "Read(./.env), and a list as people write it": {
    project: { deny: ["Read(./.env)", "Read(./.env.*)"], ask: ["Edit(src/a/**)"], allow: ["Edit(src/**)"] },
    calls: [
      ...["read .env", "read apps/api/.env", "read apps/.env.local", "write src/.env", "read a.txt", "read .ENV"],
      ...["write src/b", "write src/a/b", "write b", ...bash("cat apps/api/.env", "wc -l < .env", "echo a > src/b")],
    ],
    looser: ["read .ENV"],
  },
  "each form of a deny": {
    project: { allow: ["Read"], deny: rulesOn("Read") },
    calls: callsOf("read"),
    stricter: widerGuards("read"),
  },
  "each form of an ask, in local settings": {
    local: { allow: ["Edit", "Write"], ask: rulesOn("Edit") },
    calls: callsOf("write"),
    stricter: widerGuards("write"),
  },
  "each form of a deny, in user settings with an additional directory": {
    user: { defaultMode: "default", allow: ["Read"], deny: rulesOn("Read"), additionalDirectories: ["../lib"] },
    calls: callsOf("read", [...PLACES, "../.claude/K/a.ts"]),
    stricter: [...callsOf("read", ["K/b/a.ts", "../lib/K/b/a.ts"], ["K/*.ts"]), ...widerGuards("read").slice(1)],
  },
  "each form of an allow": {
    project: { allow: rulesOn("Edit") },
    calls: [
      ...callsOf("write", PLACES.slice(1, 3)),
      ...callsOf("write", PLACES.slice(4)),
      ...callsOf("read", ["OUT/K/a.ts"]),
    ],
  },
  "an anchor alone": {
    project: { allow: ["Edit(.)", "Edit(./)", "Edit(/)", "Read(~/)", "Read(//)"] },
    calls: ["write b", "read a.txt", "read ../lib/.env", "read OUT/a.txt"],
  },
  "additional directories": {
    project: { additionalDirectories: ["~/lib/", "/OUT"] },
    calls: ["read ../lib/.env", "write ../lib/b", "bash cat ../lib/.env", "read OUT/a.txt"],
  },
};

const ON_TOOLS = [
  "read a.txt",
  "read OUT/a.txt",
  "edit b",
  "write b",
  "write OUT/b",
  "write .git/b",
  "bash cat OUT/a.txt",
];

const TOOLS: Record<string, Case> = {
  "Read and Edit": { project: { allow: ["Read", "Edit"] }, calls: ON_TOOLS, looser: ["bash cat OUT/a.txt"] },
  "Edit and Write": {
    project: { allow: ["Edit", "Write"] },
    calls: [...ON_TOOLS, "bash echo a > b"],
    looser: ["bash echo a > b"],
  },
  "allows with a lone star": { project: { allow: ["Read(*)", "Edit(*)", "Write(*)"] }, calls: ON_TOOLS },
  "a deny with one": {
    project: { allow: ["Edit(/OUT/**)"], deny: ["Read(*)"] },
    calls: [...ON_TOOLS, "bash ls"],
    stricter: ["bash cat OUT/a.txt"],
  },
  "skills that are allowed": {
    project: { allow: ["Skill(deploy:*)", "Skill(rev*)"] },
    calls: SKILLS.map((name) => `skill ${name}`),
  },
  "skills that are denied": {
    project: { allow: ["Skill"], deny: ["Skill(deploy *)"] },
    calls: SKILLS.map((name) => `skill ${name}`),
  },
  "MCP tools": {
    project: { allow: ["mcp__db", "mcp__my-notes__get*", "mcp__*"], ask: ["mcp__db__get-all"], deny: ["mcp__*__drop"] },
    calls: SERVERS.flatMap((server) => ["get", "get-all", "drop"].map((tool) => `mcp__${server}__${tool}`)),
  },
};

const COMMAND_RULES = ["git push:*", "npm run test:*", "npm run build*", "make", "docker * ps", "./gradlew *"].map(
  (rule) => `Bash(${rule})`,
);

const FOLLOWED = bash(
  ...["git push", "git push origin main", "git pushx", "npm run test -- a", "npm run test:unit", "npm run build:a"],
  ...["make", "make a", "docker compose ps", "docker compose up", "./gradlew a", "gradlew a", "ls && git push"],
  ...["git push && other", "git push 2>&1 | tail -5", "git push > /dev/null", "NODE_ENV=test git push"],
  ...["timeout 5 git push", "time git push", "nohup git push", "ls | xargs git push", "for a in b; do git push; done"],
);

/** Claude Code cannot follow these, so no allow on the command covers them there. */
const UNFOLLOWED = bash(
  "A=1 git push",
  "env git push",
  "(git push)",
  "git push &",
  'git push "$A"',
  "echo $(git push)",
);

const REMOVALS = bash(
  ...['rm -rf "$DIR"/*', 'rm "$DIR"/*', "rm -rf $DIR/", 'rm -f "$A/$B"', "rm *", "rm -rf ./*", "rm -rf .", "rmdir ."],
  ...["rm * .o", "rm a.txt *", 'rm -f "$DIR/"*', 'rm "$DIR"/*.o', "rm ~/*", "rmdir /usr"],
  ...["rm a.txt", "rm -rf src", "rmdir src"],
);

/** Under `bypassPermissions`, these run. */
const MILD_REMOVALS = bash(
  'rm "$F"',
  "rm $F",
  'rm "$D"/notes.txt',
  'rm "$F" src/main.ts',
  'rmdir "$D"',
  "ls | xargs rm",
);

/** So do these, but no pattern tells one letter from `*`, nor one tree at an unknown place from another. */
const LIKE_GRAVE_REMOVALS = bash("rm a", 'rm -rf "$F"', 'rm -rf "$D"/build');

const COMMANDS: Record<string, Case> = {
  "with no rule": {
    calls: bash(
      ...words("basename cat file head ls nl realpath sort stat tail tree wc").map((name) => `${name} a.txt`),
      ...words("date du pwd true uname whoami make env"),
      ...words("blame branch describe diff log ls-files reflog shortlog show status tag remote help").map(
        (name) => `git ${name}`,
      ),
      ...["git stash list", "git worktree list", "git remote -v", "git rev-parse HEAD", "git rev-list a", "git grep a"],
      ...["git merge-base a b", "git config --list", "git branch a", "git stash", "sed -n 1p a.txt", "sed -i 1d a.txt"],
      ...["cut -f1 a.txt | uniq -c", "rg a src", "jq . a.txt", "tr a b", "printf a", "sleep 1", "test -f a.txt"],
      ...["cmp a.txt src/a.ts", "dirname a.txt", "sort -o b a.txt", "find . -delete", "cat OUT/a.txt", "echo a > b"],
      ...["git -C src log", "docker ps"],
    ),
    looser: bash("git -C src log"),
    stricter: bash("docker ps"),
  },
  allows: {
    project: { allow: [...COMMAND_RULES, "Bash(cargo*:*)", "Bash(pytest :*)", "Bash(cp *)"] },
    calls: [
      ...FOLLOWED,
      ...bash("git push > b", "cargo b", "pytest a", "cp a.txt b", "cp a.txt .git/b"),
      ...UNFOLLOWED,
    ],
    looser: UNFOLLOWED,
  },
  asks: { project: { allow: ["Bash"], ask: COMMAND_RULES }, calls: [...FOLLOWED, ...UNFOLLOWED] },
  denies: {
    project: { allow: ["Bash"], deny: COMMAND_RULES },
    calls: [...FOLLOWED, ...UNFOLLOWED, ...bash("git -C src push", "bash -c make", "echo a > b")],
    stricter: bash("git -C src push", "bash -c make", "echo a > b"),
  },
  removals: {
    project: { allow: ["Bash(rm *)", "Bash(rmdir *)"] },
    calls: [...REMOVALS, ...bash("rm -rf .claude", "rm -f *.txt")],
    looser: bash("rm -f *.txt"),
  },
  "commands that reach a host, beside rules on fetching": {
    project: {
      allow: ["WebFetch(domain:a.test)", "Bash(git clone *)", "Bash(ssh *)", "Bash(curl *)"],
      deny: ["WebFetch(domain:c.test)"],
    },
    calls: bash("git clone https://b.test/d", "ssh b.test ls", "curl https://b.test", "wget a.test", "ssh c.test ls"),
    stricter: bash("ssh c.test ls"),
  },
};

const MIXED = [
  ...["read a.txt", "read OUT/a.txt", "write b", "write src/b", "write OUT/b"],
  ...bash("ls", "make", "npm test", "git push", "git commit -m a", "mkdir -p b/c", "cp a.txt b", "mv a.txt b"),
];

const PROTECTED = words(
  ".git/b .claude/b .vscode/b .husky/b .cargo/b .npmrc .envrc .bashrc .mcp.json lefthook.yml",
).map((path) => `write ${path}`);

const MODES: Record<string, Case> = {
  "three files together": {
    user: { defaultMode: "default", allow: ["Bash(make)", "Bash(git *)"], ask: ["Bash(npm *)"] },
    project: { allow: ["Bash(npm test)"], deny: ["Bash(git push *)"] },
    local: { allow: ["Bash(git push *)", "Edit(src/**)"] },
    calls: MIXED,
  },
  acceptEdits: { project: { defaultMode: "acceptEdits" }, calls: [...MIXED, ...PROTECTED, ...REMOVALS] },
  dontAsk: { project: { defaultMode: "dontAsk", allow: ["Bash(git *)"], ask: ["Bash(git push *)"] }, calls: MIXED },
  bypassPermissions: {
    user: { defaultMode: "bypassPermissions", ask: ["Bash(git push *)"], deny: ["Bash(npm *)"] },
    calls: [...MIXED, ...REMOVALS, ...MILD_REMOVALS, ...LIKE_GRAVE_REMOVALS],
    stricter: LIKE_GRAVE_REMOVALS,
  },
  "bypassPermissions in a project": { project: { defaultMode: "bypassPermissions" }, calls: MIXED },
  "bypassPermissions in local settings": { local: { defaultMode: "bypassPermissions" }, calls: MIXED },
  "a project's mode after bypassPermissions": {
    user: { defaultMode: "bypassPermissions" },
    project: { defaultMode: "acceptEdits" },
    calls: MIXED,
  },
  "a project's mode after acceptEdits": {
    user: { defaultMode: "acceptEdits" },
    project: { defaultMode: "default" },
    calls: MIXED,
  },
};

for (const [topic, cases] of Object.entries({ paths: PATHS, tools: TOOLS, commands: COMMANDS, modes: MODES })) {
  describeWith(["unshare", "ip", "bash", "bwrap"], `Claude Code and its imported settings: ${topic}`, () => {
    test.each(Object.entries(cases))("%s", (_, each) => compare(each));
  });
}
