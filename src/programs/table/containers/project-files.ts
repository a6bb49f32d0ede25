// The project files that make Compose, Kustomize and Helm fetch from an address, mostly by starting git.
import type { Given, Loaded, Project, ProjectFile } from "../../spec.js";
import { list } from "../lists.js";

/** As in `oci://a/b`, `git@example.com:a/b` and `github.com/a/b`. */
export const isRemote = (name: string): boolean => /^([\w+]+:(\/\/|:)|[\w.-]+@[\w.-]+[:/]|github\.com[:/])/i.test(name);

/** A variable, an alias or an escape may stand for an address. Kustomize may put a key and `=` before it. */
const mayBeRemote = (name: string): boolean => isRemote(name.replace(/^[\w.-]+=/, "")) || /^\*\w|[$\\]/.test(name);

const SCALAR = /"[^"]*"|'[^']*'|(?![-|>]\s|[&!])[^\s"',:[\]{}](?:[^,[\]{}:]|:(?!\s|$))*|[&!]\S*/g;

/** The scalars of a YAML or JSON text that are nested under one of these keys. On one line it may give too many. */
const scalarsUnder = (text: string, keys: string): string[] =>
  splitAt(text, keys).inside.flatMap((line) => line.match(SCALAR) ?? [])
    .map((each) => each.trim().replace(/^["']|["']$/g, ""));

/** Sorts the lines into what is nested under one of these keys and the rest, without comments. */
function splitAt(text: string, keys: string): { inside: string[]; outside: string[] } {
  const opening = new RegExp(`(?<![^\\s{,])["']?(${keys})["']?[ \\t]*:`, "i");
  const [inside, outside]: [string[], string[]] = [[], []];
  let depth = Infinity;
  for (const whole of text.replace(/^\ufeff/, "").split(/\r\n?|\n/)) {
    const line = whole.replace(/(^|\s)#.*/, "");
    const indent = line.search(/\S/);
    if (indent < 0) continue;
    if (indent > depth || (indent === depth && line[indent] === "-")) inside.push(line);
    else {
      const key = opening.exec(line);
      depth = key?.index ?? Infinity;
      if (key) inside.push(line.slice(key.index + key[0].length));
      outside.push(line);
    }
  }
  return { inside, outside };
}

type Step = (text: string, file: ProjectFile) => ProjectFile[] | "acts";

/** The first file that acts, or cannot be read, among these and all that they lead to. */
function firstActing(start: readonly ProjectFile[], step: Step): ProjectFile | undefined {
  const files = new Map(start.map((file) => [file.path, file]));
  for (const file of files.values()) {
    const text = file.text();
    const next = text === undefined ? "acts" : step(text, file);
    if (next === "acts") return file;
    for (const each of next) files.set(each.path, each);
  }
  return undefined;
}

/** A name may be that of a folder, which has no text. */
const documentsAt = (project: Project, name: string, beside: ProjectFile): ProjectFile[] =>
  project.at(name, beside).filter((file) => /\.(ya?ml|json)$/.test(name) || file.text() !== undefined);

const COMPOSE_FILES = list("compose.y*ml, compose.override.y*ml, docker-compose.y*ml, docker-compose.override.y*ml");

function composeFile(project: Project, { values }: Given, alsoActs?: RegExp): ProjectFile | undefined {
  const step: Step = (text, file) => {
    const names = scalarsUnder(text, "include|extends");
    if (names.some(mayBeRemote) || alsoActs?.test(text)) return "acts";
    return names.flatMap((name) => (name.includes("*") ? [] : documentsAt(project, name, file)));
  };
  const named = values("--file");
  if (named.length > 0) return firstActing(named.flatMap((name) => project.at(name)), step);
  const folder = values("--project-directory").at(-1) ?? ".";
  const files = COMPOSE_FILES.flatMap((name) => [...project.at(`${folder}/${name}`), ...project.nearby(name)]);
  // An environment file may name the compose files.
  for (const settings of [`${folder}/.env`, ...values("--env-file")].flatMap((name) => project.at(name))) {
    for (const [, value = ""] of settings.text()?.matchAll(/^[^#\n]*\bCOMPOSE_FILE *[=:] *["']?([^"'\s]+)/gm) ?? []) {
      if (/:\/\/|@|\$/.test(value)) return settings;
      files.push(...value.split(/[:;,]/).flatMap((name) => project.at(name)));
    }
  }
  return firstActing(files, step);
}

/** `include` and `extends` may name a git repository or a registry. */
export const COMPOSE_MODEL: Loaded = { effect: "run", find: (project, line) => composeFile(project, line) };

/** A service's `provider` is a program of the project's choice, and we cannot vouch that a dry run skips it. */
export const COMPOSE_DRY_RUN: Loaded = {
  effect: "run",
  find: (project, line) =>
    line.has("--dry-run") ? composeFile(project, line, /(?<![^\s{,])["']?provider["']? *:/) : undefined,
};

const KUSTOMIZATIONS = list("kustomization.y*ml, Kustomization");
const PLUGIN_KEYS = "generators|transformers|validators";
const FILE_KEYS =
  `resources|bases|components|path|crds|configurations|patchesStrategicMerge|files|envs?|${PLUGIN_KEYS}`;

/** Any file that a kustomization names may be an address. `folders` gives those that the line builds. */
export const kustomizations = (folders: (line: Given) => readonly string[]): Loaded => ({
  effect: "run",
  find(project, line) {
    const inside = (folder: string, beside?: ProjectFile): ProjectFile[] =>
      KUSTOMIZATIONS.flatMap((name) => project.at(`${folder}/${name}`, beside));
    return firstActing(folders(line).flatMap((folder) => inside(folder)), (whole, file) => {
      // A patch that is written in place is data, and has keys of the same names.
      const text = splitAt(whole, "patch|valuesInline").outside.join("\n");
      const names = scalarsUnder(text, FILE_KEYS);
      if (names.some(mayBeRemote)) return "acts";
      const configs = scalarsUnder(text, PLUGIN_KEYS).flatMap((name) => documentsAt(project, name, file));
      return [...configs, ...names.flatMap((name) => inside(name, file))];
    });
  },
});

/** Helm fetches what a chart's schema refers to, and a subchart's. */
export const CHART_SCHEMA: Loaded = {
  effect: "run",
  find(project, { operands, has }) {
    if (has("--skip-schema-validation")) return undefined;
    const schemas = (operands.length > 0 ? operands : ["."]).flatMap((chart) => [
      ...project.at(`${chart}/values.schema.json`),
      ...project.at(`${chart}/charts/*`).flatMap(({ path }) => project.at(`${path}/values.schema.json`)),
    ]);
    return firstActing(schemas, (text) => (/"\$ref"\s*:\s*"https?:/i.test(text) ? "acts" : []));
  },
};
