// Small programs that nearly every system has beside the coreutils.
import type { Command, Family } from "../../spec.js";
import { letters, spaced } from "../lists.js";
import { printer } from "./printing.js";
import { FACTS, reader, SUM_FLAGS } from "./reading.js";

/** Its other options choose a pager, a browser, a formatter or a configuration. */
const MANUAL: Command = {
  effect: "read", style: "gnu", operands: ["maybe-read"], help: ["--help", "--version", "-h", "-V"],
  variables: /^(MAN(PAGER|OPT|ROFFOPT|LESS)|PAGER|LESS\w*|GROFF_\w+)$/,
  flags: ["-a --all", "-f --whatis", "-k --apropos", "-K --global-apropos", "-w --where --path --location",
    "-W --where-cat",
    "-i --ignore-case", "-I --match-case", "--regex", "--wildcard", "--names-only", "--nh --no-hyphenation",
      "--nj --no-justification", "-7 --ascii"],
  values: ["-s -S --sections", "-L --locale", "-E --encoding"],
};
const DIGEST: Command = { ...FACTS, style: "clusters", flags: letters("qr"), values: ["-s", "-c"] };
const MANUAL_INDEX: Command = {
  flags: spaced("-a,--and -e,--exact -l,--long -r,--regex -v,--verbose -w,--wildcard"),
  values: spaced("-s,--sections,--section -L,--locale"),
  options: { "-C --config-file": { value: "read", effect: "unknown" } },
};
/** Each `cal` has its own letters. None takes a file, so a value may pass for an operand. */
const CALENDAR: Command = {
  flags: [...letters("ABbCdeHhJjMmNnopSsvwYy"), ...spaced("-NUM --monday --sunday --year --three --week --months")],
};

export const EVERYDAY: Family = {
  which: printer("which -a ls", { flags: spaced("-a,--all -p -s --skip-alias --skip-functions") }),
  whereis: printer("whereis -b ls", { flags: letters("abBflmMqsSu") }),
  whatis: printer("whatis --version", MANUAL_INDEX),
  apropos: printer("apropos --version", MANUAL_INDEX),
  manpath: { effect: "read", flags: ["-q", "-g", "-c", "-d"], examples: { read: ["manpath"] } },
  man: {
    ...MANUAL, inherited: { commands: "MANPAGER" },
    options: {
      "-P --pager": { value: (text) => (text === "cat" ? undefined : { scripts: [text] }) },
      "-l --local-file": { changes: { operands: ["read"] } },
      "-H --html": { value: "script", attached: true, effect: "run" },
    },
    examples: { read: ["man -w ls", "man -P cat 1 ls"], run: ["man -H ls"], unknown: ["man -C my.conf ls"] },
  },
  rev: reader("rev a.txt"),
  shasum: reader("shasum -a 256 a.txt", {
    ...FACTS, flags: [...SUM_FLAGS, ...spaced("-q -s -U -0 -v")], values: ["-a --algorithm"],
  }),
  md5: reader("md5 -q a.txt", DIGEST),
  sha1: reader("sha1 a.txt", DIGEST),
  sha256: reader("sha256 a.txt", DIGEST),
  sha512: reader("sha512 a.txt", DIGEST),
  bc: reader("bc -lq", {
    flags: spaced("-i,--interactive -l,--mathlib -q,--quiet -s,--standard -w,--warn -v"), values: ["-e --expression"],
    options: { "-f --file": { value: "read" } },
  }),
  cal: printer("cal -3", CALENDAR),
  ncal: printer("ncal -w", CALENDAR),
  clear: printer("clear -V", { flags: ["-x", "-V"], values: ["-T"] }),
  tput: printer("tput -T xterm cols", {
    flags: ["-x", "-V"], values: ["-T"],
    // These start the program that the terminal's description names.
    options: { "-S": { effect: "unknown" } },
    refine: ({ operands }) => (operands.some((name) => /^(init|reset)$/.test(name)) ? { effect: "run" } : undefined),
  }),
  locale: printer("locale -a", {
    flags: spaced("-a,--all-locales -m,--charmaps -c,--category-name -k,--keyword-name -v,--verbose"),
  }),
  getconf: printer("getconf PAGESIZE", { flags: ["-a"], values: ["-v"] }),
  uuidgen: printer("uuidgen -r", {
    flags: spaced("-r,--random -t,--time -m,--md5 -s,--sha1 -x,--hex -6 -7"),
    values: spaced("-n,--namespace -N,--name -C,--count"), options: { "-o": { value: "write" } },
  }),
  getopt: printer("getopt ab -a", {
    optionsFirst: true, flags: spaced("-a,--alternative -q,--quiet -Q,--quiet-output -T,--test -u,--unquoted"),
    values: spaced("-l,--longoptions -n,--name -o,--options -s,--shell"),
  }),
  mcookie: printer("mcookie", { options: { "-f --file": { value: "read" } } }),
  jot: printer("jot -r 5 -1 1", { dashedOperands: true, flags: letters("cnr"), values: letters("bpsw") }),
  hostname: {
    effect: "read", style: "gnu", operands: [() => ({ effect: "run" })], help: ["--help", "--version", "-h", "-V"],
    flags: ["-a --alias", "-A --all-fqdns", "-d --domain", "-f --fqdn --long", "-i --ip-address",
      "-I --all-ip-addresses",
      "-s --short", "-y --yp --nis", "-v --verbose"],
    options: { "-F --file": { value: "read", effect: "run" }, "-b --boot": { effect: "run" } },
    examples: { read: ["hostname -s"], run: ["hostname box", "hostname -F a.txt"] },
  },
};
