// The coreutils that read files. Where an option takes a value on only one of GNU and BSD, it is a flag or takes only
// an attached value, so that the word after it is still checked as a file.

import type { Command, Family, Option } from "../../spec.js";
import { duWalk, lsWalk, showsNoText } from "../../walks/copies.js";
import type { Word } from "../../word.js";
import { ATTACHED, INPUT, OUTPUT } from "../common.js";
import { all, byName, letters, spaced } from "../lists.js";

export const reader = (example: string, row: Command = {}): Command => ({
  effect: "read", style: "gnu", operands: ["read"], otherOptions: "harmless",
  ...row,
  examples: { read: [example], ...row.examples },
});

/** It shows only facts about its files. */
export const FACTS: Command = { walks: showsNoText };
/** Those facts do not depend on what the files hold, as a checksum does. */
const LOOKS: Command = { ...FACTS, onlyLooks: "describes" };
/** It prints some of the lines that it is given. Which ones, we cannot tell. */
const PICKS: Command = { filters: ({ has }) => (has("-c", "-z") ? undefined : () => true) };

/** The old form `-100c` counts bytes, and that `c` takes no value. */
const withoutUnit = (words: readonly Word[]): readonly Word[] =>
  words.map((word, at) => (at === 1 && /^-\d+[bcl]/.test(word.text)
    ? { ...word, text: word.text.replace(/[bcl]/, "") } : word));

const ZERO = "-z --zero-terminated";
const ENDS = ["-NUM", "-q --quiet --silent", "-v --verbose", ZERO];

const LISTING: Command = {
  walks: lsWalk, onlyLooks: "lists",
  flags: [...letters("cCefFglmoOpPStTuUvwWxXy@%,"), ...spaced(`
    -NUM -a,--all -A,--almost-all -b,--escape -B,--ignore-backups -d,--directory -D,--dired -G,--no-group
    -h,--human-readable -H,--dereference-command-line -i,--inode -k,--kibibytes -L,--dereference -n,--numeric-uid-gid
    -N,--literal -q,--hide-control-chars -Q,--quote-name -r,--reverse -R,--recursive -s,--size -Z,--context --author
    --file-type --full-time --group-directories-first --si --show-control-chars --zero
    --dereference-command-line-symlink-to-dir`)],
  values: spaced(`
    -I,--ignore --hide --time-style --sort --time --format --block-size --width --tabsize --quoting-style
    --indicator-style`),
  options: all<Option>("--color, --classify, --hyperlink", ATTACHED),
};
const DECODING = spaced("-d,-D,--decode --ignore-garbage");
const ENCODER: Command = {
  flags: DECODING,
  values: ["-w --wrap", "-b --break"],
  // On macOS `-i` names the input, and for GNU it is a flag.
  options: { "-o --output": OUTPUT, "-i": { value: "maybe-read", attached: true }, "--input": INPUT },
};

export const SUM_FLAGS = spaced(`
  -b,--binary -c,--check -t,--text -w,--warn -z,--zero --tag --ignore-missing --quiet --status --strict`);
const SUMS = ["md5sum", "sha1sum", "sha224sum", "sha256sum", "sha384sum", "sha512sum"];

export const READING: Family = {
  cat: reader("cat -nA a.txt", {
    flags: [...letters("eltu"), ...spaced(`
      -A,--show-all -b,--number-nonblank -E,--show-ends -n,--number -s,--squeeze-blank -T,--show-tabs
      -v,--show-nonprinting`)],
  }),
  tsort: reader("tsort /dev/null", { flags: letters("dlq") }),
  readlink: reader("readlink -f a.txt", {
    ...LOOKS,
    flags: spaced(`
      -f,--canonicalize -e,--canonicalize-existing -m,--canonicalize-missing -n,--no-newline -q,--quiet -s,--silent
      -v,--verbose -z,--zero`),
  }),
  ...byName(SUMS, (name) => reader(`${name} --tag a.txt`, { ...FACTS, flags: SUM_FLAGS })),
  sum: reader("sum -r a.txt", { ...FACTS, flags: ["-r", "-s --sysv"] }),
  b2sum: reader("b2sum -l 128 a.txt", { ...FACTS, flags: SUM_FLAGS, values: ["-l --length"] }),
  cksum: reader("cksum a.txt", {
    ...FACTS, flags: [...SUM_FLAGS, ...spaced("--untagged --base64 --raw")],
    values: spaced("-a,--algorithm -l,--length -o"),
  }),
  tac: reader("tac a.txt", { flags: spaced("-b,--before -r,--regex"), values: ["-s --separator"] }),
  wc: reader("wc -l a.txt", {
    ...FACTS, flags: spaced("-c,--bytes -m,--chars -l,--lines -L,--max-line-length -w,--words -h"), values: ["--total"],
    options: { "--files0-from": INPUT },
  }),
  comm: reader("comm -12 a.txt a.txt", {
    flags: [...spaced("-1 -2 -3 -i --check-order --nocheck-order --total"), ZERO], values: ["--output-delimiter"],
  }),
  realpath: reader("realpath -m --relative-to=src a.txt", {
    ...LOOKS,
    flags: spaced(`
      -e,--canonicalize-existing -m,--canonicalize-missing -L,--logical -P,--physical -q,--quiet -z,--zero
      -s,--strip,--no-symlinks`),
    values: ["--relative-to", "--relative-base"],
  }),
  df: reader("df -hT .", {
    ...FACTS,
    flags: [...letters("bcgIkmntvY,"), ...spaced(`
      -a,--all -h,--human-readable -H,--si -i,--inodes -l,--local -P,--portability -T,--print-type --total --sync
      --no-sync`)],
    values: spaced("-B,--block-size --type -x,--exclude-type"), options: { "--output": ATTACHED },
  }),
  expand: reader("expand -t 4 a.txt", { flags: ["-NUM", "-i --initial"], values: ["-t --tabs"] }),
  unexpand: reader("unexpand -a a.txt", { flags: spaced("-NUM -a,--all --first-only"), values: ["-t --tabs"] }),
  fmt: reader("fmt -w 60 a.txt", {
    flags: spaced("-NUM -c,--crown-margin -s,--split-only -t,--tagged-paragraph -u,--uniform-spacing -m -n"),
    values: spaced("-w,--width -g,--goal --prefix"), options: { "-p": ATTACHED },
  }),
  fold: reader("fold -sw 60 a.txt", { flags: spaced("-NUM -b,--bytes -s,--spaces"), values: ["-w --width"] }),
  pr: reader("pr -2 -t a.txt", {
    flags: spaced(`
      -NUM -a,--across -c,--show-control-chars -d,--double-space -F,-f,--form-feed -J,--join-lines -m,--merge
      -r,--no-file-warnings -t,--omit-header -T,--omit-pagination -v,--show-nonprinting`),
    values: spaced(`
      -h,--header -l,--length -w,--width -W,--page-width -o,--indent -D,--date-format -N,--first-line-number
      --columns`),
    options: all<Option>(`-e --expand-tabs, -i --output-tabs, -n --number-lines, -s --separator,
      -S --sep-string`, ATTACHED),
  }),
  ptx: reader("ptx a.txt", {
    flags: spaced("-A,--auto-reference -f,--ignore-case -r,--references -R,--right-side-refs -O -T"),
    values: ["-F", "-M", "-S", "-W", "-g", "-w"],
    options: { "-b --break-file": INPUT, "-i --ignore-file": INPUT, "-o --only-file": INPUT,
      "-G --traditional": { effect: "unknown" } },
    // The traditional form writes to its second operand.
    examples: { unknown: ["ptx -G a.txt b.txt"] },
  }),
  head: reader("head -5 a.txt", { ...PICKS, prepare: withoutUnit, flags: ENDS, values: ["-n --lines", "-c --bytes"] }),
  tail: reader("tail -n +2 a.txt", {
    ...PICKS, prepare: withoutUnit,
    flags: [...ENDS, ...spaced("-b -f -F -r --retry")],
    values: spaced("-n,--lines -c,--bytes --pid -s,--sleep-interval --max-unchanged-stats"),
    options: { "--follow": ATTACHED },
  }),
  ls: reader("ls -la src", LISTING),
  dir: reader("dir src", LISTING),
  vdir: reader("vdir src", LISTING),
  du: reader("du -sh .", {
    walks: duWalk, onlyLooks: "lists",
    flags: [...letters("AgHkmnr"), ...spaced(`
      -0,--null -a,--all -b,--bytes -c,--total -D,--dereference-args -h,--human-readable -L,--dereference
      -l,--count-links -P,--no-dereference -S,--separate-dirs -s,--summarize -x,--one-file-system --apparent-size
      --inodes --si`)],
    values: spaced("-d,--max-depth -B,--block-size -t,--threshold --exclude -I --time-style"),
    options: { "-X --exclude-from": INPUT, "--files0-from": INPUT, "--time": ATTACHED },
  }),
  stat: reader("stat -c %s a.txt", {
    ...LOOKS, flags: [...letters("Flnqrsx"), ...spaced("-L,--dereference --file-system --terse")],
    values: spaced("-c,--format --printf --cached"), options: all<Option>("-f, -t", ATTACHED),
  }),
  cut: reader("cut -d, -f1 data.csv", {
    flags: [...spaced("-n -w -s,--only-delimited --complement"), ZERO],
    values: spaced("-d,--delimiter -f,--fields -c,--characters -b,--bytes --output-delimiter"),
  }),
  paste: reader("paste -sd, a.txt", { flags: ["-s --serial", ZERO], values: ["-d --delimiters"] }),
  nl: reader("nl -ba a.txt", {
    flags: ["-p --no-renumber"],
    values: spaced(`
      -b,--body-numbering -d,--section-delimiter -f,--footer-numbering -h,--header-numbering -i,--line-increment
      -l,--join-blank-lines -n,--number-format -s,--number-separator -v,--starting-line-number -w,--number-width`),
  }),
  join: reader("join -o 1.1 a.txt a.txt", {
    flags: [...spaced("-i,--ignore-case --check-order --nocheck-order --header"), ZERO], values: letters("t12joeav"),
  }),
  od: reader("od -An -tx1 a.txt", {
    flags: [...letters("aBbcDdeFfHhIiLlOosXx"), "-v --output-duplicates"],
    values: spaced("-A,--address-radix -j,--skip-bytes -N,--read-bytes -t,--format -S --endian"),
    options: all<Option>("-w --width, --strings", ATTACHED),
  }),
  dircolors: reader("dircolors -b", {
    flags: spaced("-b,--sh,--bourne-shell -c,--csh,--c-shell -p,--print-database --print-ls-colors"),
  }),
  base64: reader("base64 -w0 a.txt", { ...ENCODER, examples: { write: ["base64 -i a.txt -o b.txt"] } }),
  base32: reader("base32 a.txt", ENCODER),
  basenc: reader("basenc --base16 a.txt", {
    flags: [...DECODING, ...spaced(`
      -i --base64 --base64url --base32 --base32hex --base16 --base2msbf --base2lsbf --z85`)],
    values: ["-w --wrap"],
  }),
  sort: reader("sort -t, -k2,2n data.csv", {
    ...PICKS,
    flags: [ZERO, ...spaced(`
      -b,--ignore-leading-blanks -c -C -d,--dictionary-order -f,--ignore-case -g,--general-numeric-sort
      -h,--human-numeric-sort -i,--ignore-nonprinting -m,--merge -M,--month-sort -n,--numeric-sort -r,--reverse
      -R,--random-sort -s,--stable -u,--unique -V,--version-sort --debug --version`)],
    values: spaced("-k,--key -t,--field-separator -S,--buffer-size --parallel --batch-size --sort"),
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
    flags: ["-r --repeat", ZERO], values: ["-n --head-count", "-i --input-range"],
    options: { "-o --output": OUTPUT, "--random-source": INPUT, "-e --echo": { changes: { operands: ["text"] } } },
    examples: { write: ["shuf -o b.txt a.txt"] },
  }),
  uniq: reader("uniq -c a.txt", {
    operands: ["read", "write"],
    flags: [...spaced("-NUM -c,--count -d,--repeated -D -i,--ignore-case -u,--unique"), ZERO],
    values: ["-f --skip-fields", "-s --skip-chars", "-w --check-chars"],
    options: { "--group": ATTACHED, "--all-repeated": ATTACHED },
    examples: { write: ["uniq a.txt b.txt"] },
  }),
};
