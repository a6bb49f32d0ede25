// GitHub's client.
import { type Command, each } from "../../spec.js";
import { plain, READS, UPDATES } from "../common.js";
import {
  API, AUTH_STATUS, CHANGE, CLONE, CONFIG_GET, changes, DELETE, DOWNLOAD, JQ, LIST, repoGroup, UPLOAD, VIEW, views, withOptions,
} from "./shared.js";

const KEYS = repoGroup({ ...LIST, add: UPLOAD, delete: DELETE });
const CHECKOUT: Command = {
  ...UPDATES, effect: ["remote-read", "write"],
  options: { "-f --force": { effect: "destructive", harm: "resets the local branch" } },
};
const FILTERED = {
  "list ls": { ...VIEW, values: [...VIEW.values ?? [], "-l", "-S", "-s", "-A", "-a", "-B", "-H", "-m", "-L", "-t"] },
};
const SET = withOptions(CHANGE, { "-f": { value: "read" } });
const DELETE_BRANCH = { "-d --delete-branch": { effect: "write" } } as const;

export const GH: Command = {
  effect: "read", values: ["-R --repo"], sharesOptions: true, help: ["--help", "-h", "--version"],
  variables: /^GH_(PAGER|BROWSER|EDITOR|CONFIG_DIR|HOST|PATH)$/,
  subcommands: {
    ...each(["help", "version", "completion", "licenses", "environment", "formatting", "reference", "exit-codes",
      "mintty", "actions", "accessibility a11y"], READS),
    api: API, status: VIEW, co: { ...CHECKOUT, sameAs: "gh pr checkout" }, copilot: plain("run"),
    browse: plain("run", { values: ["-b --branch"], options: { "-n --no-browser": { instead: "remote-read" } } }),
    auth: repoGroup({
      status: AUTH_STATUS, ...each<Command>(["token", "git-credential"], { ...READS, effect: "secret" }),
      ...each(["login", "logout", "refresh", "setup-git", "switch"], plain("run")),
    }),
    pr: repoGroup({
      ...FILTERED, ...views("view status diff checks"), "checkout co": CHECKOUT, "create new": CHANGE,
      ...changes("comment edit lock unlock ready reopen review revert update-branch"),
      close: withOptions(CHANGE, DELETE_BRANCH),
      merge: { ...withOptions(CHANGE, DELETE_BRANCH), flags: ["--admin", "--auto", "-m --merge", "-r --rebase", "-s --squash"] },
    }),
    issue: repoGroup({
      ...FILTERED, ...views("view status"), "create new": CHANGE, delete: DELETE,
      ...changes("close comment edit lock unlock pin unpin reopen transfer"),
      develop: {
        ...CHANGE, values: ["-n --name", "-b --base", "--branch-repo"],
        options: { "-l --list": { instead: "remote-read" }, "-c --checkout": { effect: "write" } },
      },
    }),
    repo: repoGroup({
      ...LIST, view: VIEW, clone: CLONE, "create new": CHANGE, delete: DELETE, ...changes("archive unarchive edit fork rename"),
      sync: withOptions(CHANGE, { "--force": { effect: "destructive", harm: "resets the branch" } }),
      "set-default": { ...UPDATES, options: { "-v --view": { instead: "read" }, "-u --unset": { effect: "write" } } },
      "read-dir": VIEW, "read-file": withOptions(VIEW, { "-o --output": { value: "write" } }),
      "deploy-key": KEYS, autolink: repoGroup({ ...LIST, view: VIEW, "create new": CHANGE, delete: DELETE }),
      ...each(["gitignore", "license"], repoGroup({ ...LIST, view: VIEW })),
    }),
    run: repoGroup({
      // Here `-w` is not `--web`.
      "list ls": { ...VIEW, options: { ...JQ, "-w --workflow": { value: "text" } } },
      ...views("view watch"), download: DOWNLOAD, ...changes("cancel rerun"), delete: DELETE,
    }),
    workflow: repoGroup({ ...LIST, view: VIEW, ...changes("enable disable"), run: { ...CHANGE, options: API.options } }),
    release: repoGroup({
      ...LIST, ...views("view verify"), "verify-asset": { ...VIEW, operands: ["peek"] }, download: DOWNLOAD,
      "create new": UPLOAD, upload: UPLOAD, edit: CHANGE, delete: DELETE, "delete-asset": DELETE,
    }),
    gist: repoGroup({ ...LIST, view: VIEW, clone: CLONE, "create new": UPLOAD, edit: UPLOAD, rename: CHANGE, delete: DELETE }),
    discussion: repoGroup({ ...LIST, view: VIEW, ...changes("create edit comment") }),
    search: repoGroup(views("code commits issues prs repos")),
    label: repoGroup({ ...LIST, ...changes("create edit clone"), delete: DELETE }),
    cache: repoGroup({ ...LIST, delete: DELETE }),
    secret: repoGroup({ ...LIST, set: SET, "delete remove": DELETE }),
    variable: repoGroup({ ...LIST, get: VIEW, set: SET, "delete remove": DELETE }),
    "ssh-key": KEYS, "gpg-key": KEYS, org: repoGroup(LIST),
    "ruleset rs": repoGroup({ ...LIST, ...views("view check") }),
    project: repoGroup({
      ...LIST, ...views("view field-list item-list"), ...each(["delete", "field-delete", "item-delete"], DELETE),
      ...changes("close copy create edit field-create item-add item-archive item-create item-edit link unlink mark-template"),
    }),
    "codespace cs": repoGroup({
      ...LIST, view: VIEW, logs: plain("run"), delete: DELETE, ...changes("create edit rebuild stop"), cp: { effect: "run" },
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
      "list ls": READS, search: VIEW, ...each(["browse", "create", "exec", "install", "remove uninstall"], plain("run")),
      upgrade: { ...plain("run"), options: { "--dry-run": { instead: "remote-read" } } },
    }),
    alias: repoGroup({ "list ls": READS, set: plain("run"), import: { effect: "run" }, delete: UPDATES }),
    config: repoGroup({ "list ls": READS, get: CONFIG_GET, set: plain("run"), "clear-cache": UPDATES }),
    "attestation at": repoGroup({
      verify: { ...withOptions(VIEW, each(["-b --bundle", "--custom-trusted-root"], { value: "read" } as const)), operands: ["peek"] },
      "trusted-root": withOptions(VIEW, { "--tuf-root": { value: "read" }, "--tuf-url": { value: "url" } }), download: DOWNLOAD,
    }),
    "skill skills": repoGroup({
      "list ls": { ...READS, options: { ...JQ, "--dir": { value: "read" } } }, "preview show": VIEW, search: VIEW,
      ...each(["install add", "update"], plain("run")), publish: UPLOAD,
    }),
    "agent-task agent-tasks agent agents": repoGroup({ ...LIST, view: VIEW, create: CHANGE }),
  },
  examples: {
    read: ["gh --version", "gh alias list"],
    "remote-read": [
      "gh pr view 7 --json title -q .title", "gh -R a/b run list -w ci", "gh api -X GET search/issues -f q=x",
      "gh api graphql -f query='{ viewer { login } }'", "gh browse -n", "gh pr list -lwip",
    ],
    "remote-read+write": ["gh repo read-file a -o b"],
    "remote-read+run": ["gh pr view -cw"],
    "remote-read+secret": ["gh auth status -t", "gh api repos/a/b/secret-scanning/alerts", "gh api user -q env.GH_TOKEN"],
    secret: ["gh auth token"],
    "remote-write": ["gh api repos/a/b/issues -f title=x", "gh api graphql -f query='mutation { x }'", "gh pr merge 7"],
    "remote-write+unknown": ["gh api graphql -F query=@q.graphql"],
    "remote-write+destructive": ["gh repo delete a/b --yes", "gh api -XDELETE repos/a/b"],
    unknown: ["gh my-alias"],
  },
};
