// The subcommands that show history, changes and files.
import { lineRange, repository, revision } from "../../languages/git.js";
import { type Command, each, type Family } from "../../spec.js";
import { gitGrepWalk, lsFilesWalk, patchWalk, statusWalk } from "../../walks/git.js";
import { ATTACHED, INPUT, OUTPUT, READS, UPDATES } from "../common.js";
import { spaced } from "../lists.js";
import type { Options } from "./shared.js";

/** Every command that walks revisions or makes a diff takes these, even where its manual does not say so. */
const DIFF_OPTIONS: Options = {
  ...each(spaced("--format --pretty --exclude --word-diff-regex -U -M -C -B -X"), ATTACHED),
  "-O": INPUT,
  "--output": OUTPUT,
  "--ext-diff": { effect: "run" },
};
const FILTERS = ["--grep", "--author", "--committer", "--since --after", "--until --before", "--date"];

export const LOG: Command = {
  ...READS,
  operands: [revision],
  values: ["-n --max-count", "--skip", "-S", "-G", "-I", "--diff-filter", ...FILTERS],
  options: { ...DIFF_OPTIONS, "-L": { value: lineRange } },
  walks: patchWalk(false),
};

const EXCLUDES: Options = { "-x --exclude": { value: "text" }, "-X --exclude-from": INPUT, "--exclude-per-directory": INPUT };
const REF_FILTERS = spaced("--format --sort --count --points-at");

export const HISTORY: Family = {
  ...each(["show", "diff", "range-diff"], { ...LOG, walks: patchWalk(true) }),
  ...each(["whatchanged", "rev-list", "diff-tree", "diff-index", "diff-files", "diff-pairs"], LOG),
  log: {
    ...LOG,
    examples: {
      read: ["git log --oneline -5 --graph", "git diff --stat HEAD -- a.txt", "git show HEAD:a.txt", "git rev-list --count HEAD"],
      write: ["git log --output=x", "git diff --outp x", "git blame --output=x a.txt", "git stash list --output=x"],
      run: ["git diff --ext-diff"],
    },
  },
  status: { ...READS, operands: [revision], walks: statusWalk },
  shortlog: { ...LOG, values: FILTERS },
  ...each<Command>(["blame", "annotate", "pickaxe"], {
    ...LOG,
    values: ["-L", "--ignore-rev", ...FILTERS],
    options: { ...DIFF_OPTIONS, ...each(["-S", "--contents", "--ignore-revs-file"], INPUT) },
  }),
  grep: {
    ...READS,
    first: "text",
    operands: [revision],
    flags: ["-a --text", "-o --only-matching", "--or", "-l --files-with-matches --name-only", "-L --files-without-match",
      "-c --count", "-q --quiet", "--untracked", "--no-index", "--exclude-standard", "--no-exclude-standard"],
    walks: gitGrepWalk,
    values: ["-A --after-context", "-B --before-context", "-C --context", "-m --max-count", "--max-depth", "--threads"],
    options: {
      "-e": { value: "text", changes: { first: null } },
      "-f": { value: "read", changes: { first: null } },
      "-O --open-files-in-pager": { value: "script", attached: true, effect: "run" },
      "--textconv": { effect: "run" },
    },
    examples: { read: ["git grep -n -e main -- src"], run: ["git grep -O x", "git grep --open x"] },
  },
  "ls-files": { ...READS, operands: [revision], flags: ["-o --others", "-i --ignored"], walks: lsFilesWalk,
    values: ["--format", "--with-tree"], options: EXCLUDES },
  "ls-tree": { ...READS, operands: [revision], values: ["--format"] },
  "cat-file": { ...READS, operands: [revision], options: each(["--textconv", "--filters"], { effect: "run" }) },
  "for-each-ref": { ...READS, values: REF_FILTERS },
  ...each(spaced(`rev-parse merge-base describe name-rev show-ref show-branch cherry count-objects check-ignore check-attr
    check-mailmap check-ref-format var version patch-id stripspace column get-tar-commit-id show-index verify-commit
    verify-tag last-modified pack-redundant`), READS),
  repo: { subcommands: each(["info", "structure"], READS) },
  "verify-pack": { ...READS, operands: ["read"] },
  "fmt-merge-msg": { ...READS, values: ["-m --message"], options: { "-F --file": INPUT } },
  help: { ...READS, options: each(["-w --web", "-i --info"], { effect: "run" }) },
  "fsck fsck-objects": { ...READS, options: { "--lost-found": { effect: "write" } } },
  "request-pull": { effect: "remote-read", operands: ["text", repository, "text"], flags: ["-p"] },
  "fast-export": {
    effect: "read",
    operands: [revision],
    flags: spaced("-M -C --all --no-data --full-tree --anonymize --use-done-feature --show-original-ids --mark-tags"),
    values: spaced("--signed-tags --tag-of-filtered-object --reencode --progress --refspec --anonymize-map"),
    options: { "--export-marks": OUTPUT, "--import-marks --import-marks-if-exists": INPUT },
  },
  "format-patch": {
    ...UPDATES,
    operands: [revision],
    walks: patchWalk(true),
    flags: ["-NUM"],
    values: ["--subject-prefix", "-v --reroll-count", "--base", "--to", "--cc"],
    options: {
      ...DIFF_OPTIONS,
      ...each(["--signature-file", "--description-file"], INPUT),
      "--signature": { value: "text" },
      "-o --output-directory": OUTPUT,
      "--stdout": { instead: "read" },
      "--no-stdout": { effect: "write" },
    },
    examples: { read: ["git format-patch -1 --stdout"], write: ["git format-patch -1"] },
  },
};
