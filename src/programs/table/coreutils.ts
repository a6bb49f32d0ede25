// GNU's coreutils, and the BSD programs of the same names.
import { type Command, each, type Family } from "../spec.js";

const READER: Command = { style: "gnu", operands: ["read"] };
const REMOVER: Command = { style: "gnu", operands: ["remove"], approval: "exact" };
const OWNER: Command = {
  style: "gnu",
  first: "text",
  operands: ["write"],
  options: { "--reference": { value: "read", changes: { first: null } } },
};
const COPY: Command = {
  ...READER,
  last: "destination",
  values: ["-S --suffix"],
  options: { "-t --target-directory": { value: "destination" } },
};
const TOUCH: Command = {
  style: "gnu",
  operands: ["write"],
  values: ["-d --date", "-t", "-s --size"],
  options: { "-r --reference": { value: "read" } },
};

export const COREUTILS: Family = {
  ...each<Command>([
    "basename", "dirname", "seq", "sleep", "yes", "expr", "tr", "which", "whoami", "id", "uname", "hostname", "printenv",
  ], { operands: ["text"] }),
  ...each([
    "cat", "tac", "rev", "wc", "comm", "md5sum", "sha1sum", "sha224sum", "sha256sum", "sha384sum", "sha512sum", "b2sum",
    "cksum", "sum", "shasum", "readlink", "realpath", "df", "expand", "unexpand", "fmt", "fold", "pr", "tsort",
  ], READER),
  date: {
    style: "gnu",
    operands: ["text"],
    values: ["-d --date"],
    options: each(["-f --file", "-r --reference"], { value: "read" }),
  },
  ...each(["head", "tail"], { ...READER, values: ["-n --lines", "-c --bytes", "--pid"] }),
  ls: { ...READER, values: ["-I --ignore", "--hide", "--time-style"] },
  du: {
    ...READER,
    values: ["-d --max-depth", "-B", "-t", "--exclude"],
    options: each(["-X --exclude-from", "--files0-from"], { value: "read" }),
  },
  stat: { ...READER, values: ["-c --format", "--printf"] },
  cut: { ...READER, values: ["-d --delimiter", "-f --fields", "-c", "-b", "--output-delimiter"] },
  paste: { ...READER, values: ["-d --delimiters"] },
  nl: { ...READER, values: ["-b", "-d", "-f", "-h", "-i", "-l", "-n", "-s", "-v", "-w"] },
  join: { ...READER, values: ["-t", "-1", "-2", "-j", "-o", "-e", "-a", "-v"] },
  od: { ...READER, values: ["-A", "-j", "-N", "-t"] },
  ...each<Command>(["base64", "base32"], { ...READER, values: ["-w --wrap"], options: { "-o --output": { value: "write" } } }),
  sort: {
    ...READER,
    values: ["-k --key", "-t --field-separator", "-S"],
    options: {
      "--files0-from": { value: "read" },
      "-o --output": { value: "write" },
      "-T": { value: "write" },
      "--compress-program": { value: "script" },
    },
  },
  shuf: {
    ...READER,
    values: ["-n", "-i"],
    options: { "-o --output": { value: "write" }, "-e --echo": { changes: { operands: ["text"] } } },
  },
  uniq: { ...READER, operands: ["read", "write"], values: ["-f --skip-fields", "-s --skip-chars", "-w --check-chars"] },
  split: {
    ...READER,
    operands: ["read", "write"],
    defaults: ["-", "xaa"],
    values: ["-a", "-b --bytes", "-C", "-l --lines", "-n", "-t"],
    options: { "--filter": { value: "script" } },
  },
  ...each<Command>(["tee", "mkdir", "mkfifo"], { operands: ["write"], values: ["-m --mode"] }),
  touch: TOUCH,
  truncate: { ...TOUCH, approval: "exact" },
  mktemp: { operands: ["guess"], values: ["-t"], options: { "-p": { value: "write" } } },
  rm: { ...REMOVER, effect: "write", flags: ["-r -R --recursive", "-f --force"] },
  ...each(["rmdir", "unlink", "shred"], REMOVER),
  cp: COPY,
  install: {
    ...COPY,
    values: ["-m --mode", "-o", "-g", "-S"],
    options: { ...COPY.options, "-d --directory": { changes: { operands: ["write"], last: null } } },
  },
  // Whoever can write through a link can write its target.
  ln: { ...COPY, operands: ["both"] },
  mv: { ...COPY, operands: ["move"] },
  chown: { ...OWNER, approval: "exact" },
  chgrp: OWNER,
  // A mode such as `-x` looks like an option, so the mode is told from the files by looking.
  chmod: { ...OWNER, first: "guess", approval: "exact" },
  dd: { operands: ["text"], approval: "exact", options: { "if=": { value: "read" }, "of=": { value: "write" } } },
};
