// How an agent starts us. A hook that cannot start blocks every call, so its paths have to outlive upgrades.
import { spawnSync } from "node:child_process";
import { existsSync, lstatSync, readlinkSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import manifest from "../../../package.json" with { type: "json" };
import { quoteIfNeeded } from "../../basics/shell-quote.js";
import { INSTALL_DIR } from "../../node/environment.js";
import { programsOnPath, realPath } from "../../node/find-program.js";

/** With `args`, no shell reads it. */
export type Launch = { command: string; args?: string[] };

/** What npx, pnpm dlx, bunx and Yarn unpack for one run. */
const FOR_ONE_RUN = /[\\/](_npx|pnpm(-cache)?[\\/]dlx|dlx-\d+|bunx-\d+-[^\\/]+|[^\\/]+\.zip(?=[\\/]node_modules))[\\/]/;
const FOR_ONE_SHELL = /[\\/]fnm_multishells[\\/]/;
const VERSIONED = /\d+\.\d+\.\d+|^\/snap\/[^/]+\/\d+\//;

/** A folder for one version, and the link that its package manager keeps to the current one. */
const CURRENT: readonly [RegExp, string][] = [
  [/([\\/]node_modules)?[\\/]\.(?:pnpm|bun)[\\/][^\\/]+([\\/]node_modules)/, "$2"],
  [/\/Cellar\/([^/]+)\/[^/]+/, "/opt/$1"],
  [/^(\/snap\/[^/]+)\/\d+/, "$1/current"],
];

/** The path with its first link followed, if it has one. */
function throughLink(path: string): string | undefined {
  const parent = dirname(path);
  if (parent === path) return undefined;
  const above = throughLink(parent);
  if (above !== undefined) return join(above, basename(path));
  return lstatSync(path).isSymbolicLink() ? resolve(parent, readlinkSync(path)) : undefined;
}

const spellingsOf = (path: string | undefined): string[] =>
  path !== undefined && existsSync(path) ? [path, ...spellingsOf(throughLink(path))] : [];

/** Of the paths that lead to a file, the one that is likeliest to lead to its next version too. */
function lastingPath(file: string, known: readonly string[]): string {
  const real = realPath(file);
  const paths = [...known, ...CURRENT.map(([folder, link]) => real.replace(folder, link)), real]
    .flatMap(spellingsOf)
    .filter((path) => realPath(path) === real && !FOR_ONE_SHELL.test(path));
  if (paths.some((path) => FOR_ONE_RUN.test(path)))
    throw new Error(
      `${file} is only there for this run, and once it is gone the hook would block every call. ` +
        'Run "npm install -g pi-permit", and install the hook with that copy.',
    );
  return paths.find((path) => !VERSIONED.test(path)) ?? paths[0] ?? real;
}

/** Node and our script. */
export function ownPaths(cwd: string): string[] {
  const node = realPath(process.execPath);
  const script = realPath(join(INSTALL_DIR, manifest.bin["pi-permit"]));
  // Under a version manager each Node has its own global packages. A link to the current Node would lose us at a switch.
  const prefix = process.platform === "win32" ? dirname(node) : join(dirname(dirname(node)), "lib");
  if (VERSIONED.test(prefix) && dirname(realPath(INSTALL_DIR)) === join(prefix, "node_modules"))
    return [lastingPath(node, []), lastingPath(script, [])];
  const nodes = [...programsOnPath(["node", "node.exe"], [cwd])];
  return [lastingPath(node, nodes), lastingPath(script, process.argv.slice(1, 2))];
}

export const namesVersion = (path: string): boolean => VERSIONED.test(path);

/**
 * On Windows, Claude Code may use Git Bash or PowerShell, so it gets a list. Codex takes no list, and uses PowerShell
 * or else cmd, which agree only on words that need no quotes.
 */
export function launchOf(words: readonly string[], takesList: boolean, platform: string): Launch {
  if (platform !== "win32") return { command: words.map(quoteIfNeeded).join(" ") };
  if (takesList) return { command: words[0] ?? "", args: words.slice(1) };
  if (words.every((word) => /^[\w.:\\-]+$/.test(word))) return { command: words.join(" ") };
  // PowerShell also ends a string at a curly quote.
  return { command: `& ${words.map((word) => `'${word.replace(/['\u2018-\u201b]/g, "$&$&")}'`).join(" ")}` };
}

/** The same program, with `last` in place of `hook AGENT`. Undefined if it does not end in those words. */
export function withLastWord({ command, args }: Launch, id: string, last: string): Launch | undefined {
  if (args) return args.slice(-2).join() === `hook,${id}` ? { command, args: [...args.slice(0, -2), last] } : undefined;
  const at = command.search(new RegExp(` ('?)hook\\1 \\1${id}\\1$`));
  return at < 0 ? undefined : { command: `${command.slice(0, at)} ${last}` };
}

/** Really starts it. The answer is undefined if that went well. */
export function whyNotStarting({ command, args }: Launch, cwd: string): string | undefined {
  const shell = process.platform === "win32" ? "powershell.exe" : true;
  const options = { cwd, encoding: "utf8", timeout: 30_000, shell: !args && shell } as const;
  const { status, error, stderr } = spawnSync(command, args ?? [], options);
  if (status === 0) return undefined;
  return error?.message ?? /^\w*Error\b.*/m.exec(stderr)?.[0] ?? (stderr.trim().split("\n")[0] || `exit ${status}`);
}
