// cmd's own commands. Those that steer cmd itself, such as `cd`, `set` and `call`, are in src/shell/cmd/.
import { type Command, each, type Family, type Given, type Meaning, type Option } from "../../spec.js";
import { byWildcard, dirWalk } from "../../walks/windows.js";
import { rewriting, switches, withColon } from "./shared.js";

const builtin = (effect: Command["effect"], flags: string, more: Command = {}): Command =>
  ({ effect, style: "cmd", help: ["/?"], operands: ["text"], flags: switches(flags), ...more });

/** The colon may be left out, as in `/ad` and `/o-n`. */
const withColons = rewriting((text) => text.replace(/^(\/[aot])([a-z-]+)$/i, "$1:$2"));

const FORCE: Option = { sameAs: ["--force"] };
const RECURSIVE: Option = { sameAs: ["--recursive"] };

/** The new name is in the folder of the old one. */
function renamed({ operands: [old = "", name = ""] }: Given): Meaning {
  const doubt = /[*?]/.test(name) ? "the new names come from a wildcard" : undefined;
  return { files: [{ name: old.slice(0, Math.max(old.lastIndexOf("\\"), old.lastIndexOf("/")) + 1) + name, use: "write" }], doubt };
}

/** With one operand, the destination is the current folder. */
const TO_DESTINATION: Command = {
  last: "destination",
  refine: ({ operands }) => (operands.length === 1 ? { files: [{ name: "./", use: "destination" }] } : undefined),
};

const setsClock: Command["refine"] = ({ has }) => (has("/T") ? undefined : { effect: "run" });

export const CMD_BUILTINS: Family = {
  dir: builtin("read", "B C -C D L N P Q R S W X 4", {
    sameAs: "ls", operands: ["read"], defaults: ["."], options: withColon("A O T"), prepare: withColons,
    onlyLooks: "lists", onlyPrints: true, walks: dirWalk,
  }),
  type: builtin("read", "", { sameAs: "cat", operands: ["read"] }),
  // Given a folder, it deletes the files in it.
  "del erase": builtin("write", "P", {
    sameAs: "rm", operands: ["remove-tree"], approval: "exact", prepare: withColons,
    options: { ...withColon("A"), "/S": RECURSIVE, "/F": FORCE, "/Q": FORCE }, walks: byWildcard("change", "/S", true),
  }),
  "rd rmdir": builtin("write", "", {
    sameAs: "rm", operands: ["remove"], approval: "exact",
    options: { "/S": { ...RECURSIVE, changes: { operands: ["remove-tree"] } }, "/Q": FORCE },
  }),
  "md mkdir": builtin("write", "", { operands: ["write"], writesOnlyNamed: true }),
  copy: builtin("write", "A B D L N V Y -Y Z", {
    ...TO_DESTINATION, sameAs: "cp", operands: ["read"], writesOnlyNamed: true, walks: byWildcard("read", "/S", true),
  }),
  move: builtin("write", "Y -Y", { ...TO_DESTINATION, sameAs: "mv", operands: ["move"], replacesLinks: true }),
  "ren rename": builtin("write", "", { sameAs: "mv", operands: ["move", "text"], refine: renamed }),
  mklink: builtin("write", "D H J", { sameAs: "ln", operands: ["write", "both"], keepsContents: true }),
  echo: builtin("read", "", { dashedOperands: true, otherOptions: "harmless" }),
  ...each(["cls", "ver", "vol", "title", "color", "pause", "prompt", "verify", "break"], builtin("read", "")),
  ...each(["date", "time"], builtin("read", "T", { refine: setsClock })),
  ...each(["assoc", "ftype"], builtin("read", "", { refine: ({ operands }) => (operands.length > 1 ? { effect: "run" } : undefined) })),
};

export const NAMESAKES: Family = {
  find: builtin("read", "V C N I OFF OFFLINE", { first: "text", operands: ["read"] }),
  sort: builtin("read", "R UNIQUE", { operands: ["read"], options: { "/O /OUTPUT": { value: "write" } } }),
  timeout: builtin("read", "NOBREAK", { values: ["/T"] }),
};
