// Git's settings can make it run any program, so no command may write them. But branches keep their tracking there. So a
// git command that may set that gets a copy, and we carry over what is about branches alone.
import { closeSync, constants, fstatSync, openSync, readFileSync } from "node:fs";
import { type GitRunner, openGit } from "../node/git/run.js";

type Settings = Map<string, string[]>;

const LONGEST = 10 * 2 ** 20;

/** A command may have left a link or a pipe there. */
export function readPlainFile(path: string): string | undefined {
  let file: number | undefined;
  try {
    file = openSync(path, constants.O_RDONLY | constants.O_NOFOLLOW | constants.O_NONBLOCK);
    const stats = fstatSync(file);
    return stats.isFile() && stats.size < LONGEST ? readFileSync(file, "utf8") : undefined;
  } catch {
    return undefined;
  } finally {
    if (file !== undefined) closeSync(file);
  }
}

function parse(git: GitRunner | undefined, text: string | undefined): Settings | undefined {
  const listed = text === undefined ? undefined : git?.run(["config", "--file", "-", "--list", "-z"], { input: text });
  if (listed === undefined) return undefined;
  const settings: Settings = new Map();
  for (const entry of listed.split("\0").slice(0, -1)) {
    const [key = "", ...lines] = entry.split("\n");
    settings.set(key, [...(settings.get(key) ?? []), lines.join("\n")]);
  }
  return settings;
}

const changedKeys = (before: Settings, after: Settings): string[] =>
  [...new Set([...before.keys(), ...after.keys()])].filter((key) => `${before.get(key)}` !== `${after.get(key)}`);

/** What `git init`, `clone` and `push -u` write. None of it names a program. */
const PLAIN = [
  /^core\.(repositoryformatversion|filemode|bare|logallrefupdates|ignorecase|precomposeunicode|symlinks|autocrlf)$/,
  /^(extensions\.(objectformat|refstorage)|init\.defaultbranch|user\.(name|email))$/,
  /^(branch\..+\.(remote|merge|rebase)|remote\..+\.(url|fetch|tagopt))$/,
];

/** Whether every setting that differs is a plain one. `project` is the folder from which no git is taken. */
export function differsPlainly(before: string, after: string | undefined, project: string): boolean {
  const git = openGit("/", [project]);
  const [old, now] = [parse(git, before), parse(git, after)];
  return Boolean(old && now && changedKeys(old, now).every((key) => PLAIN.some((plain) => plain.test(key))));
}

/** Writes the changes to branches from `before` to `after` into the real file. Gives the keys that it did not write. */
export function carryOverBranches(file: string, before: string, after: string | undefined, project: string): string[] {
  if (before === after) return [];
  const git = openGit("/", [project]);
  const [old, now] = [parse(git, before), parse(git, after)];
  if (!git || !old || !now) return ["all of them"];
  const nameOf = (key: string): string | undefined => /^branch\..+\.([^.]+)$/s.exec(key)?.[1];

  function isTracking(name: string, value: string): boolean {
    // A branch that is renamed or copied takes all its settings along.
    if ([...(old ?? [])].some(([key, values]) => nameOf(key) === name && values.includes(value))) return true;
    if (name === "remote") return value === "." || Boolean(old?.has(`remote.${value}.url`));
    return ["merge", "rebase", "description"].includes(name);
  }

  const write = (...words: string[]): boolean => git.run(["config", "--file", file, ...words]) !== undefined;
  return changedKeys(old, now).filter((key) => {
    const [name, values = []] = [nameOf(key), now.get(key)];
    if (name === undefined || !values.every((value) => isTracking(name, value))) return true;
    const [first, ...more] = values;
    if (first === undefined) return !write("--unset-all", "--", key);
    return !(write("--replace-all", "--", key, first) && more.every((value) => write("--add", "--", key, value)));
  });
}
