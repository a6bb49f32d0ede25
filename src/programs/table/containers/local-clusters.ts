// Kustomize, and the programs that run a cluster on this machine.
import type { Command, Family } from "../../spec.js";
import { ASKS, group, loses, plain, READS, RUNS, rows } from "../verbs.js";
import { KUSTOMIZE } from "./kubectl.js";

const TOOL: Command = { effect: "read", help: ["--help", "-h", "--version"] };
const ABOUT = rows("version, help, completion", READS);

export const LOCAL_CLUSTERS: Family = {
  kustomize: {
    ...TOOL,
    subcommands: { ...ABOUT, build: KUSTOMIZE, ...rows("edit, create init, localize", plain("write")), fn: RUNS },
    examples: { read: ["kustomize version"], run: ["kustomize build --enable-alpha-plugins ."] },
  },
  kind: {
    ...TOOL, flags: ["-q --quiet"], values: ["-v --verbosity"],
    subcommands: {
      ...ABOUT, get: group({ clusters: READS, nodes: READS, kubeconfig: plain("secret") }),
      ...rows("create, load, build, export", RUNS), delete: loses("deletes a cluster and its data"),
    },
    examples: { read: ["kind get clusters"], secret: ["kind get kubeconfig"] },
  },
  minikube: {
    ...TOOL, sharesOptions: true, values: ["-p --profile"],
    subcommands: {
      ...ABOUT, ...rows("status, ip, ssh-key, options", READS), "update-check": ASKS,
      "ssh-host": { ...READS, options: { "--append-known": { effect: "write" } } },
      logs: { ...READS, options: { "--file": { value: "write" } } },
      ...rows("profile, node, service, cache", { effect: "run", subcommands: { list: READS } }),
      addons: group({ ...rows("list, images", READS), ...rows("enable, disable, configure, open", RUNS) }),
      image: group({ "ls list": READS, ...rows("load, build, pull, rm, tag, save", RUNS) }),
      config: group({ ...rows("view, get, defaults", READS), ...rows("set, unset", plain("write")) }),
      ...rows("start, stop, pause, unpause, dashboard, tunnel, mount, cp, update-context", RUNS),
      ssh: { role: "runner", elsewhere: true, operands: ["joined"], values: ["-n --node"] },
      delete: loses("deletes a cluster and its data"),
    },
    examples: { read: ["minikube version"], run: ["minikube start"] },
  },
};
