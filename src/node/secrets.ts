// The secret values that this process knows of, from files, from git's copies of them, and from the environment. They
// are kept in memory only.
import { dirname, join, relative, sep } from "node:path";
import { legacyHookDecode } from "@exodus/bytes/encoding-lite.js";
import type { Secret } from "../engine/secrets.js";
import { type Disk, openDisk } from "../paths/disk.js";
import type { WorkTree } from "../paths/environment.js";
import { repositoryOf } from "../paths/git.js";
import type { CompiledPolicy } from "../policy/policy.js";
import { isSecretFile, type Learnt, withItsParents, withoutPublic } from "../secrets/files.js";
import { secretsInVariable } from "../secrets/formats.js";
import { areSamePolicies, findSecretFiles, type Skipped } from "../secrets/search.js";
import { isTemplate, templatesBeside } from "../secrets/templates.js";
import type { KnownSecret } from "../secrets/values.js";
import { type Copy, copiesIn, stampOfCopies } from "./git/copies.js";
import { type FileReading, MOST_BYTES, readSecretFile, secretsInText, TOO_LARGE } from "./secret-file.js";

export type KnownSecrets = {
  /** Without `search` it only looks again at the files that it knows. A policy that is new to it is always searched. */
  refresh(policy: CompiledPolicy, search: boolean): void;
  /** The very same array while nothing has changed. A value that was replaced stays. */
  all(): readonly KnownSecret[];
  skipped(): readonly Skipped[];
};

/** Once this much text has been read, only small files still are. */
const MOST_TEXT = 16 * 2 ** 20;
const SMALL_FILE = 64 * 1024;
/** Each costs a few runs of git. */
const MOST_REPOSITORIES = 8;
const MOST_REMOVED = 100;

type File = { templates: readonly string[]; reading: FileReading | undefined };

type Repository = {
  tree: WorkTree;
  /** The secret files in it, as git names them. One that leaves the disk stays here, since git may still have it. */
  paths: Set<string>;
  /** Undefined until git has been asked about all of `paths`. */
  stamp: string | undefined;
  /** Git has not been asked yet. A file that is removed later is already among `paths`. */
  isNew: boolean;
  hasCopies: boolean;
  skipped: Skipped[];
};

/** Without `asksGit`, a value that is only in git's copy of a file is not known. */
export function openKnownSecrets(env: Record<string, string | undefined>, asksGit = true): KnownSecrets {
  const seen = new Map<string, Learnt>();
  const variables = new Map<string, string>();
  const repositories = new Map<string, Repository>();
  let files = new Map<string, File>();
  let policies: readonly CompiledPolicy[] = [];
  let unsearched: readonly Skipped[] = [];
  let all: readonly KnownSecret[] = [];
  let hasNews = false;

  function learn(secrets: readonly Secret[], source: string, path?: string): void {
    for (const { name, value } of secrets) {
      const id = `${path}\0${name}\0${value}`;
      if (seen.has(id)) continue;
      seen.set(id, { secret: { name, value, source }, path });
      hasNews = true;
    }
  }

  function readVariables(): void {
    for (const [name, value] of Object.entries(env)) {
      if (value === undefined || variables.get(name) === value) continue;
      variables.set(name, value);
      learn(secretsInVariable(name, value), "the environment");
    }
  }

  function readFiles(): void {
    let left = MOST_TEXT;
    for (const [path, file] of files) {
      const before = file.reading;
      file.reading = readSecretFile(path, file.templates, left > 0 ? MOST_BYTES : SMALL_FILE, before);
      left -= file.reading.length;
      if (file.reading.secrets !== before?.secrets) learn(file.reading.secrets, path, path);
    }
  }

  function repositoryAt(disk: Disk, folder: string): Repository | undefined {
    const tree = repositoryOf(disk, folder);
    if (tree && !repositories.has(tree.root))
      repositories.set(tree.root, {
        tree,
        paths: new Set(),
        stamp: undefined,
        isNew: true,
        hasCopies: false,
        skipped: [],
      });
    return tree && repositories.get(tree.root);
  }

  function search(policy: CompiledPolicy, disk: Disk, isNewPolicy: boolean): void {
    // To list all that git tracks is slow in a large repository. A file that it tracks later is on the disk first.
    const found = findSecretFiles(policy, disk, isNewPolicy && asksGit);
    const paths = found.paths.filter((path) => !isTemplate(path));
    if (isNewPolicy) repositories.clear();
    const byFolder = new Map<string, { repository: Repository | undefined }>();
    repositoryAt(disk, disk.resolve(disk.cwd).path);
    for (const real of paths.map((path) => disk.resolve(path).path)) {
      const folder = dirname(real);
      const { repository } = byFolder.get(folder) ?? { repository: repositoryAt(disk, folder) };
      byFolder.set(folder, { repository });
      const name = repository && relative(repository.tree.root, real).replaceAll(sep, "/");
      if (!name || repository.paths.has(name)) continue;
      repository.paths.add(name);
      repository.stamp = undefined;
    }
    files = new Map(
      paths.map((path) => [path, { templates: templatesBeside(disk, path), reading: files.get(path)?.reading }]),
    );
    unsearched = found.skipped;
  }

  function askGit(policy: CompiledPolicy, disk: Disk, { tree, paths, isNew }: Repository): Copy[] | undefined {
    if (paths.size === 0 && !isNew) return [];
    const isWanted = (name: string): boolean => !isTemplate(name) && isSecretFile(policy, disk, join(tree.root, name));
    const amongRemoved = (names: string[]): string[] => names.filter(isWanted).slice(0, MOST_REMOVED);
    const project = [disk.cwd, repositoryOf(disk, disk.resolve(disk.cwd).path)?.root ?? disk.cwd];
    try {
      return copiesIn(tree, project, {
        paths: [...paths],
        amongRemoved: isNew ? amongRemoved : undefined,
        mostBytes: MOST_BYTES,
      });
    } catch {
      return undefined;
    }
  }

  function readCopies(policy: CompiledPolicy, disk: Disk, repository: Repository): void {
    const { tree } = repository;
    const stamp = stampOfCopies(tree);
    if (stamp === repository.stamp) return;
    const copies = askGit(policy, disk, repository);
    const isLoss = !copies && repository.paths.size > 0;
    const skipped = isLoss
      ? [{ path: tree.root, why: "git could not be asked for its copies of the denied files" }]
      : [];
    for (const { path: name, bytes } of copies ?? []) {
      const path = join(tree.root, name);
      repository.paths.add(name);
      const source = `${path} in git`;
      const { secrets, problem } = bytes
        ? secretsInText(path, legacyHookDecode(bytes), templatesBeside(disk, path))
        : { secrets: [], problem: TOO_LARGE };
      learn(secrets, source, path);
      if (problem && problem !== files.get(path)?.reading?.problem) skipped.push({ path: source, why: problem });
    }
    Object.assign(repository, { stamp, skipped, isNew: false, hasCopies: Boolean(copies?.length) });
  }

  /** What is public is left out here, and not forgotten, so that a change to that setting counts at once. */
  function publish(policy: CompiledPolicy, disk: Disk): void {
    const next = withoutPublic(policy, disk, [...seen.values()]);
    if (next.length !== all.length || next.some((secret, at) => secret !== all[at])) all = next;
    hasNews = false;
  }

  function refresh(policy: CompiledPolicy, isSearchAsked: boolean): void {
    const disk = openDisk(policy.machine);
    const now = withItsParents(policy);
    const isNewPolicy = !areSamePolicies(policies, now);
    const searches = isSearchAsked || isNewPolicy;
    if (searches) search(policy, disk, isNewPolicy);
    readFiles();
    for (const repository of [...repositories.values()].slice(0, MOST_REPOSITORIES))
      if (asksGit && (searches || repository.hasCopies)) readCopies(policy, disk, repository);
    readVariables();
    if (hasNews || isNewPolicy) publish(policy, disk);
    policies = now;
  }

  const skipped = (): Skipped[] => [
    ...unsearched,
    ...[...files].flatMap(([path, { reading }]) => (reading?.problem ? [{ path, why: reading.problem }] : [])),
    ...[...repositories].flatMap(([path, repository], at) =>
      at < MOST_REPOSITORIES ? repository.skipped : [{ path, why: "git's copies are read in only 8 repositories" }],
    ),
  ];

  return { refresh, all: () => all, skipped };
}
