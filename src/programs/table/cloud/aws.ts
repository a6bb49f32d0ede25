// The AWS CLI. Its thousands of operations go by their verbs, with exceptions for each service.
import { type Command, each, type Family, type Given, type Meaning, type Option } from "../../spec.js";
import { s3Walk } from "../../walks/uploads.js";
import type { Word } from "../../word.js";
import { INPUT, OUTPUT, plain, READS, REVEALS, RUNS, taking, WRITES, withGlobals } from "../common.js";
import { all, spaced } from "../lists.js";
import { AWS_FLAGS, AWS_VALUES } from "./parameters.js";
import { CHANGE, DELETE, DEPLOY, DOWNLOAD, matching, NOT_KNOWN, SECRET, SHOWS_SECRETS, transfer, withVerbs } from "./shared.js";

/** Any parameter can be loaded from a file, and is then sent to the service. */
function loadedFiles(given: Given): Meaning {
  const texts = [...given.operands, ...given.values(...AWS_VALUES)];
  const names = texts.flatMap((text) => /(?:^|@=)fileb?:\/\/(.+)/.exec(text)?.[1] ?? []);
  return { files: names.map((name) => ({ name, use: "read" })) };
}

/** It prints the shape of the operation's parameters, and calls nothing. */
const SKELETON: Record<string, Option> = {
  "--generate-cli-skeleton": { value: "text", takesNext: /^(input|yaml-input|output)$/, instead: "read" },
};

const GET = plain("remote-read", { flags: AWS_FLAGS, values: AWS_VALUES, options: SKELETON, refine: loadedFiles });
const GET_SECRET: Command = { ...GET, effect: SECRET.effect };
const PUT: Command = { ...GET, effect: "remote-write", flags: [] };
const REMOVE: Command = { ...PUT, ...DELETE };
const SAVE: Command = {
  ...GET, operands: ["maybe-write"], last: "write",
  refine(given) {
    const { files = [] } = loadedFiles(given);
    const [name, other] = given.operands;
    // Beside the values of unlisted options, any operand may be the file to write.
    if (name === undefined || other !== undefined) return { files, effect: "write" };
    return name === "/dev/stdout" ? { files } : { files: [...files, { name, use: "write" }], effect: "write" };
  },
};
const MINT: Command = { ...GET, effect: ["remote-write", "secret"] };

/** A read that these options turn into one of secrets. They may also be hidden in a document of parameters. */
const secretWith = (names: string): Command => ({
  ...GET,
  // Here `--include` would be short for `--include-value`.
  values: AWS_VALUES.filter((name) => !name.startsWith("--cli-input") && name !== "--include"),
  options: {
    ...each(spaced(names), SHOWS_SECRETS),
    ...each<Option>(["--cli-input-json", "--cli-input-yaml"], { value: "text", effect: "unknown" }),
  },
});

const VERBS: Family = {
  ...matching(`get-*credential get-*credentials get-*credentials-for-* get-*credentials-with-* get-*token
    get-*token-for-* get-*tokens get-*password get-*password-data get-*secret get-*secret-value batch-get-secret-value
    get-*access-details get-*private-key* get-*stream-key batch-get-stream-key get-*embed-url get-*signin-url
    get-*login-url get-*presigned* get-*auth-code get-*session-url assume-* generate-*token generate-data-key*
    generate-embed-url-* get-*upload-url get-*download-url get-*api-key-value decrypt`, GET_SECRET),
  ...matching(`describe-* describe list-* list get-* get batch-get-* batch-describe-* batch-list-* batch-check-*
    search-* search lookup-* head-* check-* validate-* estimate-* simulate-* filter-* query scan admin-get-*
    admin-list-* view-* count-* is-* preview-*`, GET),
  ...matching("delete-* terminate-* purge-* batch-delete-* admin-delete-* schedule-key-deletion", REMOVE),
  ...matching(`create-* put-* update-* modify-* set-* add-* remove-* attach-* detach-* associate-* disassociate-*
    enable-* disable-* start-* stop-* reboot-* restore-* reset-* run-* register-* deregister-* tag-* untag-* send-*
    publish publish-* invoke invoke-* execute-* cancel-* copy-* import-* authorize-* revoke-* allocate-* release-*
    change-* rotate-* upload-* request-* accept-* reject-* replace-* subscribe unsubscribe receive-message
    batch-write-* batch-put-* transact-write-* admin-* purchase-* submit-* batch-create-* batch-update-* activate-*
    deactivate-* apply-* assign-* unassign-* abort-* complete-* confirm-* failover-* promote-* suspend-* resume-*
    merge-* move-* monitor-* unmonitor-* retry-* rollback-* upgrade-* provision-* deprovision-*`, PUT),
  wait: { subcommands: { ...NOT_KNOWN, "*": GET } },
  help: READS,
};

const service = (own: Family): Command => withVerbs(VERBS, own);
const reading = (names: string): Command => service(each(spaced(names), GET));
const saving = (names: string): Command => service(each(spaced(names), SAVE));
const revealing = (names: string): Command => service(each(spaced(names), GET_SECRET));

/** EC2 checks the permissions of such a call and does no more. */
const DRY_RUN: Record<string, Option> = {
  "--dry-run": { instead: "remote-read" }, "--no-dry-run": { instead: "remote-write" },
};
const EC2_VERBS: Family = Object.fromEntries(Object.entries(VERBS).map(([names, row]) =>
  [names, row === PUT || row === REMOVE ? { ...row, options: { ...SKELETON, ...DRY_RUN } } : row]));

const copying = (moves: boolean): Command => ({
  effect: "remote-write", operands: ["text"], walks: s3Walk(false),
  flags: spaced(`--recursive --quiet --follow-symlinks --no-follow-symlinks --no-guess-mime-type --only-show-errors
    --no-progress --size-only --exact-timestamps --ignore-glacier-warnings --force-glacier-transfer --no-overwrite`),
  values: spaced(`--include --exclude --acl --sse --sse-c --sse-c-key --sse-kms-key-id --storage-class --grants
    --content-type --cache-control --content-disposition --content-encoding --content-language --expires --metadata
    --metadata-directive --source-region --page-size --expected-size --request-payer --copy-props --checksum-mode
    --checksum-algorithm --website-redirect`),
  options: { "--dryrun": { instead: "remote-read" }, "--delete": {} },
  refine(given) {
    if (given.has("--dryrun")) return undefined;
    const meaning = transfer(given.operands, moves);
    if (given.has("--delete")) return { ...meaning, effect: "destructive", harm: "deletes what the source lacks" };
    // Only `cp` of one object takes a dash for the standard output.
    return given.has("--recursive") && given.operands[1] === "-" ? { ...meaning, effect: "unknown" } : meaning;
  },
});

const S3: Family = {
  ls: taking(plain("remote-read"), "--recursive --human-readable --summarize",
    "--page-size --request-payer --bucket-name-prefix --bucket-region"),
  cp: copying(false), mv: copying(true),
  sync: { ...copying(false), walks: s3Walk(true), last: (text) => (text === "-" ? { effect: "write" } : undefined) },
  rm: {
    ...DELETE, flags: ["--recursive"], values: ["--include", "--exclude"],
    options: { "--dryrun": { instead: "remote-read" } },
  },
  rb: DELETE, mb: CHANGE, website: CHANGE, presign: taking(REVEALS, "", "--expires-in"), help: READS,
};

const CONFIGURE: Command = {
  effect: "write",
  subcommands: {
    ...all("list, list-profiles, help", READS), ...all("set, import, add-model, sso, sso-session", WRITES),
    "export-credentials": taking(REVEALS, "", "--format"),
    get: plain("read", {
      operands: [(key) => (/key|secret|token|password|credential/i.test(key) ? { effect: "secret" } : undefined)],
    }),
  },
};

const SERVICES: Family = {
  s3: { subcommands: S3 }, configure: CONFIGURE, help: READS, ...all("login, logout", RUNS),
  history: { subcommands: { list: READS, show: REVEALS } },
  s3api: service({
    ...all("get-object, get-object-torrent, select-object-content", SAVE),
    ...all("put-object, upload-part", { ...PUT, options: { ...SKELETON, "--body": INPUT } }),
  }),
  s3control: revealing("get-data-access"),
  ec2: withVerbs(EC2_VERBS, {
    "create-key-pair": MINT, "export-client-vpn-client-certificate-revocation-list": GET,
    ...each(spaced("get-vpn-connection-device-sample-configuration get-instance-uefi-data describe-vpn-connections"), SECRET),
  }),
  "ec2-instance-connect": service(all("ssh, open-tunnel", DEPLOY)),
  ssm: service({
    ...each(spaced("get-parameter get-parameters get-parameters-by-path get-parameter-history"),
      secretWith("--with-decryption")),
    ...all("start-session, send-command", DEPLOY),
  }),
  sts: reading("decode-authorization-message"),
  iam: service(all("create-access-key, create-service-specific-credential", MINT)),
  kms: service({ ...all("verify, verify-mac", GET), ...all("get-parameters-for-import, generate-random", SECRET) }),
  acm: revealing("export-certificate"),
  ...all("ecr, ecr-public", revealing("get-login get-download-url-for-layer")),
  ecs: service({ "execute-command": DEPLOY }),
  eks: service({ "update-kubeconfig": { ...DOWNLOAD, options: { "--kubeconfig": OUTPUT } } }),
  logs: reading("tail start-query start-live-tail test-metric-filter"),
  events: reading("test-event-pattern"),
  route53: reading("test-dns-answer"),
  dynamodb: reading("transact-get-items"),
  ddb: { subcommands: { select: GET, put: PUT } },
  sdb: reading("select"),
  configservice: reading("select-resource-config select-aggregate-resource-config"),
  servicediscovery: reading("discover-instances"),
  servicecatalog: reading("scan-provisioned-products"),
  elasticbeanstalk: reading("retrieve-environment-info"),
  rds: reading("download-db-log-file-portion"),
  cloudformation: service(all("deploy, package", { ...CHANGE, options: { "--template-file": INPUT } })),
  cloudfront: service({ "get-function": SAVE, "get-connection-function": SAVE, sign: REVEALS }),
  lambda: service({ invoke: { ...SAVE, effect: ["write", "remote-write"] } }),
  apigateway: service({
    ...all("get-export, get-sdk", SAVE),
    ...all("get-api-key, get-api-keys", secretWith("--include-value --include-values")),
    ...all("get-usage-plan-key, get-usage-plan-keys", SECRET),
  }),
  appsync: service({ "get-introspection-schema": SAVE, "list-api-keys": SECRET }),
  "cognito-idp": service({
    ...each(spaced(`describe-user-pool-client initiate-auth admin-initiate-auth describe-identity-provider
      get-identity-provider-by-identifier get-tokens-from-refresh-token list-user-pool-client-secrets`), GET_SECRET),
    // It sends the user a message.
    "get-user-attribute-verification-code": PUT,
  }),
  "cognito-identity": service({ "get-id": PUT }),
  codeartifact: service({ "get-package-version-asset": SAVE, login: RUNS }),
  codecommit: revealing("credential-helper"),
  lightsail: revealing("download-default-key-pair get-bucket-access-keys"),
  glue: revealing("get-connection get-connections"),
  gamelift: revealing("get-instance-access get-compute-access"),
  datazone: service({ "get-connection": secretWith("--with-secret") }),
  storagegateway: revealing("describe-chap-credentials"),
  snowball: revealing("get-job-unlock-code get-job-manifest"),
  "bedrock-agentcore": revealing("get-resource-api-key"),
  codepipeline: revealing("get-job-details get-third-party-job-details"),
  alexaforbusiness: revealing("get-network-profile"), amplifybackend: revealing("get-backend-auth"),
  cloudhsmv2: revealing("describe-clusters"), directconnect: revealing("describe-virtual-interfaces"),
  "kinesis-video-signaling": revealing("get-ice-server-config"),
  mediapackage: revealing("describe-channel list-channels"), pinpoint: revealing("get-baidu-channel get-gcm-channel"),
  route53domains: revealing("retrieve-domain-auth-code"), amplify: revealing("get-artifact-url"),
  elastictranscoder: reading("read-job read-pipeline read-preset"), backup: reading("export-backup-plan-template"),
  athena: reading("export-notebook"), iot: reading("test-authorization"), apigatewayv2: saving("export-api"),
  ses: reading("test-render-template"), sesv2: reading("test-render-email-template"),
  // These sound like reads. They hand out a task that no other worker then gets, or give back a licence.
  stepfunctions: service({ "get-activity-task": PUT }), "license-manager": service({ "check-in-license": PUT }),
  emr: service({ get: DOWNLOAD, ...all("ssh, socks, put", DEPLOY) }),
  sso: service(all("login, logout", RUNS)),
  // These take the name of a file to write their answer to.
  glacier: saving("get-job-output"), ebs: saving("get-snapshot-block"), "mediastore-data": saving("get-object"),
  appconfig: saving("get-configuration get-hosted-configuration-version"),
  appconfigdata: saving("get-latest-configuration"), "iot-data": saving("get-thing-shadow"),
  "kinesis-video-media": saving("get-media"),
  "kinesis-video-archived-media": saving("get-clip get-media-for-fragment-list"),
  medialive: saving("describe-input-device-thumbnail"), schemas: saving("get-code-binding-source"),
  lakeformation: saving("get-work-unit-results"), location: saving("get-map-*"), "geo-maps": saving("get-*"),
  omics: saving("get-read-set get-reference"), "medical-imaging": saving("get-image-frame get-image-set-metadata"),
  workmailmessageflow: saving("get-raw-message-content"), codeguruprofiler: saving("get-profile"),
  "sagemaker-geospatial": saving("get-tile"), iotwireless: saving("get-position-estimate get-resource-position"),
  tnb: saving("get-sol-*-content get-sol-*-descriptor"), polly: saving("synthesize-speech"),
  backupstorage: saving("get-chunk get-object-metadata"),
  "*": service({}),
};

function prepare(words: readonly Word[]): readonly Word[] {
  // Only the bare `aws SERVICE OPERATION help` is sure to ask for help. After an option, the word may be a value.
  const isHelp = words.length === 4 && words[3]?.text === "help" && words.every(({ text }) => /^[\w/]/.test(text));
  if (isHelp) return [words[0] as Word, words[3] as Word];
  // The value of an unlisted option reaches `loadedFiles` only as a word of its own.
  return words.flatMap((word) => {
    const parts = /^(--[\w-]+)=((?:.*@=)?fileb?:\/\/.*)$/.exec(word.text)?.slice(1);
    return parts?.map((text) => ({ ...word, text })) ?? word;
  });
}

export const AWS: Family = {
  aws: withGlobals({
    style: "gnu", prepare, subcommands: { ...NOT_KNOWN, ...SERVICES }, needsHost: "always",
    variables: /^(AWS_(CONFIG_FILE|DATA_PATH|ENDPOINT_URL\w*|CLI_AUTO_PROMPT)|MANPAGER)$/,
    flags: spaced("--no-paginate --no-sign-request --no-verify-ssl --no-cli-pager --no-cli-auto-prompt"),
    values: spaced(`--profile --region --output --query --color --cli-read-timeout --cli-connect-timeout
      --cli-binary-format --cli-error-format`),
    options: {
      "--endpoint-url": { value: "url" }, "--ca-bundle": INPUT, "--outfile": OUTPUT,
      "--cli-auto-prompt": { effect: "unknown" },
      // The log holds each request's headers, and so the session's token.
      "--debug": SHOWS_SECRETS,
    },
    examples: {
      read: ["aws --version", "aws configure list", "aws configure get region"],
      "remote-read": [
        "aws --profile a ec2 --region b describe-instances --filters Name=x,Values=y", "aws s3 ls s3://a --recursive",
        "aws s3 cp s3://a/b -", "aws s3 sync . s3://a --delete --dryrun", "aws logs tail a --follow",
        "aws ec2 wait instance-running", "aws ssm get-parameter --name a", "aws dynamodb scan --table-name a",
        "aws iam get-account-password-policy", "aws iam get-credential-report",
        "aws logs describe-log-streams --log-group-name a --order-by LastEventTime --descending",
        "aws ec2 delete-vpc --vpc-id a --dry-run", "aws s3api get-object --bucket a --key b /dev/stdout",
      ],
      "remote-read+secret": [
        "aws secretsmanager get-secret-value --secret-id a", "aws ssm get-parameter --name a --with-decr",
        "aws ecr get-login-password", "aws sts assume-role --role-arn a", "aws eks get-token",
        "aws ec2 describe-vpn-connections",
        "aws codepipeline get-job-details --job-id a",
      ],
      secret: ["aws configure get aws_secret_access_key"],
      "remote-read+write": ["aws s3api get-object --bucket a --key b out", "aws s3 cp s3://a/b ."],
      "remote-write": [
        "aws s3 cp a.txt s3://a", "aws sqs receive-message", "aws s3api create-bucket --bucket help",
        "aws license-manager check-in-license",
      ],
      "remote-write+destructive": [
        "aws s3 rm s3://a --recursive", "aws ec2 terminate-instances --instance-ids a help",
      ],
      unknown: ["aws ec2 frobnicate", 'aws ssm "get-$x"'],
      "remote-read+unknown": ["aws ec2 describe-instances --frobnicate a", "aws apigateway get-api-keys --include"],
    },
  }),
};
