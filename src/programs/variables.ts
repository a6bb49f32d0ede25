// What setting a variable does to the commands that follow. A variable that belongs to one program is in its row.
import { once } from "../basics/once.js";
import type { Inherited } from "./spec.js";
import { SUMMARY } from "./summary.js";

const OF_NO_ONE_PROGRAM: readonly Inherited[] = [
  { commands: "PAGER|EDITOR|VISUAL|BROWSER", outputs: "SSLKEYLOGFILE" },
  // The system finds programs and libraries by these.
  { code: "PATH|PATHEXT|LD_\\w+|DYLD_\\w+|GCONV_PATH" },
  // These choose a config file, which may name programs.
  { code: "HOME|XDG_CONFIG_HOME" },
  // Those of the shell that runs the commands.
  {
    commands: "PROMPT_COMMAND",
    code: "BASH_ENV|ZDOTDIR|SHELLOPTS|BASHOPTS|BASH_FUNC_.*|BASH_CMDS|BASH_ALIASES|EXECIGNORE",
  },
];

function namesOf(kind: keyof Inherited): RegExp {
  const all = [...OF_NO_ONE_PROGRAM, ...SUMMARY.inherited];
  return new RegExp(`^(${all.flatMap((each) => each[kind] ?? []).join("|")})$`);
}

export const inheritedNames = once(() => ({
  commands: namesOf("commands"),
  outputs: namesOf("outputs"),
  code: namesOf("code"),
}));

/** The address in an assignment such as `https_proxy=…`. */
export const proxyIn = (assignment: string): string | undefined =>
  /^(?:https?|ftp|all)_proxy=(.+)/is.exec(assignment)?.[1];
