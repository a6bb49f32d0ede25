// Compose, as a subcommand of Docker or Podman and as a program of its own.
import type { Command, Option } from "../../spec.js";
import { group, plain, READS } from "../common.js";
import { all, list } from "../lists.js";
import { BUILD, COPY, EXEC, RUN } from "./starting.js";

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
  options: all<Option>("-f --file, --env-file, --project-directory", { value: "read" }),
  subcommands: {
    ...all("ps, ls, images, top, port, events, stats, version, volumes, help",
      plain("read", { values: list("--format, --filter, --status, --index, --protocol") })),
    logs: { ...READS, flags: ["-f --follow"], values: list("-n --tail, --since, --until, --index") },
    "config convert": {
      ...plain("read", { values: list("--format, --hash") }),
      options: {
        "-o --output": { value: "write" }, "--environment": { effect: "secret" },
        "--resolve-image-digests": { effect: "remote-read" }, "--lock-image-digests": { effect: "write" },
      },
    },
    ...all("up, create, start, stop, restart, pause, unpause, kill, pull, scale, watch, attach, commit", {
      ...plain("run", { values: list("-t --timeout, --scale, -s --signal") }), flags: ["-d --detach"],
    }),
    wait: { ...READS, options: { "--down-project": { effect: "run" } } },
    ...all("down, rm", REMOVES),
    ...all("push, publish", plain("remote-write")),
    build: BUILD, exec: EXEC, run: RUN,
    cp: { ...COPY, values: ["--index"] },
    export: { ...plain("unknown"), options: { "-o --output": { value: "write" } } },
    viz: READS, alpha: group({ viz: READS }),
  },
};

/** A dry run still asks the registries about images. */
export const DOCKER_COMPOSE: Command = { ...ROW, options: { ...ROW.options, "--dry-run": { instead: "remote-read" } } };

/** Podman may hand the line to a program whose dry run we cannot vouch for. */
export const PODMAN_COMPOSE: Command = { ...ROW, options: { ...ROW.options, "--dry-run": {} } };
