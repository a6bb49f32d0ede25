// Git's directories, and the files in them that make git run something.
import type { Disk } from "../../paths/disk.js";
import { repositoryOf } from "../../paths/git.js";
import { believed, settingsFolders } from "../../paths/repository.js";
import { absolutePath, expandHome } from "../../paths/syntax.js";
import { folderOf, isAtOrBelow } from "./layout.js";
import type { Repository } from "./types.js";

/** One that holds the home directory, as for dotfiles, is not the project's. */
export function findRepository(disk: Disk, start = disk.resolve(disk.cwd).path): Repository | undefined {
  const found = repositoryOf(disk, start);
  if (!found || isAtOrBelow(disk.resolve(disk.home).path, found.root)) return undefined;
  return believed(disk, found) ?? findRepository(disk, folderOf(found.root));
}

const valuesOf = (config: string, key: string): string[] =>
  [...config.matchAll(new RegExp(`^\\s*(?:\\[[^\\]]*\\]\\s*)?${key}\\s*=\\s*"?([^"\\n;#]+)`, "gim"))].map((match) =>
    (match[1] ?? "").trim(),
  );

/** `isFile` matters for one that may not exist, which is otherwise taken for a folder. */
export type ControlFile = { path: string; isFile?: boolean };

export function gitControlFiles(disk: Disk, repository: Repository | undefined): ControlFile[] {
  // Git would find a repository here before any above it, and run its hooks. It passes over an empty folder.
  const cwd = disk.resolve(disk.cwd).path;
  const nearer = cwd === repository?.root ? [] : [{ path: `${cwd}/.git` }];
  if (!repository) return nearer;
  const { root, commonDirectory: common } = repository;
  const own = disk.read(`${common}/config`) ?? "";
  const users = [".gitconfig", ".config/git/config"].map((name) => disk.read(`${disk.home}/${name}`) ?? "");
  const from = (folder: string) => (path: string) =>
    disk.resolve(absolutePath(expandHome(path, disk.home, disk.platform), folder, disk.platform)).path;
  const worktrees = disk.listByKind(`${common}/worktrees`).directories.map((name) => `${common}/worktrees/${name}`);
  const configs = [
    `${common}/config`,
    ...valuesOf(own, "path").map(from(common)),
    ...(/worktreeConfig/i.test(own) ? [common, ...worktrees].map((folder) => `${folder}/config.worktree`) : []),
  ];
  // Husky's `.husky/_` only starts the scripts in the folder above it.
  const roots = [...new Set([root, ...(disk.worktrees ?? [])])];
  const hooks = valuesOf([own, ...users].join("\n"), "hooksPath").flatMap((path) =>
    roots.map((each) => from(each)(path).replace(/\/_$/, "")),
  );
  const between = settingsFolders(disk).filter(
    (folder) => folder !== root && isAtOrBelow(folder, root) && isAtOrBelow(cwd, folder),
  );
  const pointers = [
    ...roots.map((each) => `${each}/.git`).filter((path) => path !== common),
    ...worktrees.flatMap((folder) => [`${folder}/commondir`, `${folder}/gitdir`]),
    `${common}/modules`,
  ];
  return [
    ...nearer,
    ...between.map((folder) => ({ path: `${folder}/.git` })),
    ...[`${common}/hooks`, ...hooks, ...pointers.filter((path) => disk.kind(path))].map((path) => ({ path })),
    ...[...configs, `${common}/commondir`].map((path) => ({ path, isFile: true })),
  ];
}
