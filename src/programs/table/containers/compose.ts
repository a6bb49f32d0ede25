// Compose, as a subcommand of Docker or Podman and as a program of its own.
import type { Command, Option } from "../../spec.js";
import { alsoUses, ENV_FILE, group, INPUT, optionNames, plain, READS, taking } from "../common.js";
import { all, list } from "../lists.js";
import { COMPOSE_DRY_RUN, COMPOSE_MODEL, isRemote } from "./project-files.js";
import { BUILD, COPY, EXEC, RUN } from "./starting.js";

/** The standard input or an address gives a file that we cannot look into. */
const COMPOSE_FILE: Option = {
  value: (name) =>
    name === "-" || isRemote(name) ? { effect: "unknown" } : { files: [{ name, use: "read" }] },
};

const LOOKS: Command = { ...READS, loads: [COMPOSE_MODEL] };
const VIZ = taking(LOOKS, "--image --networks --ports --spaces", "--indentation-size");

const SHOWS_VARIABLES = alsoUses("--env-file", "read");

const REMOVES: Command = {
  ...plain("run", { values: list("-t --timeout, --rmi") }),
  flags: ["-f --force", "--remove-orphans"],
  options: { "-v --volumes --volume": { effect: "destructive", harm: "deletes the data in the project's volumes" } },
};

const ROW: Command = {
  effect: "read",
  help: ["--help", "-h", "--version", "-v"],
  flags: list("--compatibility, --all-resources, --no-ansi, --verbose"),
  values: list("-p --project-name, --profile, --ansi, --progress, --parallel, --log-level"),
  options: { "-f --file": COMPOSE_FILE, "--env-file": ENV_FILE, "--project-directory": INPUT },
  loads: [COMPOSE_DRY_RUN],
  subcommands: {
    help: READS, version: taking(READS, "--short", "-f,--format"),
    ls: taking(READS, "-a,--all -q,--quiet", "--format --filter"),
    ...all("ps, images, top, port, events, stats, volumes", taking(LOOKS,
      "-a,--all -q,--quiet --no-trunc --orphans --services --json --no-stream",
      "--format --filter --status --index --protocol --since --until")),
    logs: taking(LOOKS, "-f,--follow -t,--timestamps --no-color --no-log-prefix", "-n,--tail --since --until --index"),
    "config convert": {
      ...taking(LOOKS, `-q,--quiet --images --models --networks --profiles --services --variables --volumes
        --no-consistency --no-env-resolution --no-interpolate --no-normalize --no-path-resolution`, "--format --hash"),
      options: {
        "-o --output": { value: "write" }, "--environment": { effect: "secret" },
        "--resolve-image-digests": { effect: "remote-read" }, "--lock-image-digests": { effect: "write" },
      },
      // It prints the model with the variables filled in, unless it only checks it or lists names.
      refine: (given) => given.has("--quiet", "--services", "--profiles", "--networks", "--volumes")
        ? undefined : SHOWS_VARIABLES(given),
    },
    ...all("up, create, start, stop, restart, pause, unpause, kill, pull, scale, watch, attach, commit", taking(
      plain("run"), "-d,--detach --build --no-build --no-deps --force-recreate --no-recreate --remove-orphans --wait",
      "-t,--timeout --scale -s,--signal --pull")),
    wait: { ...LOOKS, options: { "--down-project": { effect: "run" } } },
    ...all("down, rm", REMOVES),
    push: plain("remote-write"), publish: plain("remote-write", { refine: SHOWS_VARIABLES }),
    build: BUILD, exec: EXEC, run: RUN,
    cp: { ...COPY, values: ["--index"] },
    export: { ...plain("unknown"), options: { "-o --output": { value: "write" } } },
    viz: VIZ, alpha: group({ viz: VIZ }),
  },
};

/** A dry run still asks the registries about images. */
export const DOCKER_COMPOSE: Command = { ...ROW, options: { ...ROW.options, "--dry-run": { instead: "remote-read" } } };

/** Podman may hand the line to a program whose dry run we cannot vouch for. */
export const PODMAN_COMPOSE: Command =
  { ...ROW, options: { ...ROW.options, "--dry-run": {} }, ahead: optionNames(DOCKER_COMPOSE) };
