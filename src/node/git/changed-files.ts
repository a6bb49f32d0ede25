// The files that the git commands of one call would change, asked before any of them has run.
import { existsSync, readFileSync, statSync } from "node:fs";
import { relative, resolve } from "node:path";
import { UNKNOWN } from "../../basics/unknown.js";
import type { WorkTree } from "../../paths/environment.js";
import type { GitFiles } from "../../programs/spec.js";
import type { GitRunner } from "./run.js";

export type Forecast = {
  /** Absolute paths, for a command that runs in `directory`. Throws `Unanswered` if git cannot say. */
  filesOf(files: GitFiles, directory: string): string[];
  /** Says that a command has run, and may have moved `HEAD` and other names to where these files came from. */
  moveOn(): void;
  isRevision(name: string): boolean;
};

export type Beyond = {
  /** Only these paths matter, which makes a search of all history faster. Undefined if any may. */
  only: readonly string[] | undefined;
  /** The patches in these files, or with none in the call's redirects. Undefined if they are not known yet. */
  patches(files: readonly string[]): string[] | undefined;
};

export class Unanswered extends Error {}

const NAMES = ["-z", "--name-only", "--no-renames"];
/** Git would start itself in each submodule, whose filters are not turned off. */
const NOT_INSIDE = "--ignore-submodules=dirty";
const MOST_STEPS_BACK = 50;

const isUnknown = (text: string): boolean => text.includes(UNKNOWN) || text.includes("\n");

/** `git` runs at the top of the work tree. */
export function forecast(git: GitRunner, { root, gitDirectory }: WorkTree, { only, patches }: Beyond): Forecast {
  function ask(args: readonly string[], input?: string): string {
    const output = git.run(args, { input: input ?? "" });
    if (output === undefined) throw new Unanswered();
    return output;
  }
  const names = (args: readonly string[], input?: string): string[] => ask(args, input).split("\0").filter(Boolean);
  const lines = (args: readonly string[], input?: string): string[] => ask(args, input).split("\n").filter(Boolean);
  const asInput = (items: readonly string[]): string => items.map((item) => `${item}\n`).join("");
  const stateIn = (name: string): string => {
    const path = `${gitDirectory}/${name}`;
    return existsSync(path) && statSync(path).isFile() ? readFileSync(path, "utf8").trim() : "";
  };

  /** Leaves out what names nothing. Git dies on a branch that has no upstream. */
  const idsOf = (revisions: readonly string[]): string[] =>
    (git.run(["cat-file", "--batch-check=%(objectname)"], { input: asInput(revisions) }) ?? "")
      .split("\n")
      .filter((line) => /^[\da-f]+$/.test(line));

  const [head] = idsOf(["HEAD"]);
  const current = (): string => head ?? ask(["hash-object", "-t", "tree", "--stdin"]).trim();
  /** Where `HEAD`, or a name that the call makes, may be by now. Commits of the call's own lie on top of these. */
  const heads = new Set(head ? [head] : []);
  const reached: string[] = [];
  let hasMoved = false;

  /** Each commit that it may name when its turn comes. Undefined if that may be any. */
  function candidates(revision: string): string[] | undefined {
    if (isUnknown(revision)) return undefined;
    const [, name = "", steps = ""] = /^(.*?)((?:~\d*|\^1?)*)$/s.exec(revision) ?? [];
    const now = idsOf([revision]);
    // `git checkout fix` takes `origin/fix`.
    if (now.length === 0 && /^[^*?[\\]+$/.test(revision))
      now.push(...lines(["for-each-ref", "--format=%(objectname)", `refs/remotes/*/${revision}`]));
    if (!hasMoved || /^[\da-f]{7,}$/.test(name)) return now;
    if (/\^|@\{(?!-1\})|^:/.test(name)) return undefined;
    const depth = [...steps.matchAll(/[~^](\d*)/g)].reduce((sum, [, count]) => sum + Number(count || 1), 0);
    if (depth > MOST_STEPS_BACK) return undefined;
    const isOwn = /^(@|\w*HEAD|@\{-1\})$/.test(name) || (now.length === 0 && idsOf([name]).length === 0);
    const starts = [...(isOwn ? heads : []), ...(depth > 0 ? [name] : [])];
    const back = starts.flatMap((start) => Array.from({ length: depth + 1 }, (_, count) => `${start}~${count}`));
    return [...new Set([...now, ...(back.length > 0 ? idsOf(back) : [])])];
  }

  const inCommits = (ids: readonly string[], options: readonly string[] = ["--root"]): string[] =>
    ids.length === 0
      ? []
      : names(["diff-tree", "--stdin", "-r", "-m", "--no-commit-id", ...NAMES, ...options], asInput(ids));

  function inHistory(): string[] {
    const limit = ["--", ...(only ?? []).map((path) => `:(literal)${relative(root, path)}`)];
    const all = ["rev-list", "--all", "--reflog"];
    // Histories that began apart differ in what no commit has changed.
    const firsts = lines([...all, "--max-parents=0"]);
    const apart = firsts.slice(1).map((id) => `${id} ${firsts[0]}`);
    return inCommits([...lines([...all, "--full-history", ...limit]), ...apart], limit);
  }

  function forEach(revisions: readonly string[], find: (ids: string[]) => string[]): string[] {
    const found = revisions.map(candidates);
    return found.includes(undefined) ? inHistory() : find([...new Set(found.flatMap((ids) => ids ?? []))]);
  }

  function differing(
    revisions: readonly string[],
    at: readonly string[] = [],
    specs: readonly string[] = [],
  ): string[] {
    // Git takes `A...B` for the commit where they parted.
    const ends = revisions.flatMap((revision) => {
      const [one, other] = revision.split("...").map((end) => end || "HEAD");
      if (other === undefined || isUnknown(revision)) return [revision];
      return git.run(["merge-base", "--end-of-options", one ?? "", other])?.trim() ?? UNKNOWN;
    });
    return forEach(ends, (ids) => {
      if (specs.length === 0) reached.push(...ids);
      const others = ids.filter((id) => id !== head);
      return others.flatMap((id) => names([...at, "diff-tree", "-r", ...NAMES, current(), id, "--", ...specs]));
    });
  }

  const merged = (revisions: readonly string[]): string[] =>
    forEach(revisions, (ids) => {
      reached.push(...ids);
      const basesOf = (id: string): string[] =>
        [...heads].flatMap((each) => git.run(["merge-base", "--all", each, id])?.trim().split("\n") ?? each);
      return head ? inCommits(ids.flatMap((id) => basesOf(id).map((base) => `${id} ${base}`))) : differing(ids);
    });

  function inRange(range: string): string[] {
    const [from = "", to] = range.split("..").map((end) => end || "HEAD");
    if (/\.\.\.|^\^|\^[!@-]/.test(range)) return inHistory();
    if (to === undefined) return forEach([from], inCommits);
    const walk = (start: string, ends: readonly string[]): string[] => lines(["rev-list", `^${start}`, ...ends]);
    return forEach([from], (starts) =>
      forEach([to], (ends) => (ends.length > 0 ? inCommits(starts.flatMap((start) => walk(start, ends))) : [])),
    );
  }

  const bisected = (revisions: readonly string[]): string[] =>
    forEach([...revisions.flatMap((each) => each.split("..")), "HEAD"], (ids) => {
      reached.push(...ids);
      const ends = [...ids, ...lines(["for-each-ref", "--format=%(objectname)", "refs/bisect"])];
      const base = git.run(["merge-base", "--octopus", ...ends])?.trim();
      return base ? inCommits(lines(["rev-list", `^${base}`, ...ends])) : inHistory();
    });

  function stashed(revisions: readonly string[]): string[] {
    const isShifted = hasMoved || revisions.some(isUnknown);
    const ids = isShifted ? (git.run(["rev-list", "-g", "refs/stash", "--"])?.split("\n") ?? []) : [];
    const entries = [...ids, ...revisions.flatMap((each) => idsOf([each]))].filter(Boolean);
    // The third parent holds the untracked files.
    return inCommits([...entries, ...idsOf(entries.map((id) => `${id}^3`))]);
  }

  function edits(at: readonly string[], specs: readonly string[], isForced = false): string[] {
    const listed = names([...at, "status", "--porcelain", "-z", "-uno", "--no-renames", NOT_INSIDE, "--", ...specs]);
    // With force, git writes a file again if only its times have changed.
    const touched = isForced ? names([...at, "diff-files", ...NAMES, NOT_INSIDE, "--", ...specs]) : [];
    return [...listed.map((line) => line.slice(3)), ...touched];
  }

  function untracked(files: GitFiles & { of: "untracked" }, at: readonly string[], specs: readonly string[]): string[] {
    const { ignored, patterns = [], sparesFolders } = files;
    const options = [
      ...(ignored === "too" ? [] : ["--exclude-standard"]),
      ...(ignored === "only" ? ["--ignored"] : []),
      ...patterns.filter((pattern) => !isUnknown(pattern)).map((pattern) => `--exclude=${pattern}`),
    ];
    const list = (...more: string[]): string[] =>
      names([...at, "ls-files", "-z", "--others", "--full-name", ...options, ...more, "--", ...specs]);
    // Another repository is listed as a folder, and is left alone.
    return (sparesFolders ? list("--directory") : list()).filter((name) => !name.endsWith("/"));
  }

  function patched({ files, texts, options, isFromTop }: GitFiles & { of: "patch" }, directory: string): string[] {
    const known = files.length === 0 && texts ? texts : patches(files.map((name) => resolve(directory, name)));
    const at = isFromTop ? [] : ["-C", directory];
    // Only the reverse names the file that a rename takes away.
    const listed = (known ?? []).flatMap((input) =>
      [[], ["-R"]].map((way) =>
        git.run([...at, "apply", "--numstat", "-z", "--recount", ...options, ...way], { input }),
      ),
    );
    if (!known || listed.includes(undefined)) return [...inHistory(), ...edits([], [])];
    return listed.flatMap((text = "") =>
      text
        .split("\0")
        .filter(Boolean)
        .map((line) => line.replace(/^\S+\t\S+\t/, "")),
    );
  }

  function atStart(): string[] {
    const starts = ["rebase-merge/orig-head", "rebase-apply/orig-head", "sequencer/head", "BISECT_START"].map(stateIn);
    const [start] = [...starts, existsSync(`${gitDirectory}/rebase-apply`) ? "ORIG_HEAD" : ""].filter(Boolean);
    return start ? differing([start]) : [];
  }

  function remaining(): string[] {
    if (existsSync(`${gitDirectory}/rebase-apply`)) return inHistory();
    const todo = ["rebase-merge/git-rebase-todo", "sequencer/todo"].map(stateIn).join("\n");
    const ids = [...todo.matchAll(/^[a-z]+ (?:-[cC] )?([\da-f]{4,})\b/gm)].map(([, id = ""]) => id);
    return [...inCommits(idsOf(ids)), ...stashed([stateIn("rebase-merge/autostash")].filter(Boolean))];
  }

  function namesOf(files: GitFiles, directory: string): string[] {
    const given = ("paths" in files && files.paths) || [];
    const specs = isUnknown(directory) || given.some(isUnknown) ? [] : given;
    // Git runs at the top unless pathspecs need their folder.
    const at = specs.length > 0 ? ["-C", directory] : [];
    switch (files.of) {
      case "difference":
        return differing(files.revisions, at, specs);
      case "merge":
        return merged(files.revisions);
      case "commits":
        return files.revisions.flatMap(inRange);
      case "stash":
        return stashed(files.revisions);
      case "bisection":
        return bisected(files.revisions);
      case "edits":
        return edits(at, specs, files.isForced);
      case "staged":
        return names(["diff-index", "--cached", ...NAMES, current()]);
      case "tracked":
      case "move":
        return names([
          ...at,
          "ls-files",
          "-z",
          "--full-name",
          "--",
          ...(files.of === "move" ? specs.slice(0, -1) : specs),
        ]);
      case "untracked":
        return untracked(files, at, specs);
      case "patch":
        return patched(files, directory);
      case "start":
        return atStart();
      case "remaining":
        return remaining();
      case "history":
        return inHistory();
    }
  }

  return {
    filesOf: (files, directory) => namesOf(files, directory).map((name) => `${root}/${name}`),
    moveOn() {
      hasMoved = true;
      for (const id of reached.splice(0)) heads.add(id);
    },
    isRevision: (name) => !isUnknown(name) && idsOf([name]).length > 0,
  };
}
