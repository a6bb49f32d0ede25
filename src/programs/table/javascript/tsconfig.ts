// Whether a project's tsconfig makes `tsc --noEmit` write. An incremental build keeps a file, at any path that it
// names.
import { type ParseError, parse } from "jsonc-parser";
import { isRecord } from "../../../basics/records.js";
import type { Loaded, Project, ProjectFile } from "../../spec.js";

type Json = Record<string, unknown>;

const MOST_FILES = 32;

function jsonIn(file: ProjectFile | undefined): Json | undefined {
  const errors: ParseError[] = [];
  const text = file?.text();
  if (text === undefined) return undefined;
  const value: unknown = parse(text, errors, { allowTrailingComma: true, allowEmptyContent: true }) ?? {};
  return errors.length === 0 && isRecord(value) ? value : undefined;
}

/** The file that an `extends` names. */
function baseOf(name: string, from: ProjectFile, project: Project): ProjectFile | undefined {
  const spellings = (path: string): string[] => (path.endsWith(".json") ? [path] : [path, `${path}.json`]);
  if (/^(\.\.?)?\//.test(name)) return spellings(name).flatMap((path) => project.at(path, from))[0];
  const [, packageName, rest = ""] = /^((?:@[^/]+\/)?[^/]+)(.*)$/.exec(name) ?? [];
  const [manifest] = project.nearby(`node_modules/${packageName}/package.json`, from);
  const { exports, tsconfig = "tsconfig.json" } = jsonIn(manifest) ?? {};
  const unexported = rest ? `.${rest}` : tsconfig;
  const target = isRecord(exports) ? exports[`.${rest}`] : (exports ?? unexported);
  if (!manifest || typeof target !== "string") return undefined;
  return spellings(target).flatMap((path) => project.at(path, manifest)).at(-1);
}

/** The compiler's options, with those that the file inherits. Undefined if any of the files cannot be read. */
function optionsIn(file: ProjectFile | undefined, project: Project, opened: ProjectFile[] = []): Json | undefined {
  const config = file && opened.push(file) <= MOST_FILES ? jsonIn(file) : undefined;
  if (!file || !config) return undefined;
  const bases = [config.extends ?? []].flat().map((name) =>
    optionsIn(baseOf(String(name), file, project), project, opened));
  return bases.includes(undefined) ? undefined : Object.assign({}, ...bases, config.compilerOptions);
}

/** Stands for `--incremental false`. tsc itself refuses this option, so nobody gains by writing it. */
export const NOT_INCREMENTAL = "--notIncremental";

export const TSCONFIG: Loaded = {
  effect: "write",
  find(project, { has, values, operands }) {
    // Given files to check, it does not use the config.
    if (!has("--noEmit") || (operands.length > 0 && !has("--project"))) return undefined;
    const named = (name: string): ProjectFile[] => [
      ...project.at(`${name}/tsconfig.json`),
      ...project.at(name).filter((file) => name.endsWith(".json") || file.text() !== undefined),
    ];
    const configs = has("--project") ? values("--project").flatMap(named) : project.nearby("tsconfig.json").slice(0, 1);
    return configs.find((file) => {
      const options = optionsIn(file, project);
      if (!options) return true;
      const { incremental, composite, generateTrace, generateCpuProfile, pprofDir } = options;
      return (incremental && !has(NOT_INCREMENTAL)) || composite || generateTrace || generateCpuProfile || pprofDir;
    });
  },
};
