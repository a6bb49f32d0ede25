// Pi itself. Its commands change what it loads and print its credentials, so they would be a way round the guard on
// its files.
import { UNKNOWN } from "../../../basics/unknown.js";
import { type Command, each, type Family, type Given, type Meaning, type Option, type Use } from "../../spec.js";
import { plain, REVEALS, RUNS } from "../common.js";

/** A flag or a variable can move Pi's directory, so only the end of the path is known. The guard goes by that. */
const changes = (file: string): Command => plain("run", {
  refine: ({ has, operands }) =>
    has("--help", "-h") && operands.length === 0 ? undefined : { files: [{ name: `${UNKNOWN}/.pi/${file}`, use: "write" }] },
});

/** `@notes.md` puts a file into the prompt. */
const message: Use = (text) => ({ files: [text[0] === "@" ? { name: text.slice(1), use: "read" } : { name: text, use: "guess" }] });

const changesHooks = (agent: string | undefined): Meaning => ({
  files: [{ name: `${UNKNOWN}/${agent === "codex" ? ".codex/hooks.json" : ".claude/settings.json"}`, use: "write" }],
});

/** An agent's settings show our command as `node …/cli.js hook AGENT`, so that is how a model would remove the hook. */
export function asOurScript({ operands }: Given): Meaning | undefined {
  const [script = "", command, action = "", agent] = operands;
  const isOurs = /(cli\.js|pi-permit)$/.test(script) && command === "hook" && ["install", "remove"].includes(action);
  return isOurs ? changesHooks(agent) : undefined;
}

export const PI: Family = {
  // The second name is its package's, as `npx` finds it.
  "pi pi-coding-agent": {
    needsHost: ["write", "secret"],
    ...RUNS, operands: [message], approval: "exact", style: "words", help: ["--help", "-h", "--version", "-v"],
    options: {
      ...each<Option>(["--no-extensions -ne", "--auto-approve"], { unguards: true }),
      // Another directory has other settings, which need not load us.
      "--agent-dir": { value: "text", unguards: true },
      "--permission-mode": { value: "text", unguards: (mode) => !/^(ask|edits|plan)$/.test(mode) },
    },
    subcommands: {
      ...each(["install", "remove uninstall", "config"], changes("settings.json")), update: changes("npm"),
      list: plain("run"),
      auth: { subcommands: {
        ...each(["login", "logout"], changes("agent/auth.json")),
        ...each(["print-api-key", "print-bearer-token"], { ...REVEALS, values: ["--provider", "--model"] }),
        check: plain("run", { options: { "--credentials": { effect: "secret" } } }),
      } },
      mcp: { subcommands: { ...each(["add", "remove"], changes("mcp.json")), ...each(["list", "login", "logout"], plain("run")) } },
    },
    examples: {
      run: ["pi -p 'review this'", "pi list"], "write+run": ["pi remove npm:a", "pi mcp add a -- b"],
      secret: ["pi auth print-api-key --provider a"], "run+secret": ["pi auth check --credentials"],
    },
  },
  // An undo may take back a person's own work, and it rewrites the store, which is guarded and hidden in the sandbox.
  "pi-permit": {
    operands: ["guess"], needsHost: ([subcommand]) => (subcommand === "undo" || subcommand === "hook" ? ["read", "write"] : []),
    subcommands: {
      undo: {
        effect: "run", operands: ["text"], approval: "exact", flags: ["--list", "--yes", "--overwrite"],
        refine: ({ has }) => (has("--list") && !has("--yes")
          ? { instead: "read" } : { files: [{ name: `${UNKNOWN}/pi-permit/undo`, use: "write" }] }),
      },
      hook: { subcommands: each(["install", "remove"], plain("run", { refine: ({ operands }) => changesHooks(operands[0]) })) },
    },
    examples: { read: ["pi-permit undo --list"], "write+run": ["pi-permit undo --yes", "pi-permit hook remove claude"] },
  },
};
