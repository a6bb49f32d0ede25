// The project files through which Ansible runs code even when it only lists things.
import type { Given, Loaded, Project, ProjectFile } from "../../spec.js";

/** Ansible looks for its config in the working directory, and no higher. */
const configs = (project: Project, { values }: Given): ProjectFile[] =>
  ["ansible.cfg", ...values("--config")].flatMap((name) => project.at(name));

/** The paths in the settings whose keys fit, in any section. A value may go on in indented lines. */
function settings(config: ProjectFile, keys: RegExp): string[] {
  const entries = config.text()?.matchAll(/^[ \t]*(\w+)[ \t]*[=:](.*(?:\r?\n[ \t]+[^\s=]+\r?$)*)/gm) ?? [];
  return [...entries].flatMap(([, key = "", value = ""]) =>
    keys.test(key.toLowerCase()) ? value.replace(/\s;.*/g, "").split(/[:,@\n]/) : [],
  ).map((path) => path.trim().replace(/^["']|["']$/g, "").replace("{{CWD}}", ".")).filter(Boolean);
}

const pathsIn = (project: Project, config: ProjectFile, keys: RegExp): ProjectFile[] =>
  settings(config, keys).flatMap((path) => project.at(path, config));

const MOST_FILES = 2000;
/** A role's `files` are only copied, and a hidden folder such as `.git` is not loaded. */
const NOT_LOADED = /[\\/](files|\.[^\\/]*)$/;

/** The first file that acts, among these and in those that are folders. Past a limit, any may. */
function firstInTrees(
  project: Project,
  roots: readonly ProjectFile[],
  acts: (text: string, path: string) => boolean,
): ProjectFile | undefined {
  const files = new Map(roots.map((file) => [file.path, file]));
  for (const file of files.values()) {
    const text = file.text();
    const inside = text === undefined ? project.at(`${file.path}/*`) : [];
    if (files.size > MOST_FILES || acts(text ?? "", file.path)) return file;
    for (const each of inside) if (!NOT_LOADED.test(each.path)) files.set(each.path, each);
  }
  return undefined;
}

/** A file that has no text is a program, unless it is a folder with something in it. */
const isProgram = (project: Project, file: ProjectFile): boolean => {
  const text = file.text();
  return text === undefined ? project.at(`${file.path}/*`).length === 0 : /^(#!|.ELF)/.test(text);
};

const CODE_PATHS = /^(\w+_plugins|library|module_utils|collections_paths?|playbook_dir|home)$/;
const PASSWORD_FILES = /^(\w+_password_file|vault_identity_list)$/;

export const CONFIG: readonly Loaded[] = [
  {
    effect: "run",
    find: (project, line) => configs(project, line).find((config) =>
      config.text() === undefined ||
      settings(config, CODE_PATHS).some((path) => path.includes("$") || project.at(path, config).length > 0) ||
      pathsIn(project, config, PASSWORD_FILES).some((file) => isProgram(project, file))),
  },
  {
    effect: "write",
    find: (project, line) => configs(project, line).find((config) => settings(config, /^log_path$/).length > 0),
  },
];

/** A lookup such as `pipe` or `url` runs a command or reaches a host. These few only read. */
const PLAIN_LOOKUPS = "env|file|fileglob|first_found|template|vars|varnames|dict|items|list|ini|csvfile|subelements";
const ACTING_LOOKUP =
  new RegExp(String.raw`\b(lookup|query|q) *\((?!\s*\\?["']+(ansible\.builtin\.)?(${PLAIN_LOOKUPS})\\?["'])`);

/** A source may be a script, or name a plugin, which asks a cloud for its machines. */
export const INVENTORY: Loaded = {
  effect: "run",
  find(project, line) {
    const named = line.values("--inventory").filter((name) => !name.includes(","));
    const sources = line.has("--inventory")
      ? named.flatMap((name) => project.at(name))
      : configs(project, line).flatMap((config) => pathsIn(project, config, /^inventory$/));
    const isDynamic = (text: string): boolean => /^(#!|.ELF)|(^|[\n{,])\ufeff? *["']?plugin["']? *:/.test(text);
    return sources.find((file) => isProgram(project, file)) ?? firstInTrees(project, sources, isDynamic);
  },
};

const BESIDE_PLAYBOOK = ["*.y*ml", "*_plugins", "collections", "roles", "*vars", "tasks", "playbooks"];

/** Loading a playbook imports the plugins beside it and in its roles, and fills in some of its templates. */
export const PLAYBOOK: Loaded = {
  effect: "run",
  find(project, line) {
    const playbooks = line.operands.flatMap((name) => project.at(name));
    const roots = [
      ...playbooks.flatMap((playbook) => BESIDE_PLAYBOOK.flatMap((name) => project.at(name, playbook))),
      ...configs(project, line).flatMap((config) => pathsIn(project, config, /^roles_path$/)),
    ];
    const acts = (text: string, path: string): boolean =>
      /[\\/](\w+_plugins|ansible_collections)$/.test(path) || ACTING_LOOKUP.test(text);
    return playbooks.find((file) => file.text() === undefined) ?? firstInTrees(project, [...playbooks, ...roots], acts);
  },
};
