// Docker, and Podman, which has the same commands and a few more.
import type { Command, Family, Option } from "../../spec.js";
import { destroys, FETCHES, group, plain, READS, RUNS } from "../common.js";
import { all, list } from "../lists.js";
import { DOCKER_COMPOSE, PODMAN_COMPOSE } from "./compose.js";
import { BUILD, COPY, DOCKER_VARIABLES, EXEC, RUN, withEntrypoint } from "./starting.js";

type Rows = Record<string, Command>;

const LISTS = plain("read", { values: list("-f --filter, --format, -n --last, --since, --until") });
const INSPECTS = plain("read", { values: list("-f --format, --type") });
const LOGS: Command = { ...plain("read", { values: list("-n --tail, --since, --until") }), flags: ["-f --follow"] };
const CHANGES: Command = { ...plain("run"), flags: ["-f --force", "-a --all"] };
const SENDS = plain("remote-write");
const removes = (what: string): Command =>
  ({ ...destroys(`deletes ${what}`), flags: ["-f --force", "-a --all", "-v --volumes"], values: ["--filter"] });
const SAVES: Command = { ...plain("write"), options: { "-o --output": { value: "write" } } };
const GENERATES: Command = { ...READS, options: { "-f --filename": { value: "write" } } };
const LOOKS: Rows = { "ls list": LISTS, inspect: INSPECTS, exists: READS };
const EDITS: Rows = all("create, update, rm remove", CHANGES);
const SWARM: Rows = {
  ...LOOKS, ps: LISTS, services: LISTS, logs: LOGS, ...all("update, scale, rollback, promote, demote", SENDS),
  "rm remove down": destroys("deletes it from the swarm", "remote-write"),
};
const STACK_FILE = all<Option>("-c --compose-file", { value: "read" });

const CONTAINER: Rows = {
  logs: LOGS, top: READS, port: READS, diff: READS, wait: READS, stats: plain("read", { values: list("--format") }),
  exec: EXEC, run: RUN, create: RUN, export: SAVES,
  cp: COPY,
  ...all("start, stop, restart, kill, pause, unpause, rename, update, attach, commit", CHANGES),
};
const IMAGE: Rows = {
  history: plain("read", { values: list("--format") }), build: BUILD, save: SAVES, pull: CHANGES, tag: CHANGES, import: RUNS,
  load: { ...RUNS, options: { "-i --input": { value: "read" } } }, push: { ...SENDS, flags: ["-a --all-tags"] },
};
const SYSTEM: Rows = { info: INSPECTS, events: LISTS };
const REMOVES_CONTAINER = removes("containers and the files in them");

const BUILDX: Command = {
  effect: "read", values: ["--builder"], flags: ["-D --debug"],
  subcommands: {
    ...all("ls, du, version", LISTS), "build b": BUILD, "bake f": BUILD,
    inspect: { ...READS, options: { "--bootstrap": { effect: "run" } } },
    ...all("create, rm, stop, use, prune, install, uninstall", CHANGES),
    imagetools: group({ inspect: FETCHES, create: SENDS }),
    history: group({ ...all("ls, inspect, logs", READS), rm: CHANGES }),
  },
};

/** Podman takes these after a subcommand too. They name programs for it to start, or a file for it to write. */
const PODMAN: Command = {
  sharesOptions: true, flags: ["--syslog", "--noout"], values: list("--log-level, --storage-driver, --cgroup-manager"),
  options: {
    "--url": { value: "url", effect: "remote-read" }, "-c --connection": { value: "text", effect: "remote-read" },
    "-r --remote": { effect: "remote-read" }, "--identity": { value: "read" },
    ...all<Option>("--out, --cpu-profile, --memory-profile", { value: "write" }),
    ...all<Option>(`--runtime, --runtime-flag, --conmon, --hooks-dir, --module, --network-cmd-path, --storage-opt, --root,
      --runroot, --tmpdir, --config`, { value: "peek", effect: "unknown" }),
  },
};

function engine(name: string, more: Rows, own: Command): Command {
  const same = (short: Rows): Rows =>
    Object.fromEntries(Object.entries(short).map(([verb, row]) => [verb, { ...row, sameAs: `${name} ${verb}` }]));
  return withEntrypoint({
    effect: "read",
    help: ["--help", "--version", "-v"],
    variables: DOCKER_VARIABLES,
    flags: list("-D --debug, --tls, --tlsverify"),
    values: ["-l --log-level"],
    options: {
      "-H --host": { value: (text) => (text.startsWith("unix:") ? {} : { effect: "remote-read", hosts: [text] }) },
      "-c --context": { value: "text", effect: "remote-read" },
      // The folder names the plugins and credential helpers that are started.
      "--config": { value: "read", effect: "unknown" },
      ...all<Option>("--tlscacert, --tlscert, --tlskey", { value: "read" }),
    },
    subcommands: {
      ...CONTAINER, ...IMAGE, ...SYSTEM,
      ps: LISTS, images: LISTS, inspect: INSPECTS, version: INSPECTS, help: READS, completion: READS, search: FETCHES,
      rm: REMOVES_CONTAINER, rmi: CHANGES, ...all("login, logout, init, debug", CHANGES),
      container: group({
        ...same(CONTAINER), "ls list ps": { ...LISTS, sameAs: `${name} ps` }, inspect: INSPECTS, exists: READS,
        "rm remove": { ...REMOVES_CONTAINER, sameAs: `${name} rm` }, prune: removes("every stopped container"),
      }),
      image: group({
        ...same(IMAGE), ...LOOKS, "ls list": { ...LISTS, sameAs: `${name} images` }, tree: READS, diff: READS,
        search: FETCHES, trust: group({ show: READS, set: CHANGES }),
        "rm remove rmi": { ...CHANGES, sameAs: `${name} rmi` }, prune: removes("unused images"),
      }),
      system: group({
        ...same(SYSTEM), df: LISTS, ...all("prune, reset", removes("unused containers, images and data")),
        connection: group({ "ls list": LISTS }),
      }),
      volume: group({ ...LOOKS, ...EDITS, ...all("rm remove, prune", removes("the data in volumes")) }),
      network: group({ ...LOOKS, ...EDITS, ...all("connect, disconnect, prune", CHANGES) }),
      context: group({ ...LOOKS, ...EDITS, show: READS, use: CHANGES, import: RUNS,
        export: plain(["write", "secret"]) }),
      manifest: group({ inspect: FETCHES, exists: READS, push: SENDS, ...all("create, annotate, add, rm", CHANGES) }),
      secret: group({
        ...LOOKS, create: RUNS, "rm remove": removes("a secret"),
        inspect: { ...INSPECTS, options: { "--showsecret": { effect: "secret" } } },
      }),
      compose: name === "docker" ? DOCKER_COMPOSE : PODMAN_COMPOSE, "buildx builder": BUILDX,
      ...more,
    },
    ...own,
  });
}

export const ENGINES: Family = {
  docker: engine("docker", {
    plugin: group({ ...LOOKS, ...EDITS, ...all("install, enable, disable, set, upgrade", CHANGES), push: SENDS }),
    node: group(SWARM),
    service: group({ ...SWARM, create: { ...RUN, effect: "remote-write" } }),
    config: group({ ...SWARM, create: { ...SENDS, operands: ["text", "read"] } }),
    stack: group({ ...SWARM, config: { ...READS, options: STACK_FILE },
      "deploy up": { ...SENDS, options: STACK_FILE } }),
    swarm: group({
      ...all("init, join, leave, update, unlock, ca", CHANGES),
      ...all("join-token, unlock-key", { ...plain("secret"), options: { "--rotate": { effect: "remote-write" } } }),
    }),
    trust: group({ inspect: FETCHES, ...all("sign, revoke, signer", SENDS), key: RUNS }),
    checkpoint: group({ ...LOOKS, ...EDITS }),
    ...all("model, extension", group({
      ...LOOKS, ...all("status, version, ps, df, logs", READS), ...all("pull, run, rm, install", CHANGES),
      push: SENDS,
    })),
    desktop: group({ ...all("status, version, logs", READS), ...all("start, stop, restart, update", CHANGES) }),
    scout: group({
      version: READS,
      ...all("cves, quickview qv, recommendations, compare diff, sbom, policy",
        { ...FETCHES, options: { "-o --output": { value: "write" } } }),
    }),
  }, { examples: {
    read: ["docker ps -a", "docker container ls", "docker logs --tail 5 web", "docker compose -f data.yaml config"],
    "remote-read": ["docker manifest inspect alpine", "docker -H tcp://example.com ps"],
    run: ["docker run --rm -v ./src:/src:ro alpine", "docker buildx inspect --bootstrap", "docker compose up -d"],
    "run+secret": ["docker run --entrypoint sh alpine -c env",
      "docker compose run --entrypoint='printenv -0' web"],
    write: ["docker compose config -o all.yaml"],
    "write+run": ["docker run -v ./src:/src alpine"],
    "remote-write": ["docker image push app"],
    "run+destructive": ["docker volume rm data", "docker system prune -af", "docker compose down -v"],
    secret: ["docker swarm join-token worker"],
    unknown: ["docker --config . ps"],
  } }),
  podman: engine("podman", {
    pod: group({
      ...LOOKS, ...EDITS, ...all("ps, top, stats", LISTS), logs: LOGS, ...all("start, stop, restart, kill", CHANGES),
    }),
    machine: group({
      ...LOOKS, info: READS, ...all("init, start, stop, set", CHANGES), rm: removes("a machine"),
      ssh: { role: "runner", elsewhere: true, operands: ["joined"], values: ["--username"] },
    }),
    unshare: { role: "runner", operands: ["command"], flags: ["--rootless-netns"] },
    login: { ...CHANGES, options: { "--get-login": { instead: "read" } } },
    ...all("artifact, farm, quadlet", group({ ...LOOKS, print: READS })),
    generate: group(all("kube, spec", GENERATES)),
    kube: group({ generate: GENERATES, ...all("play, down", RUNS), apply: SENDS }),
  }, { ...PODMAN, examples: {
    read: ["podman pod ps", "podman logs -l"], secret: ["podman secret inspect --showsecret db"],
    write: ["podman kube generate web -f web.yaml"], unknown: ["podman info --runtime ./a.txt"],
  } }),
};
