// The coreutils that read files. Where an option takes a value on only one of GNU and BSD, it is mostly left a flag, so
// that the word after it is still checked as a file.
import type { Command, Family } from "../../spec.js";
import { duWalk, lsWalk, showsNoText } from "../../walks/copies.js";
import { ATTACHED, INPUT, OUTPUT } from "../common.js";

export const reader = (example: string, row: Command = {}): Command => ({
  effect: "read", style: "gnu", operands: ["read"], otherOptions: "harmless",
  ...row,
  examples: { read: [example], ...row.examples },
});

/** It shows only facts about its files. */
const FACTS: Command = { walks: showsNoText };
/** It prints some of the lines that it is given. Which ones, we cannot tell. */
const PICKS: Command = { filters: ({ has }) => (has("-c", "-z") ? undefined : () => true) };

const LISTING: Command = {
  walks: lsWalk,
  flags: ["-R --recursive", "-a --all", "-A --almost-all", "-d --directory"],
  values: ["-I --ignore", "--hide", "--time-style", "--sort", "--time", "--format", "--block-size", "--width",
    "--tabsize",
    "--quoting-style", "--indicator-style"],
  options: { "--color": ATTACHED },
};
const ENCODER: Command = {
  values: ["-w --wrap", "-b --break"],
  // On macOS `-i` names the input, and for GNU it is a flag.
  options: { "-o --output": OUTPUT, "-i": { value: "peek", attached: true }, "--input": INPUT },
};
const SUMS = ["md5sum", "sha1sum", "sha224sum", "sha256sum", "sha384sum", "sha512sum", "sum"];

export const READING: Family = {
  ...Object.fromEntries(["cat", "tsort"].map((name) => [name, reader(`${name} /dev/null`)])),
  ...Object.fromEntries(["readlink", ...SUMS].map((name) => [name, reader(`${name} /dev/null`, FACTS)])),
  b2sum: reader("b2sum -l 128 a.txt", { values: ["-l --length"] }),
  cksum: reader("cksum a.txt", { values: ["-a --algorithm", "-l --length", "-o"] }),
  tac: reader("tac a.txt", { values: ["-s --separator"] }),
  wc: reader("wc -l a.txt", { ...FACTS, options: { "--files0-from": INPUT } }),
  comm: reader("comm -12 a.txt a.txt", { values: ["--output-delimiter"] }),
  realpath: reader("realpath --relative-to=src a.txt", { ...FACTS, values: ["--relative-to", "--relative-base"] }),
  df: reader("df -h .", { values: ["-B --block-size", "--type", "-x --exclude-type"],
    options: { "--output": ATTACHED } }),
  expand: reader("expand -t 4 a.txt", { values: ["-t --tabs"] }),
  unexpand: reader("unexpand -a a.txt", { values: ["-t --tabs"] }),
  fmt: reader("fmt -w 60 a.txt", { values: ["-w --width", "-g --goal", "--prefix"] }),
  fold: reader("fold -sw 60 a.txt", { values: ["-w --width"] }),
  pr: reader("pr -2 -t a.txt", {
    values: ["-h --header", "-l --length", "-w --width", "-W --page-width", "-o --indent", "-D --date-format", "-N"],
    options: { "-e": ATTACHED, "-i": ATTACHED, "-n": ATTACHED, "-s": ATTACHED, "-S": ATTACHED },
  }),
  ptx: reader("ptx a.txt", {
    values: ["-F", "-M", "-S", "-W", "-g", "-w"],
    options: { "-b --break-file": INPUT, "-i --ignore-file": INPUT, "-o --only-file": INPUT,
      "-G --traditional": { effect: "unknown" } },
    // The traditional form writes to its second operand.
    examples: { unknown: ["ptx -G a.txt b.txt"] },
  }),
  head: reader("head -5 a.txt", { ...PICKS, values: ["-n --lines", "-c --bytes"] }),
  tail: reader("tail -n +2 a.txt", {
    ...PICKS,
    values: ["-n --lines", "-c --bytes", "-b", "--pid", "-s --sleep-interval", "--max-unchanged-stats"],
    options: { "--follow": ATTACHED },
  }),
  ls: reader("ls -la src", LISTING),
  dir: reader("dir src", LISTING),
  vdir: reader("vdir src", LISTING),
  du: reader("du -sh .", {
    walks: duWalk,
    flags: ["-a --all", "-s --summarize"],
    values: ["-d --max-depth", "-B --block-size", "-t --threshold", "--exclude", "-I", "--time-style"],
    options: { "-X --exclude-from": INPUT, "--files0-from": INPUT, "--time": ATTACHED },
  }),
  stat: reader("stat -c %s a.txt", { ...FACTS, values: ["-c --format", "--printf", "--cached"] }),
  cut: reader("cut -d, -f1 data.csv", { values: ["-d --delimiter", "-f --fields", "-c --characters", "-b --bytes",
    "--output-delimiter"] }),
  paste: reader("paste -sd, a.txt", { values: ["-d --delimiters"] }),
  nl: reader("nl -ba a.txt", { values: ["-b", "-d", "-f", "-h", "-i", "-l", "-n", "-s", "-v", "-w"] }),
  join: reader("join -o 1.1 a.txt a.txt", { values: ["-t", "-1", "-2", "-j", "-o", "-e", "-a", "-v"] }),
  od: reader("od -An -tx1 a.txt", { values: ["-A --address-radix", "-j --skip-bytes", "-N --read-bytes", "-t --format",
    "-S"] }),
  dircolors: reader("dircolors -b"),
  base64: reader("base64 -w0 a.txt", { ...ENCODER, examples: { write: ["base64 -i a.txt -o b.txt"] } }),
  base32: reader("base32 a.txt", ENCODER),
  basenc: reader("basenc --base16 a.txt", { values: ["-w --wrap"] }),
  sort: reader("sort -t, -k2,2n data.csv", {
    ...PICKS,
    values: ["-k --key", "-t --field-separator", "-S --buffer-size", "--parallel", "--batch-size", "--sort"],
    options: {
      // It prints the files that the list names, and we do not see those.
      "--files0-from": { ...INPUT, effect: "unknown" },
      "--random-source": INPUT,
      "--check": ATTACHED,
      "-o --output": OUTPUT,
      "-T --temporary-directory": OUTPUT,
      "--compress-program": { value: "script" },
    },
    examples: { write: ["sort -uo a.txt a.txt", "sort --out=b.txt a.txt"] },
  }),
  shuf: reader("shuf -n 1 a.txt", {
    values: ["-n --head-count", "-i --input-range"],
    options: { "-o --output": OUTPUT, "--random-source": INPUT, "-e --echo": { changes: { operands: ["text"] } } },
    examples: { write: ["shuf -o b.txt a.txt"] },
  }),
  uniq: reader("uniq -c a.txt", {
    operands: ["read", "write"],
    values: ["-f --skip-fields", "-s --skip-chars", "-w --check-chars"],
    options: { "--group": ATTACHED, "--all-repeated": ATTACHED },
    examples: { write: ["uniq a.txt b.txt"] },
  }),
};
