// Google Cloud's gcloud, gsutil and bq.
import { type Command, each, type Family } from "../../spec.js";
import { googleWalk } from "../../walks/uploads.js";
import { FETCHES, INPUT, OUTPUT, plain, READS, RUNS, taking, WRITES, withGlobals } from "../common.js";
import { all, spaced } from "../lists.js";
import { GCLOUD_FLAGS, GCLOUD_VALUES } from "./parameters.js";
import { CHANGE, DELETE, DEPLOY, DOWNLOAD, matching, NOT_KNOWN, SECRET, SHOWS_SECRETS, transfer, withVerbs } from "./shared.js";

const HELP = { "-h --help": { instead: "read" } } as const;
const verb = (row: Command): Command => ({ ...row, options: { ...row.options, ...HELP } });

const GET = verb(plain("remote-read", {
  flags: GCLOUD_FLAGS, values: GCLOUD_VALUES,
  options: {
    ...each(spaced(`--output-file --out-file --destination --output-path --attestation-file --file-output
      --rbac-output-file`), OUTPUT),
    ...each(spaced("--exclude-name-pattern-file --substitutions-file --vector-from-file --query-path"), INPUT),
    ...each(spaced("--show-secrets --show-password --show-key"), SHOWS_SECRETS),
  },
}));

/** A verb, and the verbs that start with it, as `add-labels` starts with `add`. */
const verbs = (names: string): string => spaced(names).map((name) => `${name}-* ${name}`).join(" ");

/**
 * Groups nest to any depth, and a resource's name follows the verb, so `list` in `instances reboot list` is no verb.
 * A word passes for a group only if it is a plural that starts with no known verb, or is one of the names here.
 */
const GROUP: Command = { options: HELP };
const VERBS: Family = {
  ...NOT_KNOWN,
  ...matching(`print-* get-*token fetch-*token generate-*token get-key-string get-auth-string get-*password get-*secret
    show-*credentials get-*download-url`, SECRET),
  "get-credentials": verb(DOWNLOAD),
  ...matching(`${verbs("list describe get search")} lookup read tail wait wait-* show stream-logs test-iam-permissions
    tail-serial-port-output check-upgrade check-*-compatibility check-*-upgradability check-onboarding-status
    check-permissions check-iam-policy check-data-access is-upgradeable fetch-* show-effective-* query-status
    query-org-* query-version-config query-workloads validate-message validate-schema lint-condition`, GET),
  ...matching(`${verbs("delete destroy purge")} rm batch-delete`, verb(DELETE)),
  ...matching(`${verbs("ssh connect")} scp start-iap-tunnel proxy`, DEPLOY),
  ...matching(verbs(`create
    update set add remove patch deploy start stop reset restart resize resume suspend pause enable disable
    attach detach import export move copy clone restore rollback promote failover cancel submit run execute call
    publish pull ack seek apply replace rotate revoke grant undelete upgrade migrate abandon recreate modify insert
    write upload download link unlink register unregister activate deactivate approve reject retry simulate perform
    invalidate send sign generate edit clear repair drain complete install uninstall bind unbind reschedule trigger
    mute unmute configure assign access renew refresh rename sync kill diagnose process deprecate expand switch
    flush truncate lock unlock override advance terminate reconcile report bulk abort accept adopt alter upsert mark
    reboot redeploy undeploy switchover instantiate enroll unenroll dismiss revert push snapshot`), verb(CHANGE)),
  // These end like plurals, and are verbs.
  ...matching("analyze-* replay-* detect-* recommend-* evaluate-* query-* status", {}),
  ...matching(`*s
    access-config access-levels access-points access-policies access-summaries adjuster advice ai
    all-instances-config android app application-default apt attached audit-logs-provider authorization-code
    autokey-config automigrationconfig autoscaling aws azure backup-restore bare-metal bigtable binauthz boundary
    cache catalog channel-descriptors client-connector cloud-assist cloudrun clusterupgrade cmek-config composite
    config config-management connect-clusters container content context controller custom-intercept custom-mirroring
    data data-product-sharing database dataplane-v2-encryption dataset datastore dbt ddl debug dedicated
    delta-sharing deploy-policies deployment dns-bind-permission dns-forwarding dns-keys docker dry-run ekm-config
    encryption-config enterprise-certificate-config etd export-configs firestore firewall fleet fleetobservability
    flex-template gateway generic gke go hcx history hive hmac hub iam iceberg identity identity-service
    image-streaming-cache import-configs import-jobs info ingress insight-type-config instance-config inventory
    inventory-reports ios job kaj-config kaj-enrollment l2-forwarding lake language linked-producer-vpc-network
    linked-vpc-network local macsec maintenance manage managed mcp mesh metadata migrate-config migration
    model-garden network networking nlp nsx os-config os-inventory os-login packages partner patch-deployments
    patch-jobs per-instance pipeline policy policy-intelligence policycontroller print-settings product-search
    project-info project-zonal-metadata proposal pubsub quota rbacrolebindingactuation recommender-config registry
    replication repo resize-requests resource-backup-config resources-graph response-policy restore-channels
    restore-plan-bindings restore-plans rolling-action sbom schema scope-tenancy-pool secure-access-connect
    semantic-governance-policy-engine service-account service-config service-identity sha shared-vpc simulator
    single-tenant-hsm snapshot-recycle-bin-policy snapshot-settings sole-tenancy source spanner speech ssh-keys ssl
    storage tcp terraform threat-prevention tpu-vm transaction translate troubleshoot-policy unmanaged upgrade-info
    uptime url-filtering use-case vcenter video vision vmware vpc-access vpcsc-config web workload workload-identity
    yaml yum`, GROUP),
};
GROUP.subcommands = VERBS;

const withUsualVerbs = (own: Family): Command => withVerbs(VERBS, own);

const copying = (moves: boolean): Command => ({
  effect: "remote-write", operands: ["text"], walks: googleWalk(),
  flags: ["-r -R --recursive", "-n --no-clobber", "-c --continue-on-error"],
  refine: ({ operands }) => transfer(operands, moves),
});

const rsync = (dryRun: string, deletes: string): Command => ({
  effect: "remote-write", operands: ["text"], flags: ["-r -R --recursive", "-c --checksums-only"],
  values: ["-x --exclude"], options: { [dryRun]: { instead: "remote-read" }, [deletes]: {} },
  walks: googleWalk(dryRun),
  refine(given) {
    if (given.has(dryRun)) return undefined;
    const loss = given.has(deletes) ? { effect: "destructive", harm: "deletes what the source lacks" } as const : {};
    const meaning = transfer(given.operands, false);
    // A dash is a folder's name here, so a download always writes.
    return { ...meaning, ...(given.operands.at(-1) === "-" && { instead: "write" }), ...loss };
  },
});

/** Given a plain path or a `file://` URL, these read this machine's files. */
const BUCKET_READ = plain("remote-read", {
  refine: ({ operands }) => ({
    files: operands.filter((name) => !/^(gs|s3):/.test(name))
      .map((name) => ({ name: name.replace(/^file:\/\//, ""), use: "read" })),
  }),
  flags: spaced("-h -d,--display-url -c -m --hex --skip-crc32c --skip-md5"), values: ["-r --range"],
});
const BUCKET_LIST = taking(FETCHES,
  `-l,--long -L,--full -r,-R,--recursive -a,--all-versions -b,--buckets -d -e -h -j,--json -s,--summarize -c,--total -0
  --etag --readable-sizes --soft-deleted`, "-p");

const PRODUCTS: Family = {
  ...NOT_KNOWN,
  ...all("version, help, topic, cheat-sheet", READS), ...all("init, interactive, feedback, survey, docker", RUNS),
  info: {
    effect: "read", flags: ["--anonymize"],
    options: { "--run-diagnostics": { effect: "remote-read" }, "--show-log": SHOWS_SECRETS },
  },
  auth: {
    subcommands: {
      list: taking(READS, "", "--filter --filter-account --limit --sort-by"),
      ...all("print-*, describe, docker-helper, git-helper", SECRET),
      ...all("login, revoke, activate-service-account, configure-docker", RUNS),
      "application-default": { subcommands: { "print-*": SECRET, ...all("login, revoke, set-quota-project", RUNS) } },
    },
  },
  config: {
    subcommands: {
      list: taking(READS, "--all", "--filter"), ...all("set, unset", WRITES), "config-helper": SECRET,
      "get get-value": plain("read", {
        operands: [(key) => (/token|password/.test(key) ? { effect: "secret" } : undefined)],
      }),
      configurations: {
        subcommands: { ...all("list, describe", taking(READS, "--all", "--filter --limit --sort-by")),
          ...all("activate, create, delete, rename", WRITES) },
      },
    },
  },
  components: { subcommands: {
    list: taking(FETCHES, "--only-local-state --show-versions", "--filter"), repositories: GROUP,
    ...all("install, update, remove, reinstall", RUNS),
  } },
  ...all("meta, emulators", {}),
  secrets: withUsualVerbs({ versions: withUsualVerbs({ access: { ...GET, effect: ["remote-read", "secret"] } }) }),
  parametermanager: withUsualVerbs({ parameters: withUsualVerbs({ versions: withUsualVerbs({ render: SECRET }) }) }),
  kms: withUsualVerbs(all("decrypt, asymmetric-decrypt, raw-decrypt", SECRET)),
  storage: withUsualVerbs({
    ...all("ls, du", BUCKET_LIST), ...all("cat, hash", BUCKET_READ), cp: copying(false), mv: copying(true),
    "sign-url": SECRET,
    rsync: rsync("--dry-run", "--delete-unmatched-destination-objects"),
    "service-agent": { effect: "remote-write" },
  }),
  firebase: withUsualVerbs({ test: GROUP }),
  anthos: withUsualVerbs({ config: withUsualVerbs({ controller: withUsualVerbs({ "get-config-*": CHANGE }) }) }),
  builds: withUsualVerbs({ log: GET }),
  asset: withUsualVerbs(each(spaced("analyze-iam-policy analyze-move analyze-org-policies analyze-org-policy-governed-*"), GET)),
  "policy-troubleshoot": withUsualVerbs({ iam: GET }),
  "policy-intelligence": withUsualVerbs({ "query-activity": GET, "troubleshoot-policy": withUsualVerbs({ iam: GET }) }),
  identity: withUsualVerbs({ groups: withUsualVerbs({ memberships: withUsualVerbs({ "check-transitive-membership": GET }) }) }),
  iap: withUsualVerbs({ "oauth-clients": withUsualVerbs(all("list, describe", SECRET)) }),
  iam: withUsualVerbs({ "oauth-clients": withUsualVerbs({ credentials: withUsualVerbs(all("list, describe", SECRET)) }) }),
  vmware: withUsualVerbs({ "private-clouds": withUsualVerbs(all("nsx, vcenter",
    withUsualVerbs({ credentials: withUsualVerbs({ describe: SECRET }) }))) }),
  memorystore: withUsualVerbs({
    instances: withUsualVerbs({ "token-auth-users": withUsualVerbs({ "auth-tokens": withUsualVerbs(all("list, describe", SECRET)) }) }),
  }),
  "edge-cloud": withUsualVerbs({ "api-keys": withUsualVerbs(all("list, describe", SECRET)) }),
  app: withUsualVerbs(all("browse, open-console", RUNS)),
  "cloud-shell": withUsualVerbs({ "get-mount-command": DEPLOY }),
  "*": GROUP,
};
const TRACK: Command = { sameAs: "gcloud", subcommands: PRODUCTS };

const getOrSet = (reads: string): Command => ({
  subcommands: { ...each(spaced(reads), FETCHES), ...all("set, ch, create, delete, del, clear, update, on, off, lock", CHANGE) },
});

export const GOOGLE: Family = {
  gcloud: withGlobals({
    style: "gnu", help: ["--help", "-h", "--version", "-v"], needsHost: "always",
    subcommands: { ...PRODUCTS, ...all("alpha, beta, preview", TRACK) },
    variables: /^CLOUDSDK_(PYTHON\w*|CONFIG|ROOT_DIR|API_ENDPOINT_OVERRIDES_\w+|CORE_LOG_HTTP\w*)$/,
    flags: ["-q --quiet", "--user-output-enabled", "--no-user-output-enabled", "--log-http", "--no-log-http"],
    values: spaced(`--project --account --billing-project --configuration --format --flatten --verbosity --trace-token
      --impersonate-service-account`),
    options: { "--access-token-file": INPUT, "--flags-file": { value: "read", effect: "unknown" } },
    examples: {
      read: ["gcloud config list", "gcloud config get-value project", "gcloud auth list",
        "gcloud compute instances --help"],
      "remote-read": [
        "gcloud --project p beta compute instances list --zones a", "gcloud run services describe delete",
        "gcloud compute project-info describe", "gcloud logging read severity=ERROR", "gcloud storage ls gs://a",
        "gcloud logging read a --freshness 1h --order asc --limit 5", "gcloud deploy releases list",
        "gcloud secrets versions list a",
        "gcloud compute shared-vpc get-host-project a", "gcloud compute instance-groups managed list",
      ],
      "remote-read+secret": [
        "gcloud auth print-access-token", "gcloud beta secrets versions access latest --secret a",
        "gcloud vmware private-clouds nsx credentials describe",
      ],
      "remote-read+write": ["gcloud container clusters get-credentials a"],
      "remote-write": ["gcloud builds triggers run list", "gcloud compute disks snapshot list"],
      "remote-write+destructive": ["gcloud -q compute instances delete list"],
      unknown: ["gcloud compute instances frobnicate list"],
      "remote-read+unknown": ["gcloud compute instances list --frobnicate"],
    },
  }),
  gsutil: {
    needsHost: "always",
    flags: ["-m", "-q"], options: { "-D": SHOWS_SECRETS, "-d": SHOWS_SECRETS }, values: ["-u", "-i", "-h"],
    subcommands: {
      ...all("ls, du, stat", BUCKET_LIST), ...all("help, version", taking(READS, "-l")),
      ...all("cat, hash", BUCKET_READ), signurl: SECRET,
      cp: copying(false), mv: copying(true), rsync: rsync("-n", "-d"), ...all("rm, rb", DELETE),
      ...all("mb, setmeta, compose, rewrite", CHANGE), ...all("config, update", RUNS),
      ...each(spaced(`acl defacl iam cors lifecycle logging versioning web label requesterpays ubla bucketpolicyonly pap rpo
        autoclass defstorageclass retention`), getOrSet("get")),
      notification: getOrSet("list"), hmac: getOrSet("get list"),
      kms: { subcommands: { encryption: { effect: "remote-read", operands: ["text"] }, authorize: CHANGE } },
    },
    examples: {
      "remote-read": ["gsutil -m ls -l gs://a", "gsutil iam get gs://a", "gsutil rsync -n -d . gs://a"],
      "remote-write": ["gsutil cp a.txt gs://a"],
    },
  },
  bq: withGlobals({
    style: "go", values: spaced("--project_id --dataset_id --location --format --job_id"),
    flags: ["-q --quiet", "--headless"],
    options: { "--apilog": OUTPUT, "--bigqueryrc": { value: "read", effect: "unknown" } },
    subcommands: {
      ...all("ls, show, head, wait, get-iam-policy", taking(FETCHES, `-a,--all -j,--jobs,--job -d,--datasets,--dataset
        -p,--projects -m,--models,--model -t,--table --routines --routine --schema --view --materialized_view
        --connection --transfer_config --transfer_run --reservation`,
        `-n,--max_results,--max_rows -s,--start_row -c,--selected_fields --filter --page_token --transfer_location
        --min_creation_time --max_creation_time`)),
      ...all("help, version", READS), ...all("rm, truncate", DELETE),
      ...each(spaced("mk cp load extract insert update cancel partition set-iam-policy *-iam-policy-binding"), CHANGE),
      ...all("init, shell", RUNS),
      query: {
        effect: "remote-write", operands: ["text"],
        flags: spaced("--nouse_legacy_sql --use_legacy_sql --use_cache --nouse_cache --batch"),
        values: ["-n --max_rows", "--parameter", "--maximum_bytes_billed"],
        options: { "--dry_run": { instead: "remote-read" } },
        // One plain SELECT. A second statement, or a query passed on to another database, could do anything.
        refine: ({ operands }) =>
          /^\s*(select|with)\b(?![\s\S]*external_query)[^;]*(;\s*)?$/i.test(operands.join(" "))
            ? { instead: "remote-read" } : undefined,
      },
    },
    examples: {
      "remote-read": ["bq --format=json show a.b", "bq query --use_legacy_sql=false 'SELECT 1'"],
      "remote-write": ["bq query 'SELECT 1; DROP TABLE a'"],
    },
  }),
};
