// Google Cloud's gcloud, gsutil and bq.
import { type Command, each, type Family } from "../../spec.js";
import { all, CHANGE, DELETE, DEPLOY, DOWNLOAD, FETCH, INPUT, list, matching, NOT_KNOWN, OUTPUT,
  open, READ, REVEALS, RUN, SECRET, transfer, WRITE, withVerbs } from "./rows.js";

const GET = open("remote-read", {
  values: list("--zone --region --location --filter --limit --page-size --sort-by --instance --cluster --service"),
  options: {
    ...each(list("--output-file --out-file --destination --output-path --attestation-file --file-output"), OUTPUT),
    ...each(list("--show-secrets --show-password --show-key"), REVEALS),
  },
});

/** A verb, and the verbs that start with it, as `add-labels` starts with `add`. */
const verbs = (names: string): string => list(names).map((name) => `${name}-* ${name}`).join(" ");

/**
 * Groups nest to any depth, and a resource's name follows the verb, so `list` in `instances reboot list` is no verb.
 * A word passes for a group only if it is a plural that starts with no known verb, or is one of the names here.
 */
const GROUP: Command = {};
const VERBS: Family = {
  ...NOT_KNOWN,
  ...matching("print-* get-*token get-key-string get-auth-string get-*password get-*secret show-*credentials", SECRET),
  "get-credentials": DOWNLOAD,
  ...matching(`${verbs("list describe get search")} lookup read tail wait stream-logs test-iam-permissions
    tail-serial-port-output check-upgrade`, GET),
  ...matching(`${verbs("delete destroy purge")} rm batch-delete`, DELETE),
  ...matching(`${verbs("ssh connect")} scp start-iap-tunnel proxy`, DEPLOY),
  ...matching(verbs(`create update set add remove patch deploy start stop reset restart resize resume suspend pause
    enable disable attach detach import export move copy clone restore rollback promote failover cancel submit run
    execute call publish pull ack seek apply replace rotate revoke grant undelete upgrade migrate abandon recreate
    modify insert write upload download link unlink register unregister activate deactivate approve reject retry
    simulate perform invalidate send sign generate edit clear repair drain complete install uninstall bind unbind
    reschedule trigger mute unmute configure assign access renew refresh rename sync kill diagnose process
    deprecate expand switch flush truncate lock unlock override advance terminate reconcile report bulk`), CHANGE),
  ...matching(`*s project-info os-login os-config sole-tenancy tpu-vm binauthz fleet hub docker database config
    backup-restore restore-plans import-jobs patch-jobs patch-deployments deploy-policies config-management mesh
    policy ingress attached aws azure vmware bare-metal workload-identity autoscaling per-instance instance-config
    rolling-action ssl network firewall policy-intelligence simulator android ios test access-levels access-policies channel-descriptors uptime
    metadata cache hmac inventory-reports composite quota vpc-access dry-run gateway registry packages dataset
    access-config access-points response-policy dns-keys source repo history catalog lake sbom iam web tcp
    export-configs import-configs upgrade-info maintenance identity-service controller model-garden`, GROUP),
};
GROUP.subcommands = VERBS;

const group = (own: Family): Command => withVerbs(VERBS, own);

const copying = (moves: boolean): Command => ({
  effect: "remote-write", operands: ["text"],
  flags: ["-r -R --recursive", "-n --no-clobber", "-c --continue-on-error"],
  refine: ({ operands }) => transfer(operands, moves),
});

const rsync = (dryRun: string, deletes: string): Command => ({
  effect: "remote-write", operands: ["text"], flags: ["-r -R --recursive", "-c --checksums-only"], values: ["-x --exclude"],
  options: { [dryRun]: { instead: "remote-read" }, [deletes]: {} },
  refine(given) {
    if (given.has(dryRun)) return undefined;
    const loss = given.has(deletes) ? { effect: "destructive", harm: "deletes what the source lacks" } as const : {};
    return { ...transfer(given.operands, false), instead: "remote-write", ...loss };
  },
});

const HASH = open("remote-read", { operands: ["peek"] });

const PRODUCTS: Family = {
  ...NOT_KNOWN,
  ...all("version help topic cheat-sheet", READ), ...all("init interactive feedback survey docker", RUN),
  info: { effect: "read", flags: ["--anonymize"], options: { "--run-diagnostics": { effect: "remote-read" }, "--show-log": REVEALS } },
  auth: {
    subcommands: {
      list: READ, ...all("print-* describe docker-helper git-helper", SECRET),
      ...all("login revoke activate-service-account configure-docker", RUN),
      "application-default": { subcommands: { "print-*": SECRET, ...all("login revoke set-quota-project", RUN) } },
    },
  },
  config: {
    subcommands: {
      list: READ, ...all("set unset", WRITE), "config-helper": SECRET,
      "get get-value": open("read", { operands: [(key) => (/token|password/.test(key) ? { effect: "secret" } : undefined)] }),
      configurations: { subcommands: { ...all("list describe", READ), ...all("activate create delete rename", WRITE) } },
    },
  },
  components: { subcommands: { list: FETCH, ...all("install update remove reinstall", RUN) } },
  ...all("meta emulators", {}),
  secrets: group({ versions: group({ access: { ...GET, effect: ["remote-read", "secret"] } }) }),
  parametermanager: group({ parameters: group({ versions: group({ render: SECRET }) }) }),
  kms: group(all("decrypt asymmetric-decrypt raw-decrypt", SECRET)),
  storage: group({
    ...all("ls cat du", FETCH), hash: HASH, cp: copying(false), mv: copying(true), "sign-url": SECRET,
    rsync: rsync("--dry-run", "--delete-unmatched-destination-objects"),
    "service-agent": { effect: "remote-write" },
  }),
  builds: group({ log: GET }),
  asset: group(all("analyze-iam-policy analyze-move analyze-org-policies analyze-org-policy-governed-*", GET)),
  "policy-troubleshoot": group({ iam: GET }),
  "policy-intelligence": group({ "query-activity": GET, "troubleshoot-policy": group({ iam: GET }) }),
  identity: group({ groups: group({ memberships: group({ "check-transitive-membership": GET }) }) }),
  iap: group({ "oauth-clients": group(all("list describe", SECRET)) }),
  iam: group({ "oauth-clients": group({ credentials: group(all("list describe", SECRET)) }) }),
  app: group(all("browse open-console", RUN)),
  "cloud-shell": group({ "get-mount-command": DEPLOY }),
  "*": GROUP,
};
const TRACK: Command = { sameAs: "gcloud", subcommands: PRODUCTS };

const getOrSet = (reads: string): Command => ({
  subcommands: { ...all(reads, FETCH), ...all("set ch create delete del clear update on off lock", CHANGE) },
});

export const GOOGLE: Family = {
  gcloud: {
    style: "gnu", sharesOptions: true, help: ["--help", "-h", "--version", "-v"],
    subcommands: { ...PRODUCTS, ...all("alpha beta preview", TRACK) },
    variables: /^CLOUDSDK_(PYTHON\w*|CONFIG|ROOT_DIR|API_ENDPOINT_OVERRIDES_\w+|CORE_LOG_HTTP\w*)$/,
    flags: ["-q --quiet", "--user-output-enabled", "--no-user-output-enabled", "--log-http", "--no-log-http"],
    values: list(`--project --account --billing-project --configuration --format --flatten --verbosity --trace-token
      --impersonate-service-account`),
    options: { "--access-token-file": INPUT, "--flags-file": { value: "read", effect: "unknown" } },
    examples: {
      read: ["gcloud config list", "gcloud config get-value project", "gcloud auth list"],
      "remote-read": [
        "gcloud --project p beta compute instances list --zones a", "gcloud run services describe delete",
        "gcloud compute project-info describe", "gcloud logging read severity=ERROR", "gcloud storage ls gs://a",
        "gcloud deploy releases list", "gcloud secrets versions list a",
      ],
      "remote-read+secret": ["gcloud auth print-access-token", "gcloud beta secrets versions access latest --secret a"],
      "remote-read+write": ["gcloud container clusters get-credentials a"],
      "remote-write": ["gcloud builds triggers run list", "gcloud compute instances add-tags list"],
      "remote-write+destructive": ["gcloud -q compute instances delete list"],
      unknown: ["gcloud compute instances frobnicate list"],
    },
  },
  gsutil: {
    flags: ["-m", "-q"], values: ["-u", "-i", "-h"],
    subcommands: {
      ...all("ls cat du stat", FETCH), ...all("help version", READ), hash: HASH, signurl: SECRET,
      cp: copying(false), mv: copying(true), rsync: rsync("-n", "-d"), ...all("rm rb", DELETE),
      ...all("mb setmeta compose rewrite", CHANGE), ...all("config update", RUN),
      ...all(`acl defacl iam cors lifecycle logging versioning web label requesterpays ubla bucketpolicyonly pap rpo
        autoclass defstorageclass retention`, getOrSet("get")),
      notification: getOrSet("list"), hmac: getOrSet("get list"),
    },
    examples: {
      "remote-read": ["gsutil -m ls -l gs://a", "gsutil iam get gs://a", "gsutil rsync -n -d . gs://a"],
      "remote-write": ["gsutil cp a.txt gs://a"],
    },
  },
  bq: {
    style: "go", sharesOptions: true, values: list("--project_id --dataset_id --location --format --job_id"),
    flags: ["-q --quiet", "--headless"],
    options: { "--apilog": OUTPUT, "--bigqueryrc": { value: "read", effect: "unknown" } },
    subcommands: {
      ...all("ls show head wait get-iam-policy", FETCH), ...all("help version", READ), ...all("rm truncate", DELETE),
      ...all("mk cp load extract insert update cancel partition set-iam-policy *-iam-policy-binding", CHANGE),
      ...all("init shell", RUN),
      query: {
        effect: "remote-write", operands: ["text"], flags: list("--nouse_legacy_sql --use_legacy_sql --nouse_cache"),
        values: ["-n --max_rows", "--parameter", "--maximum_bytes_billed"],
        options: { "--dry_run": { instead: "remote-read" } },
        // One plain SELECT. A second statement, or a query passed on to another database, could do anything.
        refine: ({ operands }) =>
          /^\s*(select|with)\b(?![\s\S]*external_query)[^;]*;?\s*$/i.test(operands.join(" "))
            ? { instead: "remote-read" } : undefined,
      },
    },
    examples: {
      "remote-read": ["bq --format=json show a.b", "bq query --use_legacy_sql=false 'SELECT 1'"],
      "remote-write": ["bq query 'SELECT 1; DROP TABLE a'"],
    },
  },
};
