// GitLab's client.
import { type Command, each } from "../../spec.js";
import { plain, READS, UPDATES } from "../common.js";
import {
  API, AUTH_STATUS, CHANGE, CLONE, CONFIG_GET, changes, DELETE, DOWNLOAD, LIST, repoGroup, SECRET, UPLOAD, VIEW, views, withOptions,
} from "./shared.js";

const KEYS = repoGroup({ ...LIST, get: VIEW, add: UPLOAD, delete: DELETE });
const ISSUES = {
  ...LIST, "view show": VIEW, "create new": CHANGE, "note comment": CHANGE, "delete del": DELETE,
  ...changes("close reopen subscribe unsubscribe update"),
};

export const GLAB: Command = {
  effect: "read", values: ["-R --repo"], sharesOptions: true, help: ["--help", "-h", "--version", "-v"],
  variables: /^(GLAB_(PAGER|CONFIG_DIR)|GITLAB_(HOST|URI|API_HOST)|GL_HOST)$/,
  subcommands: {
    ...each(["help", "version", "completion"], READS), api: API, "check-update": VIEW,
    auth: repoGroup({ status: AUTH_STATUS, login: plain("run"), logout: plain("run"), "git-credential": { ...READS, effect: "secret" } }),
    mr: repoGroup({
      ...ISSUES, ...views("diff approvers issues"), checkout: { ...UPDATES, effect: ["remote-read", "write"] },
      "merge accept": CHANGE, ...changes("approve revoke rebase todo for"),
    }),
    issue: repoGroup(ISSUES), incident: repoGroup(ISSUES),
    "ci pipe pipeline": repoGroup({
      ...LIST, ...views("status trace"), get: withOptions(VIEW, { "--with-variables": { effect: "secret" } }),
      lint: { ...VIEW, operands: ["read"] }, artifact: DOWNLOAD, delete: DELETE,
      config: repoGroup({ compile: { ...VIEW, operands: ["read"] } }), ...changes("run run-trig retry trigger cancel"),
      // Its screen has keys that start and cancel jobs.
      view: plain("run"),
    }),
    job: repoGroup({ artifact: DOWNLOAD }),
    "repo project": repoGroup({
      ...LIST, ...views("view contributors"), "search find lookup": VIEW, clone: CLONE, archive: DOWNLOAD, delete: DELETE,
      ...changes("create fork mirror transfer update publish"),
    }),
    release: repoGroup({ ...LIST, view: VIEW, download: DOWNLOAD, create: UPLOAD, upload: UPLOAD, delete: DELETE }),
    "variable var": repoGroup({ "list ls": SECRET, get: SECRET, "export ex": SECRET, "set new create": CHANGE,
      update: CHANGE, "delete remove": DELETE }),
    ...each(["label", "milestone"], repoGroup({ ...LIST, get: VIEW, ...changes("create edit"), delete: DELETE })),
    schedule: repoGroup({ ...LIST, ...changes("create run update"), delete: DELETE }),
    token: repoGroup({ ...LIST, revoke: DELETE, ...each<Command>(["create", "rotate"], { ...CHANGE, effect: ["remote-write", "secret"] }) }),
    securefile: repoGroup({ ...LIST, "get show": VIEW, download: DOWNLOAD, create: UPLOAD, remove: DELETE }),
    ...each(["ssh-key", "gpg-key", "deploy-key"], KEYS),
    snippet: repoGroup({ create: UPLOAD }), user: repoGroup({ events: VIEW }), iteration: repoGroup(LIST),
    stack: repoGroup({ "list ls": READS }), runner: repoGroup(LIST),
    changelog: repoGroup({ generate: VIEW }), cluster: repoGroup({ agent: repoGroup(LIST) }),
    alias: repoGroup({ list: READS, set: plain("run"), delete: UPDATES }),
    config: repoGroup({ get: CONFIG_GET, set: plain("run"), edit: plain("run") }),
  },
  examples: {
    "remote-read": ["glab mr view 3", "glab ci trace 12", "glab api projects/1/issues"],
    "remote-read+secret": ["glab variable get KEY", "glab ci get --with-variables", "glab api projects/1/variables"],
    secret: ["glab config get token"],
    "remote-write": ["glab mr merge 3"],
  },
};
