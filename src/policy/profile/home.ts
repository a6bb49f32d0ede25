// What a build needs from the hidden home directory: programs, git's settings and somewhere to cache.
import type { Disk } from "../../paths/disk.js";
import { folderOf, isAtOrBelow } from "./layout.js";
import type { Area, Surroundings } from "./types.js";

export const HOME = "the home directory";

/** Where version managers keep what their programs on `PATH` start. */
const TOOLCHAINS = [
  ...[".rustup", ".local/lib", ".local/pipx", ".tool-versions", ".config/mise", ".local/state/mise"],
  ...["pipx", "uv/python", "uv/tools", "mise", "fnm", "rbenv", "gem/ruby"].map((name) => `.local/share/${name}`),
  ...["Java/JavaVirtualMachines", "Application Support/fnm", "Application Support/pipx"].map(
    (name) => `Library/${name}`,
  ),
];

const GIT_SETTINGS = /^\.git(config|ignore|attributes|message)/;

/** Each is replaced by the project's own, so that a command cannot spoil what other projects build from. */
const CACHES = [
  ...[".npm", ".cache", "go/pkg", ".cargo/registry", ".cargo/git", ".local/share/pnpm/store", ".yarn/berry"],
  ...[".bun/install/cache", ".m2/repository", ".gradle", ".nuget/packages"],
];

/** Browsers that test tools have downloaded. They show through the project's own `.cache`, since they are large. */
const BROWSERS = [".cache", "Library/Caches"].flatMap((cache) =>
  ["ms-playwright", "puppeteer", "Cypress"].map((name) => `${cache}/${name}`),
);

const PLAYWRIGHT_DOWNLOAD = /^(\.links|(chromium|firefox|webkit|ffmpeg|android)[\w.-]*-\d+)$/;

/** These lie beside programs or settings that are shown. */
export const CREDENTIALS = [
  ".cargo/credentials",
  ".cargo/credentials.toml",
  ".gem/credentials",
  ".config/git/credentials",
];

/** They hold many programs' data, so none is any one program's install. */
const SHARED = /^(\/\.(local(\/share|\/state)?|config|cache)|\/Library(\/Application Support|\/Caches)?)?$/;

/** `~/.nvm/versions/node/v22` for its `bin`, but for `~/.local/bin` only that. */
function installOf(folder: string, home: string, agentDir: string): string[] {
  const isShared = (path: string): boolean => SHARED.test(path.slice(home.length)) || isAtOrBelow(agentDir, path);
  const root = /^(.*\/node_modules)\//.exec(folder)?.[1] ?? folder.replace(/\/(s?bin|shims|condabin)$/, "");
  return [root, folder].filter((path) => isAtOrBelow(path, home) && !isShared(path)).slice(0, 1);
}

function toolchains(disk: Disk, home: string, agentDir: string, programFolders: readonly string[]): string[] {
  const installs = programFolders.flatMap((folder) => {
    const real = disk.resolve(folder).path;
    if (!isAtOrBelow(real, home) && !isAtOrBelow(folder, home)) return [];
    const [own] = installOf(real, home, agentDir);
    // A link in `~/.local/bin` leads to a program that is installed elsewhere, or to a script in some other project.
    const linked = disk.listByKind(real).links.flatMap((name) => {
      const { path } = disk.resolve(`${real}/${name}`);
      if (!isAtOrBelow(path, home) || (own !== undefined && isAtOrBelow(path, own))) return [];
      return /\/(bin|node_modules)\//.test(path) ? installOf(folderOf(path), home, agentDir) : [path];
    });
    // The name on `PATH` may itself lead through a link.
    const named = own !== undefined || !isAtOrBelow(real, home) ? [folder] : [];
    return [...(own === undefined ? [] : [own]), ...named, ...linked];
  });
  return [...new Set([...installs, ...TOOLCHAINS.map((path) => `${home}/${path}`)])];
}

function browsers(disk: Disk, home: string): Area[] {
  const folders = BROWSERS.map((name) => `${home}/${name}`).filter((path) => disk.resolve(path).kind === "directory");
  // Playwright's MCP server keeps its browsers' profiles, and so their logins, beside the downloads.
  const others = folders
    .filter((folder) => folder.endsWith("/ms-playwright"))
    .flatMap((folder) =>
      disk.list(folder).flatMap((name) => (PLAYWRIGHT_DOWNLOAD.test(name) ? [] : `${folder}/${name}`)),
    )
    .filter((path) => disk.kind(path) === "directory")
    .map((path): Area => ({ path, access: "hidden", why: "browsers' profiles" }));
  return [...folders.map((path): Area => ({ path, access: "read", why: "downloaded browsers" })), ...others];
}

/** `changeable` are the areas that commands write to. A link there, as in `.venv/bin`, may be a command's own work. */
export function homeAreas(
  disk: Disk,
  agentDir: string,
  surroundings: Surroundings,
  changeable: readonly Area[],
): Area[] {
  const { caches } = surroundings;
  const roots = changeable.map(({ path }) => disk.resolve(path).path);
  const isFixed = (path: string): boolean =>
    path === "/" || (!roots.some((root) => isAtOrBelow(disk.resolve(path).path, root)) && isFixed(folderOf(path)));
  const programFolders = surroundings.programFolders.filter(isFixed);
  const home = disk.resolve(disk.home).path;
  if (home === "/") return [];
  const settings = [...disk.list(home).filter((name) => GIT_SETTINGS.test(name)), ".config/git"];
  const shown = (paths: readonly string[], why: string): Area[] =>
    paths.filter((path) => disk.resolve(path).kind).map((path) => ({ path, access: "read", why, search: "top" }));
  const cacheArea = (path: string): Area => ({
    path: `${home}/${path}`,
    access: "write",
    why: "a cache of this project's own",
    from: `${caches}/${path.replace(/^\./, "").replaceAll("/", "-")}`,
  });
  return [
    { path: home, access: "hidden", why: HOME },
    ...shown(toolchains(disk, home, disk.resolve(agentDir).path, programFolders), "a toolchain"),
    ...shown(
      settings.map((name) => `${home}/${name}`),
      "git's settings",
    ),
    ...browsers(disk, home),
    ...(caches === undefined ? [] : CACHES.map(cacheArea)),
    // A command that could write there could turn a cache into a link to any folder.
    ...(caches === undefined
      ? []
      : [{ path: folderOf(caches), access: "hidden", why: "all projects' caches" } as const]),
  ];
}
