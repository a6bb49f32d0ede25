// The coreutils that print something and open no file of the user's.
import { isSecretName } from "../../../basics/secret-name.js";
import { UNKNOWN } from "../../../basics/unknown.js";
import type { Command, Family, Given, Meaning } from "../../spec.js";
import { reader } from "./reading.js";

export const printer = (example: string, row: Command = {}): Command => reader(example, { operands: ["text"], ...row });

/** With no name, every variable is printed. */
export const printsVariables = ({ operands }: Given): Meaning | undefined =>
  operands.length === 0 || operands.some((name) => isSecretName(name) || name.includes(UNKNOWN))
    ? { effect: "secret" } : undefined;

export const PRINTING: Family = {
  basename: printer("basename src/main.c .c"),
  dirname: printer("dirname src/main.c"),
  seq: printer("seq -s, 1 5"),
  sleep: printer("sleep 0"),
  yes: printer("yes --version"),
  expr: printer("expr 1 + 2"),
  factor: printer("factor 12"),
  numfmt: printer("numfmt --to=iec 2048"),
  tr: printer("tr --version"),
  pathchk: printer("pathchk -p a.txt"),
  whoami: printer("whoami"),
  logname: printer("logname --version"),
  id: printer("id -un"),
  groups: printer("groups"),
  hostid: printer("hostid"),
  nproc: printer("nproc --all"),
  tty: printer("tty --version"),
  uname: printer("uname -a", { options: { "-S": { value: "text", effect: "run" } } }),
  pinky: printer("pinky"),
  uptime: reader("uptime", { operands: ["peek"] }),
  users: reader("users"),
  who: reader("who am i", { operands: ["peek"] }),
  printenv: printer("printenv HOME", { refine: printsVariables,
    examples: { secret: ["printenv", "printenv -0", "printenv GITHUB_TOKEN"] } }),
  date: {
    effect: "read", style: "gnu", operands: ["text"],
    flags: ["-u --utc --universal", "-R --rfc-email --rfc-2822 --rfc-822", "-j", "-n", "--debug", "--resolution"],
    values: ["-d --date", "--rfc-3339", "-v", "-z"],
    options: {
      // On BSD these are a format and a number of seconds.
      "-f --file": { value: "peek" }, "-r --reference": { value: "peek" },
      "-I --iso-8601": { value: "text", attached: true },
      "-s --set": { value: "text", effect: "run" },
    },
    // An operand that is no format is the new time, unless BSD's `-j` says not to set it.
    refine: ({ has, operands }) => (!has("-j") && operands.some((text) => text[0] !== "+")
      ? { effect: "run" } : undefined),
    examples: { read: ["date -u +%F", "date -d yesterday -Iseconds"],
      run: ["date -s 12:00", "date 010112002030", "date --se=now"] },
  },
  stty: {
    effect: "read", operands: ["text"], flags: ["-a --all", "-g --save", "-e"], values: ["-F -f --file"],
    refine: ({ operands }) => (operands.every((text) => /^(size|speed)$/.test(text)) ? undefined : { effect: "run" }),
    examples: { read: ["stty --version"], run: ["stty raw"] },
  },
};
