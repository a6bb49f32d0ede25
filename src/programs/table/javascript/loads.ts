// The files of a project through which the package managers run code or write.

import type { Family, Loaded } from "../../spec.js";
import { list } from "../lists.js";
import { alsoAt, could, mentions, plainText, through, when } from "../loads.js";

/** npm fills variables into keys too, so such a key may be any. Those that start with `//` belong to a registry. */
const COMPUTED_KEY = /^(?![ \t]*\/\/)[^=\n]*\$\{/m;
const namesCode = mentions("userconfig, globalconfig, onload-script, viewer, browser");
const npmrcRuns = (text: string): boolean =>
  namesCode(text) || COMPUTED_KEY.test(plainText(text)) || /^[ \t"']*git["' \t]*=/m.test(plainText(text));

/** Corepack may stand in for any manager, and takes from this file where to download it. */
const COREPACK = through("run", ".corepack.env");

/** npm puts its logs in these folders, and removes the old ones. */
const NPMRC = [through("run", ".npmrc", npmrcRuns), through("write", ".npmrc", mentions("logs-dir, cache")), COREPACK];

export const NPM_LOADS = alsoAt("--prefix", ...NPMRC);

/** A version that lacks a subcommand runs the package's script of that name, or an installed program. */
export const sameNamedScript = (subcommands: Family, inEveryVersion: string): Loaded => ({
  effect: "run",
  find(project, { subcommands: [given] }) {
    if (given === undefined || list(inEveryVersion).includes(given)) return undefined;
    const names = Object.keys(subcommands).map((key) => key.split(" ")).find(([first]) => first === given) ?? [];
    const hasScript = (text: string): boolean => {
      try {
        const { scripts } = JSON.parse(text);
        return names.some((name) => Object.hasOwn(scripts ?? {}, name));
      } catch {
        return true;
      }
    };
    return [
      ...project.nearby("package.json").filter((file) => could(file, hasScript)),
      ...["package.yaml", "package.json5", ...names.map((name) => `node_modules/.bin/${name}`)]
        .flatMap((path) => project.nearby(path)),
    ][0];
  },
});

const PNPM_SETTINGS = ".npmrc, pnpm-workspace.yaml";
const OTHER_REGISTRY =
  /(?<![\w:-])(@pnpm:)?registr(y|ies)["']?\s*[=:](?!\s*["']?https:\/\/registry\.npmjs\.org\/?["']?\s*$)/m;

/** pnpm downloads the version of itself that the package asks for, from the registry that the project names. */
const OWN_VERSION: Loaded = {
  effect: "run",
  find: (project, line) =>
    through("run", PNPM_SETTINGS, (text) => OTHER_REGISTRY.test(plainText(text))).find(project, line) &&
    through("run", "package.json", mentions("packageManager")).find(project, line),
};

export const pnpmLoads = (subcommands: Family): Loaded[] => alsoAt("--dir",
  through("run", ".pnpmfile.*"), OWN_VERSION, ...NPMRC,
  through("run", PNPM_SETTINGS,
    mentions("(global-?)?pnpmfile, config-?dependencies, npm-?path, use-?node-?version, node-?mirror")),
  through("run", "package.json", mentions("configDependencies")),
  through("write", PNPM_SETTINGS, mentions("(cache|state)-?dir")),
  sameNamedScript(subcommands, `list, why, outdated, audit, view, search, config, get, set, root, bin, store, help, run,
    exec, install, add, remove, update, publish`),
);

/** In `.yarnrc`, a line that starts with dashes adds an option to the command. */
const ADDS_OPTION = /^[ \t"]*--(?!(install|add|upgrade|remove)\.|(frozen-lockfile|ignore-[a-z]+|registry)\b)/m;
const READS_NO_MAP = list("why, info, help, npm, config, workspaces, explain, plugin");

export const yarnLoads = (subcommands: Family): Loaded[] => alsoAt("--cwd",
  through("run", ".yarnrc.yml", mentions("yarnPath, plugins, rcFilename")), COREPACK,
  through("run", ".yarnrc", (text) => mentions("yarn-?path, env")(text) || ADDS_OPTION.test(plainText(text))),
  through("write", ".yarnrc.yml", mentions("installStatePath")),
  sameNamedScript(subcommands, "why, info, bin, help, run, install, add, remove"),
  // To find a program by name, as it does for a subcommand that it lacks, Yarn loads its map of the packages.
  ...when(({ subcommands: [name] }) => name !== undefined && !READS_NO_MAP.includes(name), through("run", ".pnp.*js")),
);

/** A program that is installed for the user hands over to the project's own copy, even to print its version. */
export const handsOverTo = (packages: string): Loaded[] =>
  [through("run", list(packages).map((name) => `node_modules/${name}`).join(", "))];
