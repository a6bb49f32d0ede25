// The Azure CLI. Its commands go by their verbs, under groups that nest to any depth.

import { type Command, each, type Family, type Given, type Meaning } from "../../spec.js";
import { azureWalk } from "../../walks/uploads.js";
import type { Word } from "../../word.js";
import { ALSO_RUNS, INPUT, OUTPUT, plain, READS, RUNS, WRITES, withGlobals } from "../common.js";
import { all, spaced } from "../lists.js";
import { through } from "../loads.js";
import { AZURE_FLAGS, AZURE_VALUES } from "./parameters.js";
import { CHANGE, DELETE, DEPLOY, DOWNLOAD, matching, NOT_KNOWN, SECRET, SHOWS_SECRETS, withVerbs } from "./shared.js";

const VALUE_NAMES = [...AZURE_VALUES.flatMap(spaced), "--query", "--subscription"];

/** Any value can be loaded from a file, as in `--name @a.txt`. */
function loadedFiles(given: Given): Meaning {
  const texts = [...given.operands, ...given.values(...VALUE_NAMES)];
  const names = texts.flatMap((text) => /^(?:[\w.-]+=)?@([\w./~].*)/.exec(text)?.[1] ?? []);
  return { files: names.map((name) => ({ name, use: "read" })) };
}

/** The value of an unlisted option reaches `loadedFiles` only as a word of its own. */
const prepare = (words: readonly Word[]): readonly Word[] =>
  words.flatMap((word) => /^(--[\w-]+)=(@.*)$/.exec(word.text)?.slice(1).map((text) => ({ ...word, text })) ?? word);

const HELP = { "-h --help": { instead: "read" } } as const;

/** The row's own options come before the usual ones. In a change, a lone letter such as `-p` may name a file. */
function verb(row: Command): Command {
  const own = Object.keys(row.options ?? {}).flatMap(spaced);
  const isChange = row.operands?.[0] !== "text";
  const values = AZURE_VALUES.filter((names) =>
    !spaced(names).some((name) => own.includes(name)) && !(isChange && /^-\w$/.test(names)));
  return { ...row, values, refine: loadedFiles, options: { ...row.options, ...HELP } };
}

const GET = verb(plain("remote-read", {
  flags: AZURE_FLAGS,
  options: {
    ...each(spaced("--file --output-file --destination --result-file"), OUTPUT), ...each(spaced("--open --web"), ALSO_RUNS),
    ...each(spaced(`--show-values --show-secrets --show-secret --include-keys --with-secrets --show-credentials --keys
      --show-sensitive-data --include-secure --with-credentials --include-full-endpoint-url --full-ed-url --msbot
      --include-static-delivery-attribute-secret --include-attrib-secret --resolve-keyvault`), SHOWS_SECRETS),
  },
}));
const GET_SECRET = verb(SECRET);

const changing: Family = {
  ...matching("delete-* delete purge destroy", verb(DELETE)),
  ...matching(`create-* create update update-* set set-* add add-* remove remove-* start start-* stop restart deallocate
    redeploy reimage resize scale upgrade attach detach assign enable enable-* disable disable-* import restore
    restore-* recover renew renew-* regenerate regenerate-* rotate rotate-* reset reset-* upload upload-* move swap sync
    sync-* cancel register unregister failover approve reject publish push pause resume suspend capture generalize
    reapply undelete untag revoke-* grant-* apply-* assess-* invoke-* accept-* close-* disconnect-*`, verb(CHANGE)),
  ...matching("install-* install login logout run build up deploy invoke exec connect browse open", verb(DEPLOY)),
  ...matching("download-* download get-credentials", verb(DOWNLOAD)),
};

/** A word passes for a group only if it is one of these, or a plural that starts with no known verb. */
const GROUP_NAMES = `*s
  a aaaa aad access-connector access-policy access-policy-assignment access-restriction account account-filter
  action action-group activity-log activity-run ad ad-admin ad-only-auth add-on addon address-pool admin
  advanced-threat-protection-setting ag-listener agent agentpool agreement akamai alert alert-rule
  alerts-suppression-rule api app application application-gateway application-group application-rule
  application-type approuting area arm-template artifact-source artifact-streaming ase asg assessment
  assessment-metadata asset asset-filter asset-track assignment association atp attached-database-configuration
  attestation audit-policy auth auth-cert authentication-as-arm authorization authorization-rule authsetting
  auto-provisioning-setting automation automation-action-event-hub automation-action-logic-app
  automation-action-workspace automation-rule automation-rule-set automation-scope automation-source autoscale
  availability-set azure-monitor backup backup-instance backup-policy backup-vault balance bandwidth-schedule banner
  baseline bastion batch-deployment batch-endpoint binding blob blob-inventory-policy blob-storage bookmark budget
  builder caa cache capacity cassandra catalog central certificate channel classification client-cert
  client-certificate cluster cname collection command commitment-plan commitment-tier communication component
  compute compute-policy condition config configuration conn-policy connected-registry connection connection-monitor
  consumer-group consumergroup contact container container-rm content-key-policy content-trust continues-export
  correlation-scheme cosmosdb creator credential-set cross-region-lb custom-certificate custom-domain custom-image
  custom-ip custom-rule customer customizer dapr dapr-component dashboard data data-collection data-connection
  data-connector data-export data-flow data-source database database-principal-assignment datacenter dataset
  datastore db ddos-protection definition delete-policy deleted deletedservice deny-assignment deployment
  destination detail dev devbox devcenter device device-identity device-twin devicestream dimension directline
  directory discovered-security-solution disk dns-zone-group domain domain-list dtc durability dw edge elastic-pool
  eligibility-schedule email encryption encryption-scope endpoint endpoint-cert enrollment enrollment-group
  enterprise-edge entity env environment event event-channel event-grid event-hub event-subscription eventhub
  exclusion exemption experiment export-policy express-route extension extension-topic external-security-solution
  facebook failover-group feature federated-credential feed file file-server filter firewall firewall-rule fleet
  flexible-server flow-log flux folder formula forwarding-rule forwarding-ruleset frontend-ip frontend-port function
  gallery gallery-application gateway geo-backup github-action graph graphql gremlin group helm hns-migration host
  hostname http-listener hub hub-connection hybrid-connection hybrid-runbook-worker hyco identity image
  image-definition image-version immutability-policy in-vm-access-control-profile inbound-endpoint inbound-nat-pool
  inbound-nat-rule incident incremental-copy input instance-failover-group instance-pool instruction
  integration-runtime integration-runtime-node invoice iot-hub iot-solution ip-config ip-group ipsec-policy
  ipv6-config ipv6-firewall-rule item iteration java-component jit-policy job job-schedule keyspace kik kql-script
  kusto kusto-operation kustomization kv lb lease legal-hold link link-connection linked-hub linked-service
  linked-storage listener live-event live-output local-gateway local-user location lock log log-replay logging
  long-term-retention ltr-backup ltr-policy machine maintenanceconfiguration managed managed-application
  managed-application-type managed-cluster managed-identity managed-node-type managed-rule managed-rule-set
  managed-service management-group management-policy manager manifest map marketplace match-condition member mesh
  message message-enrichment metadata mg mi microsoft-entra-admin midb migration model module-identity module-twin
  mongodb monitor mru ms-support mx namespace nat nat-rule network-profile network-rule network-rule-set nic node
  node-type nodepool non-compliance-message notebook notification-channel nsg nv oidc-issuer online-deployment
  online-endpoint op operation option or-policy order origin origin-group outbound-endpoint outbound-firewall-rule
  outbound-rule output owner p2s-vpn-gateway pack package packet-capture page param-persist parameter partner
  partner-cert patch-schedule peer-connection peering perimeter permission pipeline pipeline-run placement plan
  policy policy-definition policy-setting pool pool-principal-assignment port pr predefined prefix pricesheet
  pricing private-endpoint private-endpoint-connection private-link private-link-resource private-link-scope
  private-link-service probe processing-rule product profile project property protectable-item protection ptr
  public-ip query-pack queue quota-rule rate-limit-rule recommendation record-set recoverable-midb recovery-point
  recoveryconfig recoverypoint recurrence redirect-config ref registration registry relation release reliability
  remediation replica replication repo repository reservation resolver resource resource-guard
  resource-guard-mapping restorable-collection restorable-container restorable-database restorable-database-account
  restorable-resource retention reviewer revision revoked-cert rewrite-rule role role-assignment role-definition
  rolebinding rollout root-cert rotation-policy route route-filter route-map route-policy route-table routeserver
  routing-endpoint routing-intent routing-rule rule rule-collection-group rule-group-override rule-set run-command
  runbook runtime sas-definition saved-search schedule scheduled-query schema schema-registry scope scope-map
  scoped-resource script-action search-job secret-store section security-domain security-partner-provider
  security-policy security-solutions-reference-data self-hosted server server-link service service-endpoint
  service-topology service-unit session set-definition setting share share-rm shared-private-link-resource
  short-term-retention-policy signed-in-user site sku skype slack slot snapshot soa soft-delete source sp spark
  spark-job-definition sql sql-script srv ssl ssl-cert ssl-policy ssl-profile stack state statement step stg storage
  storage-account stored-procedure str-policy streaming-endpoint streaming-locator streaming-policy sub
  sub-assessment subnet subscription subscription-level subvolume summary system-topic table task taskrun tde
  tde-key team telegram tenant tenant-backfill test-configuration test-group threat-policy throughput ticket timer
  topic topic-type topology traffic traffic-manager traffic-routing transaction transform trigger trigger-run
  triggered troubleshooting tunnel-interface tvf txt universal unmanaged-disk updaterun updatestrategy upgrade-type
  upstream url-path-map usage user user-defined-function user-flow va validator variable variable-group vault
  verified-partner version versionset vhub view virtual-appliance virtual-cluster virtual-endpoint vm vm-extension
  vnet vnet-gateway vnet-integration vnet-link vnet-peering vnet-rule volume volume-group vpn-client vpn-connection
  vpn-gateway vpn-server-config vpn-site vrouter vwan waf waf-config waf-policy watcher watchlist wcfrelay web-test
  webchat webhook webjob wiki work-item workflow workload-profile workspace workspace-package workspace-setting zone`;

const READING = "list-* list show-* show get-* get check-* exists name-exists wait";
const GROUP: Command = { options: HELP };
/** A group such as `keys`, whose `list` and `show` print the keys themselves. */
const KEYS: Command = { subcommands: { ...NOT_KNOWN, ...changing, ...matching(READING, GET_SECRET) } };

const VERBS: Family = {
  ...NOT_KNOWN, ...changing,
  ...matching(`list-*key* show-*key* get-*key* list-*secret* show-*secret* get-*secret* list-*cred* show-*cred*
    get-*cred* list-*token* show-*token* get-*token* list-*connection-string* show-*connection-string*
    get-*connection-string* list-*sas* get-*sas* generate-*sas* list-*password* get-*password* list-publishing-*
    list-*callback-url get-*callback-url list-connection-info list-configuration get-*kubeconfig list-*kubeconfig
    get-boot-log-uris show-cd-url show-device-config-script get-connection-info`, GET_SECRET),
  ...matching(READING, GET),
  ...matching(`*key *keys *secret *secrets *credential *credentials *connection-string *connection-strings appsettings
    app-settings *token *tokens *password sas`, KEYS),
  ...matching(GROUP_NAMES, GROUP),
};
GROUP.subcommands = VERBS;

const withUsualVerbs = (own: Family): Command => withVerbs(VERBS, own);
const reading = (names: string): Command => withUsualVerbs(each(spaced(names), GET));
const revealing = (names: string): Command => withUsualVerbs(each(spaced(names), GET_SECRET));

const ZONE_EXPORT: Command = {
  ...GET, values: ["-n --name", "-g --resource-group"], options: { "-f --file-name": OUTPUT },
};

const TEMPLATE = withUsualVerbs(all("validate, what-if, export", {
  ...verb({ ...GET,
    options: { ...GET.options, "-f --template-file": INPUT, "-p --parameters": { value: "maybe-read" } } }),
  refine: (given) => loadedFiles({ ...given, operands: [...given.operands, ...given.values("--parameters")] }),
}));
/** Its `key` is a reference to a vault, and its connection string has blanks for the login. */
const DATABASE = withUsualVerbs({ key: GROUP, "show-connection-string": GET });

const SENDS_TREE: Command = verb({
  ...CHANGE, walks: azureWalk, flags: ["--dryrun"], options: { "-s --source": INPUT, "--pattern": { value: "text" } },
});

const REST: Command = {
  ...GET, values: ["-m --method", "--headers", "--uri-parameters --url-parameters"], otherOptions: undefined,
  options: {
    "-u --url --uri": { value: "url" }, "--output-file": OUTPUT, "--skip-authorization-header": {},
    "--resource": { value: "text" }, "-b --body": { value: "text", effect: "unknown" },
  },
  refine(given) {
    const values = given.values("--body", "--headers", "--url", "--uri-parameters");
    const loaded = loadedFiles({ ...given, operands: [...given.operands, ...values] });
    const methods = given.values("--method");
    if (methods.some((name) => /^delete$/i.test(name))) return { ...loaded, instead: DELETE.effect, harm: DELETE.harm };
    if (!methods.every((name) => /^(get|head|options)$/i.test(name))) return { ...loaded, instead: "remote-write" };
    const headers = [...given.values("--headers"), ...given.operands];
    if (headers.some((header) => /method|@/i.test(header))) return { ...loaded, effect: "unknown" };
    const isSecret = given.values("--url").some((url) => /vault\.|secret|keys|credential/i.test(url));
    return isSecret ? { ...loaded, effect: "secret" } : loaded;
  },
};

const PRODUCTS: Family = {
  ...NOT_KNOWN,
  version: READS, find: GET, rest: REST, ...each(spaced("login logout upgrade interactive feedback survey init ssh next"), RUNS),
  configure: { effect: "write", values: ["--scope"], options: { "-l --list-defaults": { instead: "read" } } },
  config: { subcommands: { get: READS, ...all("set, unset", WRITES), "param-persist": { subcommands: { show: READS } } } },
  account: withUsualVerbs(all("set, clear", WRITES)),
  extension: withUsualVerbs(all("add, update, remove", RUNS)),
  bicep: {
    subcommands: {
      version: READS, "list-versions": GET, ...all("build, build-params, decompile, format, generate-params", WRITES),
      ...all("install, upgrade, uninstall", RUNS),
    },
  },
  keyvault: withUsualVerbs({
    secret: withUsualVerbs({ show: GET_SECRET, backup: DOWNLOAD }), key: withUsualVerbs({ decrypt: GET_SECRET, backup: DOWNLOAD }),
    "wait-hsm": GET,
  }),
  ad: withUsualVerbs({
    ...all("app, sp", withUsualVerbs({ credential: GROUP, "create-for-rbac": verb(plain(["remote-write", "secret"])) })),
    group: withUsualVerbs({ member: reading("check") }),
  }),
  acr: withUsualVerbs({
    token: withUsualVerbs({ credential: KEYS }), task: withUsualVerbs({ logs: GET, credential: GROUP }), taskrun: reading("logs"),
    webhook: revealing("get-config"), "check-health": RUNS,
  }),
  aks: withUsualVerbs({ "check-acr": DEPLOY, command: reading("result"), "use-dev-spaces": DEPLOY }),
  container: reading("logs"), sshkey: GROUP,
  containerapp: withUsualVerbs({ secret: withUsualVerbs({ show: GET_SECRET }) }),
  ...all("webapp, functionapp, logicapp", withUsualVerbs({
    log: reading("tail"), config: withUsualVerbs(all("storage-account, container, backup", KEYS)), auth: KEYS,
    deployment: withUsualVerbs({ user: KEYS }),
  })),
  deployment: withUsualVerbs({ ...all("group, sub, mg, tenant", TEMPLATE), ...all("validate, export", GET) }),
  group: reading("export"), graph: reading("query"), ts: withUsualVerbs({ export: DOWNLOAD }),
  monitor: withUsualVerbs({
    "log-analytics": withUsualVerbs({ query: GET, "query-pack": withUsualVerbs({ query: GROUP }) }), "app-insights": reading("query"),
    metrics: reading("tail"),
  }),
  policy: withUsualVerbs({ state: reading("summarize") }),
  boards: reading("query"), costmanagement: withUsualVerbs({ query: GET, export: GROUP }),
  pipelines: withUsualVerbs({ build: GROUP }),
  devops: withUsualVerbs({ configure: { effect: "write", options: { "-l --list": { instead: "read" } } } }),
  network: withUsualVerbs({
    "vpn-connection": revealing("show"), "express-route": withUsualVerbs({ auth: KEYS }),
    "vnet-gateway": withUsualVerbs({ "vpn-client": revealing("show-url") }),
    "application-gateway": withUsualVerbs({ "rewrite-rule": withUsualVerbs({ set: GROUP }) }),
    watcher: reading("test-ip-flow"),
    ...all("dns, private-dns", withUsualVerbs({ zone: withUsualVerbs({ export: ZONE_EXPORT }) })),
  }),
  iot: withUsualVerbs(all("hub, dps", withUsualVerbs(each(spaced("policy device-identity module-identity enrollment enrollment-group"), KEYS)))),
  sql: withUsualVerbs(all("db, server, mi", DATABASE)),
  ...all("mysql, postgres, mariadb", withUsualVerbs(all("server, flexible-server", DATABASE))),
  vm: withUsualVerbs({ secret: GROUP }),
  storage: withUsualVerbs({
    ...all("blob, file", withUsualVerbs({ url: GET, ...all("upload-batch, sync", SENDS_TREE) })),
    message: withUsualVerbs({ peek: GET, get: CHANGE }), entity: reading("query"),
    share: reading("stats url"), ...all("queue, table", reading("stats")),
  }),
  "*": GROUP,
};

export const AZURE: Family = {
  az: withGlobals({
    style: "gnu", help: ["--help", "-h", "--version"], subcommands: PRODUCTS, prepare, needsHost: "always",
    variables: /^AZURE_(CONFIG_DIR|EXTENSION_\w+)$/,
    // The settings of a folder can name extensions to load.
    loads: [through("run", ".azure/config", /^\s?\[extension\]/im)],
    flags: ["--verbose", "--debug", "--only-show-errors"], values: ["-o --output", "--query", "--subscription"],
    examples: {
      read: ["az version", "az vm nic --help"],
      "remote-read": [
        "az vm list -g a -o table", "az network vnet subnet show -n a", "az keyvault secret list --vault-name a",
        "az rest --url https://management.azure.com/subscriptions", "az deployment group what-if -g a",
        "az --subscription a vm list -d", "az acr repository show-tags -n a --repository b --top 5 --orderby time_desc",
      ],
      "remote-read+secret": [
        "az storage account keys list -n a", "az account get-access-token", "az keyvault secret show -n a",
        "az redis list-keys", "az webapp config appsettings list", "az storage account show-connection-string",
        "az iot hub policy list --hub-name a",
      ],
      "remote-read+write": ["az aks get-credentials -n a"],
      "remote-write": ["az rest -m post -u https://example.com", "az storage message get -q a"],
      "remote-write+destructive": ["az group delete -n list"],
      unknown: ["az vm frobnicate", "az vm frobnicate list"],
      "remote-read+unknown": ["az vm list --frobnicate"],
    },
  }),
};
