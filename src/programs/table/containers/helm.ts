// Helm.
import type { Command, Meaning, Option } from "../../spec.js";
import { destroys, group, plain, READS, RUNS } from "../common.js";
import { all, list } from "../lists.js";
import { FILE_OR_URL, KUBECONFIG, withoutEquals } from "./kubectl.js";

const VALUES = `-o --output, --version, --revision, --max, --set, --set-string, --set-json, --set-literal, --timeout,
  -s --show-only, --kube-version, -a --api-versions, -l --selector, --description, --name-template, --labels, --filter,
  --username, --password, --post-renderer-args, --history-max, --cascade, --time-format`;
const CHART_OPTIONS: Record<string, Option> = {
  "-f --values": FILE_OR_URL, "--repo": { value: "url", effect: "remote-read" },
  "--set-file": { value: (text) =>
    ({ files: text.split(",").map((pair) => ({ name: pair.replace(/^[^=]*=/, ""), use: "read" })) }) },
  "--post-renderer": { value: "script" }, "--output-dir": { value: "write" },
  "--dependency-update": { effect: "write" }, "--validate": { effect: "remote-read" },
  ...all<Option>("--ca-file, --cert-file, --key-file, --keyring", { value: "read" }),
};
const chart = (name: string): Meaning =>
  name.includes("://") ? { effect: "remote-read", hosts: [name] } : { files: [{ name, use: "peek" }] };
const RENDERS: Command = { ...plain("read", { values: list(VALUES) }), operands: [chart], options: CHART_OPTIONS };
const LOOKS = plain("remote-read", { values: list(VALUES) });
const DRY_RUN: Command = { values: list(VALUES), options: { "--dry-run": { instead: "remote-read" } } };

export const HELM: Command = {
  effect: "read",
  help: ["--help", "-h"],
  variables: /^(KUBECONFIG|HELM_(PLUGINS|\w+_HOME|\w+_CONFIG))$/,
  sharesOptions: true,
  prepare: withoutEquals,
  flags: ["--debug", "--kube-insecure-skip-tls-verify"],
  values: list("-n --namespace, --kube-context, --kube-as-user, --kube-as-group, --kube-token, --burst-limit, --qps"),
  options: {
    "--kubeconfig": KUBECONFIG, "--kube-apiserver": { value: "url" },
    "--registry-config": { value: "read", effect: "unknown" },
    ...all<Option>("--kube-ca-file, --repository-config, --repository-cache", { value: "read" }),
  },
  subcommands: {
    ...all("version, env, help, completion", READS),
    ...all("lint, verify", RENDERS),
    template: { ...RENDERS, options: { ...CHART_OPTIONS,
      "--dry-run": { value: (kind) => (kind === "server" ? { effect: "remote-read" } : undefined), attached: true } } },
    ...all("list ls, status, history hist", LOOKS),
    get: group(all("values, manifest, notes, hooks, metadata, all", LOOKS)),
    "show inspect": group(all("all, chart, values, readme, crds", RENDERS)),
    search: group({ repo: READS, hub: { ...LOOKS, options: { "--endpoint": { value: "url" } } } }),
    repo: group({ "list ls": READS, ...all("add, remove rm, update up, index", plain("write")) }),
    "dependency dep dependencies": group({ "list ls": RENDERS, ...all("update up, build", plain("write")) }),
    plugin: group({ "list ls": READS, ...all("install add, update up, uninstall rm remove", RUNS) }),
    registry: group(all("login, logout", RUNS)),
    ...all("install, upgrade", {
      ...RENDERS, effect: "remote-write", flags: ["-i --install", "--force"],
      options: { ...CHART_OPTIONS, "--dry-run": { value: "text", attached: true } },
      refine: ({ has, values }) =>
        has("--dry-run") && values("--dry-run").every((kind) => /^(client|server|true)$/.test(kind))
          ? { instead: "remote-read" } : undefined,
    }),
    rollback: { ...plain("remote-write"), ...DRY_RUN }, test: plain("remote-write"),
    push: { effect: "remote-write", operands: ["read", "url"] },
    "uninstall un del delete": { ...destroys("deletes the release and its resources", "remote-write"), ...DRY_RUN },
    ...all("create, package, pull fetch", { effect: "write", otherOptions: "harmless" }),
  },
  examples: {
    read: ["helm version --short", "helm repo list"],
    "remote-read": ["helm list -A", "helm template . --dry-run=server", "helm upgrade web ./chart --dry-run",
      "helm uninstall web --dry-run"],
    write: ["helm template web . --output-dir out"],
    "remote-write": ["helm install web ./chart --dry-run=none"],
    "remote-write+destructive": ["helm delete web"],
  },
};
