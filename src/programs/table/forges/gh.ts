// GitHub's client.
import { type Command, each } from "../../spec.js";
import {
  API, AUTH_STATUS, CHANGE, CLONE, CONFIG_GET, changes, DELETE, DOWNLOAD, group, JQ, LIST, LOCAL, RUN, UPLOAD, VIEW, views,
  WRITE, withOptions,
} from "./shared.js";

const KEYS = group({ ...LIST, add: UPLOAD, delete: DELETE });
const CHECKOUT: Command = {
  ...WRITE, effect: ["remote-read", "write"],
  options: { "-f --force": { effect: "destructive", harm: "resets the local branch" } },
};
const FILTERED = {
  "list ls": { ...VIEW, values: [...VIEW.values ?? [], "-l", "-S", "-s", "-A", "-a", "-B", "-H", "-m", "-L", "-t"] },
};
const DELETE_BRANCH = { "-d --delete-branch": { effect: "write" } } as const;

export const GH: Command = {
  effect: "read", values: ["-R --repo"], sharesOptions: true, help: ["--help", "-h", "--version"],
  variables: /^GH_(PAGER|BROWSER|EDITOR|CONFIG_DIR|HOST|PATH)$/,
  subcommands: {
    ...each(["help", "version", "completion", "licenses", "environment", "formatting", "reference", "exit-codes", "mintty", "actions", "accessibility a11y"], LOCAL),
    api: API, status: VIEW, co: { ...CHECKOUT, sameAs: "gh pr checkout" }, copilot: RUN,
    browse: {
      effect: "run", operands: ["text"], options: { "-n --no-browser": { instead: "remote-read" } }, values: ["-b --branch"],
      flags: ["-s --settings", "-w --wiki", "-p --projects", "-r --releases", "-a --actions", "-c --commit", "--blame"],
    },
    auth: group({
      status: AUTH_STATUS, ...each<Command>(["token", "git-credential"], { ...LOCAL, effect: "secret" }),
      ...each(["login", "logout", "refresh", "setup-git", "switch"], RUN),
    }),
    pr: group({
      ...FILTERED, ...views("view status diff checks"), "checkout co": CHECKOUT, "create new": CHANGE,
      ...changes("comment edit lock unlock ready reopen review revert update-branch"),
      close: withOptions(CHANGE, DELETE_BRANCH),
      merge: { ...withOptions(CHANGE, DELETE_BRANCH), flags: ["--admin", "--auto", "-m --merge", "-r --rebase", "-s --squash"] },
    }),
    issue: group({
      ...FILTERED, ...views("view status"), "create new": CHANGE, delete: DELETE,
      ...changes("close comment edit lock unlock pin unpin reopen transfer"),
      develop: {
        ...CHANGE, values: ["-n --name", "-b --base", "--branch-repo"],
        options: { "-l --list": { instead: "remote-read" }, "-c --checkout": { effect: "write" } },
      },
    }),
    repo: group({
      ...LIST, view: VIEW, clone: CLONE, "create new": CHANGE, delete: DELETE, ...changes("archive unarchive edit fork rename"),
      sync: withOptions(CHANGE, { "--force": { effect: "destructive", harm: "resets the branch" } }),
      "set-default": { ...WRITE, options: { "-v --view": { instead: "read" }, "-u --unset": { effect: "write" } } },
      "read-dir": VIEW, "read-file": withOptions(VIEW, { "-o --output": { value: "write" } }),
      "deploy-key": KEYS, autolink: group({ ...LIST, view: VIEW, "create new": CHANGE, delete: DELETE }),
      ...each(["gitignore", "license"], group({ ...LIST, view: VIEW })),
    }),
    run: group({
      // Here `-w` is not `--web`.
      "list ls": { ...VIEW, options: { ...JQ, "-w --workflow": { value: "text" } } },
      ...views("view watch"), download: DOWNLOAD, ...changes("cancel rerun"), delete: DELETE,
    }),
    workflow: group({ ...LIST, view: VIEW, ...changes("enable disable"), run: { ...CHANGE, options: API.options } }),
    release: group({
      ...LIST, ...views("view verify"), "verify-asset": { ...VIEW, operands: ["peek"] }, download: DOWNLOAD,
      "create new": UPLOAD, upload: UPLOAD, edit: CHANGE, delete: DELETE, "delete-asset": DELETE,
    }),
    gist: group({ ...LIST, view: VIEW, clone: CLONE, "create new": UPLOAD, edit: UPLOAD, rename: CHANGE, delete: DELETE }),
    discussion: group({ ...LIST, view: VIEW, ...changes("create edit comment") }),
    search: group(views("code commits issues prs repos")),
    label: group({ ...LIST, ...changes("create edit clone"), delete: DELETE }),
    cache: group({ ...LIST, delete: DELETE }),
    secret: group({ ...LIST, set: CHANGE, "delete remove": DELETE }),
    variable: group({ ...LIST, get: VIEW, set: CHANGE, "delete remove": DELETE }),
    "ssh-key": KEYS, "gpg-key": KEYS, org: group(LIST),
    "ruleset rs": group({ ...LIST, ...views("view check") }),
    project: group({
      ...LIST, ...views("view field-list item-list"), ...each(["delete", "field-delete", "item-delete"], DELETE),
      ...changes("close copy create edit field-create item-add item-archive item-create item-edit link unlink mark-template"),
    }),
    "codespace cs": group({
      ...LIST, view: VIEW, logs: RUN, delete: DELETE, ...changes("create edit rebuild stop"), cp: { effect: "run" },
      code: RUN, jupyter: RUN,
      ssh: {
        role: "runner", elsewhere: true, operands: ["joined"], flags: ["--config", "-d --debug"],
        values: ["-c --codespace", "--profile", "--repo-owner", "--server-port"],
      },
      ports: {
        effect: "remote-read", values: ["-c --codespace", "--json", "--repo-owner", "-t --template"], options: JQ,
        subcommands: { forward: RUN, visibility: CHANGE },
      },
    }),
    "extension extensions ext": group({
      "list ls": LOCAL, search: VIEW, ...each(["browse", "create", "exec", "install", "remove uninstall"], RUN),
      upgrade: { ...RUN, options: { "--dry-run": { instead: "remote-read" } } },
    }),
    alias: group({ "list ls": LOCAL, set: RUN, import: { effect: "run" }, delete: WRITE }),
    config: group({ "list ls": LOCAL, get: CONFIG_GET, set: RUN, "clear-cache": WRITE }),
    "attestation at": group({
      verify: { ...withOptions(VIEW, each(["-b --bundle", "--custom-trusted-root"], { value: "read" } as const)), operands: ["peek"] },
      "trusted-root": withOptions(VIEW, { "--tuf-root": { value: "read" }, "--tuf-url": { value: "url" } }), download: DOWNLOAD,
    }),
    "skill skills": group({
      "list ls": { ...LOCAL, options: { ...JQ, "--dir": { value: "read" } } }, "preview show": VIEW, search: VIEW,
      ...each(["install add", "update"], RUN), publish: UPLOAD,
    }),
    "agent-task agent-tasks agent agents": group({ ...LIST, view: VIEW, create: CHANGE }),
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
