// Helm.

import type { Command, Meaning, Option } from "../../spec.js";
import { destroys, group, plain, READS, RUNS, taking, WHEN_USING_SERVICE, withGlobals } from "../common.js";
import { all, spaced } from "../lists.js";
import { FILE_OR_URL, KUBECONFIG, withoutEquals } from "./kubectl.js";
import { CHART_SCHEMA } from "./project-files.js";

const CHART_VALUES = spaced(`-o,--output --version --set --set-string --set-json --set-literal --timeout -s,--show-only
  --kube-version -a,--api-versions --description --name-template -l,--labels --username --password --post-renderer-args
  --history-max --jsonpath --max-col-width`);
const CHART_FLAGS = spaced(`--atomic --cleanup-on-fail --create-namespace --devel --disable-openapi-validation --force
  --force-conflicts --force-replace -g,--generate-name --hide-notes --hide-secret --include-crds
  --insecure-skip-tls-verify --is-upgrade --no-hooks --pass-credentials --plain-http --quiet --release-name
  --render-subchart-notes --replace --reset-values --reuse-values --reset-then-reuse-values --rollback-on-failure
  --skip-crds --skip-schema-validation --skip-tests --strict --take-ownership --verify --wait --wait-for-jobs
  --with-subcharts`);
const CHART_OPTIONS: Record<string, Option> = {
  "-f --values": FILE_OR_URL, "--repo": { value: "url", effect: "remote-read" },
  "--set-file": { value: (text) =>
    ({ files: text.split(",").map((pair) => ({ name: pair.replace(/^[^=]*=/, ""), use: "read" })) }) },
  "--post-renderer": { value: "script" }, "--output-dir": { value: "write" },
  "--dependency-update": { effect: "write" }, ...all<Option>("--validate, --enable-dns", { effect: "remote-read" }),
  ...all<Option>("--ca-file, --cert-file, --key-file, --keyring", { value: "read" }),
};
const chart = (name: string): Meaning =>
  name.includes("://") ? { effect: "remote-read", hosts: [name] } : { files: [{ name, use: "maybe-read" }] };
const OPENS = plain("read", { operands: [chart], flags: CHART_FLAGS, values: CHART_VALUES, options: CHART_OPTIONS });
const RENDERS: Command = { ...OPENS, loads: [CHART_SCHEMA] };
const LOOKS = taking(plain("remote-read"), "-a,--all --show-desc --show-resources",
  "-o,--output --revision --template");
const SEARCH = taking(READS, "--devel --fail-on-no-result --list-repo-url -r,--regexp -l,--versions",
  "-o,--output --version --max-col-width");
const dryRunnable = (row: Command): Command =>
  taking(row, "--wait --no-hooks --keep-history --ignore-not-found --cleanup-on-fail",
    "--timeout --cascade --description",
    { "--dry-run": { instead: "remote-read" } });

export const HELM = withGlobals({
  effect: "read", needsHost: WHEN_USING_SERVICE,
  help: ["--help", "-h"],
  variables: /^(KUBECONFIG|HELM_(PLUGINS|\w+_HOME|\w+_CONFIG))$/,
  prepare: withoutEquals,
  flags: spaced("--debug --kube-insecure-skip-tls-verify -h,--help"),
  values: spaced(`-n,--namespace --kube-context --kube-as-user --kube-as-group --kube-token --kube-tls-server-name
    --burst-limit --qps --color,--colour`),
  options: {
    "--kubeconfig": KUBECONFIG, "--kube-apiserver": { value: "url" },
    "--registry-config": { value: "read", effect: "unknown" },
    ...all<Option>("--kube-ca-file, --repository-config, --repository-cache", { value: "read" }),
  },
  subcommands: {
    ...all("env, help, completion", READS), version: taking(READS, "--short -c,--client", "--template"),
    lint: RENDERS, verify: OPENS,
    template: { ...RENDERS, options: { ...CHART_OPTIONS,
      "--dry-run": { value: (kind) => (kind === "server" ? { effect: "remote-read" } : undefined), attached: true } } },
    "list ls": taking(LOOKS, `-A,--all-namespaces -d,--date -r,--reverse -q,--short --no-headers --deployed --failed
      --pending --superseded --uninstalled
      --uninstalling`, "-f,--filter -m,--max --offset -l,--selector --time-format"),
    status: LOOKS, "history hist": taking(LOOKS, "", "--max"),
    get: group(all("values, manifest, notes, hooks, metadata, all", LOOKS)),
    "show inspect": group(all("all, chart, values, readme, crds", OPENS)),
    search: group({ repo: SEARCH,
      hub: { ...SEARCH, effect: "remote-read", options: { "--endpoint": { value: "url" } } } }),
    repo: group({
      "list ls": taking(READS, "--no-headers", "-o,--output"),
      ...all("add, remove rm, update up, index", plain("write")),
    }),
    "dependency dep dependencies": group({ "list ls": OPENS, ...all("update up, build", plain("write")) }),
    plugin: group({ "list ls": READS, ...all("install add, update up, uninstall rm remove", RUNS) }),
    registry: group(all("login, logout", RUNS)),
    ...all("install, upgrade", {
      ...RENDERS, effect: "remote-write", flags: [...CHART_FLAGS, "-i --install"],
      options: { ...CHART_OPTIONS, "--dry-run": { value: "text", attached: true } },
      refine: ({ has, values }) =>
        has("--dry-run") && values("--dry-run").every((kind) => /^(client|server|true)$/.test(kind))
          ? { instead: "remote-read" } : undefined,
    }),
    rollback: dryRunnable(plain("remote-write")), test: plain("remote-write"),
    push: { effect: "remote-write", operands: ["read", "url"] },
    "uninstall un del delete": dryRunnable(destroys("deletes the release and its resources", "remote-write")),
    ...all("create, package, pull fetch", { effect: "write", otherOptions: "harmless" }),
  },
  examples: {
    read: ["helm version --short", "helm repo list"],
    "remote-read": ["helm list -A", "helm template . --dry-run=server", "helm upgrade web ./chart --dry-run",
      "helm uninstall web --dry-run", "helm -n web get values web -a -o json", "helm template . --enable-dns"],
    write: ["helm template web . --output-dir out"],
    "remote-write": ["helm install web ./chart --dry-run=none"],
    "remote-write+destructive": ["helm delete web"],
  },
});
