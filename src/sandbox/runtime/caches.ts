// sandbox-runtime cannot show a project's own cache in the usual place, so programs are told where it is.
import type { Platform } from "../../paths/environment.js";
import type { Profile } from "../../policy/profile/types.js";
import { writableFolders } from "./config.js";

/** By the end of the usual folder's path. What follows a variable's name is a folder inside the cache. */
const VARIABLES: Record<string, Record<string, string>> = {
  "/.npm": { npm_config_cache: "" },
  // On macOS these would go to `~/Library/Caches`, whatever `XDG_CACHE_HOME` says.
  "/.cache": { XDG_CACHE_HOME: "", GOCACHE: "/go-build", PIP_CACHE_DIR: "/pip", YARN_CACHE_FOLDER: "/yarn" },
  "/go/pkg": { GOMODCACHE: "/mod" },
  "/.cargo/registry": { CARGO_HOME: "/home" },
  "/pnpm/store": { npm_config_store_dir: "", pnpm_config_store_dir: "" },
  "/.yarn/berry": { YARN_GLOBAL_FOLDER: "" },
  "/.bun/install/cache": { BUN_INSTALL_CACHE_DIR: "" },
  "/.gradle": { GRADLE_USER_HOME: "" },
  "/.nuget/packages": { NUGET_PACKAGES: "" },
};

/** Each area's `from` has to be made before the command starts. */
export function cacheVariables(profile: Profile, platform: Platform): Record<string, string> {
  const writable = writableFolders(profile, platform);
  return Object.fromEntries(
    profile.areas.flatMap(({ path, from }) => {
      const variables = Object.entries(VARIABLES).find(([end]) => path.endsWith(end))?.[1];
      if (!variables || from === undefined || !writable.includes(from)) return [];
      return Object.entries(variables).map(([name, inside]) => [name, from + inside]);
    }),
  );
}
