// The coreutils that change files.

import { mktempOutput } from "../../languages/outputs.js";
import type { Command, Family, Option } from "../../spec.js";
import { recursively } from "../../walks/copies.js";
import { ATTACHED } from "../common.js";

const writer = (example: string, row: Command = {}): Command => ({
  effect: "write", style: "gnu", operands: ["write"], otherOptions: "harmless",
  writesOnlyNamed: true,
  ...row,
  examples: { write: [example], ...row.examples },
});

const REMOVER: Command = { operands: ["remove"], approval: "exact" };
const REFERENCE: Option = { value: "read", changes: { first: null } };
const OWNER: Command = { first: "text", keepsContents: true, flags: ["-R --recursive"], values: ["--from"],
  walks: recursively("change", ["-R"], ["-L"]), options: { "--reference": REFERENCE } };
const COPY: Command = {
  operands: ["read"],
  last: "destination",
  flags: ["-f --force", "-i --interactive", "-n --no-clobber", "-T --no-target-directory"],
  values: ["-S --suffix"],
  options: { "-t --target-directory": { value: "destination" } },
};
const DISK = /^\/dev\/(r?disk|[shv]d[a-z]|xvd|nvme|mmcblk|md|dm-|mapper\/|loop)/;

export const WRITING: Family = {
  tee: writer("tee -a b.txt", {
    effect: "read", flags: ["-a --append", "-i --ignore-interrupts", "-p"], options: { "--output-error": ATTACHED },
    keepsContents: ({ has }) => has("-a"),
    examples: { read: ["tee --version"] },
  }),
  mkdir: writer("mkdir -p a/b", { keepsContents: true, flags: ["-p --parents"], values: ["-m --mode"] }),
  mkfifo: writer("mkfifo pipe", { values: ["-m --mode"] }),
  mknod: writer("mknod pipe p", { operands: ["write", "text"], values: ["-m --mode"] }),
  touch: writer("touch a.txt", { keepsContents: true, values: ["-d --date", "-t", "-A", "--time"],
    options: { "-r --reference": { value: "read" } } }),
  truncate: writer("truncate -s 0 a.txt", { approval: "exact", values: ["-s --size"],
    options: { "-r --reference": { value: "read" } } }),
  mktemp: writer("mktemp -d", {
    operands: ["guess"], flags: ["-d --directory", "-q --quiet"], output: mktempOutput, keepsContents: true,
    // BSD's `-t` takes a prefix, and GNU's comes before a template.
    values: ["--suffix", "-t"],
    options: {
      "-p": { value: "write" }, "--tmpdir": { value: "write", attached: true },
      "-u --dry-run": { instead: "read", changes: { uses: { "-p": "maybe-read", "--tmpdir": "maybe-read" } } },
    },
    examples: { read: ["mktemp -u", "mktemp -u -p src"], write: ["mktemp -d"], "write+unknown": ["mktemp -t -u"] },
  }),
  sync: writer("sync", { operands: ["read"] }),
  split: writer("split -l 100 a.txt part", {
    operands: ["read", "write"],
    defaults: ["-", "xaa"],
    values: ["-a --suffix-length", "-b --bytes", "-C --line-bytes", "-l --lines", "-n --number", "-t --separator",
      "-p", "--additional-suffix"],
    options: { "--filter": { value: "script" } },
  }),
  csplit: writer("csplit a.txt /x/", {
    operands: ["read", "text"], values: ["-b --suffix-format", "-n --digits"],
      options: { "-f --prefix": { value: "write" } },
  }),
  rm: writer("rm -rf build", {
    ...REMOVER,
    flags: ["-f --force", "-d --dir", "-v --verbose", "--no-preserve-root"],
    options: { "-r -R --recursive": { changes: { operands: ["remove-tree"] } } },
    examples: { "write+destructive": ["rm -rf .", "rm --rec .git"] },
  }),
  rmdir: writer("rmdir build", { ...REMOVER, flags: ["-p --parents"] }),
  unlink: writer("unlink a.txt", REMOVER),
  shred: {
    ...REMOVER, effect: ["write", "destructive"], harm: "overwrites files for good", style: "gnu",
      otherOptions: "harmless",
    flags: ["-f --force", "-u --remove", "-z --zero"], values: ["-n --iterations", "-s --size"],
      options: { "--random-source": { value: "read" } },
    examples: { "write+destructive": ["shred -u a.txt"] },
  },
  cp: writer("cp -r src copy", {
    ...COPY,
    flags: [...(COPY.flags ?? []), "-r -R --recursive", "-a --archive", "-L --dereference",
      "-p", "-v --verbose", "-u"],
    // These two copy a link as a link.
    copiesContents: ({ has }) => !has("-r", "-a"),
    sparesExisting: ({ has }) => has("-n") && !has("-f", "-i", "-u", "-S"),
    walks: recursively("read", ["-r", "-a"], ["-L"]),
  }),
  install: writer("install -m 755 a.txt bin/a", {
    ...COPY, copiesContents: () => true,
    values: ["-m --mode", "-o --owner", "-g --group", "-S --suffix"],
    options: { ...COPY.options, "-d --directory": { changes: { operands: ["write"], last: null } },
      "--strip-program": { value: "script" } },
  }),
  // Whoever can write through a link can write its target.
  ln: writer("ln -s a.txt link", { ...COPY, operands: ["both"], flags: ["-s --symbolic", "-f --force"],
    keepsContents: true, replacesLinks: true }),
  link: writer("link a.txt link", { operands: ["both", "write"], keepsContents: true }),
  mv: writer("mv a.txt b.txt", { ...COPY, operands: ["move"], replacesLinks: true }),
  chown: writer("chown -R me src", { ...OWNER, approval: "exact" }),
  chgrp: writer("chgrp staff a.txt", OWNER),
  chcon: writer("chcon -t tmp_t a.txt", { ...OWNER, first: "guess",
    values: ["-u --user", "-r --role", "-t --type", "-l --range"] }),
  // A mode such as `-x` looks like an option, so the mode is told from the files by looking.
  chmod: writer("chmod +x a.txt", { ...OWNER, first: "guess", approval: "exact" }),
  dd: {
    effect: "read", operands: [() => ({ effect: "unknown" })], approval: "exact",
    values: ["bs=", "ibs=", "obs=", "cbs=", "count=", "skip= iseek=", "seek= oseek=", "conv=", "iflag=", "oflag=",
      "status="],
    options: { "if=": { value: "read" }, "of=": { value: "write" } },
    refine: ({ values }) => (values("of=").some((name) => DISK.test(name))
      ? { effect: "destructive", harm: "overwrites a disk" } : undefined),
    examples: { read: ["dd if=a.txt bs=1 count=4"], write: ["dd if=a.txt of=b.txt"],
      "write+destructive": ["dd if=a.img of=/dev/sda"] },
  },
};
