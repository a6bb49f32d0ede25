// The Azure CLI. Resources are named by options, so a word that is no known verb is a group.
import { type Command, each, type Family, type Given, type Meaning } from "../../spec.js";
import { all, CHANGE, DELETE, DEPLOY, DOWNLOAD, list, matching, NOT_KNOWN, OPENS, OUTPUT, open, READ, REVEALS, RUN,
  SECRET, WRITE, withVerbs } from "./rows.js";

const VALUES = [
  "-n --name", "-g --resource-group", "-l --location",
  ...list("--id --ids --account-name --vault-name --scope --assignee --file-name --path --include"),
];

/** Any value can be loaded from a file, as in `--name @a.txt`. */
function loadedFiles(given: Given): Meaning {
  const texts = [...given.operands, ...given.values(...VALUES.flatMap(list), "--query")];
  const names = texts.flatMap((text) => /^(?:\w+=)?@([\w./~].*)/.exec(text)?.[1] ?? []);
  return { files: names.map((name) => ({ name, use: "read" })) };
}

const GET = open("remote-read", {
  values: VALUES, refine: loadedFiles,
  options: {
    ...each(list("--file --output-file --destination"), OUTPUT), ...each(list("--open --web"), OPENS),
    ...each(list(`--show-values --show-secrets --show-secret --include-keys --with-secrets --show-credentials --keys
      --show-sensitive-data --include-secure --with-credentials`), REVEALS),
  },
});

const changing: Family = {
  ...matching("delete-* delete purge destroy", DELETE),
  ...matching(`create-* create update update-* set set-* add add-* remove remove-* start stop restart deallocate
    redeploy reimage resize scale upgrade attach detach assign enable enable-* disable disable-* import restore
    recover renew regenerate regenerate-* rotate rotate-* reset reset-* upload upload-* move swap sync cancel register
    unregister failover approve reject publish`, CHANGE),
  ...matching("install-* install login logout run build up deploy invoke exec connect browse open", DEPLOY),
  ...matching("download-* download get-credentials", DOWNLOAD),
};

const READING = "list-* list show-* show get-* get check-* exists wait";
const GROUP: Command = {};
/** A group such as `keys`, whose `list` and `show` print the keys themselves. */
const KEYS: Command = { subcommands: { ...NOT_KNOWN, ...changing, ...matching(READING, SECRET) } };

const VERBS: Family = {
  ...NOT_KNOWN, ...changing,
  ...matching(`list-*key* show-*key* get-*key* list-*secret* show-*secret* get-*secret* list-*cred* show-*cred*
    get-*cred* list-*token* show-*token* get-*token* list-*connection-string* show-*connection-string*
    get-*connection-string* list-*sas* get-*sas* generate-*sas* list-*password* get-*password* list-publishing-*
    list-*callback-url get-*callback-url list-connection-info list-configuration get-*kubeconfig list-*kubeconfig
    get-boot-log-uris`, SECRET),
  ...matching(READING, GET),
  ...matching(`*key *keys *secret *secrets *credential *credentials *connection-string *connection-strings appsettings
    app-settings *token *tokens *password sas`, KEYS),
  "*": GROUP,
};
GROUP.subcommands = VERBS;

const group = (own: Family): Command => withVerbs(VERBS, own);
const reading = (names: string): Command => group(all(names, GET));
const TEMPLATE = reading("validate what-if export");

const REST: Command = {
  ...GET, values: ["-m --method", "--headers", "--uri-parameters --url-parameters"], otherOptions: undefined,
  options: { "-u --url --uri": { value: "url" }, "-b --body": { value: "text", effect: "unknown" }, "--output-file": OUTPUT },
  refine(given) {
    const methods = given.values("--method");
    if (methods.some((method) => /^delete$/i.test(method))) return { instead: DELETE.effect, harm: DELETE.harm };
    if (!methods.every((method) => /^(get|head|options)$/i.test(method))) return { instead: "remote-write" };
    if (given.values("--headers").some((header) => /method|@/i.test(header))) return { effect: "unknown" };
    return given.values("--url").some((url) => /vault\.|secret|keys|credential/i.test(url)) ? { effect: "secret" } : undefined;
  },
};

const PRODUCTS: Family = {
  ...NOT_KNOWN,
  version: READ, find: GET, rest: REST, ...all("login logout upgrade interactive feedback survey init ssh next", RUN),
  configure: { effect: "write", options: { "-l --list-defaults": { instead: "read" } } },
  config: { subcommands: { get: READ, ...all("set unset", WRITE) } },
  account: group(all("set clear", WRITE)),
  extension: group(all("add update remove", RUN)),
  bicep: { subcommands: { version: READ, "list-versions": GET, ...all("build decompile format", WRITE), ...all("install upgrade", RUN) } },
  keyvault: group({
    secret: group({ show: SECRET, backup: DOWNLOAD }), key: group({ decrypt: SECRET, backup: DOWNLOAD }),
  }),
  ad: group({
    ...all("app sp", group({ credential: GROUP, "create-for-rbac": { ...CHANGE, effect: ["remote-write", "secret"] } })),
    group: group({ member: reading("check") }),
  }),
  acr: group({ token: group({ credential: KEYS }), task: reading("logs"), taskrun: reading("logs"), "check-health": RUN }),
  aks: group({ "check-acr": DEPLOY }),
  appconfig: group({ ...all("kv revision", { subcommands: { ...changing, ...all("list show", { ...GET, options: { "--resolve-keyvault": REVEALS } }) } }) }),
  container: reading("logs"), sshkey: GROUP,
  containerapp: group({ secret: group({ show: SECRET }) }),
  ...all("webapp functionapp", group({
    log: reading("tail"), config: group({ "storage-account": KEYS, container: KEYS }), auth: KEYS,
    deployment: group({ user: KEYS }),
  })),
  deployment: group(all("group sub mg tenant", TEMPLATE)),
  group: reading("export"), graph: reading("query"),
  monitor: group({ "log-analytics": reading("query"), "app-insights": reading("query"), metrics: reading("tail") }),
  policy: group({ state: reading("summarize") }),
  boards: reading("query"),
  network: group({ "vpn-connection": group({ show: SECRET }) }),
  storage: group({ blob: reading("url"), file: reading("url"), message: group({ peek: GET, get: CHANGE }), entity: reading("query") }),
  "*": GROUP,
};

export const AZURE: Family = {
  az: {
    style: "gnu", sharesOptions: true, help: ["--help", "-h", "--version"], subcommands: PRODUCTS,
    variables: /^AZURE_(CONFIG_DIR|EXTENSION_\w+)$/,
    flags: ["--verbose", "--debug", "--only-show-errors"], values: ["-o --output", "--query", "--subscription"],
    examples: {
      read: ["az version"],
      "remote-read": [
        "az vm list -g a -o table", "az network vnet subnet show -n a", "az keyvault secret list --vault-name a",
        "az rest --url https://management.azure.com/subscriptions", "az deployment group what-if -g a",
      ],
      "remote-read+secret": [
        "az storage account keys list -n a", "az account get-access-token", "az keyvault secret show -n a",
        "az redis list-keys", "az webapp config appsettings list", "az storage account show-connection-string",
      ],
      "remote-read+write": ["az aks get-credentials -n a"],
      "remote-write": ["az rest -m post -u https://example.com", "az storage message get -q a"],
      "remote-write+destructive": ["az group delete -n list"],
      unknown: ["az vm frobnicate"],
    },
  },
};
