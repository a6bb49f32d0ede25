// kubectl.
import type { Command, Given, Meaning, Option } from "../../spec.js";
import { fromFileWalk } from "../../walks/uploads.js";
import { destroys, FETCHES, group, plain, READS, RUNS, taking, withGlobals } from "../common.js";
import { all, list, spaced } from "../lists.js";
import { kustomizations } from "./project-files.js";
import { COPY, INSIDE } from "./starting.js";

/** Go programs read `-f=a.yaml` as `-f a.yaml`, where getopt would keep the equals sign in the value. */
export const withoutEquals: Command["prepare"] = (words) => {
  const end = words.findIndex(({ text }) => text === "--");
  return words.map((word, at) =>
    (end < 0 || at < end) && /^-[fklnosv]=./.test(word.text) ? { ...word, text: word.text.replace("=", "") } : word);
};

/** A kubeconfig can name a program to run for credentials, so only those in the usual places are trusted. */
export const KUBECONFIG: Option = {
  value: (name) => {
    const isUsual = /^((~|\/root|\/(home|Users)\/[^/]+)\/\.kube|\/etc)\//.test(name) && !name.includes("..");
    return { files: [{ name, use: "read" }], effect: isUsual ? [] : "unknown" };
  },
};

export const FILE_OR_URL: Option = {
  value: (name) =>
    /^\w+:\/\//.test(name) ? { effect: "remote-read", hosts: [name] } : { files: [{ name, use: "read" }] },
};

/** Kustomize clones a folder that is given as an address. */
export const KUSTOMIZE: Command = {
  effect: "read",
  operands: [(name) =>
    /:|^[\w-]+\.\w+\//.test(name) ? { effect: "remote-read", hosts: [name] } : { files: [{ name, use: "read" }] }],
  loads: [kustomizations(({ operands }) => (operands.length > 0 ? operands : ["."]))],
  values: spaced("--load-restrictor --reorder --helm-api-versions --helm-kube-version"),
  options: {
    "-o --output": { value: "write" }, "--helm-command": { value: "script" },
    ...all<Option>("--enable-alpha-plugins, --enable-exec, --enable-helm", { effect: "run" }),
  },
};

const MANIFESTS = { "-f --filename": FILE_OR_URL, "-k --kustomize": FILE_OR_URL };
const VALUES = `-l --selector, --field-selector, --sort-by, -L --label-columns, --chunk-size, --subresource,
  -c --container, --since, --since-time, --tail, --timeout, --for, --revision, --types, --api-group, --verbs,
  --limit-bytes, --max-log-requests, --pod-running-timeout, --field-manager, --prune-allowlist, --concurrency`;

const OUTPUT: Option = {
  value: (text) => {
    const name = /^[\w-]+file=(.+)/.exec(text)?.[1];
    return name ? { files: [{ name, use: "read" }] } : undefined;
  },
};
const PRINTING = "--allow-missing-template-keys --no-headers --show-kind --show-labels --show-managed-fields";
const PRINTERS: Record<string, Option> = { "-o --output": OUTPUT, "--template": { value: "maybe-read" } };
const SELECTING = "-A,--all-namespaces --all -R,--recursive --ignore-not-found";
const LOOKS: Command = {
  ...plain("remote-read", { values: list(VALUES) }),
  flags: spaced(`${PRINTING} ${SELECTING} -w,--watch`),
  options: { ...MANIFESTS, ...PRINTERS },
  loads: [kustomizations(({ values }) => values("--kustomize"))],
};

/** As in `secrets`, `Secret/db`, `cm,secret` and `secrets.v1`. */
const SECRETS = /(^|,)secrets?([.,/]|$)/i;

function findsSecrets({ operands, has, values }: Given): Meaning | undefined {
  const kinds = operands.filter((text, at) => at === 0 || text.includes("/"));
  if (kinds.some((text) => SECRETS.test(text))) return { effect: "secret" };
  const paths = values("--raw");
  if (paths.some((path) => /secrets/i.test(path))) return { effect: "secret" };
  if (paths.some((path) => /%|\/(proxy|exec|attach|portforward)\b/.test(path))) return { effect: "unknown" };
  // A manifest may name a secret.
  return has("-f", "-k") && has("-o", "--template") ? { effect: "unknown" } : undefined;
}

function dryRun(given: Given): Meaning | undefined {
  const isDry = /^(client|server)$/.test(given.values("--dry-run").at(-1) ?? "") && !given.has("--raw");
  return isDry ? { instead: "remote-read", ...findsSecrets(given) } : undefined;
}

const CHANGES: Command = {
  ...plain("remote-write", { values: list(`${VALUES}, -p --patch, --type, --replicas, --image, --from-literal,
    --grace-period,
    --resource-version, -e --env, --from, --keys, --prefix, --pod-selector, --name, --port, --target-port, --protocol,
    --labels, --overrides, --current-replicas, --min, --max, --verb, --resource, --role, --clusterrole, --schedule,
    --serviceaccount, --group, --resource-name, --tcp, --clusterip, --node-port, --rule, --class, --annotation, --hard,
    --cpu, --cpu-percent, --min-available, --max-unavailable, --restart, --limits, --requests, --to-revision,
    --docker-server, --docker-username, --docker-password, --docker-email`) }),
  flags: spaced(`${PRINTING} ${SELECTING} --force --overwrite --server-side --force-conflicts --save-config
    --append-hash --wait --now --ignore-daemonsets --delete-emptydir-data`),
  loads: LOOKS.loads,
  options: {
    ...MANIFESTS, ...PRINTERS, ...all<Option>("--dry-run, --validate, --cascade", { value: "text", attached: true }),
    ...all<Option>("--patch-file, --from-env-file, --cert, --key", { value: "read" }),
    "--from-file": { value: (text) => ({ files: [{ name: text.replace(/^[^=]*=/, ""), use: "read" }] }) },
    "--prune": { effect: "destructive", harm: "deletes the resources that the manifests leave out" },
    ...all<Option>("--edit, --output-directory", { effect: "run" }),
  },
  refine: dryRun,
};

/** With `--list` or `--local`, these print the result and send nothing. */
const AMENDS: Command = {
  ...CHANGES,
  options: { ...CHANGES.options, ...all<Option>("--list, --local", { instead: "remote-read" }),
    "--resolve": { effect: "secret" } },
  refine: (given) => (given.has("--list", "--local") ? findsSecrets(given) : dryRun(given)),
};

const STARTS: Command = {
  ...INSIDE,
  afterDashes: "command",
  flags: list("-i --stdin, -t --tty, -q --quiet, --rm, --command, --attach, --privileged, --share-processes, --expose"),
  values: list(`-c --container, --pod-running-timeout, --image, --restart, --env, --port, -l --labels, --overrides,
    --image-pull-policy, --annotations, --target, --copy-to, --set-image, --profile, -o --output`),
  options: { ...MANIFESTS, "--dry-run": { value: "text", attached: true } },
};

export const KUBECTL = withGlobals({
  effect: "read", needsHost: "always", inherited: { commands: "KUBE_EDITOR" },
  help: ["--help", "-h"],
  variables: /^(KUBECONFIG|KUBERC|KUBECTL_(EXTERNAL_DIFF|KUBERC)|KUBE_EDITOR)$/,
  prepare: withoutEquals,
  flags: spaced("--insecure-skip-tls-verify --match-server-version --warnings-as-errors --disable-compression -h,--help"),
  values: list(`-n --namespace, --context, --cluster, --user, --as, --as-group, --as-uid, --token, --request-timeout,
    --username, --password, --tls-server-name, --log-flush-frequency`),
  options: {
    // From level 8 on, the log holds whole requests and answers.
    "-v --v": { value: (level) => (/^[0-7]$/.test(level) ? undefined : { effect: "secret" }) },
    "--vmodule": { value: (levels) => (/=([89]|\d\d)/.test(levels) ? { effect: "secret" } : undefined) },
    "-s --server": { value: "url" }, "--kubeconfig": KUBECONFIG, "--kuberc": { value: "read", effect: "unknown" },
    ...all<Option>("--cache-dir, --profile-output, --log-file, --log-dir", { value: "write" }),
    "--profile": { value: "text", effect: "write" },
    ...all<Option>("--certificate-authority, --client-certificate, --client-key", { value: "read" }),
  },
  subcommands: {
    ...all("get, describe", {
      ...taking(LOOKS, "--watch-only --output-watch-events --server-print --show-events", "--raw"),
      refine: findsSecrets,
    }),
    top: taking(LOOKS, "--containers --sum --show-capacity --show-swap --use-protocol-buffers"),
    explain: taking(LOOKS, "", "--api-version"),
    "api-resources": taking(LOOKS, "--cached --namespaced", "--categories"),
    ...all("events, api-versions, wait", LOOKS),
    diff: taking(LOOKS, "--server-side --force-conflicts --prune"),
    logs: taking(plain("remote-read", { values: list(VALUES) }), `-f,--follow -p,--previous --all-containers --all-pods
      --ignore-errors --prefix --timestamps --insecure-skip-tls-verify-backend`),
    version: { ...taking(FETCHES, "--short", "-o,--output"), options: { "--client": { value: "text", attached: true } },
      refine: ({ has, values }) =>
        has("--client") && values("--client").every((text) => text === "true") ? { instead: "read" } : undefined },
    alpha: group({ events: LOOKS }),
    krew: group({ ...all("list, search, info, version", READS),
      ...all("install, uninstall, update, upgrade", RUNS) }),
    "cluster-info": { effect: "remote-read", subcommands: {
      dump: taking(LOOKS, "", "--namespaces", { "--output-directory": { value: "write" } }) } },
    ...all("help, options, completion", READS),
    plugin: group({ list: taking(READS, "--name-only") }),
    kustomize: KUSTOMIZE,
    auth: group({ "can-i": taking(LOOKS, "--list -q,--quiet"), whoami: LOOKS, reconcile: CHANGES }),
    rollout: group({ status: LOOKS, history: LOOKS, ...all("restart, undo, pause, resume", CHANGES) }),
    config: group({
      view: taking(READS, `${PRINTING} --merge --minify`, "", {
        ...PRINTERS, ...all<Option>("--raw, --flatten", { effect: "secret" }),
      }),
      ...all("current-context, get-clusters, get-users", READS),
      "get-contexts": taking(READS, "--no-headers", "-o,--output"),
      ...all(`use-context use, set, unset, set-context, set-cluster, set-credentials, rename-context, delete-context,
        delete-cluster, delete-user`, plain("write")),
    }),
    ...all("replace, scale, autoscale, expose, cordon, uncordon, taint, drain, certificate", CHANGES),
    ...all("label, annotate, set, patch", AMENDS),
    apply: { ...CHANGES, subcommands: {
      "view-last-applied": { ...LOOKS, refine: findsSecrets }, "edit-last-applied": plain(["run", "remote-write"]) } },
    create: { ...CHANGES, walks: fromFileWalk, subcommands: { token: plain(["remote-write", "secret"]) } },
    delete: { ...CHANGES, ...destroys("deletes resources from the cluster", "remote-write"), values: list(VALUES) },
    edit: plain(["run", "remote-write"]),
    exec: STARTS,
    run: { ...STARTS, effect: ["run", "remote-write"], refine: dryRun },
    debug: { ...STARTS, effect: ["run", "remote-write"] },
    ...all("attach, port-forward, proxy", plain("run")),
    cp: { ...COPY, values: ["-c --container", "--retries"] },
  },
  examples: {
    read: ["kubectl config current-context", "kubectl version --client", "kubectl version --client=true"],
    "remote-read": ["kubectl -n web get pods -o wide", "kubectl logs -f web", "kubectl get cm secret",
      "kubectl apply -f data.yaml --dry-run=client", "kubectl version --client=false", "kubectl get po -v=6",
      "kubectl run web --image=nginx --dry-run=client -o yaml", "kubectl label pod web --list",
      "kubectl --context a -n b get po --show-labels --no-headers", "kubectl logs web --all-containers --tail -1",
      "kubectl apply -f data.yaml --server-side --dry-run=server"],
    "remote-read+secret": ["kubectl get -n web cm,Secrets", "kubectl get secret/db",
      "kubectl get --raw /api/v1/secrets"],
    secret: ["kubectl config view --raw"],
    "remote-write": ["kubectl apply -f data.yaml --dry-run=none"],
    "remote-write+unknown": ["kubectl label po web --field-manager --list a=b"],
    "remote-write+secret": ["kubectl create token default"],
    "remote-write+destructive": ["kubectl delete ns web"],
    run: ["kubectl exec -it web -c app -- kill 1"],
    "remote-read+unknown": ["kubectl --kubeconfig data.yaml get pods", "kubectl get pods --frobnicate"],
  },
});
