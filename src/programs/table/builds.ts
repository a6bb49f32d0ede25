// For the `builds` of a row: which of its lines are the project's own tests, builds, linters and scripts.

import { UNKNOWN } from "../../basics/unknown.js";
import type { Builds, Command, GroupLine, Project } from "../spec.js";

/** These count even inside a word, as in `predeploy` and `publishToSonatype`. */
const STEMS = /deploy|publish|releas(e|ing)|upload|provision|destroy|teardown|roll-?(out|back)|migrat|secret|credential/i;

const WORDS = new RegExp(`^(pre|post|re|un)?(${[
  // It changes a service.
  "ship|push|promote|apply|sync|submit|send|notify|announce|upstream|launch|live|infra|terraform|tf|cdk|pulumi|k8s|helm",
  "kube|ssh|remote|pages|version|bump|tag|merge|commit|up|down|canary|distribute|notarize|pub|cloud|aws|gcp|azure",
  "restart|scale|rotate|backup|backfill|tunnel|ngrok|flyway|liquibase|alembic|ansible",
  // It loses data.
  "db|database|seed|drop|reset|wipe|nuke|purge|prune|delete|remove|rm|truncate|flush|restore|erase",
  // It downloads packages, or changes this machine.
  "install|setup|bootstrap|upgrade|download|link|sudo",
  // It handles credentials. `npm run env` prints the environment.
  "login|logout|token|tokens|password|passwords|keys|vault|decrypt|env|printenv|dotenv",
].join("|")})$`);

/** A place is only where a build is for, as in `build:prod`. Any other task is run against it. */
const PLACES = new RegExp(`^(${[
  "prod|production|prd|staging|stage|uat",
  "vercel|netlify|heroku|fly|firebase|wrangler|serverless|sls|surge|chromatic|supabase",
].join("|")})$`);

/** These download packages, but only as the whole name: `test:update` and `lint:deps` do not. */
const DOWNLOADS = /^((update|get|fetch)[-_:]?)?(deps|dependencies|tools)$|^(deps[-_:])?update$/i;

/** Whether a task's name says that it does more than build, check or run the project here. */
function saysMore(name: string): boolean {
  const words = name.replace(/([a-z])([A-Z])/g, "$1 $2").toLowerCase().split(/[^a-z\d]+/);
  const isBuild = /^(build|bundle|compile)$/.test(words[0] ?? "");
  return name.includes(UNKNOWN) || STEMS.test(name) || DOWNLOADS.test(name) ||
    words.some((word) => WORDS.test(word) || (!isBuild && PLACES.test(word)));
}

/** A variable such as make's `CC='a; b'` puts a command of the line's own into the recipe. */
const setsCode = (word: string): boolean => /^[^-][^=]*=/.test(word) && !/^(?!\.?SHELL)\w+=[\w./,:^+-]*$/.test(word);

/** Any word may name a task, as in `make test deploy` and `nx run-many -t deploy`. */
export const anyTask = ({ words }: GroupLine): boolean =>
  !words.some((word) => word !== "--release" && (saysMore(word) || setsCode(word)));

/** A script's argument may be a verb, as in `npm run cli -- deploy`. A test's name or a file's says nothing. */
const isTellingArgument = (word: string): boolean => /^[a-z:-]+$/.test(word) && word !== "--release" && saysMore(word);

/** The words after `--` are the script's own, unless its name is among them. */
export function oneScript({ words, operands }: GroupLine): boolean {
  const dashes = words.includes("--") ? words.indexOf("--") : words.length;
  const named = operands.filter((word, at) => at === 0 || words.indexOf(word) < dashes);
  return !named.some(saysMore) && !words.slice(dashes).some(isTellingArgument);
}

/** The same for a runner of several tasks. In mise, `:::` starts another. */
export function tasksThenArguments(line: GroupLine): boolean {
  const { words, operands: [first = ""] } = line;
  const dashes = words.indexOf("--");
  if (dashes < 0 || words.includes(":::") || words.indexOf(first) >= dashes) return anyTask(line);
  return anyTask({ ...line, words: words.slice(0, dashes) }) && !words.slice(dashes).some(isTellingArgument);
}

/** For a tool whose verbs have no rows. `""` stands for none. */
export const verbs = (...names: string[]) => ({ operands: [verb = ""] }: GroupLine): boolean => names.includes(verb);

/** It runs the project's own program, whose name and arguments are judged as a task's are. */
export const ownProgram = (line: GroupLine): boolean =>
  /^(\.(\/|$)|[\w-]+(\/[\w/-]+)?\.\w+$)/.test(line.operands[0] ?? "") && !line.operands[0]?.includes("..") && anyTask(line);

/** `npx` downloads what the project has not installed, and any version or package that the line names. */
export function installedTool({ rest: [name = ""], has }: GroupLine, project: Project): Builds {
  const isInstalled = /^\w[\w.-]*$/.test(name) && project.nearby(`node_modules/.bin/${name}`).length > 0;
  return isInstalled && !has("--package", "--call", "--shell-mode", "--global") && "inner";
}

/** In `pnpm lint` the word is a script if the project has one of that name, and otherwise a program. */
export function scriptOrTool(line: GroupLine, project: Project): Builds {
  const [name = ""] = line.rest;
  if (!/^\w[\w:-]*$/.test(name) || line.has("--shell-mode", "--eval", "--print")) return false;
  const manifest = line.has("--recursive", "--filter") ? undefined : project.nearby("package.json")[0]?.text();
  const isScript = manifest === undefined ? !line.startsKnownProgram
    : new RegExp(`"scripts"\\s*:\\s*\\{("(\\\\.|[^"\\\\])*"|[^"}])*?"${name}"\\s*:`).test(manifest);
  return isScript ? !saysMore(name) && !line.rest.some(isTellingArgument) : "inner";
}

export const building = (row: Command, builds: Command["builds"] = true): Command => ({ ...row, builds });
