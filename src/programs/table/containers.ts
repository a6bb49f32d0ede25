// Containers and clusters.
import { type Command, each, type Family } from "../spec.js";

/** Its operands name things on another machine. */
const EXEC: Command = { operands: ["text"], options: each(["--env-file", "--kubeconfig"], { value: "read" }) };

export const CONTAINERS: Family = {
  ...each<Command>(["docker", "podman"], {
    subcommands: { exec: EXEC, ...each<Command>(["compose", "container", "image", "network", "volume", "system"], { approval: 1 }) },
    values: ["-H --host", "-c --context", "-l --log-level"],
    options: each(["--config", "--tlscacert", "--tlscert", "--tlskey"], { value: "peek" }),
  }),
  kubectl: {
    subcommands: { exec: EXEC },
    values: ["-v", "--as", "--token", "--request-timeout", "-n --namespace", "--context", "--cluster", "--user", "-s --server"],
    options: each(["--kubeconfig", "--cache-dir", "--certificate-authority", "--client-certificate", "--client-key"], { value: "peek" }),
  },
  helm: { approval: 1 },
};
