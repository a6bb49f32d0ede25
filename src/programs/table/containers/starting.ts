// Building images and starting commands in containers, as Docker, Podman and Compose all do.
import { pathAfterHost } from "../../languages/address.js";
import { readLine } from "../../line.js";
import type { Command, Meaning, Option } from "../../spec.js";
import { recursively } from "../../walks/copies.js";
import { wordAt } from "../../word.js";
import { RUNS } from "../common.js";
import { all, list } from "../lists.js";

export const DOCKER_VARIABLES =
  /^(DOCKER_(CONFIG|HOST|CLI_PLUGIN.*)|CONTAINERS?_.*|(PODMAN_)?COMPOSE_PROVIDER|COMPOSE_(FILE|ENV_FILES))$/;

const mounted = (name: string, isReadOnly: boolean): Meaning =>
  ({ files: [{ name, use: isReadOnly ? "read" : "both" }] });

/** `./src:/app:ro` mounts a path of ours. `data:/app` and `/app` are volumes. */
function volume(text: string): Meaning | undefined {
  const [source = "", target, modes = ""] = text.split(":");
  return target !== undefined && /^[.~]|\//.test(source) ? mounted(source, modes.split(",").includes("ro")) : undefined;
}

function mount(text: string): Meaning | undefined {
  const source = /(?:^|,)(?:source|src)=([^,]+)/.exec(text)?.[1];
  if (!source || /(^|,)type=volume/.test(text)) return undefined;
  return mounted(source, /(^|,)(ro|readonly)(=true|=1)?(,|$)/.test(text));
}

/** In `cp`, `box:/a` is inside the container. */
const copied = (use: "read" | "destination") => (name: string): Meaning | undefined => {
  if (!/^[^.:/][^:]*:/.test(name)) return { files: [{ name, use }] };
  return use === "read" ? { remoteSources: [pathAfterHost(name)] } : undefined;
};

export const COPY: Command = { ...RUNS, operands: [copied("read"), copied("destination")],
  walks: recursively("read", []) };

export const INSIDE: Command = { effect: "run", role: "runner", elsewhere: true, operands: ["text", "command"] };

export const EXEC: Command = {
  ...INSIDE,
  flags: list("-d --detach, -i --interactive, -t --tty, -T --no-TTY --no-tty, --privileged"),
  values: list("-e --env, -u --user, -w --workdir, --detach-keys, --index, --preserve-fds"),
  options: { "--env-file": { value: "load" } },
};

export const RUN: Command = {
  ...INSIDE,
  flags: list(`-d --detach, -i --interactive, -t --tty, -T --no-TTY --no-tty, --privileged, --rm, --init, --read-only,
    -P --publish-all --service-ports, -q --quiet, --no-healthcheck, --oom-kill-disable, --sig-proxy, --replace, --rmi,
    --disable-content-trust, --use-api-socket, --no-deps, --build, --remove-orphans, --use-aliases, --quiet-pull`),
  values: list(`-e --env, -u --user, -w --workdir, -p --publish, -a --attach, -c --cpu-shares, -h --hostname,
    -l --label, -m --memory, --name, --network --net, --network-alias --net-alias, --add-host, --annotation,
    --blkio-weight, --blkio-weight-device, --cap-add, --cap-drop, --cgroup-parent, --cgroupns, --cpu-count,
    --cpu-percent, --cpu-period, --cpu-quota, --cpu-rt-period, --cpu-rt-runtime, --cpus, --cpuset-cpus, --cpuset-mems,
    --detach-keys, --device, --device-cgroup-rule, --device-read-bps, --device-read-iops, --device-write-bps,
    --device-write-iops, --dns, --dns-option --dns-opt, --dns-search, --domainname, --expose, --gpus, --group-add,
    --health-cmd, --health-interval, --health-retries, --health-start-interval, --health-start-period,
    --health-timeout, --ip, --ip6, --ipc, --isolation, --kernel-memory, --link, --link-local-ip, --log-driver,
    --log-opt, --mac-address, --memory-reservation, --memory-swap, --memory-swappiness, --oom-score-adj, --pid,
    --pids-limit, --platform, --pull, --restart, --runtime, --security-opt, --shm-size, --stop-signal, --stop-timeout,
    --storage-opt, --sysctl, --tmpfs, --ulimit, --userns, --uts, --volume-driver, --volumes-from, --pod, --secret,
    --arch, --os, --uidmap, --gidmap, --tz, --umask, --timeout, --systemd, --entrypoint, --io-maxbandwidth,
    --io-maxiops`),
  options: {
    "-v --volume": { value: volume }, "--mount": { value: mount }, "--cidfile": { value: "write" },
    ...all<Option>("--env-file, --env-from-file", { value: "load" }), "--label-file": { value: "read" },
  },
};

/**
 * `run --entrypoint rm alpine -r /a` starts `rm -r /a`, so the entry point is repeated after the image, where the
 * command is looked for.
 */
export function withEntrypoint(row: Command): Command {
  const prepare: Command["prepare"] = (words) => {
    if (!words.some(({ text }) => text.startsWith("--entrypoint"))) return words;
    const { options, operands: [image] } = readLine({ name: "", command: row }, words);
    const entry = options.findLast(({ name, start }) => name === "--entrypoint" && start < (image?.at ?? 0))?.value;
    if (!image || !entry?.text) return words;
    // Compose splits it into words, and Podman takes a JSON list.
    const parts = entry.text.match(/[^\s[\]",]+/g) ?? [];
    const at = image.at + 1;
    return [...words.slice(0, at), ...parts.map((text) => wordAt(entry, text)), ...words.slice(at)];
  };
  return { ...row, prepare };
}

export const BUILD: Command = {
  ...RUNS,
  operands: ["maybe-read"],
  flags: ["--no-cache", "--pull"],
  values: list("-t --tag, --build-arg, --target, --platform, --label, --network, --progress, --cache-from, --builder"),
  options: {
    "-f --file": { value: "read" }, "--push": { effect: "remote-write" }, "--secret": { value: mount },
    ...all<Option>("--iidfile, --metadata-file", { value: "write" }),
    ...all<Option>("-o --output, --cache-to", {
      value: (text) => ({ effect: /type=registry|push=true/.test(text) ? "remote-write" : "write" }),
    }),
  },
};
