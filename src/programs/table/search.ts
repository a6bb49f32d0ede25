// Programs that look through files and directories.
import { each, type Family, type Option } from "../spec.js";

/** With a pattern or a list from an option, the first operand is a file like the rest. */
const NO_PATTERN: Option = { changes: { first: null } };

export const SEARCH: Family = {
  "grep egrep fgrep": {
    style: "gnu",
    first: "text",
    operands: ["read"],
    flags: ["--binary"],
    values: [
      "-m --max-count", "-A --after-context", "-B --before-context", "-C --context", "-d --directories", "-D --devices",
      "--include", "--exclude", "--exclude-dir", "--label", "--binary-files", "--group-separator",
    ],
    options: {
      "-e --regexp": { ...NO_PATTERN, value: "text" },
      "-f --file": { ...NO_PATTERN, value: "read" },
      "--exclude-from": { value: "read" },
    },
  },
  rg: {
    first: "text",
    operands: ["read"],
    values: [
      "-g --glob", "--iglob", "-t --type", "-T --type-not", "--type-add", "-m --max-count", "-A --after-context",
      "-B --before-context", "-C --context", "-r --replace", "-j --threads", "-M --max-columns", "-E --encoding",
      "-d --max-depth", "--sort", "--sortr", "--color", "--colors", "--max-filesize", "--context-separator",
      "--path-separator", "--engine", "--pre-glob",
    ],
    options: {
      "-e --regexp": { ...NO_PATTERN, value: "text" },
      "-f --file": { ...NO_PATTERN, value: "read" },
      "--files": NO_PATTERN,
      "--ignore-file": { value: "read" },
      ...each<Option>(["--pre", "--hostname-bin"], { value: "script" }),
    },
  },
  find: {
    style: "words",
    operands: ["read"],
    approval: "exact",
    flags: ["(", ")", "!", ","],
    values: [
      "-name", "-iname", "-path -wholename", "-ipath -iwholename", "-lname", "-ilname", "-regex", "-iregex", "-regextype",
      "-type", "-xtype", "-size", "-perm", "-user", "-group", "-uid", "-gid", "-links", "-inum", "-fstype", "-mtime",
      "-atime", "-ctime", "-mmin", "-amin", "-cmin", "-newermt", "-newerct", "-newerat", "-maxdepth", "-mindepth", "-printf",
    ],
    options: {
      ...each<Option>(["-newer", "-anewer", "-cnewer", "-samefile", "-files0-from"], { value: "read" }),
      ...each<Option>(["-fprint", "-fprint0", "-fprintf", "-fls"], { value: "write" }),
      ...each<Option>(["-exec", "-execdir", "-ok", "-okdir"], { value: "command", until: [";", "+"] }),
      "-delete": { changes: { operands: ["both"], defaults: ["."] } },
    },
    fills: () => "{}",
  },
  "fd fdfind": {
    effect: "read",
    first: "text",
    operands: ["read"],
    approval: "exact",
    values: [
      "-e --extension", "-t --type", "-E --exclude", "-d --max-depth", "-S --size", "-c --color", "-j", "-o",
      "--changed-within", "--changed-before",
    ],
    options: {
      ...each<Option>(["--search-path", "--ignore-file"], { value: "read" }),
      "-C --base-directory": { value: "directory" },
      ...each<Option>(["-x --exec", "-X --exec-batch"], { value: "command", until: [";"] }),
    },
    fills: () => /\{(\/|\/\/|\.|\/\.)?\}/g,
  },
  tree: {
    operands: ["read"],
    values: ["-L", "-I", "-P"],
    options: { "-o": { value: "write" }, "-R": { effect: "write" } },
  },
};
