// The coreutils that print something and open no file of the user's.

import { isSecretName } from "../../../basics/secret-name.js";
import { UNKNOWN } from "../../../basics/unknown.js";
import { basenameOutput, dirnameOutput } from "../../languages/outputs.js";
import type { Command, Family, Given, Meaning } from "../../spec.js";
import { ANY_TEXT, ATTACHED } from "../common.js";
import { letters, spaced } from "../lists.js";
import { reader } from "./reading.js";

export const printer = (example: string, row: Command = {}): Command => reader(example, { operands: ["text"], ...row });

/** With no name, every variable is printed. */
export const printsVariables = ({ operands }: Given): Meaning =>
  operands.length === 0 || operands.some((name) => isSecretName(name) || name.includes(UNKNOWN))
    ? { effect: "secret" } : { printsVariables: operands };

export const PRINTING: Family = {
  basename: printer("basename -s -old.c src/main-old.c", {
    output: basenameOutput, spellsAPath: () => true,
    optionsFirst: true, flags: spaced("-a,--multiple -z,--zero"), options: { "-s --suffix": ANY_TEXT },
  }),
  dirname: printer("dirname src/main.c", { flags: ["-z --zero"], output: dirnameOutput, spellsAPath: () => true }),
  seq: printer("seq -s, 1 -0.5 -1", {
    dashedOperands: true, flags: ["-w --equal-width"], values: spaced("-f,--format -s,--separator -t"),
  }),
  sleep: printer("sleep 0"),
  yes: printer("yes --version", { dashedOperands: true }),
  expr: printer("expr 1 + -2", { dashedOperands: true }),
  factor: printer("factor 12", { flags: ["-h --exponents"] }),
  numfmt: printer("numfmt --to=iec 2048", {
    flags: spaced("--debug --grouping -z,--zero-terminated"),
    values: spaced(`
      -d,--delimiter --field --format --from --from-unit --invalid --padding --round --suffix --to --to-unit`),
    options: { "--header": ATTACHED },
  }),
  tr: printer("tr -s a-z -", {
    dashedOperands: true, flags: spaced("-c,-C,--complement -d,--delete -s,--squeeze-repeats -t,--truncate-set1 -u"),
  }),
  pathchk: printer("pathchk -p a.txt", { flags: spaced("-p -P --portability") }),
  whoami: printer("whoami"),
  logname: printer("logname --version"),
  id: printer("id -un", {
    flags: spaced("-a -A -F -p -P -g,--group -G,--groups -n,--name -r,--real -u,--user -z,--zero -Z,--context"),
  }),
  groups: printer("groups"),
  hostid: printer("hostid"),
  nproc: printer("nproc --all", { flags: ["--all"], values: ["--ignore"] }),
  tty: printer("tty -s", { flags: ["-s --silent --quiet"] }),
  uname: printer("uname -a", {
    flags: spaced(`
      -a,--all -s,--kernel-name -n,--nodename -r,--kernel-release -v,--kernel-version -m,--machine -p,--processor
      -i,--hardware-platform -o,--operating-system -K -U`),
    options: { "-S": { value: "text", effect: "run" } },
  }),
  pinky: printer("pinky -f", { flags: letters("bfhilpqsw") }),
  uptime: reader("uptime -p", { operands: ["maybe-read"], flags: spaced("-p,--pretty -s,--since -V") }),
  users: reader("users"),
  who: reader("who am i", {
    operands: ["maybe-read"],
    flags: spaced(`
      -a,--all -b,--boot -d,--dead -H,--heading -l,--login -m -p,--process -q,--count -r,--runlevel -s,--short -t,--time
      -T,-w,--mesg -u,--users --ips`),
  }),
  printenv: printer("printenv HOME", { flags: ["-0 --null"], refine: printsVariables,
    examples: { secret: ["printenv", "printenv -0", "printenv GITHUB_TOKEN"] } }),
  date: {
    effect: "read", style: "gnu", operands: ["text"],
    flags: ["-u --utc --universal", "-R --rfc-email --rfc-2822 --rfc-822", "-j", "-n", "--debug", "--resolution"],
    values: ["-d --date", "--rfc-3339", "-v", "-z"],
    options: {
      // On BSD these are a format and a number of seconds.
      "-f --file": { value: "maybe-read" }, "-r --reference": { value: "maybe-read" },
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
