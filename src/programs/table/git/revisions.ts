// The options that choose commits and shape diffs. Every command that walks revisions takes them all, even where its
// manual does not say so. test/programs/real-git.test.ts holds them against git.
import { lineRange, revision } from "../../languages/git.js";
import { type Command, each } from "../../spec.js";
import { patchWalk } from "../../walks/git.js";
import { ANY_TEXT, ATTACHED, INPUT, OUTPUT } from "../common.js";
import { spaced } from "../lists.js";

const COMMITS = {
  flags: `-NUM -i,--regexp-ignore-case -E,--extended-regexp -F,--fixed-strings -P,--perl-regexp -g,--walk-reflogs --all
    --basic-regexp --all-match --invert-grep --remove-empty --merges --no-merges --no-min-parents --no-max-parents --not
    --first-parent --exclude-first-parent-only --reflog --single-worktree --ignore-missing --bisect --stdin --cherry
    --cherry-mark --cherry-pick --left-only --right-only --left-right --merge --boundary --simplify-by-decoration
    --dense --show-pulls --full-history --sparse --simplify-merges --date-order --author-date-order --topo-order
    --reverse --do-walk --follow --no-follow --full-diff --count --parents --children --graph --no-graph --oneline
    --abbrev-commit --no-abbrev-commit --no-abbrev --no-expand-tabs --no-notes --standard-notes --no-standard-notes
    --show-signature --no-show-signature --relative-date --log-size --source --mailmap,--use-mailmap
    --no-mailmap,--no-use-mailmap --no-decorate --clear-decorations --root --always --no-commit-id --merge-base -q -v`,
  values: `-n,--max-count --skip --since,--after --until,--before --since-as-filter --max-age --min-age --author
    --committer --grep-reflog --glob --exclude --exclude-hidden --encoding --date --decorate-refs
    --decorate-refs-exclude`,
  attached: `--format --pretty --decorate --branches --tags --remotes --min-parents --max-parents --ancestry-path
    --no-walk --expand-tabs --notes --show-notes --show-linear-break --abbrev`,
};

const DIFFS = {
  flags: `-p,-u,--patch -s,--no-patch -W,--function-context -D,--irreversible-delete -w,--ignore-all-space -a,--text -R
    -z -b,--ignore-space-change -c -m -r -t --cc --dd --remerge-diff --no-diff-merges --combined-all-paths --raw
    --numstat --patch-with-raw --patch-with-stat --shortstat --cumulative --check --summary --compact-summary
    --name-only --name-status --binary --full-index --no-color --no-color-moved --no-color-moved-ws --no-prefix
    --default-prefix --find-copies-harder --no-renames --rename-empty --no-rename-empty --minimal --patience --histogram
    --indent-heuristic --no-indent-heuristic --ignore-space-at-eol --ignore-cr-at-eol --ignore-blank-lines --no-relative
    --exit-code --no-exit-code --quiet --no-ext-diff --textconv --no-textconv --ita-invisible-in-index
    --ita-visible-in-index --pickaxe-all --pickaxe-regex --cached,--staged --no-index --no-stat --base --ours --theirs`,
  values: `-l -I,--ignore-matching-lines --diff-filter --diff-merges --diff-algorithm --anchored --word-diff-regex
    --stat-width --stat-name-width --stat-graph-width --stat-count --ws-error-highlight --src-prefix --dst-prefix
    --line-prefix --inter-hunk-context --output-indicator-new --output-indicator-old --output-indicator-context
    --color-moved-ws --rotate-to --skip-to --find-object`,
  attached: `-U,--unified -X,--dirstat -B,--break-rewrites -M,--find-renames -C,--find-copies --dirstat-by-file --stat
    --color --word-diff --color-words --color-moved --relative --ignore-submodules --submodule`,
};

export const LOG: Command = {
  effect: "read",
  operands: [revision],
  flags: spaced(`${COMMITS.flags} ${DIFFS.flags}`),
  values: spaced(`${COMMITS.values} ${DIFFS.values}`),
  options: {
    "-S": ANY_TEXT, "-G": ANY_TEXT, "--grep": ANY_TEXT,
    ...each(spaced(`${COMMITS.attached} ${DIFFS.attached}`), ATTACHED),
    "-L": { value: lineRange },
    "-O": INPUT,
    "--output": OUTPUT,
    "--ext-diff": { effect: "run" },
    "--end-of-options": { endsOptions: true },
  },
  walks: patchWalk("if-asked"),
};

/**
 * A command that looks for its own options first. So `-n` is a flag to `git shortlog`, though it has a value in `git
 * log`.
 */
export function likeLog(own: Command): Command {
  const { flags = [], values = [], options = {} } = own;
  const taken = new Set([...flags, ...values, ...Object.keys(options)].flatMap((key) => key.split(" ")));
  const left = (key: string): string =>
    (key.includes(" ") || taken.has(key) ? key.split(" ").filter((name) => !taken.has(name)).join(" ") : key);
  const inherited = Object.entries(LOG.options ?? {}).map(([key, option]) => [left(key), option] as const);
  return {
    ...LOG,
    ...own,
    flags: [...(LOG.flags ?? []).map(left).filter(Boolean), ...flags],
    values: [...(LOG.values ?? []).map(left).filter(Boolean), ...values],
    options: { ...Object.fromEntries(inherited.filter(([key]) => key)), ...options },
  };
}
