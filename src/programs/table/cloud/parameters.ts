// The parameters that ordinary calls give to the cloud clients' reading verbs. Any other makes the effects unknown.
// None may name a file to write in any service, or be an abbreviation of a parameter that does.
import { spaced } from "../lists.js";

/** Each name, and its plural. */
const oneOrMore = (names: string): string[] => spaced(names).flatMap((name) => [name, `${name}s`]);

/** For each kind of thing, `--kind-id` and `--kind-ids`, or the same with another ending. */
const named = (ending: string, kinds: string): string[] =>
  spaced(kinds).flatMap((kind) => oneOrMore(`--${kind}-${ending}`));

export const AWS_VALUES = [
  ...named("id", `access-key account allocation api app application association build certificate change client cluster
    cache-cluster command connection deployment detector distribution execution file-system finding group hosted-zone
    identity-pool identity-store image instance internet-gateway job job-run key key-pair launch-template model
    nat-gateway network-acl network-interface operation organizational-unit owner parent pipeline-execution policy query
    query-execution registry replication-group resource rest-api route-table secret security-group security-group-rule
    shard snapshot stack step subnet target transit-gateway upload user-pool version volume vpc vpc-endpoint
    vpc-peering-connection web-acl zone`),
  ...named("name", `addon alarm application attribute auto-scaling-group branch bucket budget change-set cluster
    config-rule database db-parameter-group db-subnet-group deployment-group domain environment event-bus
    fargate-profile function group index instance-profile job key launch-configuration launch-template layer
    load-balancer log-group log-stream metric nodegroup parameter pipeline policy project queue region repository
    resource role rule service stack stack-set stage stream table trail user workflow`),
  ...named("arn", `certificate cluster execution listener load-balancer policy policy-source resource role rule service
    state-machine stream subscription target-group task topic`),
  ...named("identifier", "db-cluster db-cluster-snapshot db-instance db-snapshot log-group model"),
  ...oneOrMore(`--name --id --arn --filter --cluster --service --task --owner --tag --attribute --type --instance-type
    --resource-type --container-instance --statistic --dimension --metric --target --resource --capacity-provider`),
  ...spaced(`--bucket --key --prefix --delimiter --path --path-prefix --range --marker --start-after --max-keys
    --max-items --max-records --max-results --page-size --starting-token --next-token --limit --offset --order-by --sort
    --sort-by --sort-order --start-time --end-time --start-date --end-date --since --format --period --unit --namespace
    --status --state --state-value --status-filter --stack-status-filter --desired-status --launch-type --family
    --family-prefix --task-definition --include --scope --qualifier --version --version-number --version-stage --engine
    --engine-version --queue-url --queue-name-prefix --log-group-name-prefix --log-group-name-pattern
    --log-stream-name-prefix --name-prefix --alarm-name-prefix --filter-pattern --query-string --lookup-attributes
    --parameter-filters --tag-filters --resource-type-filters --key-condition-expression --filter-expression
    --projection-expression --select --expression-attribute-names --expression-attribute-values --exclusive-start-key
    --request-items --time-period --granularity --group-by --metric-data-queries --extended-statistics --service-code
    --quota-code --service-namespace --template-body --template-url --template-stage --logical-resource-id
    --physical-resource-id --action-names --policy-document --policy-type --username --identity --identities
    --email-identity --rule --work-group --catalog-name --shard-iterator --shard-iterator-type --dns-name
    --start-record-name --start-record-type --location-type --by-provider --image-tag --repository --domain --package
    --encoded-message --expected-bucket-owner --request-payer --history-item-type --executable-users
    --certificate-statuses --duration-seconds --role-session-name --serial-number --token-code --source-type
    --source-identifier --duration --job-queue --job-status --jobs --count --min-count --max-count --cli-input-json
    --cli-input-yaml`),
];

export const AWS_FLAGS = spaced(`--recursive --no-recursive --follow --descending --no-descending --start-from-head
  --no-start-from-head --consistent-read --no-consistent-read --scan-index-forward --no-scan-index-forward
  --only-attached --all-regions --all-availability-zones --include-all-instances --include-deprecated --include-shared
  --include-public --include-planned-deletion --reverse-order --interleaved --latest --no-with-decryption --fetch-owner
  --dry-run`);

export const GCLOUD_VALUES = [
  ...oneOrMore("--zone --region --location --instance --cluster --service --database --network --label"),
  ...spaced(`--filter --limit --page-size --page-token --sort-by --order --order-by --freshness --organization --folder
    --platform --namespace --revision --version --job --execution --repository --package --tag --keyring --key --secret
    --topic --subscription --bucket --view --iam-account --managed-by --member --role --router --subnet --node-pool
    --queue --scope --query --asset-types --resource-names --resource --name --type --status --state --port --start
    --start-time --end-time --min-log-level --log-filter --level --billing-account --delivery-pipeline --release
    --environment --workload-identity-pool --policy --security-policy --connection --target --gateway --api --function
    --domain --host --family --image-project --audiences --lifetime --scopes`),
];

export const GCLOUD_FLAGS = spaced(`--uri --global --all --enabled --available --gen2 --no-gen2 --v2 --ongoing --stream
  --include-tags --show-deleted --show-deprecated --show-occurrences --show-package-vulnerability --standard-images
  --no-standard-images --preview-images --hide-no-traffic --effective --raw --only-managed --recursive
  --include-email`);

export const AZURE_VALUES = [
  ...named("name", `account app cluster container database deployment display file gateway hub lb namespace nic nsg
    pipeline plan policy pool profile queue registry repository resource route-table rule server service share subnet
    table topic vault vm vnet workspace zone`),
  ...spaced(`-n,--name -g,--resource-group -l,--location -c -r -s -t -p -w -i --id --ids --scope --assignee --path
    --include --server --registry --repository --image --resource --resource-type --resource-id --resource-group-name
    --namespace --workspace --org,--organization --project --start-time --end-time --offset --interval --slot --filter
    --tag --tags --role --key --label --top --skip --first --orderby --order-by --max-events --maxresults --num-results
    --marker --prefix --delimiter --auth-mode --account-key --sas-token --connection-string --app --app-id --apps --spn
    --upn --group --version --revision --replica --container --environment --tail --type --kind --status --state --sku
    --size --publisher --offer --metric --metrics --aggregation --analytics-query --timespan -q,--graph-query --caller
    --correlation-id --api-version --branch --source-branch --target-branch --creator --reviewer --pipeline-ids --run-id
    --wiql --detect --plan --tenant --management-group --mode --result-format --timeout --custom --expand --select
    --database --format`),
];

export const AZURE_FLAGS = spaced(`-d --show-details --detail --details --all --refresh --include-inherited
  --include-groups --show-mine --custom-role-only --follow --created --updated --deleted --exists --no-pretty-print
  --include-managed`);
