// The AWS CLI. Its thousands of operations go by their verbs, with exceptions for each service.
import { type Command, each, type Family, type Given, type Meaning, type Option } from "../../spec.js";
import type { Word } from "../../word.js";
import { all, CHANGE, DELETE, DEPLOY, DOWNLOAD, INPUT, LOCAL_SECRET, list, matching, NOT_KNOWN, OUTPUT, open, READ,
  REVEALS, RUN, SECRET, transfer, WRITE, withVerbs } from "./rows.js";

const VALUES = list(`--name --names --id --arn --bucket --key --prefix --path --filter --filters --instance-id
  --instance-ids --stack-name --function-name --table-name --log-group-name --log-stream-name --cluster --services
  --tasks --role-name --user-name --policy-arn --resource-arn --repository-name --queue-url --start-time --end-time
  --max-items --page-size --starting-token`);

/** Any parameter can be loaded from a file, and is then sent to the service. */
function loadedFiles(given: Given): Meaning {
  const texts = [...given.operands, ...given.values(...VALUES, "--cli-input-json", "--cli-input-yaml")];
  const names = texts.flatMap((text) => /(?:^|@=)fileb?:\/\/(.+)/.exec(text)?.[1] ?? []);
  return { files: names.map((name) => ({ name, use: "read" })) };
}

const GET = open("remote-read", { values: VALUES, refine: loadedFiles });
const PUT: Command = { ...GET, effect: "remote-write" };
const SAVE: Command = { ...GET, effect: ["remote-read", "write"], operands: ["poke"], last: "write" };
const MINT: Command = { ...GET, effect: ["remote-write", "secret"] };

/** A read that these options turn into one of secrets. They may also be hidden in a document of parameters. */
const secretWith = (names: string): Command => ({
  ...GET,
  options: {
    ...each(list(names), REVEALS),
    ...each<Option>(["--cli-input-json", "--cli-input-yaml"], { value: "text", effect: "unknown" }),
  },
});

const VERBS: Family = {
  ...matching(`get-*credential get-*credentials get-*credentials-for-* get-*credentials-with-* get-*token
    get-*token-for-* get-*tokens get-*password get-*password-data get-*secret get-*secret-value batch-get-secret-value
    get-*access-details get-*private-key* get-*stream-key batch-get-stream-key get-*embed-url get-*signin-url
    get-*login-url get-*presigned* get-*auth-code get-*session-url assume-* generate-*token generate-data-key*
    generate-embed-url-* decrypt`, SECRET),
  ...matching(`describe-* describe list-* list get-* get batch-get-* batch-describe-* batch-list-* batch-check-*
    search-* search lookup-* head-* check-* validate-* estimate-* simulate-* filter-* query scan admin-get-*
    admin-list-* view-* count-*`, GET),
  ...matching("delete-* terminate-* purge-* batch-delete-* admin-delete-* schedule-key-deletion", DELETE),
  ...matching(`create-* put-* update-* modify-* set-* add-* remove-* attach-* detach-* associate-* disassociate-*
    enable-* disable-* start-* stop-* reboot-* restore-* reset-* run-* register-* deregister-* tag-* untag-* send-*
    publish publish-* invoke invoke-* execute-* cancel-* copy-* import-* authorize-* revoke-* allocate-* release-*
    change-* rotate-* upload-* request-* accept-* reject-* replace-* subscribe unsubscribe receive-message
    batch-write-* batch-put-* transact-write-* admin-* purchase-* submit-*`, PUT),
  wait: { subcommands: { ...NOT_KNOWN, "*": GET } },
  help: READ,
};

const service = (own: Family): Command => withVerbs(VERBS, own);
const reading = (names: string): Command => service(all(names, GET));
const saving = (names: string): Command => service(all(names, SAVE));
const revealing = (names: string): Command => service(all(names, SECRET));

/** EC2 checks the permissions of such a call and does no more. */
const DRY_RUN: Record<string, Option> = {
  "--dry-run": { instead: "remote-read" }, "--no-dry-run": { instead: "remote-write" },
};

const copying = (moves: boolean): Command => ({
  effect: "remote-write", operands: ["text"],
  flags: list(`--recursive --quiet --follow-symlinks --no-follow-symlinks --no-guess-mime-type --only-show-errors
    --no-progress --size-only --exact-timestamps --ignore-glacier-warnings --force-glacier-transfer --no-overwrite`),
  values: list(`--include --exclude --acl --sse --sse-c --sse-c-key --sse-kms-key-id --storage-class --grants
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
  ls: open("remote-read"), cp: copying(false), mv: copying(true),
  sync: { ...copying(false), last: (text) => (text === "-" ? { effect: "write" } : undefined) },
  rm: { ...DELETE, flags: ["--recursive"], values: ["--include", "--exclude"], options: { "--dryrun": { instead: "remote-read" } } },
  rb: DELETE, mb: CHANGE, website: CHANGE, presign: LOCAL_SECRET, help: READ,
};

const CONFIGURE: Command = {
  effect: "write",
  subcommands: {
    ...all("list list-profiles help", READ), ...all("set import add-model sso sso-session", WRITE),
    "export-credentials": LOCAL_SECRET,
    get: open("read", { operands: [(key) => (/key|secret|token|password|credential/i.test(key) ? { effect: "secret" } : undefined)] }),
  },
};

const SERVICES: Family = {
  s3: { subcommands: S3 }, configure: CONFIGURE, help: READ, ...all("login logout", RUN),
  history: { subcommands: { list: READ, show: LOCAL_SECRET } },
  s3api: saving("get-object get-object-torrent select-object-content"),
  s3control: revealing("get-data-access"),
  ec2: service({
    ...all("run-instances start-instances stop-instances reboot-instances", { ...PUT, options: DRY_RUN }),
    "terminate-instances": { ...DELETE, options: DRY_RUN },
    "create-key-pair": MINT,
    ...all("get-vpn-connection-device-sample-configuration get-instance-uefi-data", SECRET),
  }),
  "ec2-instance-connect": service(all("ssh open-tunnel", DEPLOY)),
  ssm: service({
    ...all("get-parameter get-parameters get-parameters-by-path get-parameter-history", secretWith("--with-decryption")),
    ...all("start-session send-command", DEPLOY),
  }),
  sts: reading("decode-authorization-message"),
  iam: service(all("create-access-key create-service-specific-credential", MINT)),
  kms: service({ ...all("verify verify-mac", GET), ...all("get-parameters-for-import generate-random", SECRET) }),
  acm: revealing("export-certificate"),
  ...all("ecr ecr-public", revealing("get-login get-download-url-for-layer")),
  ecs: service({ "execute-command": DEPLOY }),
  eks: service({ "update-kubeconfig": DOWNLOAD }),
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
  cloudformation: service({ deploy: CHANGE, package: CHANGE }),
  cloudfront: service({ "get-function": SAVE, "get-connection-function": SAVE, sign: LOCAL_SECRET }),
  lambda: service({ invoke: { ...SAVE, effect: ["write", "remote-write"] } }),
  apigateway: service({
    ...all("get-export get-sdk", SAVE), ...all("get-api-key get-api-keys", secretWith("--include-value --include-values")),
    ...all("get-usage-plan-key get-usage-plan-keys", SECRET),
  }),
  appsync: service({ "get-introspection-schema": SAVE, "list-api-keys": SECRET }),
  "cognito-idp": revealing(`describe-user-pool-client initiate-auth admin-initiate-auth describe-identity-provider
    get-identity-provider-by-identifier get-tokens-from-refresh-token`),
  "cognito-identity": service({ "get-id": PUT }),
  codeartifact: service({ "get-package-version-asset": SAVE, login: RUN }),
  codecommit: revealing("credential-helper"),
  lightsail: revealing("download-default-key-pair get-bucket-access-keys"),
  glue: revealing("get-connection get-connections"),
  gamelift: revealing("get-instance-access get-compute-access"),
  datazone: service({ "get-connection": secretWith("--with-secret") }),
  storagegateway: revealing("describe-chap-credentials"),
  snowball: revealing("get-job-unlock-code get-job-manifest"),
  "bedrock-agentcore": revealing("get-resource-api-key"),
  // These hand out a task, which no other worker then gets.
  stepfunctions: service({ "get-activity-task": PUT }),
  emr: service({ get: DOWNLOAD, ...all("ssh socks put", DEPLOY) }),
  sso: service(all("login logout", RUN)),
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
  "*": service({}),
};

function prepare(words: readonly Word[]): readonly Word[] {
  // Only the bare `aws SERVICE OPERATION help` is sure to ask for help. After an option, the word may be a value.
  const isHelp = words.length === 4 && words[3]?.text === "help" && words.every(({ text }) => /^[\w/]/.test(text));
  if (isHelp) return [words[0] as Word, words[3] as Word];
  // The value of an unlisted option reaches `loadedFiles` only as a word of its own.
  return words.flatMap((word) => {
    const parts = /^(--[\w-]+)=(fileb?:\/\/.*)$/.exec(word.text)?.slice(1);
    return parts?.map((text) => ({ ...word, text })) ?? word;
  });
}

export const AWS: Family = {
  aws: {
    style: "gnu", sharesOptions: true, prepare, subcommands: { ...NOT_KNOWN, ...SERVICES },
    variables: /^(AWS_(CONFIG_FILE|DATA_PATH|ENDPOINT_URL\w*|CLI_AUTO_PROMPT)|MANPAGER)$/,
    flags: list("--no-paginate --no-sign-request --no-verify-ssl --no-cli-pager --no-cli-auto-prompt"),
    values: list("--profile --region --output --query --color --cli-read-timeout --cli-connect-timeout --cli-binary-format"),
    options: {
      "--endpoint-url": { value: "url" }, "--ca-bundle": INPUT, "--outfile": OUTPUT,
      "--cli-auto-prompt": { effect: "unknown" },
      // The log holds each request's headers, and so the session's token.
      "--debug": REVEALS,
    },
    examples: {
      read: ["aws --version", "aws configure list", "aws configure get region"],
      "remote-read": [
        "aws --profile a ec2 --region b describe-instances --filters Name=x,Values=y", "aws s3 ls s3://a --recursive",
        "aws s3 cp s3://a/b -", "aws s3 sync . s3://a --delete --dryrun", "aws logs tail a --follow",
        "aws ec2 wait instance-running", "aws ssm get-parameter --name a", "aws dynamodb scan --table-name a",
        "aws iam get-account-password-policy", "aws iam get-credential-report",
      ],
      "remote-read+secret": [
        "aws secretsmanager get-secret-value --secret-id a", "aws ssm get-parameter --name a --with-decr",
        "aws ecr get-login-password", "aws sts assume-role --role-arn a", "aws eks get-token",
      ],
      secret: ["aws configure get aws_secret_access_key"],
      "remote-read+write": ["aws s3api get-object --bucket a --key b out", "aws s3 cp s3://a/b ."],
      "remote-write": ["aws s3 cp a.txt s3://a", "aws sqs receive-message", "aws s3api create-bucket --bucket help"],
      "remote-write+destructive": ["aws s3 rm s3://a --recursive", "aws ec2 terminate-instances --instance-ids a help"],
      unknown: ["aws ec2 frobnicate", 'aws ssm "get-$x"'],
    },
  },
};
