// The subcommands that show history, changes and files.
import { lineRange, repository, revision } from "../../languages/git.js";
import { type Command, each, type Family } from "../../spec.js";
import { CHANGE, list, OPTIONAL, type Options, QUERY, READ_FILE, WRITE_FILE } from "./shared.js";

/** Every command that walks revisions or makes a diff takes these, even where its manual does not say so. */
const DIFF_OPTIONS: Options = {
  ...each(list("--format --pretty --exclude --word-diff-regex -U -M -C -B -X"), OPTIONAL),
  "-O": READ_FILE,
  "--output": WRITE_FILE,
  "--ext-diff": { effect: "run" },
};
const FILTERS = ["--grep", "--author", "--committer", "--since --after", "--until --before", "--date"];

export const LOG: Command = {
  ...QUERY,
  operands: [revision],
  values: ["-n --max-count", "--skip", "-S", "-G", "-I", "--diff-filter", ...FILTERS],
  options: { ...DIFF_OPTIONS, "-L": { value: lineRange } },
};

const EXCLUDES: Options = { "-x --exclude": { value: "text" }, "-X --exclude-from": READ_FILE, "--exclude-per-directory": READ_FILE };
const REF_FILTERS = list("--format --sort --count --points-at");

export const HISTORY: Family = {
  ...each(list("show whatchanged rev-list diff diff-tree diff-index diff-files diff-pairs range-diff"), LOG),
  log: {
    ...LOG,
    examples: {
      read: ["git log --oneline -5 --graph", "git diff --stat HEAD -- a.txt", "git show HEAD:a.txt", "git rev-list --count HEAD"],
      write: ["git log --output=x", "git diff --outp x", "git blame --output=x a.txt", "git stash list --output=x"],
      run: ["git diff --ext-diff"],
    },
  },
  status: { ...QUERY, operands: [revision] },
  shortlog: { ...LOG, values: FILTERS },
  ...each<Command>(["blame", "annotate", "pickaxe"], {
    ...LOG,
    values: ["-L", "--ignore-rev", ...FILTERS],
    options: { ...DIFF_OPTIONS, ...each(["-S", "--contents", "--ignore-revs-file"], READ_FILE) },
  }),
  grep: {
    ...QUERY,
    first: "text",
    operands: [revision],
    flags: ["-a --text", "-o --only-matching", "--or"],
    values: ["-A --after-context", "-B --before-context", "-C --context", "-m --max-count", "--max-depth", "--threads"],
    options: {
      "-e": { value: "text", changes: { first: null } },
      "-f": { value: "read", changes: { first: null } },
      "-O --open-files-in-pager": { value: "script", attached: true, effect: "run" },
      "--textconv": { effect: "run" },
    },
    examples: { read: ["git grep -n -e main -- src"], run: ["git grep -O x", "git grep --open x"] },
  },
  "ls-files": { ...QUERY, operands: [revision], values: ["--format", "--with-tree"], options: EXCLUDES },
  "ls-tree": { ...QUERY, operands: [revision], values: ["--format"] },
  "cat-file": { ...QUERY, operands: [revision], options: each(["--textconv", "--filters"], { effect: "run" }) },
  "for-each-ref": { ...QUERY, values: REF_FILTERS },
  ...each(list(`rev-parse merge-base describe name-rev show-ref show-branch cherry count-objects check-ignore check-attr
    check-mailmap check-ref-format var version patch-id stripspace column get-tar-commit-id show-index verify-commit
    verify-tag last-modified pack-redundant`), QUERY),
  repo: { subcommands: each(["info", "structure"], QUERY) },
  "verify-pack": { ...QUERY, operands: ["read"] },
  "fmt-merge-msg": { ...QUERY, values: ["-m --message"], options: { "-F --file": READ_FILE } },
  help: { ...QUERY, options: each(["-w --web", "-i --info"], { effect: "run" }) },
  "fsck fsck-objects": { ...QUERY, options: { "--lost-found": { effect: "write" } } },
  "request-pull": { effect: "remote-read", operands: ["text", repository, "text"], flags: ["-p"] },
  "fast-export": {
    effect: "read",
    operands: [revision],
    flags: list("-M -C --all --no-data --full-tree --anonymize --use-done-feature --show-original-ids --mark-tags"),
    values: list("--signed-tags --tag-of-filtered-object --reencode --progress --refspec --anonymize-map"),
    options: { "--export-marks": WRITE_FILE, "--import-marks --import-marks-if-exists": READ_FILE },
  },
  "format-patch": {
    ...CHANGE,
    operands: [revision],
    flags: ["-NUM"],
    values: ["--subject-prefix", "-v --reroll-count", "--base", "--to", "--cc"],
    options: {
      ...DIFF_OPTIONS,
      ...each(["--signature-file", "--description-file"], READ_FILE),
      "--signature": { value: "text" },
      "-o --output-directory": WRITE_FILE,
      "--stdout": { instead: "read" },
      "--no-stdout": { effect: "write" },
    },
    examples: { read: ["git format-patch -1 --stdout"], write: ["git format-patch -1"] },
  },
};
