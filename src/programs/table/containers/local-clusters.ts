// Kustomize, and the programs that run a cluster on this machine.
import type { Command, Family } from "../../spec.js";
import { destroys, FETCHES, group, plain, READS, RUNS, taking, withGlobals } from "../common.js";
import { alike, all } from "../lists.js";
import { KUSTOMIZE } from "./kubectl.js";

const TOOL: Command = { effect: "read", help: ["--help", "-h", "--version"] };
const ABOUT = { ...all("help, completion", READS), version: taking(READS, "--short", "-o,--output") };
const LISTS = taking(READS, "-d --detailed --docs -l,--light", "-o,--output -n,--namespace --format");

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
  kind: withGlobals({
    ...TOOL, flags: ["-q --quiet"], values: ["-v --verbosity"],
    subcommands: {
      ...ABOUT,
      get: group({
        clusters: READS, nodes: taking(READS, "-A,--all-clusters", "-n,--name"),
        kubeconfig: taking(plain("secret"), "--internal", "-n,--name"),
      }),
      ...all("create, load, build, export", RUNS), delete: destroys("deletes a cluster and its data"),
    },
    examples: { read: ["kind get clusters"], secret: ["kind get kubeconfig"] },
  }),
  minikube: withGlobals({
    ...TOOL, values: ["-p --profile"],
    subcommands: {
      ...ABOUT, ...all("ip, ssh-key, options", taking(READS, "", "-n,--node")), "update-check": FETCHES,
      status: taking(READS, "", "-n,--node -f,--format -l,--layout -o,--output"),
      "ssh-host": taking(READS, "", "-n,--node", { "--append-known": { effect: "write" } }),
      logs: taking(READS, "--audit -f,--follow --last-start-only --problems", "-n,--length --node",
        { "--file": { value: "write" } }),
      ...all("profile, node, service, cache", { effect: "run", subcommands: { list: LISTS } }),
      addons: group({ ...all("list, images", LISTS), ...all("enable, disable, configure, open", RUNS) }),
      image: group({ "ls list": LISTS, ...all("load, build, pull, rm, tag, save", RUNS) }),
      config: group({ ...all("view, get, defaults", READS), ...all("set, unset", plain("write")) }),
      ...all("start, stop, pause, unpause, dashboard, tunnel, mount, cp, update-context", RUNS),
      kubectl: OWN_KUBECTL,
      ssh: { role: "runner", elsewhere: true, operands: ["joined"], values: ["-n --node"] },
      delete: destroys("deletes a cluster and its data"),
    },
    examples: { read: ["minikube version", "minikube -p a status -o json"], run: ["minikube start"] },
  }),
  ...alike(["microk8s", "k3s", "k0s"], {
    help: [], subcommands: { kubectl: OWN_KUBECTL },
    examples: { "remote-read+run": ["k3s kubectl get pods"] },
  }),
};
