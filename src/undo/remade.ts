// Which folders can be made again: dependencies, caches and build output. A name alone proves little, since `build` or
// `vendor` may hold the only copy of something. So git must ignore the folder too, or its maker must have marked it.
import { childOf, foldersAbove, joinRecords, lastPartOf, splitRecords, statOf } from "./names.js";
import type { Store } from "./store.js";
import type { Name } from "./types.js";

const NAMES = `node_modules bower_components jspm_packages .pnpm-store .yarn-cache vendor Pods Carthage deps elm-stuff
  .venv venv .tox .nox .eggs __pypackages__ .pixi .bundle .dart_tool .pub-cache .terraform .direnv .devenv
  .cache .pytest_cache .mypy_cache .ruff_cache .hypothesis .gradle .turbo .nx .parcel-cache .vite .angular .sass-cache
  .eslintcache .zig-cache zig-cache .ccls-cache .clangd .stack-work .expo .docusaurus .astro .metals .bloop
  dist build target obj _build .build dist-newstyle zig-out DerivedData .next .nuxt .output .svelte-kit _site
  storybook-static coverage htmlcov .nyc_output playwright-report test-results`;

const REMADE = new Set(NAMES.split(/\s+/));
const REMADE_FORMS = /^(cmake-build-|bazel-|build[-_]|\.?venv[-_\d])|\.egg-info$/;

/** What npm, pnpm, Yarn, Python and Cargo leave in a folder that they make. */
const MARKS = [
  ".package-lock.json",
  ".modules.yaml",
  ".yarn-integrity",
  ".yarn-state.yml",
  "pyvenv.cfg",
  "CACHEDIR.TAG",
];

function mayBeRemade(name: Name): boolean {
  const part = lastPartOf(name);
  return REMADE.has(part) || REMADE_FORMS.test(part) || part === "env";
}

/** Git leaves out a folder in which it tracks a file. With no repository, the store reads the `.gitignore` files. */
async function ignoredIn(store: Store, repository: Name | undefined, folders: readonly Name[]): Promise<Name[]> {
  const from = repository ? repository.length + 1 : 0;
  // The `./` keeps a name that starts with a colon from being read as an option of git's.
  const input = joinRecords(folders.map((name) => `./${name.slice(from)}`));
  const args = ["check-ignore", "-z", "--stdin"];
  const asked = repository === undefined ? store.git(args, input) : store.gitIn(repository, args, input);
  // It fails if none is ignored.
  return splitRecords(await asked.catch(() => "")).map((name) => childOf(repository ?? "", name.slice(2)));
}

export async function findRemade(store: Store, folders: readonly Name[]): Promise<Set<Name>> {
  const has = (folder: Name, part: string): boolean => statOf(store.root, childOf(folder, part)) !== undefined;
  const remade = new Set<Name>();
  const toAsk = new Map<Name | undefined, Name[]>();
  for (const name of folders) {
    const part = lastPartOf(name);
    if (part === "__pycache__" || (mayBeRemade(name) && MARKS.some((mark) => has(name, mark)))) remade.add(name);
    else if (mayBeRemade(name) && part !== "env" && !has(name, ".git")) {
      const repository = [...foldersAbove(name), ""].find((folder) => has(folder, ".git"));
      toAsk.set(repository, [...(toAsk.get(repository) ?? []), name]);
    }
  }
  for (const [repository, names] of toAsk)
    for (const name of await ignoredIn(store, repository, names)) remade.add(name);
  return remade;
}
