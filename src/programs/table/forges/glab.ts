// GitLab's client.
import { type Command, each } from "../../spec.js";
import { INPUT, plain, READS, taking, UPDATES, withGlobals } from "../common.js";
import {
  API, AUTH_STATUS, CHANGE, CLONE, CONFIG_GET, changes, DELETE, DOWNLOAD, fromForge, HOSTNAME, REMOTE_READ, repoGroup, UPLOAD, WEB 
} from "./shared.js";

const FORMATTED = taking(REMOTE_READ, "", "-F,--output", WEB);
const VIEW = taking(FORMATTED, "", "-p,--page -P,--per-page");
const view = (flags: string, values = ""): Command => taking(VIEW, flags, values);
const LIST = { "list ls": view("--show-id -i,--instance", "-g,--group") };
const PIPELINE = taking(FORMATTED, "", "-b,--branch -p,--pipeline-id");
const VARIABLES: Command = { ...view("-i,--instance", "-g,--group -s,--scope --format"),
  effect: ["remote-read", "secret"] };
const MILESTONES = view("--include-ancestors --show-id", "--group --project --search --state --title");

const KEYS = repoGroup({ ...LIST, get: VIEW, add: UPLOAD, delete: DELETE });
const FILTERED = taking(REMOTE_READ, "-A,--all -c,--closed",
  `-a,--assignee --author -g,--group -l,--label -m,--milestone --not-label --search -p,--page -P,--per-page`);
const ISSUES = {
  "list ls": taking(FILTERED, "-C,--confidential",
    `-e,--epic --in -t,--issue-type -i,--iteration --not-assignee --not-author --order -s,--sort -O,--output
    -F,--output-format`),
  "view show": view("-c,--comments -s,--system-logs --resolved --unresolved"),
  "create new": CHANGE, "note comment": CHANGE, "delete del": DELETE,
  ...changes("close reopen subscribe unsubscribe update"),
};

export const GLAB = withGlobals({
  needsHost: "always", fetches: fromForge("gitlab.com"),
  effect: "read", flags: ["--help"], values: ["-R --repo"], help: ["--help", "-h", "--version", "-v"],
  variables: /^(GLAB_(PAGER|CONFIG_DIR)|GITLAB_(HOST|URI|API_HOST)|GL_HOST)$/,
  subcommands: {
    ...each(["help", "version", "completion"], READS), api: API, "check-update": VIEW,
    auth: repoGroup({
      status: taking(AUTH_STATUS, "-a,--all", "", { "--hostname": HOSTNAME }), login: plain("run"),
      logout: plain("run"),
      "git-credential": { ...READS, effect: "secret" },
    }),
    mr: repoGroup({
      ...ISSUES, diff: view("--raw", "--color"), approvers: VIEW, issues: VIEW,
      "list ls": taking(FILTERED, "-d,--draft --not-draft -M,--merged",
        `--created-after --created-before --deployed-after --deployed-before --environment -o,--order -S,--sort
        -F,--output -r,--reviewer -s,--source-branch -t,--target-branch`),
      checkout: { ...UPDATES, effect: ["remote-read", "write"] },
      "merge accept": CHANGE, ...changes("approve revoke rebase todo for"),
    }),
    issue: repoGroup(ISSUES), incident: repoGroup(ISSUES),
    "ci pipe pipeline": repoGroup({
      "list ls": view("-y,--yaml-errors", `-n,--name -o,--order -r,--ref --scope --sha --sort --source -s,--status
        -a,--updated-after -b,--updated-before -u,--username`),
      status: taking(PIPELINE, "-c,--compact -l,--live"), trace: PIPELINE,
      get: taking(PIPELINE, "-d,--with-job-details", "", { "--with-variables": { effect: "secret" } }),
      lint: { ...view("--dry-run --include-jobs", "--ref"), operands: ["read"] }, artifact: DOWNLOAD, delete: DELETE,
      config: repoGroup({ compile: { ...VIEW, operands: ["read"] } }), ...changes("run run-trig retry trigger cancel"),
      // Its screen has keys that start and cancel jobs.
      view: plain("run"),
    }),
    job: repoGroup({ artifact: DOWNLOAD }),
    "repo project": repoGroup({
      "list ls": view("-a,--all --archived -G,--include-subgroups --member -m,--mine --starred",
        "-g,--group -o,--order -s,--sort -u,--user"),
      view: view("", "-b,--branch"), contributors: view("", "-o,--order -s,--sort"),
      "search find lookup": view("", "-s,--search"), clone: CLONE, archive: DOWNLOAD, delete: DELETE,
      ...changes("create fork mirror transfer update publish"),
    }),
    release: repoGroup({ ...LIST, view: VIEW, download: DOWNLOAD, create: UPLOAD, upload: UPLOAD, delete: DELETE }),
    "variable var": repoGroup({ ...each(["list ls", "get", "export ex"], VARIABLES), "set new create": CHANGE,
      update: CHANGE, "delete remove": DELETE }),
    label: repoGroup({ ...LIST, get: VIEW, ...changes("create edit"), delete: DELETE }),
    milestone: repoGroup({ "list ls": MILESTONES, get: MILESTONES, ...changes("create edit"), delete: DELETE }),
    schedule: repoGroup({ ...LIST, ...changes("create run update"), delete: DELETE }),
    token: repoGroup({
      "list ls": view("-a,--active", "-g,--group -U,--user"), revoke: DELETE,
      ...each<Command>(["create", "rotate"], { ...CHANGE, effect: ["remote-write", "secret"] }),
    }),
    securefile: repoGroup({ ...LIST, "get show": VIEW, download: DOWNLOAD, create: UPLOAD, remove: DELETE }),
    ...each(["ssh-key", "gpg-key", "deploy-key"], KEYS),
    snippet: repoGroup({ create: UPLOAD }), user: repoGroup({ events: view("-a,--all") }), iteration: repoGroup(LIST),
    stack: repoGroup({ "list ls": READS }), runner: repoGroup(LIST),
    changelog: repoGroup({
      generate: taking(REMOTE_READ, "", "--date --from --to --trailer -v,--version", { "--config-file": INPUT }),
    }),
    cluster: repoGroup({ agent: repoGroup(LIST) }),
    alias: repoGroup({ list: READS, set: plain("run"), delete: UPDATES }),
    config: repoGroup({ get: taking(CONFIG_GET, "-g,--global"), set: plain("run"), edit: plain("run") }),
  },
  examples: {
    "remote-read": ["glab mr view 3", "glab ci trace 12", "glab api projects/1/issues",
      "glab -R a/b mr list -M --per-page 10 -F json", "glab issue view 3 --comments"],
    "remote-read+secret": ["glab variable get KEY", "glab ci get --with-variables", "glab api projects/1/variables"],
    secret: ["glab config get token"],
    "remote-write": ["glab mr merge 3"],
  },
});
