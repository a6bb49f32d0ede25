// Containers and clusters.
import type { Family } from "../../spec.js";
import { DOCKER_COMPOSE, PODMAN_COMPOSE } from "./compose.js";
import { ENGINES } from "./docker.js";
import { HELM } from "./helm.js";
import { KUBECTL } from "./kubectl.js";
import { LOCAL_CLUSTERS } from "./local-clusters.js";
import { DOCKER_VARIABLES, withEntrypoint } from "./starting.js";

export const CONTAINERS: Family = {
  ...ENGINES,
  "docker-compose": { needsHost: "always",
    ...withEntrypoint(DOCKER_COMPOSE), sameAs: "docker compose", variables: DOCKER_VARIABLES,
    examples: { read: ["docker-compose version"], "run+destructive": ["docker-compose down -v"] } },
  "podman-compose": { needsHost: "always",
    ...withEntrypoint(PODMAN_COMPOSE), sameAs: "podman compose", variables: DOCKER_VARIABLES,
    examples: { run: ["podman-compose up -d"] } },
  kubectl: KUBECTL,
  helm: HELM,
  ...LOCAL_CLUSTERS,
};
