// The subcommands that show history, changes and files.

import { repository, revision } from "../../languages/git.js";
import { type Command, each, type Family } from "../../spec.js";
import { diffWalk, gitGrepWalk, lsFilesWalk, patchWalk, statusWalk } from "../../walks/git.js";
import { wordsWalk } from "../../walks/words.js";
import { ANY_TEXT, ATTACHED, INPUT, OUTPUT, READS, taking } from "../common.js";
import { letters, spaced } from "../lists.js";
import { LOG, likeLog } from "./revisions.js";
import { REF_FILTERS } from "./shared.js";
import * as work from "./work.js";

export const FOR_EACH_REF: Command = taking(READS, 
  "-s,--shell -p,--perl --python --tcl --omit-empty --no-color --ignore-case --stdin --include-root-refs",
  `--format --count --start-after --exclude ${REF_FILTERS}`,
  { "--sort": ANY_TEXT, "--color": ATTACHED },
);

export const HISTORY: Family = {
  log: {
    ...LOG,
    examples: {
      read: ["git log --oneline -5 --graph --decorate", "git diff --stat HEAD -- a.txt", "git show HEAD:a.txt",
        "git rev-list --count HEAD", "git log -S one --since '1 week ago' --format=%h", "git diff --cached -U0 -w",
        "git shortlog -sn --no-merges HEAD", "git blame -n -L 1,2 a.txt", "git status -sb -uno"],
      write: ["git log --output=x", "git blame --output=x a.txt", "git stash list --output=x",
        "git shortlog --committer --output=x HEAD"],
      run: ["git diff --ext-diff"],
      unknown: ["git diff --src-prefix --stat", "git diff --quiet --no-quiet"],
    },
  },
  ...each(["whatchanged", "diff-tree", "diff-index", "diff-files"], LOG),
  // Other commands take some of these too, but `git show --indexed-objects` prints every file.
  "rev-list": likeLog({
    flags: spaced(`--objects --objects-edge --objects-edge-aggressive --indexed-objects --in-commit-order --object-names
      --no-object-names --unpacked --no-filter --filter-print-omitted --filter-provided-objects --use-bitmap-index
      --bisect-vars --bisect-all --header --commit-header --no-commit-header --timestamp`),
    options: each(spaced("--disk-usage --filter --missing --progress"), ATTACHED),
  }),
  ...each<Command>(["show", "diff-pairs"], { ...LOG, walks: patchWalk("by-default") }),
  diff: { ...LOG, walks: diffWalk, gitWork: work.comparing },
  "range-diff": likeLog({ flags: ["--dual-color", "--no-dual-color"], values: ["--creation-factor"],
    walks: patchWalk("by-default") }),
  shortlog: likeLog({ flags: spaced("-c,--committer -n,--numbered -s,--summary -e,--email"), values: ["--group"],
    options: { "-w": ATTACHED } }),
  ...each(["blame", "annotate", "pickaxe"], likeLog({
    flags: spaced(`-f,--show-name -n,--show-number -p,--porcelain -e,--show-email -l --line-porcelain --incremental
      --show-stats --score-debug --color-lines --color-by-age --progress --no-progress`),
    values: ["-L", "--ignore-rev"],
    options: each(["-S", "--contents", "--ignore-revs-file"], INPUT),
  })),
  "format-patch": likeLog({
    effect: "write",
    walks: patchWalk("always"),
    flags: spaced(`-n,--numbered -N,--no-numbered -s,--signoff -k,--keep-subject -p,--no-stat --cover-letter
      --no-cover-letter --numbered-files --no-binary --zero-commit --ignore-if-in-upstream --no-signature --no-thread
      --no-attach --no-base --force-in-body-from --progress`),
    values: spaced(`-v,--reroll-count --subject-prefix --base --to --cc --suffix --start-number --filename-max-length
      --signature --cover-from-description --add-header --in-reply-to --interdiff --range-diff --creation-factor`),
    options: {
      ...each(spaced("--rfc --from --attach --inline --thread"), ATTACHED),
      ...each(["--signature-file", "--description-file"], INPUT),
      "-o --output-directory": OUTPUT,
      "--stdout": { instead: "read" },
      "--no-stdout": { effect: "write" },
    },
    examples: {
      read: ["git format-patch -1 --stdout"],
      write: ["git format-patch -1"],
      "write+unknown": ["git format-patch -1 --in-reply-to --stdout"],
    },
  }),
  status: {
    ...taking(READS, `-v,--verbose -s,--short -b,--branch -z,--null --long --show-stash --ahead-behind --no-ahead-behind
      --renames --no-renames --no-column --no-branch --no-short`, "",
    each(spaced("-u,--untracked-files -M,--find-renames --porcelain --ignored --ignore-submodules --column"),
      ATTACHED)),
    operands: [revision],
    walks: statusWalk,
  },
  grep: {
    effect: "read",
    first: "text",
    operands: [revision],
    flags: [...letters("IhH"), ...spaced(`-NUM ( ) --and --or --not --all-match -v,--invert-match -i,--ignore-case
      -a,--text -w,--word-regexp -r,--recursive -E,--extended-regexp -G,--basic-regexp -F,--fixed-strings
      -P,--perl-regexp -z,--null -n,--line-number -l,--files-with-matches,--name-only -L,--files-without-match
      -o,--only-matching -c,--count -q,--quiet -p,--show-function -W,--function-context --column --full-name --break
      --heading --no-color --no-line-number --no-recursive --no-textconv --cached --untracked --no-index
      --exclude-standard --no-exclude-standard --recurse-submodules --no-recurse-submodules`)],
    walks: gitGrepWalk,
    values: ["-A --after-context", "-B --before-context", "-C --context", "-m --max-count", "--max-depth", "--threads"],
    options: {
      "-e": { ...ANY_TEXT, changes: { first: null } },
      "-f": { value: "read", changes: { first: null } },
      "-O --open-files-in-pager": { value: "script", attached: true, effect: "run" },
      "--color": ATTACHED,
      "--textconv": { effect: "run" },
    },
    examples: { read: ["git grep -n -e main -- src", "git grep -iw -e --force"],
      run: ["git grep -O x", "git grep --open x"] },
  },
  "ls-files": {
    ...taking(READS, `-z -t -v -f -c,--cached -d,--deleted -m,--modified -o,--others -i,--ignored -s,--stage -k,--killed
      -u,--unmerged --directory --no-empty-directory --eol --resolve-undo --exclude-standard --full-name
      --recurse-submodules --error-unmatch --debug --deduplicate --sparse`, "-x,--exclude --format --with-tree",
    { "-X --exclude-from": INPUT, "--exclude-per-directory": INPUT, "--abbrev": ATTACHED }),
    operands: [revision],
    walks: lsFilesWalk,
  },
  "ls-tree": {
    ...taking(READS, "-d -r -t -z -l,--long --name-only --name-status --object-only --full-name --full-tree",
      "--format", { "--abbrev": ATTACHED }),
    operands: [revision],
  },
  "cat-file": {
    ...taking(READS,
      "-e -p -t -s -z -Z --mailmap,--use-mailmap --batch-all-objects --buffer --follow-symlinks --unordered",
      "--path", {
      ...each(["--batch", "--batch-check", "--batch-command"], ATTACHED),
      ...each(["--textconv", "--filters"], { effect: "run" } as const),
    }),
    operands: [revision],
  },
  "for-each-ref": { ...FOR_EACH_REF,
    examples: { read: ["git for-each-ref --sort -committerdate --count 3 refs/heads"] } },
  "rev-parse": {
    ...taking(READS, `-q,--quiet --verify --sq --sq-quote --not --all --revs-only --no-revs --flags --no-flags
      --symbolic
      --symbolic-full-name --local-env-vars --git-dir --git-common-dir --absolute-git-dir --show-toplevel --show-cdup
      --show-prefix --show-superproject-working-tree --show-ref-format --shared-index-path --is-inside-git-dir
      --is-inside-work-tree --is-bare-repository --is-shallow-repository --end-of-options`,
    "--default --prefix --git-path --resolve-git-dir",
    each(spaced(`--short --abbrev-ref --branches --tags --remotes --glob --exclude --disambiguate --path-format
      --show-object-format --since --after --until --before`), ATTACHED)),
    examples: { read: ["git rev-parse --abbrev-ref HEAD", "git rev-parse --short=8 --verify -q HEAD"] },
  },
  "merge-base": taking(READS, "-a,--all --octopus --independent --is-ancestor --fork-point"),
  describe: taking(READS, "--contains --debug --all --tags --long --first-parent --exact-match --always",
    "--candidates --match --exclude",
    each(["--abbrev", "--dirty", "--broken"], ATTACHED)),
  "name-rev": taking(READS, "--name-only --tags --all --stdin --annotate-stdin --no-undefined --always",
    "--refs --exclude"),
  "show-ref": taking(READS, "-d,--dereference -q,--quiet --tags --heads --branches --exists --verify --head", "",
    each(["-s --hash", "--abbrev", "--exclude-existing"], ATTACHED)),
  "show-branch": taking(READS, `-a,--all -r,--remotes --no-color --list --no-name --current --sha1-name --merge-base
    --independent --topo-order --date-order --topics
    --sparse`, "", each(["-g --reflog", "--color", "--more"], ATTACHED)),
  cherry: taking(READS, "-v,--verbose", "", { "--abbrev": ATTACHED }),
  "count-objects": taking(READS, "-v,--verbose -H,--human-readable"),
  "check-ignore": taking({ ...READS, onlyPrints: true, walks: wordsWalk },
    "-q,--quiet -v,--verbose -n,--non-matching -z --stdin --no-index"),
  "check-attr": taking(READS, "-a,--all -z --cached --stdin", "--source"),
  "check-mailmap": taking(READS, "--stdin"),
  "check-ref-format": taking(READS, "--branch --normalize --allow-onelevel --no-allow-onelevel --refspec-pattern"),
  var: taking(READS, "-l"),
  version: taking(READS, "--build-options"),
  "patch-id": taking(READS, "--stable --unstable --verbatim"),
  stripspace: taking(READS, "-s,--strip-comments -c,--comment-lines"),
  column: taking(READS, "", "--command --raw-mode --width --indent --nl --padding", { "--mode": ATTACHED }),
  "get-tar-commit-id": READS,
  "show-index": taking(READS, "", "--object-format"),
  ...each(["verify-commit", "verify-tag"], taking(READS, "-v,--verbose --raw", "--format")),
  "last-modified": taking(READS, "-r,--recursive -t,--show-trees -z", "--max-depth"),
  "pack-redundant": taking(READS, "--all --verbose --alt-odb --i-still-use-this"),
  repo: { subcommands: each(["info", "structure"], taking(READS, "-z --all --keys --no-progress", "--format")) },
  "verify-pack": { ...taking(READS, "-v,--verbose -s,--stat-only", "--object-format"), operands: ["read"] },
  "fmt-merge-msg": taking(READS, "--no-log", "-m,--message --into-name", { "-F --file": INPUT, "--log": ATTACHED }),
  help: taking(READS, `-a,--all -m,--man -v,--verbose -g,--guides -c,--config --no-verbose --no-aliases
    --no-external-commands --user-interfaces --developer-interfaces`, "",
    each(["-w --web", "-i --info"], { effect: "run" })),
  "fsck fsck-objects": taking(READS, `-v,--verbose --unreachable --dangling --no-dangling --tags --root --cache
    --no-reflogs --full --no-full --connectivity-only --strict --progress --no-progress
    --name-objects`, "", { "--lost-found": { effect: "write" } }),
  "request-pull": { effect: "remote-read", operands: ["text", repository, "text"], flags: ["-p"] },
  "fast-export": {
    effect: "read",
    operands: [revision],
    walks: patchWalk("always"),
    flags: spaced("-M -C --all --no-data --full-tree --anonymize --use-done-feature --show-original-ids --mark-tags"),
    values: spaced("--signed-tags --tag-of-filtered-object --reencode --progress --refspec --anonymize-map"),
    options: { "--export-marks": OUTPUT, "--import-marks --import-marks-if-exists": INPUT },
  },
};
