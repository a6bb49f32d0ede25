// GitLab's client.
import { type Command, each } from "../../spec.js";
import {
  API, AUTH_STATUS, CHANGE, CLONE, CONFIG_GET, changes, DELETE, DOWNLOAD, group, LIST, LOCAL, RUN, SECRET, UPLOAD, VIEW,
  views, WRITE, withOptions,
} from "./shared.js";

const KEYS = group({ ...LIST, get: VIEW, add: UPLOAD, delete: DELETE });
const ISSUES = {
  ...LIST, "view show": VIEW, "create new": CHANGE, "note comment": CHANGE, "delete del": DELETE,
  ...changes("close reopen subscribe unsubscribe update"),
};

export const GLAB: Command = {
  effect: "read", values: ["-R --repo"], sharesOptions: true, help: ["--help", "-h", "--version", "-v"],
  variables: /^(GLAB_(PAGER|CONFIG_DIR)|GITLAB_(HOST|URI|API_HOST)|GL_HOST)$/,
  subcommands: {
    ...each(["help", "version", "completion"], LOCAL), api: API, "check-update": VIEW,
    auth: group({ status: AUTH_STATUS, login: RUN, logout: RUN, "git-credential": { ...LOCAL, effect: "secret" } }),
    mr: group({
      ...ISSUES, ...views("diff approvers issues"), checkout: { ...WRITE, effect: ["remote-read", "write"] },
      "merge accept": CHANGE, ...changes("approve revoke rebase todo for"),
    }),
    issue: group(ISSUES), incident: group(ISSUES),
    "ci pipe pipeline": group({
      ...LIST, ...views("status trace"), get: withOptions(VIEW, { "--with-variables": { effect: "secret" } }),
      lint: { ...VIEW, operands: ["read"] }, artifact: DOWNLOAD, delete: DELETE,
      config: group({ compile: { ...VIEW, operands: ["read"] } }), ...changes("run run-trig retry trigger cancel"),
      // Its screen has keys that start and cancel jobs.
      view: RUN,
    }),
    job: group({ artifact: DOWNLOAD }),
    "repo project": group({
      ...LIST, ...views("view contributors"), "search find lookup": VIEW, clone: CLONE, archive: DOWNLOAD, delete: DELETE,
      ...changes("create fork mirror transfer update publish"),
    }),
    release: group({ ...LIST, view: VIEW, download: DOWNLOAD, create: UPLOAD, upload: UPLOAD, delete: DELETE }),
    "variable var": group({ "list ls": SECRET, get: SECRET, "export ex": SECRET, "set new create": CHANGE, update: CHANGE, "delete remove": DELETE }),
    ...each(["label", "milestone"], group({ ...LIST, get: VIEW, ...changes("create edit"), delete: DELETE })),
    schedule: group({ ...LIST, ...changes("create run update"), delete: DELETE }),
    token: group({ ...LIST, revoke: DELETE, ...each<Command>(["create", "rotate"], { ...CHANGE, effect: ["remote-write", "secret"] }) }),
    securefile: group({ ...LIST, "get show": VIEW, download: DOWNLOAD, create: UPLOAD, remove: DELETE }),
    ...each(["ssh-key", "gpg-key", "deploy-key"], KEYS),
    snippet: group({ create: UPLOAD }), user: group({ events: VIEW }), iteration: group(LIST),
    stack: group({ "list ls": LOCAL }), runner: group(LIST),
    changelog: group({ generate: VIEW }), cluster: group({ agent: group(LIST) }),
    alias: group({ list: LOCAL, set: RUN, delete: WRITE }), config: group({ get: CONFIG_GET, set: RUN, edit: RUN }),
  },
  examples: {
    "remote-read": ["glab mr view 3", "glab ci trace 12", "glab api projects/1/issues"],
    "remote-read+secret": ["glab variable get KEY", "glab ci get --with-variables", "glab api projects/1/variables"],
    secret: ["glab config get token"],
    "remote-write": ["glab mr merge 3"],
  },
};
