// What the clients of code hosts have in common.
import { UNKNOWN } from "../../../basics/unknown.js";
import { type Command, each, type Given, type GroupLine, type Meaning, type Option } from "../../spec.js";
import { ANY_TEXT, READS, taking, withGlobals } from "../common.js";

type Rows = Record<string, Command>;

/** A jq filter can print the environment, where the token is. */
const filter = (text: string): Meaning | undefined =>
  /(?<![.\w])env\b|\$ENV/.test(text) ? { effect: "secret" } : undefined;

export const JQ: Record<string, Option> = { "-q --jq": { value: filter } };
export const REMOTE_READ: Command = { effect: "remote-read", operands: ["text"], otherOptions: "harmless",
  options: JQ };
export const WEB: Record<string, Option> = { "-w --web": { effect: "run" } };
export const HOSTNAME: Option = { value: "host" };
export const CHANGE: Command = {
  effect: "remote-write", operands: ["text"], otherOptions: "harmless",
  values: ["-R --repo"],
  options: {
    ...each(["--title", "--body", "--notes", "--description", "--message"], ANY_TEXT),
    "-F --body-file --notes-file": { value: "maybe-read" }, "--env-file": { value: "read" },
    "--web": { effect: "run" }, "--editor": { effect: "run" },
  },
};
export const UPLOAD: Command = { ...CHANGE, operands: ["maybe-read"] };
export const DELETE: Command = {
  ...CHANGE, effect: ["remote-write", "destructive"], harm: "deletes it from the server for good", flags: ["-y --yes"],
};
export const DOWNLOAD: Command = {
  ...REMOTE_READ, effect: ["remote-read", "write"],
  options: { "-D --dir": { value: "write" }, "-O --output": { value: "write" }, "--path": { value: "write" } },
};
export const CLONE: Command = { effect: ["remote-read", "write"], operands: ["text", "write"],
  afterDashes: () => ({ effect: "unknown" }) };
export const AUTH_STATUS = taking(REMOTE_READ, "", "", { "-t --show-token": { effect: "secret" } });
export const CONFIG_GET: Command = {
  ...READS, values: ["-h --host"], operands: [(key) => (/token|secret/i.test(key) ? { effect: "secret" } : undefined)],
};

/** Alone, a group prints its help. */
export const repoGroup = (subcommands: Rows): Command =>
  withGlobals({ effect: "read", values: ["-R --repo"], subcommands });

/** For `fetches`: a plain read that names no host but the forge's own. A repository may be written `HOST/OWNER/NAME`. */
export function fromForge(forge: string): (line: GroupLine) => boolean {
  const isOwn = (text: string): boolean =>
    ["", "https://", "https://api."].some((start) => `${text}/`.startsWith(`${start}${forge}/`));
  const hasHost = (repo: string): boolean => /[:@]|\/.*\//.test(repo) || repo.includes(UNKNOWN);
  return ({ subcommands, operands, values, addresses, writesFiles }) => {
    if (writesFiles || subcommands.some((name) => /^(clone|checkout|co|download)$/.test(name))) return false;
    const repos = [...values("--repo"), ...(subcommands[0] === "repo" ? operands.slice(0, 1) : [])];
    const urls = operands.filter((text) => /^(\w+:)?\/\//.test(text));
    return [...addresses, ...urls, ...repos.filter(hasHost)].every(isOwn);
  };
}

export const changes = (verbs: string): Rows => each(verbs.split(" "), CHANGE);

const FIELDS = ["--raw-field", "--field", "--form"];

function graphql(given: Given): Meaning {
  const queries = given.values(...FIELDS).filter((field) => field.startsWith("query="));
  const texts = given.has("--input") ? given.input() : queries.flatMap((query) => (query === "query=@-" ? given.input() ?? query : query));
  if (texts?.some((text) => /\bmutation\b/.test(text))) return { instead: "remote-write" };
  // JSON can spell `mutation` with escapes.
  const isHidden = (text: string): boolean => text.includes(UNKNOWN) || /^query=@|\\u/.test(text);
  const isFromFile = given.values("--input").some((name) => name !== "-");
  return { instead: texts?.length && !isFromFile && !texts.some(isHidden) ? "remote-read" : ["remote-write",
    "unknown"] };
}

/** GitLab answers these with the values of CI variables, or with tokens. */
const SECRET_PATH = /\/(variables|triggers|secure_files|client_keys|terraform\/state)\b/;

function request(given: Given): Meaning | undefined {
  const [path = ""] = given.operands;
  const hasBody = given.has(...FIELDS, "--input");
  const method = given.values("--method").at(-1)?.toUpperCase() ?? (hasBody ? "POST" : "GET");
  if (given.values("--header").some((header) => /method-override/i.test(header))) return { instead: "remote-write" };
  if (method === "DELETE") return { instead: ["remote-write", "destructive"], harm: "deletes it from the server" };
  if (/^\/?graphql$/.test(path) && hasBody) return graphql(given);
  if (method !== "GET" && method !== "HEAD") return { instead: "remote-write" };
  // GitHub's variables are no secrets, but its alerts quote the secrets that it found.
  const isSecret = path.includes("secret-scanning/alerts") || (SECRET_PATH.test(path) && !/^\/?(repos|orgs)\//.test(path));
  return { hosts: path.includes("://") ? [path] : [], effect: isSecret ? "secret" : undefined };
}

function field(text: string): Meaning | undefined {
  const name = /^[^=]*=@(.+)/.exec(text)?.[1];
  return name && name !== "-" ? { files: [{ name, use: "read" }] } : undefined;
}

export const API: Command = {
  effect: "remote-read", operands: ["text"], refine: request,
  flags: ["-i --include", "--paginate", "--slurp", "--silent", "--verbose", "--allow-escape-sequences"],
  values: ["-X --method", "-f --raw-field", "-H --header", "-p --preview", "-t --template", "--cache", "--output"],
  options: {
    ...JQ, "-F --field": { value: field }, "--form": { value: field }, "--input": { value: "read" },
    "--hostname": HOSTNAME,
  },
};
