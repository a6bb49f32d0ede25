// Small programs that nearly every system has beside the coreutils.
import type { Command, Family } from "../../spec.js";
import { printer } from "./printing.js";
import { reader } from "./reading.js";

/** Its other options choose a pager, a browser, a formatter or a configuration. */
const MANUAL: Command = {
  effect: "read", style: "gnu", operands: ["peek"], help: ["--help", "--version", "-h", "-V"],
  variables: /^(MAN(PAGER|OPT|ROFFOPT|LESS)|PAGER|LESS\w*|GROFF_\w+)$/,
  flags: ["-a --all", "-f --whatis", "-k --apropos", "-K --global-apropos", "-w --where --path --location",
    "-W --where-cat",
    "-i --ignore-case", "-I --match-case", "--regex", "--wildcard", "--names-only", "--nh --no-hyphenation",
      "--nj --no-justification", "-7 --ascii"],
  values: ["-s -S --sections", "-L --locale", "-E --encoding"],
};
const DIGEST: Command = { style: "clusters", values: ["-s", "-c"] };

export const EVERYDAY: Family = {
  which: printer("which -a ls"),
  whereis: printer("whereis ls"),
  whatis: printer("whatis --version", { options: { "-C --config-file": { value: "read", effect: "unknown" } } }),
  apropos: printer("apropos --version", { options: { "-C --config-file": { value: "read", effect: "unknown" } } }),
  manpath: { effect: "read", flags: ["-q", "-g", "-c", "-d"], examples: { read: ["manpath"] } },
  man: {
    ...MANUAL,
    options: {
      "-P --pager": { value: (text) => (text === "cat" ? undefined : { scripts: [text] }) },
      "-l --local-file": { changes: { operands: ["read"] } },
      "-H --html": { value: "script", attached: true, effect: "run" },
    },
    examples: { read: ["man -w ls", "man -P cat 1 ls"], run: ["man -H ls"], unknown: ["man -C my.conf ls"] },
  },
  rev: reader("rev a.txt"),
  shasum: reader("shasum -a 256 a.txt", { values: ["-a --algorithm"] }),
  md5: reader("md5 -q a.txt", DIGEST),
  sha1: reader("sha1 a.txt", DIGEST),
  sha256: reader("sha256 a.txt", DIGEST),
  sha512: reader("sha512 a.txt", DIGEST),
  bc: reader("bc --version", { values: ["-e --expression"], options: { "-f --file": { value: "read" } } }),
  cal: printer("cal 2030"),
  ncal: printer("ncal -w"),
  clear: printer("clear -V"),
  tput: printer("tput -T xterm cols", {
    values: ["-T"],
    // These start the program that the terminal's description names.
    options: { "-S": { effect: "unknown" } },
    refine: ({ operands }) => (operands.some((name) => /^(init|reset)$/.test(name)) ? { effect: "run" } : undefined),
  }),
  locale: printer("locale -a"),
  getconf: printer("getconf PAGESIZE"),
  uuidgen: printer("uuidgen", { options: { "-o": { value: "write" } } }),
  getopt: printer("getopt ab -a"),
  mcookie: printer("mcookie", { options: { "-f --file": { value: "read" } } }),
  jot: printer("jot 5"),
  hostname: {
    effect: "read", style: "gnu", operands: [() => ({ effect: "run" })], help: ["--help", "--version", "-h", "-V"],
    flags: ["-a --alias", "-A --all-fqdns", "-d --domain", "-f --fqdn --long", "-i --ip-address",
      "-I --all-ip-addresses",
      "-s --short", "-y --yp --nis", "-v --verbose"],
    options: { "-F --file": { value: "read", effect: "run" }, "-b --boot": { effect: "run" } },
    examples: { read: ["hostname -s"], run: ["hostname box", "hostname -F a.txt"] },
  },
};
