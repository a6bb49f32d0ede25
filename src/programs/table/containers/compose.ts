// Compose, as a subcommand of Docker or Podman and as a program of its own.
import type { Command } from "../../spec.js";
import { group, list, opts, plain, READS, RUNS, rows } from "../verbs.js";
import { BUILD, copied, EXEC, RUN } from "./starting.js";

const REMOVES: Command = {
  ...plain("run", "-t --timeout, --rmi"),
  flags: ["-f --force", "--remove-orphans"],
  options: { "-v --volumes --volume": { effect: "destructive", harm: "deletes the data in the project's volumes" } },
};

export const COMPOSE: Command = {
  effect: "read",
  help: ["--help", "-h", "--version", "-v"],
  flags: list("--compatibility, --dry-run, --all-resources, --no-ansi, --verbose"),
  values: list("-p --project-name, --profile, --ansi, --progress, --parallel, --log-level"),
  options: opts("-f --file, --env-file, --project-directory", { value: "read" }),
  subcommands: {
    ...rows("ps, ls, images, top, port, events, stats, version, volumes, help",
      plain("read", "--format, --filter, --status, --index, --protocol")),
    logs: { ...READS, flags: ["-f --follow"], values: list("-n --tail, --since, --until, --index") },
    "config convert": {
      ...plain("read", "--format, --hash"),
      options: {
        "-o --output": { value: "write" }, "--environment": { effect: "secret" },
        "--resolve-image-digests": { effect: "remote-read" }, "--lock-image-digests": { effect: "write" },
      },
    },
    ...rows("up, create, start, stop, restart, pause, unpause, kill, pull, scale, watch, attach, commit", {
      ...plain("run", "-t --timeout, --scale, -s --signal"), flags: ["-d --detach"],
    }),
    wait: { ...READS, options: { "--down-project": { effect: "run" } } },
    ...rows("down, rm", REMOVES),
    ...rows("push, publish", plain("remote-write")),
    build: BUILD, exec: EXEC, run: RUN,
    cp: { ...RUNS, operands: [copied("read"), copied("write")], values: ["--index"] },
    export: { ...plain("unknown"), options: { "-o --output": { value: "write" } } },
    viz: READS, alpha: group({ viz: READS }),
  },
};
