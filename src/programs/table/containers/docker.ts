// Docker, and Podman, which has the same commands and a few more.
import type { Command, Family, Option } from "../../spec.js";
import { destroys, FETCHES, group, plain, READS, RUNS, taking, withGlobals } from "../common.js";
import { all, list } from "../lists.js";
import { DOCKER_COMPOSE, PODMAN_COMPOSE } from "./compose.js";
import { BUILD, COPY, DOCKER_VARIABLES, EXEC, RUN, withEntrypoint } from "./starting.js";

type Rows = Record<string, Command>;

// These also list Podman's options, which Docker refuses.
const TABLE = taking(READS, "-a,--all -q,--quiet --no-trunc --noheading", "-f,--filter --format --sort");
const LISTS = taking(TABLE, "-n --digests --tree --history --cluster --no-resolve -v,--verbose");
const CONTAINERS = taking(TABLE, `-l,--latest -s,--size --external --ns,--namespace -p,--pod --ctr-ids --ctr-names
  --ctr-status`, "-n,--last");
const INSPECTS = taking(READS, "-s,--size -v,--verbose --pretty -l,--latest", "-f,--format --type --platform");
const LOGS = taking(READS, `-f,--follow -t,--timestamps --details --no-resolve --no-task-ids --no-trunc --raw
  -l,--latest --color --names`, "-n,--tail --since --until");
const STATS = taking(TABLE, "--no-stream --no-reset -l,--latest", "-i,--interval");
const SEARCH = taking(FETCHES, "--no-trunc --list-tags --compatible", "-f,--filter --format --limit");
/** What follows the container is for `ps`. */
const TOP: Command = { ...READS, optionsFirst: true };
const CHANGES: Command = { ...plain("run"), flags: ["-f --force", "-a --all"] };
const SENDS = plain("remote-write");
const removes = (what: string): Command =>
  ({ ...destroys(`deletes ${what}`), flags: ["-f --force", "-a --all", "-v --volumes"], values: ["--filter"] });
const SAVES: Command = { ...plain("write"), options: { "-o --output": { value: "write" } } };
const GENERATES = taking(READS, "-s,--service", "-t,--type", { "-f --filename": { value: "write" } });
const LOOKS: Rows = { "ls list": LISTS, inspect: INSPECTS, exists: READS };
const EDITS: Rows = all("create, update, rm remove", CHANGES);
const SWARM: Rows = {
  ...LOOKS, ps: LISTS, services: LISTS, logs: LOGS, ...all("update, scale, rollback, promote, demote", SENDS),
  "rm remove down": destroys("deletes it from the swarm", "remote-write"),
};
const STACK_FILE = all<Option>("-c --compose-file", { value: "read" });

const CONTAINER: Rows = {
  logs: LOGS, top: TOP, port: taking(READS, "-a,--all"), diff: READS, wait: READS, stats: STATS,
  exec: EXEC, run: RUN, create: RUN, export: SAVES,
  cp: COPY,
  ...all("start, stop, restart, kill, pause, unpause, rename, update, attach, commit", CHANGES),
};
const IMAGE: Rows = {
  history: taking(TABLE, "-H,--human", "--platform"),
  build: BUILD, save: SAVES, pull: CHANGES, tag: CHANGES, import: RUNS,
  load: { ...RUNS, options: { "-i --input": { value: "read" } } }, push: { ...SENDS, flags: ["-a --all-tags"] },
};
const SYSTEM: Rows = { info: INSPECTS, events: taking(TABLE, "--stream", "--since --until") };
const REMOVES_CONTAINER = removes("containers and the files in them");

const BUILDX = withGlobals({
  effect: "read", values: ["--builder"], flags: ["-D --debug"],
  subcommands: {
    ...all("ls, du, version", taking(LISTS, "", "--timeout")), "build b": BUILD, "bake f": BUILD,
    inspect: taking(READS, "", "--timeout", { "--bootstrap": { effect: "run" } }),
    ...all("create, rm, stop, use, prune, install, uninstall", CHANGES),
    imagetools: group({ inspect: taking(FETCHES, "--raw", "--format"), create: SENDS }),
    history: group({ ...all("ls, inspect, logs", taking(TABLE, "--local", "--progress")), rm: CHANGES }),
  },
});

/** Podman takes these after a subcommand too. They name programs for it to start, or a file for it to write. */
const PODMAN = withGlobals({
  flags: ["--syslog", "--noout"], values: list("--log-level, --storage-driver, --cgroup-manager"),
  options: {
    "--url": { value: "url", effect: "remote-read" }, "-c --connection": { value: "text", effect: "remote-read" },
    "-r --remote": { effect: "remote-read" }, "--identity": { value: "read" },
    ...all<Option>("--out, --cpu-profile, --memory-profile", { value: "write" }),
    ...all<Option>(`--runtime, --runtime-flag, --conmon, --hooks-dir, --module, --network-cmd-path, --storage-opt,
      --root,
      --runroot, --tmpdir, --config`, { value: "maybe-read", effect: "unknown" }),
  },
});

function engine(name: string, more: Rows, own: Command): Command {
  const same = (short: Rows): Rows =>
    Object.fromEntries(Object.entries(short).map(([verb, row]) => [verb, { ...row, sameAs: `${name} ${verb}` }]));
  return withEntrypoint({
    effect: "read",
    help: ["--help", "--version", "-v"],
    variables: DOCKER_VARIABLES, needsHost: "always",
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
      ps: CONTAINERS, images: LISTS, inspect: INSPECTS, version: INSPECTS, help: READS, completion: READS,
      search: SEARCH,
      rm: REMOVES_CONTAINER, rmi: CHANGES, ...all("login, logout, init, debug", CHANGES),
      container: group({
        ...same(CONTAINER), "ls list ps": { ...CONTAINERS, sameAs: `${name} ps` }, inspect: INSPECTS, exists: READS,
        "rm remove": { ...REMOVES_CONTAINER, sameAs: `${name} rm` }, prune: removes("every stopped container"),
      }),
      image: group({
        ...same(IMAGE), ...LOOKS, "ls list": { ...LISTS, sameAs: `${name} images` }, tree: READS, diff: READS,
        search: SEARCH, trust: group({ show: READS, set: CHANGES }),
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
      manifest: group({
        inspect: taking(FETCHES, "--insecure -v,--verbose"), exists: READS, push: SENDS,
        ...all("create, annotate, add, rm", CHANGES),
      }),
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
    stack: group({ ...SWARM, config: taking(READS, "--skip-interpolation", "", STACK_FILE),
      "deploy up": { ...SENDS, options: STACK_FILE } }),
    swarm: group({
      ...all("init, join, leave, update, unlock, ca", CHANGES),
      ...all("join-token, unlock-key",
        taking(plain("secret"), "-q,--quiet", "", { "--rotate": { effect: "remote-write" } })),
    }),
    trust: group({ inspect: taking(FETCHES, "--pretty"), ...all("sign, revoke, signer", SENDS), key: RUNS }),
    checkpoint: group({ ...LOOKS, ...EDITS }),
    ...all("model, extension", group({
      ...LOOKS, ...all("status, version, ps, df, logs", READS), ...all("pull, run, rm, install", CHANGES),
      push: SENDS,
    })),
    desktop: group({ ...all("status, version, logs", READS), ...all("start, stop, restart, update", CHANGES) }),
    scout: group({
      version: READS,
      ...all("cves, quickview qv, recommendations, compare diff, sbom, policy",
        taking(FETCHES, "--details -e,--exit-code --only-fixed --only-unfixed --ignore-base --ignore-unchanged",
          "--format --only-severity --only-package --only-package-type --only-cve-id --org --platform --to",
          { "-o --output": { value: "write" } })),
    }),
  }, { examples: {
    read: ["docker ps -a", "docker container ls", "docker logs --tail 5 web", "docker compose -f data.yaml config",
      "docker stats --no-stream", "docker top web -o pid", "docker compose ps -a --format json", "docker system df -v"],
    "remote-read": ["docker manifest inspect alpine", "docker -H tcp://example.com ps",
      "docker compose --dry-run up -d --build"],
    run: ["docker run --rm -v ./src:/src:ro alpine", "docker buildx inspect --bootstrap", "docker compose up -d"],
    "run+secret": ["docker run --entrypoint sh alpine -c env",
      "docker compose run --entrypoint='printenv -0' web"],
    write: ["docker compose config -o all.yaml"],
    "write+run": ["docker run -v ./src:/src alpine"],
    "remote-write": ["docker image push app"],
    "run+destructive": ["docker volume rm data", "docker system prune -af", "docker compose down -v"],
    secret: ["docker swarm join-token worker"],
    unknown: ["docker --config . ps", "docker ps --frobnicate", "docker compose -f oci://example.com/a config"],
  } }),
  podman: engine("podman", {
    pod: group({
      ...LOOKS, ...EDITS, ps: CONTAINERS, top: TOP, stats: STATS, logs: LOGS,
      ...all("start, stop, restart, kill", CHANGES),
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
    read: ["podman pod ps", "podman logs -l", "podman --syslog images -n", "podman compose -p a ps"],
    secret: ["podman secret inspect --showsecret db"],
    write: ["podman kube generate web -f web.yaml"], unknown: ["podman info --runtime ./a.txt"],
  } }),
};
