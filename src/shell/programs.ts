// What well-known programs do with their arguments. Adding a program is adding a row.
import { byName } from "./options.js";

/**
 * - `text` names no file; `read`, `write` and `both` name one.
 * - `remove` and `move` take away a file or a whole directory.
 * - `guess` is read and written if it exists or has a path's shape; `peek` is then only read.
 * - `revision` is git's `HEAD:path`, or else a `peek`. `url` is read if it is a `file:` URL.
 * - `download` is a URL whose last part is written. `range` is git's `1,5:path`.
 * - `data` is curl's `@file`. `sed` and `awk` are scripts, which may name files.
 * - `runs` is a command line, and `config` is git's `key=value`, which may hold one.
 * - `directory` is where the program goes first.
 */
export type Use = (typeof USES)[number];

export const USES = [
  ...["text", "read", "write", "both", "remove", "move", "guess", "peek"],
  ...["revision", "range", "url", "download", "data", "sed", "awk", "runs", "config", "directory"],
] as const;

/** Under the name of a use stand the options whose value has that use. Any other `--option=value` is a guess. */
export type Program = { [U in Use]?: string } & {
  /** The use of each operand; the last one repeats. */
  operands?: readonly Use[];
  /** The use of an operand that comes before those: a pattern or a script. */
  first?: Use | null;
  /** What stands for the operands that are left out. */
  defaults?: readonly string[];
  /** The last operand, or the value of a `write` option, is where the others go. */
  target?: boolean;
  /** Options whose value, if any, is in the same word. */
  attached?: string;
  /** Options that take a name and then a value: of text, or of a file to read. */
  textPair?: string;
  readPair?: string;
  /** What changes when one of these options is given. */
  when?: Record<string, Program>;
  /** Options that make a reader write or run code. The command is also spelled with the first form of each in front. */
  hoisted?: readonly string[];
  /** Options end at the first operand, and the rest belongs to a script. */
  interpreter?: boolean;
  /** The first argument holds options even without a dash. */
  bundled?: boolean;
  /** With this, even empty, options before the subcommand are global. */
  subcommands?: Record<string, Program>;
  /** The global options that do not change what the subcommand means. */
  harmless?: string;
  /** It changes nothing in its `directory`. */
  readOnly?: boolean;
};

/** The shells whose scripts are read as bash. */
export const SHELLS = "bash rbash sh dash zsh ksh ash";

const TEXT: Program = { operands: ["text"] };
const READER: Program = { operands: ["read"] };
const NO_FIRST: Program = { first: null };
const OWNER: Program = { first: "text", operands: ["write"], read: "--reference", when: { "--reference": NO_FIRST } };
const COPY: Program = { operands: ["read"], target: true, write: "-t --target-directory", text: "-S --suffix" };
/** Its operands name things on another machine. */
const REMOTE: Program = { ...TEXT, read: "--env-file --kubeconfig" };
const INTERPRETER: Program = { interpreter: true, first: "peek" };
const inline = (options: string, others = ""): Program => ({
  ...INTERPRETER,
  text: `${options} ${others}`,
  when: { [options]: NO_FIRST },
});

const GIT_TEXT: Program = { ...TEXT, text: "-m --message --format --sort", read: "-F --file" };
const GIT_READER: Program = {
  operands: ["revision"],
  readOnly: true,
  text: "-n -S -G --grep --author --committer --since --until --after --before --max-count --date",
  range: "-L",
  attached: "--format --pretty --exclude --word-diff-regex -U -M -C",
  read: "--contents -O --exclude-from",
  write: "--output",
};

/** Several names may share a row. */
const ROWS: Record<string, Program> = {
  [`echo printf basename dirname seq sleep true false : yes expr tr which type whoami id uname hostname pwd printenv
    kill pkill pgrep ps exit return break continue shift wait export declare typeset local readonly unset read set shopt
    let getopts mapfile readarray alias unalias hash umask ulimit cd pushd popd test [`]: {
    ...TEXT,
    attached: "--format",
  },
  [`cat tac rev wc cmp comm md5sum sha1sum sha224sum sha256sum sha384sum sha512sum b2sum cksum sum shasum readlink realpath
    df more strings hexdump zcat expand unexpand fmt fold pr tsort`]: READER,
  less: { ...READER, write: "-o -O --log-file" },
  date: { ...TEXT, text: "-d --date", read: "-f --file -r --reference" },
  "head tail": { ...READER, text: "-n -c --lines --bytes --pid" },
  ls: { ...READER, text: "-I --ignore --hide --time-style" },
  du: { ...READER, text: "-d -B -t --max-depth --exclude", read: "-X --exclude-from --files0-from" },
  tree: { ...READER, text: "-L -I -P", write: "-o", hoisted: ["-o", "-R"] },
  stat: { ...READER, text: "-c --format --printf" },
  file: { ...READER, read: "-f -m --files-from" },
  cut: { ...READER, text: "-d -f -c -b --delimiter --fields --output-delimiter" },
  paste: { ...READER, text: "-d --delimiters" },
  nl: { ...READER, text: "-b -d -f -h -i -l -n -s -v -w" },
  column: { ...READER, text: "-c -s -o -N --separator --output-separator" },
  join: { ...READER, text: "-t -1 -2 -j -o -e -a -v" },
  od: { ...READER, text: "-A -j -N -t" },
  "base64 base32": { ...READER, text: "-w --wrap", write: "-o --output" },
  diff: { ...READER, text: "-x -I -U -C -L --exclude --label", read: "-X --exclude-from --from-file --to-file" },
  sort: {
    ...READER,
    text: "-k -t -S --key --field-separator",
    read: "--files0-from",
    write: "-o --output -T",
    runs: "--compress-program",
    hoisted: ["-o --output"],
  },
  shuf: { ...READER, text: "-n -i", write: "-o --output", when: { "-e --echo": TEXT } },
  uniq: { operands: ["read", "write"], text: "-f -s -w --skip-fields --skip-chars --check-chars" },
  xxd: { operands: ["read", "write"], text: "-c -g -l -n -o -s -cols -len -seek -name", attached: "-p -u -r -i -b" },
  split: {
    operands: ["read", "write"],
    defaults: ["-", "xaa"],
    text: "-a -b -C -l -n -t --lines --bytes",
    runs: "--filter",
  },
  "tee mkdir mkfifo": { operands: ["write"], text: "-m --mode" },
  "touch truncate": { operands: ["write"], text: "-d -t -s --date --size", read: "-r --reference" },
  mktemp: { operands: ["guess"], text: "-t", write: "-p" },
  "rm rmdir unlink shred": { operands: ["remove"] },
  cp: COPY,
  install: { ...COPY, text: "-m -o -g -S --mode", when: { "-d --directory": { operands: ["write"], target: false } } },
  // Whoever can write through a link can write its target.
  ln: { ...COPY, operands: ["both"] },
  mv: { ...COPY, operands: ["move"] },
  "chown chgrp": OWNER,
  // A mode such as `-x` looks like an option, so the mode is told from the files by looking.
  chmod: { ...OWNER, first: "guess" },
  dd: { ...TEXT, read: "if=", write: "of=" },
  "source .": { ...INTERPRETER, first: "read" },

  "grep egrep fgrep": {
    ...READER,
    first: "text",
    text: `-e --regexp -m -A -B -C -d -D --max-count --context --after-context --before-context --include --exclude
      --exclude-dir --label --binary-files --directories --devices --group-separator`,
    read: "-f --file --exclude-from",
    when: { "-e --regexp -f --file": NO_FIRST },
  },
  rg: {
    ...READER,
    first: "text",
    text: `-e --regexp -g --glob --iglob -t --type -T --type-not --type-add -m --max-count -A -B -C --context -r --replace
      -j -M -E -d --max-depth --sort --sortr --color --colors --after-context --before-context --max-columns
      --max-filesize --context-separator --path-separator --encoding --engine --threads --pre-glob`,
    read: "-f --file --ignore-file",
    runs: "--pre --hostname-bin",
    when: { "-e --regexp -f --file --files": NO_FIRST },
  },
  sed: {
    ...READER,
    first: "sed",
    sed: "-e --expression",
    text: "-l",
    read: "-f --file",
    attached: "-i -I --in-place",
    when: { "-e --expression -f --file": NO_FIRST, "-i -I --in-place": { operands: ["both"] } },
    hoisted: ["-i -I --in-place", "-f --file"],
  },
  sd: { first: "text", operands: ["text", "both"], text: "-f --flags -n" },
  "awk gawk nawk mawk": {
    ...READER,
    first: "awk",
    awk: "-e --source",
    text: "-F -v --assign --field-separator -i --include",
    read: "-f --file -E --exec",
    when: { "-e --source -f --file -E --exec": NO_FIRST, "-i --include": { operands: ["both"] } },
  },
  find: {
    ...READER,
    text: `-name -iname -path -ipath -wholename -iwholename -lname -ilname -regex -iregex -regextype -type -xtype -size
      -perm -user -group -uid -gid -links -inum -fstype -mtime -atime -ctime -mmin -amin -cmin -newermt -newerct -newerat
      -maxdepth -mindepth -printf`,
    read: "-newer -anewer -cnewer -samefile -files0-from",
    write: "-fprint -fprint0 -fprintf -fls",
    attached: "-delete",
    when: { "-delete": { operands: ["both"], defaults: ["."] } },
  },
  "fd fdfind": {
    ...READER,
    first: "text",
    text: "-e --extension -t --type -E --exclude -d --max-depth -S --size -c --color -j --changed-within --changed-before",
    read: "--search-path --ignore-file",
    directory: "--base-directory -C",
    readOnly: true,
  },
  jq: {
    ...READER,
    first: "text",
    text: "--indent",
    read: "-L",
    textPair: "--arg --argjson",
    readPair: "--slurpfile --rawfile",
    when: { "-f --from-file": { first: "read" }, "--args --jsonargs": { operands: ["peek"] } },
  },
  tar: {
    bundled: true,
    both: "-f --file",
    text: "--exclude --transform --strip-components -b",
    read: "-T --files-from -X --exclude-from",
    directory: "-C --directory",
    runs: "-I --use-compress-program --to-command -F --info-script --rsh-command",
    config: "--checkpoint-action",
    when: {
      "-c --create -r --append -u --update": { ...READER, both: "", write: "-f --file", readOnly: true },
      "-x --extract --get": { operands: ["write"], defaults: ["."], both: "", read: "-f --file -T -X" },
      "-O --to-stdout": { ...READER, defaults: [] },
      "-t --list": { ...TEXT, both: "", read: "-f --file -T -X", readOnly: true },
      "--remove-files": { operands: ["move"] },
    },
  },
  curl: {
    operands: ["url"],
    url: "--url",
    text: `-X --request -u --user -A --user-agent -e --referer -x --proxy -m --max-time --connect-timeout --retry -r
      --data-raw --form-string --resolve`,
    data: "-d --data --data-binary --data-ascii --data-urlencode --json -F --form -H --header -w --write-out --url-query --variable",
    read: "-T --upload-file -K --config --cacert -E --cert --key --netrc-file",
    peek: "-b --cookie",
    write:
      "-o --output --output-dir -D --dump-header -c --cookie-jar --trace --trace-ascii --stderr --etag-save --libcurl",
    when: { "-O --remote-name --remote-name-all": { operands: ["download"], url: "", download: "--url" } },
  },
  wget: {
    operands: ["download"],
    text: "-U --user-agent --header --post-data -t --tries -T --timeout -e",
    read: "-i --input-file --post-file --body-file",
    write: "-O --output-document -o --output-file -a",
    directory: "-P --directory-prefix",
    when: { "-O --output-document --spider": TEXT },
  },
  rsync: { runs: "-e --rsh", text: "--exclude --include -f --filter" },
  git: {
    directory: "-C",
    config: "-c",
    both: "--git-dir --work-tree",
    text: "--namespace --config-env --attr-source --super-prefix",
    harmless: "-C --no-pager -P --no-optional-locks --literal-pathspecs --no-advice",
    subcommands: {
      "status log diff show ls-files ls-tree cat-file rev-list diff-tree reflog": GIT_READER,
      "blame annotate shortlog": {
        ...GIT_READER,
        text: "-L --since --until --author --date",
        range: "",
        read: "-S --contents",
      },
      "rebase difftool": { ...GIT_TEXT, operands: ["revision"], text: "", runs: "-x --exec --extcmd" },
      "filter-branch": {
        runs: `--setup --env-filter --tree-filter --index-filter --parent-filter --msg-filter --commit-filter
          --tag-name-filter`,
      },
      "clone ls-remote": { text: "-b --branch", runs: "-u --upload-pack", config: "-c --config" },
      "rev-parse merge-base describe check-ignore": { ...TEXT, readOnly: true },
      "branch tag switch merge cherry-pick revert fetch pull push remote notes": {
        ...GIT_TEXT,
        runs: "--exec --upload-pack --receive-pack",
      },
      grep: {
        ...GIT_READER,
        first: "text",
        text: "-e -A -B -C -m --max-count --max-depth --context",
        range: "",
        read: "-f",
        attached: "-O --open-files-in-pager",
        runs: "-O --open-files-in-pager",
        when: { "-e -f": NO_FIRST },
      },
      commit: {
        operands: ["peek"],
        text: "-m --message -c -C --author --date --trailer --fixup",
        read: "-F --file -t",
      },
      stash: { text: "-m --message" },
      config: { ...TEXT, both: "-f --file" },
      checkout: { text: "-b -B --orphan" },
      add: READER,
      rm: { operands: ["remove"], when: { "--cached": TEXT } },
      mv: { operands: ["move"], target: true },
    },
  },

  "node nodejs": { ...inline("-e --eval -p --print", "--input-type"), peek: "-r --require --import --env-file" },
  bun: { text: "-e --eval -p --print" },
  "python python2 python3": inline("-c -m", "-W -X"),
  "perl ruby": { ...inline("-e -E"), attached: "-i -I -M -m -F -r" },
  php: inline("-r", "-d"),
  [SHELLS]: { ...INTERPRETER, text: "-o -O" },

  // Rows for the sake of their global options, so that a deny on a subcommand holds after one.
  "docker podman": {
    subcommands: { exec: REMOTE },
    text: "-H --host -c --context -l --log-level",
    peek: "--config --tlscacert --tlscert --tlskey",
  },
  kubectl: {
    subcommands: { exec: REMOTE },
    text: "-v --as --token --request-timeout -n --namespace --context --cluster --user -s --server",
    peek: "--kubeconfig --cache-dir --certificate-authority --client-certificate --client-key",
  },
  "npm pnpm yarn": {
    subcommands: {},
    text: "-w --workspace -F --filter --registry --loglevel --tag --otp --access",
    guess: "--prefix -C --dir --cwd --userconfig --cache",
  },
  gh: { subcommands: {}, text: "-R --repo" },
  "terraform tofu": { subcommands: {}, directory: "-chdir" },
  cargo: { subcommands: {}, text: "--color -Z", peek: "--config" },
};

const PROGRAMS = byName(ROWS);
const SUBCOMMANDS = new Map([...PROGRAMS.values()].map((row) => [row, row.subcommands && byName(row.subcommands)]));

export const UNKNOWN_PROGRAM: Program = {};

export const programRow = (name: string): Program =>
  PROGRAMS.get(name) ?? PROGRAMS.get(name.replace(/(?<=^python3)\.\d+$/, "")) ?? UNKNOWN_PROGRAM;

export const subcommandRow = (row: Program, name: string): Program =>
  SUBCOMMANDS.get(row)?.get(name) ?? UNKNOWN_PROGRAM;
