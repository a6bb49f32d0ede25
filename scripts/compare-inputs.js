// Reads the files of calls that compare-decisions.js takes.
import { readFileSync } from "node:fs";

/**
 * Calls to decide under one policy, on one pretend machine.
 * @typedef {object} Trial
 * @property {import("../src/index.js").PolicySource[]} sources
 * @property {import("../src/index.js").Environment & { files?: string[], symlinks?: Record<string, string> }} machine
 * @property {import("../src/index.js").PolicyOptions} [options]
 * @property {{ label: string, call: import("../src/index.js").ToolCall }[]} calls
 */

/** Calls that come without a config are tried under each of these. */
const POLICIES = {
  starter: undefined,
  // Allows by default, so that whatever the analysis cannot read shows as an ask.
  "deny list": {
    permission: {
      "*": "allow",
      bash: { "*": "allow", "rm *": "ask", "rm -rf *": "deny", "git push *": "deny", "git commit *": "ask" },
      path: { "*.env": "deny", "*/.git/*": "deny", "*.json": "ask" },
      path_write: { "*.md": "ask", "*.go": "deny" },
      external_directory: { "*": "ask", "/tmp/*": "allow" },
    },
  },
  "allow list": {
    permission: {
      "*": "ask",
      bash: {
        "*": "ask",
        ...Object.fromEntries(
          ["cat", "cd", "echo", "find", "git", "go", "grep", "head", "ls", "npm run", "python", "sed", "tail"].map(
            (program) => [`${program} *`, "allow"],
          ),
        ),
        "git reset *": "ask",
        "git * --force*": "deny",
        "curl *": "deny",
      },
      path_read: { "*": "allow", "*_test.go": "ask", "*.log": "deny" },
      path_write: { "*": "ask", "/dev/null": "allow" },
      external_directory_read: { "*": "allow", "~/.*": "deny" },
      external_directory_write: "deny",
    },
  },
};

/**
 * The sources for the configs that are given.
 * @param {Record<string, unknown>} configs By scope.
 * @param {boolean} [projectTrusted]
 * @returns {Trial["sources"]}
 */
function sourcesOf(configs, projectTrusted) {
  return Object.entries(configs)
    .filter(([, config]) => config !== undefined)
    .map(([scope, config]) => ({
      scope: /** @type {Trial["sources"][number]["scope"]} */ (scope),
      text: JSON.stringify(config),
      trusted: scope === "project" ? projectTrusted : undefined,
    }));
}

/**
 * @param {string} text
 * @param {string} where
 */
function parse(text, where) {
  try {
    return JSON.parse(text);
  } catch (error) {
    throw new Error(`${where}: ${error}`);
  }
}

/**
 * @param {string} file
 * @returns {Trial[]}
 */
function readCases(file) {
  /** @type {any[]} */
  const cases = parse(readFileSync(file, "utf8"), file);
  if (!Array.isArray(cases) || !cases.every((each) => each?.call)) throw new Error(`${file}: not a table of cases`);
  return cases.map(({ id, call, options, config, projectConfig, projectTrusted, managedConfig, ...machine }) => ({
    sources: sourcesOf({ global: config, project: projectConfig, managed: managedConfig }, projectTrusted),
    machine,
    options,
    calls: [{ label: `${file}: ${id}`, call }],
  }));
}

/**
 * @param {string} file
 * @returns {Trial[]}
 */
function readLines(file) {
  /** @type {Map<string, Trial["calls"]>} */
  const callsByCwd = new Map();
  for (const [index, line] of readFileSync(file, "utf8").split("\n").entries()) {
    if (!line.trim()) continue;
    const label = `${file}:${index + 1}`;
    const row = parse(line, label) ?? {};
    const { tool, input } =
      row.command === undefined ? (row.call ?? row) : { tool: "bash", input: { command: row.command } };
    if (typeof tool !== "string") throw new Error(`${label}: neither a command nor a call`);
    const cwd = row.cwd ?? "/home/u/app";
    const calls = callsByCwd.get(cwd) ?? [];
    calls.push({ label, call: { tool, input } });
    callsByCwd.set(cwd, calls);
  }
  return Object.entries(POLICIES).flatMap(([name, config]) =>
    [...callsByCwd].map(([cwd, calls]) => ({
      sources: sourcesOf({ global: config }),
      machine: machineOf(cwd),
      calls: calls.map(({ label, call }) => ({ label: `${label} under the ${name}`, call })),
    })),
  );
}

/**
 * A working directory tells the platform and the home: `/Users/u/app` is on macOS, in the home `/Users/u`.
 * @param {string} cwd
 * @returns {Trial["machine"]}
 */
function machineOf(cwd) {
  const home = /^(\/Users|\/home|[A-Z]:\\Users)[/\\][^/\\]+/.exec(cwd)?.[0];
  if (!cwd.startsWith("/")) return { platform: "win32", home: home ?? "C:\\Users\\u", cwd };
  return { platform: cwd.startsWith("/Users/") ? "darwin" : "linux", home: home ?? "/home/u", cwd };
}

/** @param {string} file */
export const readTrials = (file) => (file.endsWith(".jsonl") ? readLines(file) : readCases(file));
