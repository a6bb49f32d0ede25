// Short ways to write a row's `loads`.
import type { Loaded, Project, ProjectFile } from "../spec.js";
import { list } from "./lists.js";

type Line = Parameters<Loaded["find"]>[1];
type Test = (text: string) => boolean;

/** A line with a comma stays: it may end a string that began above, and go on to another key. */
const COMMENT = /^[ \t]*[#;][^,\n\r]*$/gm;
const ESCAPE = /\\(?:x([\da-f]{2})|u(?:0000)?(00[\da-f]{2})|\r?\n\s*)/gi;

/** A file of TOML, YAML, JSON or INI without its comments. Where an escape could hide a word, both readings follow. */
export function plainText(text: string): string {
  const written = text.replace(COMMENT, "");
  const meant = written.replace(ESCAPE, (_, short?: string, long?: string) => {
    const code = short ?? long;
    return code ? String.fromCharCode(Number.parseInt(code, 16)) : "";
  });
  return meant === written ? written : `${written}\n${meant}`;
}

/**
 * A test for a file that has one of these words, each a regular expression. It looks for the word anywhere, so that it
 * does not depend on the file's syntax: a key may be quoted, dotted, inline, or in any section.
 */
export const mentions = (words: string) => (text: string): boolean =>
  new RegExp(`(?<!\\w-?)(${list(words).join("|")})(?![\\w-])`, "i").test(plainText(text));

/** The same for a TOML key, where the word alone is too common. `value` is how its value starts. */
export const setsKey = (keys: string, value?: string) => (text: string): boolean => {
  const after = value ? `=\\s*${value}` : "[=.\\]]";
  return new RegExp(`(?<![\\w-])(${list(keys).join("|")})["']*\\s*${after}`).test(plainText(text));
};

/** Whether the file could act. One that cannot be read could. */
export function could(file: ProjectFile, acts: Test): boolean {
  const text = file.text();
  return text === undefined || acts(text);
}

/** The program runs code, or writes, if one of these files is nearby. With `acts`, only if its text could make it. */
export const through = (effect: Loaded["effect"], names: string, acts?: RegExp | Test): Loaded => ({
  effect,
  find: (project) =>
    list(names).flatMap((name) => project.nearby(name))
      .find((file) => !acts || could(file, acts instanceof RegExp ? (text) => acts.test(text) : acts)),
});

/** The project's files count only on some lines. */
export const when = (applies: (line: Line) => boolean, ...loads: Loaded[]): Loaded[] =>
  loads.map(({ effect, find }) =>
    ({ effect, find: (project, line) => (applies(line) ? find(project, line) : undefined) }));

/** Stands for a file in this folder, to look beside. */
export const inside = (folder: ProjectFile): ProjectFile => ({ ...folder, path: `${folder.path}/_` });

const seenFrom = (project: Project, file: ProjectFile): Project => ({
  at: (path, beside = file) => project.at(path, beside),
  nearby: (path, beside = file) => project.nearby(path, beside),
});

/** The files count in the folders that these options name too, as for `npm --prefix`. */
export const alsoAt = (options: string, ...loads: Loaded[]): Loaded[] =>
  loads.map(({ effect, find }) => ({
    effect,
    find(project, line) {
      const neighbours = line.values(...list(options)).flatMap((folder) => project.at(`${folder}/*`).slice(0, 1));
      const views = [project, ...neighbours.map((file) => seenFrom(project, file))];
      return views.map((view) => find(view, line)).find(Boolean);
    },
  }));
