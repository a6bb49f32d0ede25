// Where a push with no refspec goes. Only `git push --dry-run` would say so outright, and that calls the remote.
import type { Push } from "../../paths/environment.js";
import { type GitRunner, isOn } from "./run.js";

const HEADS = "refs/heads/";

export function currentBranch(git: GitRunner): string | undefined {
  const ref = git.run(["symbolic-ref", "--quiet", "HEAD"])?.slice(0, -1);
  return ref?.startsWith(HEADS) ? ref.slice(HEADS.length) : undefined;
}

function defaultRemote({ setting, keys }: GitRunner, branch: string | undefined): string {
  const chosen = [`branch.${branch}.pushremote`, "remote.pushdefault", `branch.${branch}.remote`]
    .map((key) => setting(key).at(-1))
    .find(Boolean);
  const [only, other] = new Set(keys.flatMap((key) => /^remote\.(.+)\.url$/s.exec(key)?.[1] ?? []));
  return chosen ?? (other === undefined ? only : undefined) ?? "origin";
}

function refspecsFor(git: GitRunner, remote: string, branch: string | undefined): readonly string[] {
  // A mirror also deletes the branches that only the remote has.
  if (isOn(git, `remote.${remote}.mirror`)) return [":", `refs/remotes/${remote}/*:${HEADS}*`];
  const configured = git.setting(`remote.${remote}.push`);
  if (configured.length > 0) return configured;
  const mode = git.setting("push.default").at(-1);
  if (mode === "matching") return [":"];
  if (mode === "nothing" || branch === undefined) return [];
  const upstream = mode === "upstream" || mode === "tracking" ? git.setting(`branch.${branch}.merge`)[0] : undefined;
  return [`HEAD:${upstream ?? HEADS + branch}`];
}

/**
 * The names that a refspec gives on the remote. A lone `:` pushes each branch that the remote has too, which may be
 * any.
 */
function targetsOf(refspec: string, refs: readonly string[], branch: string | undefined): string[] {
  if (refspec.startsWith("^")) return [];
  const [source = "", target = source] = refspec.replace(/^\+/, "").replace(/^:$/, `${HEADS}*`).split(":");
  if (target === "HEAD" || target === "@") return branch === undefined ? [] : [HEADS + branch];
  const [before = "", after] = source.split("*");
  if (after === undefined) return [target.startsWith("refs/") ? target : HEADS + target.replace(/^heads\//, "")];
  return refs
    .filter((ref) => ref.startsWith(before) && ref.endsWith(after))
    .map((ref) => target.replace("*", () => ref.slice(before.length, ref.length - after.length)));
}

export function push(git: GitRunner, named: string | undefined, isAll: boolean): Push | undefined {
  // This fails outside a repository, and in one that git distrusts.
  const refs = git.run(["for-each-ref", "--format=%(refname)"])?.split("\n");
  if (!refs) return undefined;
  const branch = currentBranch(git);
  const remote = named ?? defaultRemote(git, branch);
  const refspecs = isAll ? [":"] : refspecsFor(git, remote, branch);
  const targets = refspecs.flatMap((refspec) => targetsOf(refspec, refs, branch));
  const branches = targets.filter((ref) => ref.startsWith(HEADS)).map((ref) => ref.slice(HEADS.length));
  return { remote, branches: [...new Set(branches)] };
}
