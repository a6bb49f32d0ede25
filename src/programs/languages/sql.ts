// What SQL does. A statement is a read only if its form and all its functions are known to be.
import type { Effect, Meaning } from "../spec.js";
import { PLAIN_CALLS, READING_PRAGMAS, SETTING_PRAGMAS } from "./sql-words.js";

export type Dialect = "sqlite" | "postgres" | "mysql" | "duckdb";

/** A word in lower case, a mark such as `(`, or what stood between quotes. */
type Token = { kind: "word" | "mark" | "string" | "name"; text: string };
type Verdict = "write" | "destructive" | "secret" | "unknown";

const PIECE = /\s+|--[^\n\r]*|\/\*|'[^']*(?:''[^']*)*'|"[^"]*(?:""[^"]*)*"|`[^`]*`|[\w\u0080-\uffff]+|[\s\S]/y;

/** Cuts the text into words, marks, strings and comments. A quote or a `/*` that is never closed is a piece alone. */
function piecesOf(sql: string): string[] {
  // With this at hand, no search for the end of a comment can fail, so none reads the rest of the text in vain.
  const lastClose = sql.lastIndexOf("*/");
  const pieces: string[] = [];
  for (let at = 0; at < sql.length; ) {
    PIECE.lastIndex = at;
    const start = PIECE.exec(sql)?.[0] ?? sql.slice(at);
    const piece = start === "/*" && lastClose >= at + 2 ? sql.slice(at, sql.indexOf("*/", at + 2) + 2) : start;
    pieces.push(piece);
    at += piece.length;
  }
  return pieces;
}

/** Whether a dialect or a server's setting may end this string or comment at another place than we do. */
function isAmbiguous(text: string, dialect: Dialect): boolean {
  // A comment may nest, and MySQL runs what is in `/*! … */`.
  if (text.startsWith("/*")) return /^\/\*($|M?!|\+)|^\/\*.*\/\*/s.test(text);
  if (text.startsWith("--")) return dialect === "mysql" && /^--\S/.test(text);
  if (text[0] === "`" && dialect !== "mysql" && dialect !== "sqlite") return true;
  if (/^['"`]/.test(text)) return text.length === 1 || (dialect !== "sqlite" && /\\['"]/.test(text));
  return "\\$".includes(text) || (text === "#" && dialect === "mysql") || (text === "[" && dialect === "sqlite");
}

/** The server may read other statements than we do, as when a part is known only at run time. */
const isDoubtful = (pieces: readonly string[], dialect: Dialect): boolean =>
  pieces.some((text) => text.includes("\0") || isAmbiguous(text, dialect));

function statementsIn(pieces: readonly string[]): Token[][] {
  const statements: Token[][] = [[]];
  for (const text of pieces) {
    if (text === ";") statements.push([]);
    else if (text[0] === "'")
      statements.at(-1)?.push({ kind: "string", text: text.slice(1, -1).replaceAll("''", "'") });
    else if (/^["`]/.test(text)) statements.at(-1)?.push({ kind: "name", text: text.slice(1, -1) });
    else if (!/^(\s|--|\/\*)/.test(text))
      statements.at(-1)?.push({ kind: /^[\w\u0080-\uffff]/.test(text) ? "word" : "mark", text: text.toLowerCase() });
  }
  return statements.filter((tokens) => tokens.length > 0);
}

const QUERIES = /^(select|with|values|table|from|show|describe|desc|explain|summarize|pivot|unpivot|\()$/;
const CHANGES =
  /^(insert|update|delete|replace|merge|create|alter|grant|revoke|vacuum|reindex|analyze|comment|rename|refresh)$/;
const REACHES_OUT = /\b(function|procedure|extension|trigger|system|vacuum into|writefile|load_extension|edit)\b/i;
const HARMLESS = /^(begin|commit|end|rollback|use \w*|start transaction( read only)?|begin (transaction|read only))$/;
const SESSION =
  /^set (local |session )?(search_path|statement_timeout|lock_timeout|time zone|timezone|names|transaction read only)\b[^@]*$/;
const TO_OUTPUT = /^to stdout( (with|csv|header|format|text|delimiter|true|[(),]|))*$/;
const CREDENTIALS =
  /^(pg_shadow|pg_authid|pg_user_mappings?|pg_subscription|authentication_string|global_priv|passwords?|password_hash|passwd|api_keys?|secrets?)$/i;
const FILE_READERS =
  /^(read_(csv|csv_auto|json|json_auto|ndjson|parquet|text|blob)|parquet_(scan|schema|metadata)|sniff_csv|readfile)$/;

function hasUnknownCall(tokens: readonly Token[], dialect: Dialect): boolean {
  return tokens.some(({ kind, text }, at) => {
    if (kind === "mark" || tokens[at + 1]?.text !== "(" || tokens[at + 1]?.kind !== "mark") return false;
    const [before, schema] = [tokens[at - 1], tokens[at - 2]];
    if (kind !== "word" || (before?.text === "." && schema?.text !== "pg_catalog")) return true;
    // These name columns, as in `AS t(a, b)` and `WITH t(a) AS`.
    if (
      before?.kind === "word" &&
      (before.text === "as" || before.text === "recursive" || (at === 1 && before.text === "with"))
    )
      return false;
    // A path that is computed could be any file.
    if (FILE_READERS.test(text) && (dialect === "duckdb" || dialect === "sqlite"))
      return tokens[at + 2]?.kind !== "string" || !/^[,)]$/.test(tokens[at + 3]?.text ?? "");
    return !PLAIN_CALLS.has(text);
  });
}

function judgePragma(words: readonly string[]): Verdict[] {
  const [name = "", next] = words.slice(words[2] === "." ? 3 : 1);
  return READING_PRAGMAS.has(name) || (SETTING_PRAGMAS.has(name) && next === undefined) ? [] : ["write", "unknown"];
}

function judge(tokens: readonly Token[], dialect: Dialect): Verdict[] {
  const words = tokens.map(({ kind, text }) => (kind === "word" || kind === "mark" ? text : ""));
  const [verb = ""] = words;
  const line = words.join(" ");
  if (verb === "pragma") return judgePragma(words);
  // `COPY t TO STDOUT` prints what the table, or the query in brackets, holds.
  const end = words.indexOf("to");
  const isExport = verb === "copy" && (words[1] === "(" || !words.includes("from"));
  if (isExport && dialect === "postgres" && TO_OUTPUT.test(words.slice(end).join(" ")))
    return judge([{ kind: "word", text: "select" }, ...tokens.slice(1, end)], dialect);
  const calls: Verdict[] = hasUnknownCall(tokens, dialect) ? ["unknown"] : [];
  if (HARMLESS.test(line) || (SESSION.test(line) && (dialect !== "mysql" || !words.includes(",")))) return calls;
  const empties = /^(drop|truncate)\b|^alter .* drop /.test(line) || (verb === "delete" && !words.includes("where"));
  if (empties) return ["write", "destructive"];
  if (CHANGES.test(verb))
    return REACHES_OUT.test(line) || tokens.some(({ kind, text }) => kind === "name" && REACHES_OUT.test(text))
      ? ["write", "unknown"]
      : ["write"];
  if (!QUERIES.test(verb)) return ["unknown"];
  // Without ANALYZE, the statement is planned and not run.
  const optionsEnd = words.indexOf(")");
  const isPlan =
    verb === "explain" &&
    !/\b(analy[sz]e|pragma)\b/.test(line) &&
    tokens.every(({ kind }, at) => kind !== "name" || at > optionsEnd);
  const writes =
    /\b(insert(?! \()|update|delete|merge|into|create|drop|alter|copy|execute|refresh|pragma|lock in|for (key )?share|next value|nextval)\b/.test(
      line,
    );
  if (writes && verb !== "show" && !isPlan)
    return ["write", ...(/\b(outfile|dumpfile|copy)\b/.test(line) ? ["unknown" as const] : calls)];
  if (verb === "explain" && dialect === "duckdb" && !isPlan && !/^explain analy[sz]e (select|with|from) /.test(line))
    return ["unknown"];
  const isSecret =
    tokens.some(({ kind, text }) => kind !== "string" && CREDENTIALS.test(text)) ||
    /\* from mysql \. user\b|^show create user/.test(line);
  return isSecret ? ["secret", ...calls] : calls;
}

/** DuckDB takes a quoted path for a table, so whatever has a file's shape may be one. */
function filesIn(tokens: readonly Token[], dialect: Dialect): string[] {
  return tokens.flatMap(({ kind, text }, at) => {
    if (kind !== "string" && kind !== "name") return [];
    const isTable = dialect === "duckdb" && (/^(from|join)$/.test(tokens[at - 1]?.text ?? "") || /\.\w+$/.test(text));
    return isTable || FILE_READERS.test(tokens[at - 2]?.text ?? "") ? [text] : [];
  });
}

/** What the SQL adds to reading the database. */
export function readSql(sql: string, dialect: Dialect): Meaning {
  const pieces = piecesOf(sql);
  const statements = statementsIn(pieces);
  const write: Effect = dialect === "sqlite" || dialect === "duckdb" ? "write" : "remote-write";
  const verdicts = new Set(statements.flatMap((tokens) => judge(tokens, dialect)));
  const harm = verdicts.has("destructive") ? "deletes data from the database" : undefined;
  // `drop table $t` destroys something, whatever else it may do.
  if (isDoubtful(pieces, dialect)) return { effect: harm ? [write, "destructive", "unknown"] : ["unknown"], harm };
  const names = statements.flatMap((tokens) => filesIn(tokens, dialect));
  // A pattern could reach any file, unless it ends as a table of data does.
  const isOpen = (name: string): boolean => /[*?[{]/.test(name) && !/\.(csv|tsv|parquet)$/.test(name);
  if (names.some((name) => name.includes("://") || isOpen(name))) verdicts.add("unknown");
  return {
    effect: [...verdicts].map((verdict) => (verdict === "write" ? write : verdict)),
    harm,
    files: names.map((name) => ({ name, use: "maybe-read" })),
  };
}
