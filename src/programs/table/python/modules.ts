// The modules that only read. `python -m` is a runner, and a runner is never a read, so these become subcommands.
import type { Command, Family } from "../../spec.js";
import { type Word, wordAt } from "../../word.js";
import { when } from "../loads.js";
import { SEARCH_PATH } from "./loads.js";
import { PIP_READS, PIP_SETTINGS } from "./pip.js";

/** Stands for `-m` before such a module. Python itself refuses this option, so nobody gains by writing it. */
export const AS_MODULE = "--module";

/** Without `-m`, the name is that of a script, and so `--help` is no read either. */
const asModule = (sameAs: string, row: Command): Command => ({
  ...row, sameAs, help: [], refine: (given) => (given.has(AS_MODULE) ? row.refine?.(given) : { effect: "run" }),
});

const pipReads = Object.entries(PIP_READS).map(([name, row]) => [name, asModule(`pip ${name}`, row)]);

export const MODULES: Family = {
  "json.tool": asModule("json.tool", {
    effect: "read", style: "gnu", operands: ["read", "write"], values: ["--indent"],
    flags: ["--sort-keys", "--no-ensure-ascii", "--json-lines", "--tab", "--no-indent", "--compact", "-h --help"],
  }),
  site: asModule("site", { effect: "read", flags: ["--user-base", "--user-site"] }),
  platform: asModule("platform", { effect: "read", operands: ["text"], flags: ["--terse", "--nonaliased"] }),
  sysconfig: asModule("sysconfig", { effect: "read" }),
  calendar: asModule("calendar",
    { effect: "read", operands: ["text"], values: ["-w --width", "-m --months", "-t --type"] }),
  ast: asModule("ast", { effect: "read", operands: ["read"], flags: ["-a --include-attributes", "--no-type-comments"],
    values: ["-i --indent", "-m --mode"] }),
  tokenize: asModule("tokenize", { effect: "read", operands: ["read"], flags: ["-e --exact"] }),
  dis: asModule("dis", { effect: "read", operands: ["read"] }),
  pip: asModule("pip", { ...PIP_SETTINGS, effect: "read", subcommands: Object.fromEntries(pipReads),
    flags: [...(PIP_SETTINGS.flags ?? []), "-V --version", "-h --help"] }),
};

/** `-I` and `-P` keep the working directory out of the search path. */
export const MODULE_LOADS = when(({ has }) => has(AS_MODULE) && !has("-I", "-P"), SEARCH_PATH);

export function markReadingModule(words: readonly Word[]): readonly Word[] {
  const at = words.findIndex(({ text }, position) => position > 0 && !/^-[BEIPsSu]+$/.test(text));
  const [option, name, verb, more] = words.slice(at).map(({ text }) => text);
  if (option !== "-m" || !Object.hasOwn(MODULES, name ?? "")) return words;
  const isPipRead = Object.hasOwn(PIP_READS, verb ?? "") || (!more && /^(-V|--version|-h|--help)$/.test(verb ?? ""));
  return name === "pip" && !isPipRead ? words : words.map((word, i) => (i === at ? wordAt(word, AS_MODULE) : word));
}
