// Kustomize, and the programs that run a cluster on this machine.
import type { Command, Family } from "../../spec.js";
import { destroys, FETCHES, group, plain, READS, RUNS } from "../common.js";
import { alike, all } from "../lists.js";
import { KUSTOMIZE } from "./kubectl.js";

const TOOL: Command = { effect: "read", help: ["--help", "-h", "--version"] };
const ABOUT = all("version, help, completion", READS);

/** In `minikube kubectl -- get pods`, the `--` is minikube's own. */
const OWN_KUBECTL: Command = {
  ...RUNS, role: "runner", operands: ["text"],
  starts({ words }) {
    const command = words.slice(words.findIndex(({ text }) => text === "kubectl"));
    return { role: "runner", commands: [command.toSpliced(1, command[1]?.text === "--" ? 1 : 0)] };
  },
};

export const LOCAL_CLUSTERS: Family = {
  kustomize: {
    ...TOOL,
    subcommands: { ...ABOUT, build: KUSTOMIZE, ...all("edit, create init, localize", plain("write")), fn: RUNS },
    examples: { read: ["kustomize version"], run: ["kustomize build --enable-alpha-plugins ."] },
  },
  kind: {
    ...TOOL, flags: ["-q --quiet"], values: ["-v --verbosity"],
    subcommands: {
      ...ABOUT, get: group({ clusters: READS, nodes: READS, kubeconfig: plain("secret") }),
      ...all("create, load, build, export", RUNS), delete: destroys("deletes a cluster and its data"),
    },
    examples: { read: ["kind get clusters"], secret: ["kind get kubeconfig"] },
  },
  minikube: {
    ...TOOL, sharesOptions: true, values: ["-p --profile"],
    subcommands: {
      ...ABOUT, ...all("status, ip, ssh-key, options", READS), "update-check": FETCHES,
      "ssh-host": { ...READS, options: { "--append-known": { effect: "write" } } },
      logs: { ...READS, options: { "--file": { value: "write" } } },
      ...all("profile, node, service, cache", { effect: "run", subcommands: { list: READS } }),
      addons: group({ ...all("list, images", READS), ...all("enable, disable, configure, open", RUNS) }),
      image: group({ "ls list": READS, ...all("load, build, pull, rm, tag, save", RUNS) }),
      config: group({ ...all("view, get, defaults", READS), ...all("set, unset", plain("write")) }),
      ...all("start, stop, pause, unpause, dashboard, tunnel, mount, cp, update-context", RUNS),
      kubectl: OWN_KUBECTL,
      ssh: { role: "runner", elsewhere: true, operands: ["joined"], values: ["-n --node"] },
      delete: destroys("deletes a cluster and its data"),
    },
    examples: { read: ["minikube version"], run: ["minikube start"] },
  },
  ...alike(["microk8s", "k3s", "k0s"], {
    help: [], subcommands: { kubectl: OWN_KUBECTL },
    examples: { "remote-read+run": ["k3s kubectl get pods"] },
  }),
};
