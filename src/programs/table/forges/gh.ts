// GitHub's client.
import { UNKNOWN } from "../../../basics/unknown.js";
import { type Command, each } from "../../spec.js";
import { ANY_TEXT, ATTACHED, INPUT, plain, READS, REVEALS, taking, UPDATES, withGlobals } from "../common.js";
import {
  API, AUTH_STATUS, CHANGE, CLONE, CONFIG_GET, changes, DELETE, DOWNLOAD, fromForge, HOSTNAME, JQ, REMOTE_READ, repoGroup, UPLOAD,
  WEB 
} from "./shared.js";

const FORMATTED = taking(REMOTE_READ, "", "--json -t,--template");
const VIEW = taking(FORMATTED, "", "", WEB);
const view = (flags: string, values = ""): Command => taking(VIEW, flags, values);
const listing = (flags = "", values = ""): Command => view(flags, `-L,--limit ${values}`);
const LIST = { "list ls": listing() };

/** A query may start with a dash, as in `-label:bug`. */
const filtered = (flags: string, values: string): Command =>
  taking(listing("", "-A,--author -l,--label -s,--state"), flags, values, { "-S --search": ANY_TEXT });
const search = (flags: string, values: string): Command =>
  listing(flags, `--owner --order --sort --match --language --visibility ${values}`);
const ISSUE_SEARCH = search("--archived --locked --no-assignee --no-label --no-milestone --no-project", `
  --app --assignee --author --closed --commenter --comments --created --interactions --involves --label --mentions
  --milestone --project --reactions --state --team-mentions --updated`);
const SCOPED = view("", "-e,--env -o,--org");
const RULES = listing("-p,--parents --default", "-o,--org");
const PROJECT = listing("--closed", "--format --owner --field --field-id --query");

const KEYS = repoGroup({ ...LIST, add: UPLOAD, delete: DELETE });
const CHECKOUT: Command = {
  ...UPDATES, effect: ["remote-read", "write"], checksOut: () => UNKNOWN,
  options: { "-f --force": { effect: "destructive", harm: "resets the local branch" } },
};
const SET = taking(CHANGE, "", "", { "-f": INPUT });
const DELETE_BRANCH = { "-d --delete-branch": { effect: "write" } } as const;

export const GH = withGlobals({
  inherited: { commands: "GH_PAGER" },
  effect: "read", flags: ["--help"], values: ["-R --repo"], help: ["--help", "-h", "--version"], needsHost: "always", fetches: fromForge("github.com"),
  variables: /^GH_(PAGER|BROWSER|EDITOR|CONFIG_DIR|HOST|PATH)$/,
  subcommands: {
    ...each(["help", "version", "completion", "licenses", "environment", "formatting", "reference", "exit-codes",
      "mintty", "actions", "accessibility a11y"], READS),
    api: API, status: taking(REMOTE_READ, "", "-e,--exclude -o,--org"),
    co: { ...CHECKOUT, sameAs: "gh pr checkout" }, copilot: plain("run"),
    browse: taking(plain("run"), "-a,--actions --blame -p,--projects -r,--releases -s,--settings -w,--wiki",
      "-b,--branch", { "-c --commit": ATTACHED, "-n --no-browser": { instead: "remote-read" } }),
    auth: repoGroup({
      status: taking(AUTH_STATUS, "-a,--active", "--json --template", { "-h --hostname": HOSTNAME }),
      token: taking(REVEALS, "", "-h,--hostname -u,--user"), "git-credential": REVEALS,
      ...each(["login", "logout", "refresh", "setup-git", "switch"], plain("run")),
    }),
    pr: repoGroup({
      "list ls": filtered("-d,--draft", "--app -a,--assignee -B,--base -H,--head"),
      view: view("-c,--comments"), status: view("-c,--conflict-status"),
      // gh has no `--stat`, and only says so. Agents try it often, and would be asked for nothing.
      diff: view("--name-only --patch --stat --allow-escape-sequences", "--color -e,--exclude"),
      checks: view("--fail-fast --required --watch", "-i,--interval"),
      "checkout co": CHECKOUT, "create new": CHANGE,
      ...changes("comment edit lock unlock ready reopen review revert update-branch"),
      close: taking(CHANGE, "", "", DELETE_BRANCH),
      merge: taking(CHANGE, "--admin --auto -m,--merge -r,--rebase -s,--squash", "", DELETE_BRANCH),
    }),
    issue: repoGroup({
      "list ls": filtered("", "--app -a,--assignee --mention -m,--milestone --type"),
      view: view("-c,--comments"), status: VIEW, "create new": CHANGE, delete: DELETE,
      ...changes("close comment edit lock unlock pin unpin reopen transfer"),
      develop: {
        ...CHANGE, values: ["-n --name", "-b --base", "--branch-repo"],
        options: { "-l --list": { instead: "remote-read" }, "-c --checkout": { effect: "write" } },
      },
    }),
    repo: repoGroup({
      "list ls": listing("--archived --fork --no-archived --source", "-l,--language --topic --visibility"),
      view: view("", "-b,--branch"), clone: CLONE, "create new": CHANGE, delete: DELETE,
      ...changes("archive unarchive edit fork rename"),
      sync: taking(CHANGE, "", "", { "--force": { effect: "destructive", harm: "resets the branch" } }),
      "set-default": { ...UPDATES, options: { "-v --view": { instead: "read" }, "-u --unset": { effect: "write" } } },
      "read-dir": view("", "--ref"),
      "read-file": taking(VIEW, "--allow-escape-sequences --clobber", "--ref", { "-o --output": { value: "write" } }),
      "deploy-key": KEYS, autolink: repoGroup({ ...LIST, view: VIEW, "create new": CHANGE, delete: DELETE }),
      ...each(["gitignore", "license"], repoGroup({ ...LIST, view: VIEW })),
    }),
    run: repoGroup({
      // Here `-w` is not `--web`.
      "list ls": taking(FORMATTED, "-a,--all",
        "-b,--branch -c,--commit --created -e,--event -L,--limit -s,--status -u,--user -w,--workflow"),
      view: view("--exit-status --log --log-failed -v,--verbose", "-a,--attempt -j,--job"),
      watch: view("--compact --exit-status", "-i,--interval"), download: DOWNLOAD, ...changes("cancel rerun"),
      delete: DELETE,
    }),
    workflow: repoGroup({
      "list ls": listing("-a,--all"), view: view("-y,--yaml", "-r,--ref"), ...changes("enable disable"),
      run: { ...CHANGE, options: API.options },
    }),
    release: repoGroup({
      "list ls": listing("--exclude-drafts --exclude-pre-releases", "-O,--order"), view: VIEW,
      verify: view("", "--format"),
      "verify-asset": { ...view("", "--format"), operands: ["maybe-read"] }, download: DOWNLOAD,
      "create new": UPLOAD, upload: UPLOAD, edit: CHANGE, delete: DELETE, "delete-asset": DELETE,
    }),
    gist: repoGroup({
      "list ls": listing("--include-content --public --secret", "--filter"),
      view: view("--allow-escape-sequences --files -r,--raw", "-f,--filename"),
      clone: CLONE, "create new": UPLOAD, edit: UPLOAD, rename: CHANGE, delete: DELETE,
    }),
    discussion: repoGroup({
      "list ls": filtered("--answered", "--after -c,--category --order --sort"),
      view: listing("-c,--comments", "--after --order"), ...changes("create edit comment"),
    }),
    search: repoGroup({
      code: search("", "--extension --filename --size"),
      commits: search("--merge", `--author --author-date --author-email --author-name --committer --committer-date
        --committer-email --committer-name --hash --parent --tree`),
      issues: taking(ISSUE_SEARCH, "--include-prs", "--search-type"),
      prs: taking(ISSUE_SEARCH, "--draft --merged",
        "-B,--base -H,--head --checks --merged-at --review --review-requested --reviewed-by"),
      repos: search("--archived",
        `--created --followers --forks --good-first-issues --help-wanted-issues --include-forks --license
        --number-topics --size --stars --topic --updated`),
    }),
    label: repoGroup({ "list ls": listing("", "--order -S,--search --sort"), ...changes("create edit clone"),
      delete: DELETE }),
    cache: repoGroup({ "list ls": listing("", "-k,--key -O,--order -r,--ref -S,--sort"), delete: DELETE }),
    secret: repoGroup({ "list ls": taking(SCOPED, "-u,--user", "-a,--app"), set: SET, "delete remove": DELETE }),
    variable: repoGroup({ "list ls": SCOPED, get: SCOPED, set: SET, "delete remove": DELETE }),
    "ssh-key": KEYS, "gpg-key": KEYS, org: repoGroup(LIST),
    "ruleset rs": repoGroup(each(["list ls", "view", "check"], RULES)),
    project: repoGroup({
      ...each(["list ls", "view", "field-list", "item-list"], PROJECT),
      ...each(["delete", "field-delete", "item-delete"], DELETE),
      ...changes("close copy create edit field-create item-add item-archive item-create item-edit link unlink mark-template"),
    }),
    "codespace cs": repoGroup({
      "list ls": listing("", "-o,--org -u,--user"), view: view("", "-c,--codespace --repo-owner"),
      logs: plain("run"), delete: DELETE, ...changes("create edit rebuild stop"), cp: { effect: "run" },
      code: plain("run"), jupyter: plain("run"),
      ssh: {
        role: "runner", elsewhere: true, operands: ["joined"], flags: ["--config", "-d --debug"],
        values: ["-c --codespace", "--profile", "--repo-owner", "--server-port"],
      },
      ports: {
        effect: "remote-read", values: ["-c --codespace", "--json", "--repo-owner", "-t --template"], options: JQ,
        subcommands: { forward: plain("run"), visibility: CHANGE },
      },
    }),
    "extension extensions ext": repoGroup({
      "list ls": READS, search: listing("", "--license --order --owner --sort"),
      ...each(["browse", "create", "exec", "install", "remove uninstall"], plain("run")),
      upgrade: taking(plain("run"), "--all --force", "", { "--dry-run": { instead: "remote-read" } }),
    }),
    alias: repoGroup({ "list ls": READS, set: plain("run"), import: { effect: "run" }, delete: UPDATES }),
    config: repoGroup({
      "list ls": taking(READS, "", "-h,--host"), get: CONFIG_GET, set: plain("run"), "clear-cache": UPDATES,
    }),
    "attestation at": repoGroup({
      verify: taking({ ...listing(), operands: ["maybe-read"] },
        "--bundle-from-oci --deny-self-hosted-runners --no-public-good", `
        --cert-identity -i,--cert-identity-regex --cert-oidc-issuer -d,--digest-alg --format -o,--owner --predicate-type
        --signer-digest --signer-repo --signer-workflow --source-digest --source-ref`,
        { "-b --bundle": INPUT, "--custom-trusted-root": INPUT, "--hostname": HOSTNAME }),
      "trusted-root": taking(VIEW, "--verify-only", "",
        { "--tuf-root": INPUT, "--tuf-url": { value: "url" }, "--hostname": HOSTNAME }),
      download: DOWNLOAD,
    }),
    "skill skills": repoGroup({
      "list ls": taking(READS, "", "--agent --json --scope -t,--template", { ...JQ, "--dir": INPUT }),
      "preview show": view("--allow-hidden-dirs"), search: listing("", "--owner --page"),
      ...each(["install add", "update"], plain("run")), publish: UPLOAD,
    }),
    "agent-task agent-tasks agent agents": repoGroup({ ...LIST, view: view("--follow --log"), create: CHANGE }),
  },
  examples: {
    read: ["gh --version", "gh alias list"],
    "remote-read": [
      "gh pr view 7 --json title -q .title", "gh -R a/b run list -w ci", "gh api -X GET search/issues -f q=x",
      "gh api graphql -f query='{ viewer { login } }'", "gh browse -n", "gh pr list -lwip",
      "gh pr -R a/b list --search -label:bug --state all", "gh run view 1 --job 2 --log-failed",
      "gh pr diff 7 --name-only",
      "gh search issues --comments '>5' crash", "gh pr view 7 --help",
    ],
    "remote-read+write": ["gh repo read-file a -o b"],
    "remote-read+unknown": ["gh pr view 7 --frobnicate"],
    "remote-read+run": ["gh pr view -cw"],
    "remote-read+secret": ["gh auth status -t", "gh api repos/a/b/secret-scanning/alerts",
      "gh api user -q env.GH_TOKEN"],
    secret: ["gh auth token"],
    "remote-write": ["gh api repos/a/b/issues -f title=x", "gh api graphql -f query='mutation { x }'", "gh pr merge 7"],
    "remote-write+unknown": ["gh api graphql -F query=@q.graphql"],
    "remote-write+destructive": ["gh repo delete a/b --yes", "gh api -XDELETE repos/a/b"],
    unknown: ["gh my-alias"],
  },
});
