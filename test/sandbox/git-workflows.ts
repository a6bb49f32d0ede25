// A repository with a history, and what people do in one. The expectations are model-labelled.

/** `.husky` holds the hooks, `vendor` may not be written, and `.env`, `.env.test` and `lib/local.env` may not be read. */
export const REPOSITORY = `
  edit() { mkdir -p "$(dirname "$1")"; echo "$2" >>"$1"; git add -f "$1"; git commit -qm "$2"; }
  branch() { git checkout -qb "$1" main~1; edit "$2" "$1"; }
  git init -qb main ../library; git -C ../library commit -qm library --allow-empty
  git init -qb main
  mkdir -p api core vendor lib .husky
  for file in api/a api/b core/c vendor/v lib/l .env.test; do echo begun >"$file"; done
  printf '.env\\nlocal.env\\n*.log\\n' >.gitignore
  printf '#!/bin/sh\\n! git diff --cached | grep -q FORBIDDEN\\n' >.husky/pre-commit; chmod +x .husky/pre-commit
  git add .; git commit -qm first
  for step in 1 2 3 4; do edit api/steps "step $step"; done
  edit api/a ours
  branch feature api/b; edit api/more more
  branch clash api/a
  branch mate core/c
  branch vendored vendor/v
  branch hooks .husky/pre-push
  branch settings .pi/notes
  branch keys .env.test
  git checkout -qb there-and-back main~1; edit vendor/v there; git revert --no-edit HEAD
  git checkout -q main
  git remote add origin ../library
  for name in feature vendored; do git update-ref refs/remotes/origin/far-$name $name; done
  for name in feature mate vendored; do git format-patch --stdout main..$name >api/$name.log; done
  git config core.hooksPath .husky
  echo made-up >.env; echo made-up >lib/local.env`;

/** Where it is refused. A `subfolder` is `api` with the rest of the repository read-only. `runtime` cannot track a branch. */
type Refused = "everywhere" | "subfolder" | "runtime";

export type Workflow = {
  /** Runs first at the top of the repository, never confined. */
  given?: string;
  /** `$api` and `$top` are replaced by the way from where it runs. */
  run: string;
  refused?: Refused;
  onHost?: true;
  /** It trips over the placeholders that `runtime` puts in the work tree on Linux, so there it is left out. */
  meetsPlaceholders?: true;
  /** Of plain bash. */
  status?: number;
};

const SIGNING = "git config gpg.format ssh; git config user.signingKey ~/.ssh/key";
const ALWAYS_SIGNING = `${SIGNING}; git config commit.gpgSign true; git config tag.gpgSign true`;
const SUBMODULE = "git submodule -q add ../library api/sub; git commit -qm sub";
const STOPPED = "git checkout -q clash; git rebase main || true";

/** The quick run takes the first few. */
export const WORKFLOWS: Record<string, Workflow> = {
  "a teammate's branch, then commit -a": {
    run: "git checkout mate && echo x >>$api/a && git commit -am mine",
    refused: "subfolder",
  },
  "rebase over a changed .env.test": { given: "git checkout -q feature", run: "git rebase keys", refused: "subfolder" },
  "a branch with tracking": { run: "git checkout -b fix origin/far-feature", refused: "runtime" },
  "checkout that changes a read-only folder": { run: "git checkout vendored", refused: "everywhere" },
  "stash -u and clean": {
    given: "echo x >api/new",
    run: "git stash -u && touch $api/junk && git clean -fd",
    meetsPlaceholders: true,
  },
  "a commit that settings sign": { given: ALWAYS_SIGNING, run: "git commit --allow-empty -m signed", onHost: true },
  "commit -a with an edited .env.test": { given: "echo x >>.env.test", run: "git commit -am x", refused: "everywhere" },
  "stash, switch and pop": { given: "echo x >>api/steps", run: "git stash && git switch feature && git stash pop" },

  "checkout that leaves the hooks alone": { run: "git checkout feature" },
  "checkout that changes the hooks": { run: "git checkout hooks", refused: "everywhere" },
  "checkout that brings .pi": { run: "git switch settings", refused: "everywhere" },
  "checkout of a remote's branch": { run: "git checkout far-feature", refused: "runtime" },
  "checkout of a remote's branch, read-only": { run: "git checkout far-vendored", refused: "everywhere" },
  "checkout and back": { run: "git checkout feature && git checkout -" },
  "back to a read-only change": {
    given: "git checkout -q hooks; git checkout -q main",
    run: "git checkout -",
    refused: "everywhere",
  },
  "checkout of no branch": { run: "git checkout nothing", status: 1 },
  "checkout of a computed name": {
    run: 'git checkout "$(git branch --list "vend*" | tr -d " ")"',
    refused: "everywhere",
  },
  "a name that the call makes": { run: "git branch new vendored && git checkout new", refused: "everywhere" },
  "a branch, a commit and a merge": {
    run: "git checkout -b new && echo x >>$api/a && git commit -am x && git checkout main && git merge new",
  },
  "rename and delete branches": {
    run: "git branch -t a origin/far-feature && git branch -m a b && git branch -D mate",
    refused: "runtime",
  },
  "an alias": { given: "git config alias.co checkout", run: "git co -b fix origin/far-feature", refused: "runtime" },
  "an alias, read-only": { given: "git config alias.co checkout", run: "git co vendored", refused: "everywhere" },
  "an alias that reads": { given: "git config alias.lg \"log --format='%h %s'\"", run: "git lg" },
  "one file from a branch": { run: "git checkout mate -- $api/a" },
  restore: { given: "echo x >>api/a; echo x >>vendor/v", run: "git restore $api/a" },
  "restore from a branch": { run: "git restore --source mate $top/core" },
  "reset --hard": { given: "echo x >>api/a", run: "git reset --hard HEAD~2" },
  "reset --hard over a read-only edit": { given: "echo x >>vendor/v", run: "git reset --hard", refused: "everywhere" },
  "reset --hard over a touched file": {
    given: "touch -t 200101010000 vendor/v",
    run: "git reset --hard",
    refused: "everywhere",
  },
  "reset --soft": { run: "git reset --soft vendored" },
  "commit, then reset": { run: "git commit --allow-empty -m x && git reset --hard HEAD~2" },
  merge: { run: "git merge --no-edit feature" },
  "merge that keeps our read-only change": { given: "git checkout -q vendored", run: "git merge --no-edit feature" },
  "merge of a read-only change": { run: "git merge --no-edit vendored", refused: "everywhere" },
  "merge of .env.test": { run: "git merge --no-edit keys", refused: "subfolder" },
  "merge with a conflict": { run: "git merge clash", status: 1 },
  "merge --abort": { given: "git merge clash || true", run: "git merge --abort" },
  rebase: { run: "git rebase main feature" },
  "rebase through a read-only change": {
    given: "git checkout -q there-and-back",
    run: "git rebase main",
    refused: "everywhere",
  },
  "rebase --abort": { given: STOPPED, run: "git rebase --abort" },
  "rebase --continue": { given: STOPPED, run: "echo both >$api/a && git add $api/a && git rebase --continue" },
  "rebase --continue, read-only": {
    given: "git checkout -q clash; git cherry-pick vendored; git rebase main || true",
    run: "git rebase --skip",
    refused: "everywhere",
  },
  "cherry-pick": { run: "git cherry-pick main..feature" },
  "cherry-pick elsewhere": { run: "git cherry-pick mate", refused: "subfolder" },
  revert: { run: "git revert --no-edit HEAD" },
  "revert, read-only": { given: "git checkout -q hooks", run: "git revert --no-edit HEAD", refused: "everywhere" },
  "stash of a read-only edit": { given: "echo x >>vendor/v", run: "git stash", refused: "everywhere" },
  "stash of an edited .env.test": { given: "echo x >>.env.test", run: "git stash", refused: "subfolder" },
  "stash -u with a .pi": { given: "mkdir .pi; echo x >.pi/notes", run: "git stash -u", refused: "everywhere" },
  "stash -a with a secret": { run: "git stash -a", refused: "everywhere" },
  "stash pop, read-only": { given: "echo x >vendor/new; git stash -uq", run: "git stash pop", refused: "everywhere" },
  "stash branch": { given: "echo x >>api/a; git stash -q", run: "git stash branch saved" },
  "clean of a read-only file": { given: "echo x >vendor/new", run: "git -C $top clean -fd", refused: "everywhere" },
  "add .pi, commit and leave": {
    given: "mkdir .pi; echo x >.pi/notes",
    run: "git add -A && git commit -m x && git checkout feature",
    refused: "everywhere",
  },
  bisect: {
    run: "git -C $top bisect start HEAD HEAD~5 && git -C $top bisect run sh -c '! grep -q 3 api/steps'; git -C $top bisect reset",
  },
  "bisect through a read-only change": { run: "git -C $top bisect start there-and-back main~2", refused: "everywhere" },
  am: { run: "git am $api/feature.log" },
  "am, read-only": { run: "git am <$api/vendored.log", refused: "everywhere" },
  apply: { run: "git apply $api/feature.log" },
  "am elsewhere": { run: "git am $api/mate.log", refused: "subfolder" },
  "mv and rm": { run: "git mv $api/a $api/z && git rm $api/b" },
  "mv out of a folder with a secret": { run: "git mv $top/lib/l $api/l", refused: "everywhere" },
  "a hook that passes": { run: "echo fine >>$api/a && git commit -am x" },
  "a hook that fails": { run: "echo FORBIDDEN >>$api/a && git commit -am x", status: 1 },
  "diff with an edited .env.test": { given: "echo x >>.env.test", run: "git diff HEAD", refused: "everywhere" },
  "the rest, beside an edited .env.test": {
    given: "echo x >>.env.test; echo x >>api/a",
    run: "git status -s | grep 'M .*env.test' && git diff main mate && git diff $api/a && git commit -m x $api/a",
  },
  gc: { run: "git gc -q && git tag -am x v1" },
  "gc beside another worktree": {
    given: "git worktree add -q ../other feature; git config gc.worktreePruneExpire now",
    run: "git gc -q",
  },
  "worktree add": { run: "git worktree add $api/tree feature", onHost: true },
  "submodule update": {
    given: `${SUBMODULE}; git submodule -q deinit --all`,
    run: "git submodule update --init",
    onHost: true,
  },
  "checkout beside a submodule": { given: SUBMODULE, run: "git checkout feature", refused: "subfolder" },
  "checkout into submodules": {
    given: `${SUBMODULE}; git config submodule.recurse true`,
    run: "git checkout feature",
    onHost: true,
  },
  "a commit in a submodule": {
    given: SUBMODULE,
    run: "git -C $api/sub commit --allow-empty -m x",
    refused: "everywhere",
  },
  "mv of a submodule": { given: SUBMODULE, run: "git mv $api/sub $api/moved", refused: "everywhere" },
  "sparse-checkout": { run: "git -C $top sparse-checkout set api", onHost: true },
  "commit -S": { given: SIGNING, run: "git commit -S --allow-empty -m x", onHost: true },
  "a signed tag": { given: SIGNING, run: "git tag -sm x v1", onHost: true },
  "a signed merge": { given: ALWAYS_SIGNING, run: "git merge --no-edit feature", onHost: true },
  "a signed rebase": { given: ALWAYS_SIGNING, run: "git rebase main feature", onHost: true },
  "a commit that is not to be signed": { given: ALWAYS_SIGNING, run: "git commit --no-gpg-sign --allow-empty -m x" },
};
