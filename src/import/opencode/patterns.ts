// One of OpenCode's patterns as ours.
import { isPathSurface } from "../../config/surfaces.js";
import type { Action } from "../../config/types.js";
import { commandPatterns } from "../commands.js";
import type { Note } from "../draft.js";
import { withChoices } from "../names.js";
import type { Bounds } from "./bounds.js";

const exactly = (patterns: string[]): Bounds => ({ atMost: patterns, atLeast: patterns });

/** OpenCode fills these in when it loads the file. */
const PLACEHOLDER = /\{(env|file):[^}]*\}/g;

const withKnownPlaces = (pattern: string): string =>
  pattern.replace(/(?<=^|\s)\{env:(HOME|USERPROFILE)\}(?=[\\/\s]|$)/g, "~");

function command(pattern: string, action: Action, note: Note): Bounds {
  const { commands, writtenFiles, isExact } = commandPatterns(pattern, action, note);
  return isExact || action === "allow" ? exactly(commands) : { atMost: [], atLeast: commands, writtenFiles };
}

function search(surface: string, action: Action, note: Note): Bounds {
  note(`it matches the search expression, so it ${action === "allow" ? "is left out" : `holds for every ${surface}`}`);
  return { atMost: [], atLeast: ["*"] };
}

function pathAtMost(surface: string, path: string, note: Note): string[] {
  if (surface === "external_directory") {
    // What is matched there is a file's directory, followed by `/*`.
    if (path.endsWith("*")) return [path.endsWith("/*") ? path : `${path}/*`];
    note("OpenCode only matches dir/* there, so it is left out");
    return [];
  }
  if (path.startsWith("./")) {
    note('in OpenCode no path starts with "./", so it is left out');
    return [];
  }
  // We also match the absolute path, where a leading wildcard could reach into the names of the project's parents.
  return [/^(\?|\*.*[*?/])/.test(path) ? `./${path}` : path];
}

function path(surface: string, pattern: string, action: Action, note: Note): Bounds {
  const plain = pattern.replaceAll("\\", "/").replace(/\*{2,}/g, "*");
  if (plain === "*") return exactly(["*"]);
  const atMost = pathAtMost(surface, plain, action === "allow" ? note : () => undefined);
  if (action === "allow") return { atMost, atLeast: [] };
  // Whoever names a directory means what is in it. A class is plain text there, which `?` still matches.
  const atLeast = withChoices(plain, note)
    .map((each) => each.replace(/\[(?=\w-\w\])/g, "?"))
    .flatMap((each) => (/\*$|[^/]\.[^/]*$/.test(each) ? [each] : [each, `${each.replace(/\/$/, "")}/*`]));
  return { atMost: atLeast.includes(plain) ? atMost : [], atLeast };
}

function ofPlainText(surface: string, pattern: string, action: Action, note: Note): Bounds {
  if (pattern === "*") return exactly(["*"]);
  if (surface === "bash") return command(pattern, action, note);
  if (surface === "grep" || surface === "find") return search(surface, action, note);
  return isPathSurface(surface) ? path(surface, pattern, action, note) : exactly([pattern]);
}

export function boundsOn(surface: string, written: string, action: Action, note: Note): Bounds {
  const homely = withKnownPlaces(written);
  const pattern = isPathSurface(surface) ? homely.replace(/^\{env:(TMPDIR|TEMP|TMP)\}(?=[\\/])/, "$TMPDIR") : homely;
  // Unlike these, a variable that we do not know is plain text, and cannot start a path.
  const unknown = isPathSurface(surface)
    ? /^(%\w+%|\$(?!\{?(HOME|TMPDIR)\b)\{?[A-Z_]+\}?)(?=[\\/]|$)/.exec(pattern)
    : null;
  const [variable] = pattern.match(PLACEHOLDER) ?? unknown ?? [];
  if (variable === undefined) return ofPlainText(surface, pattern, action, note);
  note(`the value of ${variable} is not known, so it ${action === "allow" ? "is left out" : "holds for any value"}`);
  if (action === "allow") return { atMost: [], atLeast: [] };
  return {
    ...ofPlainText(surface, pattern.replace(variable, "*").replace(PLACEHOLDER, "*"), action, note),
    atMost: [],
  };
}
