// The commands that database clients take besides SQL, such as `.tables` and `\dt`.
import type { Meaning } from "../spec.js";
import { type Dialect, readSql } from "./sql.js";

const DOT_READS =
  /^\.(tables?|schema|fullschema|indexes|indices|databases|dbinfo|dump|headers?|mode|width|nullvalue|separator|timer|timeout|show|stats|changes|echo|eqp|bail|print|help|version|sha3sum|maxrows|maxwidth|quit|exit)(\s[^\0]*)?$/;
/** A backtick starts a shell, and a second backslash another command. */
const BACKSLASH_READS =
  /^\\(d[a-zA-Z]{0,4}(?<!deu)\+?|l(ist)?\+?|z|s[fv]\+?|x|a|t|timing|conninfo|encoding|pset(?!\s+pager\s+[^o])|echo|q|h|\?|c|connect)(\s[^`\\\0]*)?$/;

function readDot(line: string): Meaning {
  if (DOT_READS.test(line)) return {};
  const [, name = "", rest = ""] = /^\.(\w*)\s*(.*)/s.exec(line) ?? [];
  if (name === "shell" || name === "system") return { scripts: [rest] };
  const file = rest.replace(/^(['"])(.*)\1$/, "$2");
  if (/^(output|once)$/.test(name) && file[0] === "|") return { scripts: [file.slice(1)] };
  if (/^(output|once|backup|save|clone)$/.test(name) && /^[\w./~][^\s]*$/.test(file))
    return { files: [{ name: file, use: "write" }] };
  return {
    effect: "unknown",
    files: rest
      .split(/\s+/)
      .filter(Boolean)
      .map((word) => ({ name: word, use: "maybe-read" })),
  };
}

function readBackslash(line: string): Meaning {
  if (line.startsWith("\\!")) return { scripts: [line.slice(2)] };
  return BACKSLASH_READS.test(line) ? {} : { effect: "unknown" };
}

export const mergeMeanings = (meanings: readonly Meaning[]): Meaning => ({
  effect: meanings.flatMap(({ effect }) => effect ?? []),
  harm: meanings.find(({ harm }) => harm)?.harm,
  files: meanings.flatMap(({ files }) => files ?? []),
  scripts: meanings.flatMap(({ scripts }) => scripts ?? []),
});

/** What the text adds to reading the database. */
export function readClientScript(text: string, dialect: Dialect): Meaning {
  if (dialect === "mysql") {
    // The client acts on a line that starts with one of its own words, such as `system`.
    const hasCommand = /^[ \t\f\v]*(system|source|tee|pager|edit|delimiter|connect)\b/im.test(text);
    const sql = readSql(text.replace(/\\G/g, ";"), dialect);
    return hasCommand ? mergeMeanings([sql, { effect: "unknown" }]) : sql;
  }
  const [commandLine, readCommand] =
    dialect === "postgres" ? [/^[ \t]*(\\.*)$/m, readBackslash] : [/^[ \t]*(\..*)$/m, readDot];
  // If such a line is really inside a string, the SQL before it has an open quote, and is unknown.
  const parts = text.split(commandLine);
  const meanings = parts.map((part, at) => (at % 2 ? readCommand(part.trim()) : readSql(part, dialect)));
  // SQLite's shell skips a line that starts with `#`, and takes a lone `/` or `go` for a semicolon.
  if (/^[ \t\f\v]*(#|(\/|go)[ \t\f\v]*($|--|\/\*))/im.test(text)) meanings.push({ effect: "unknown" });
  return mergeMeanings(meanings);
}
