// Services, logs, scheduled jobs and the settings of the running system.
import type { Command, Family, Option } from "../../spec.js";
import {
  ATTACHED, destroys, plain, READS, RUNS, reporter, setsBeyond, taking, withGlobals, withoutHelp,
} from "../common.js";
import { all, list } from "../lists.js";

/** One of systemd's programs. Each shows its status when it has no subcommand. */
const control = (example: string, reads: string, changes: string,
  more: Command["subcommands"] = {}, own: Command = {}): Command => withGlobals({
  ...own,
  effect: "read", style: "gnu", help: ["--help", "-h", "--version"],
  variables: /^(SYSTEMD_(PAGER|LESS|EDITOR)|PAGER)$/,
  flags: list(`--user, --system, --global, --no-pager, --no-legend, --no-ask-password, -a --all, -l --full, -q --quiet,
    --failed, --plain, --value, --now, -f --force, --reverse, -r --recursive, --static, --transient, --pretty,
    --no-block, --no-wall, --no-reload, --runtime, --wait, --show-types, --with-dependencies, --after, --before, -i,
    -T --show-transaction, --no-warn, --list, -1, --order, --require, -j`),
  values: list(`-t --type, --state, -p --property, -P, -n --lines, -o --output, -M --machine, --json, -s --signal,
    --timestamp, --legend, --job-mode, --kill-whom, --what, --preset-mode, --iterations, -S --since, -U --until`),
  options: { "-H --host": { value: "host", effect: "remote-read" }, "--image": { value: "read", effect: "run" },
    "--root": { value: "maybe-read" } },
  subcommands: { ...all(reads, READS), ...all(changes, plain("run")), ...more },
  examples: { read: [example] },
});

/** `hostnamectl hostname` prints the name, and `hostnamectl hostname web` sets it. */
const GETS_OR_SETS: Command = { ...READS, refine: setsBeyond(0) };
/** The same, where the first operand says whose setting it is. */
const SETS_FOR_ONE: Command = { ...READS, refine: setsBeyond(1) };

export const SERVICES: Family = {
  systemctl: control("systemctl --user status web",
    `status, show, cat, help, list-units, list-unit-files, list-sockets, list-timers, list-jobs, list-dependencies,
    list-machines, list-paths, list-automounts, is-active, is-enabled, is-failed, is-system-running, get-default, whoami`,
    `start, stop, restart, reload, try-restart, reload-or-restart, enable, disable, reenable, mask, unmask, kill, edit,
    daemon-reload, daemon-reexec, reset-failed, isolate, set-default, set-property, set-environment, link, revert,
    reboot, poweroff, halt, suspend, hibernate, rescue, emergency, preset, preset-all, freeze, thaw, clean, cancel,
    try-reload-or-restart, unset-environment, import-environment, add-wants, add-requires, kexec, soft-reboot`,
    { "show-environment": plain("secret"), ...all("log-level, log-target, service-watchdogs", GETS_OR_SETS),
      ...all("service-log-level, service-log-target", SETS_FOR_ONE) },
    { needsHost: "always", inherited: { commands: "SYSTEMD_PAGER" } }),
  timedatectl: control("timedatectl status", "status, show, list-timezones, timesync-status, show-timesync",
    "set-time, set-timezone, set-local-rtc, set-ntp"),
  hostnamectl: control("hostnamectl status", "status", "set-hostname, set-icon-name, set-chassis, set-location",
    all("hostname, icon-name, chassis, deployment, location", GETS_OR_SETS)),
  localectl: control("localectl status", "status, list-locales, list-keymaps", "set-locale, set-keymap"),
  loginctl: control("loginctl list-users",
    "list-sessions, list-users, list-seats, session-status, user-status, show-session, show-user, show-seat",
    "terminate-session, terminate-user, kill-session, kill-user, lock-session, enable-linger, disable-linger",
    {}, { needsHost: "always" }),
  resolvectl: control("resolvectl status", "status, statistics", "flush-caches, revert",
    { query: plain("remote-read"), ...all("dns, domain, default-route, llmnr, mdns, dnssec", SETS_FOR_ONE) }),
  networkctl: control("networkctl list", "list, status, lldp, label, cat",
    "up, down, renew, reload, reconfigure, delete"),
  coredumpctl: control("coredumpctl list", "list, info", "debug gdb"),
  busctl: control("busctl list", "list, status, tree, introspect, get-property", "call, emit, set-property"),
  "systemd-analyze": control("systemd-analyze blame",
    `time, blame, critical-chain, security, calendar, cat-config, plot, dot, unit-paths, exit-status, timespan,
    timestamp, syscall-filter, capability`,
    "set-log-level"),
  service: {
    effect: "run", operands: ["text"], approval: 1, options: { "--status-all": { instead: "read" } },
    refine: ({ operands: [name = "", verb, more] }) => {
      if (verb === "status" && more === undefined && !name.includes("/")) return { instead: "read" };
      return name ? { effect: "run" } : undefined;
    },
    examples: { read: ["service cron status"], run: ["service cron stop"] },
  },
  journalctl: {
    needsHost: "always",
    ...taking(READS, `--user --system -f,--follow --verify -a,--all -e,--pager-end -k,--dmesg -l,--full --no-full
      -m,--merge -q,--quiet -r,--reverse -x,--catalog -N,--fields --no-pager --no-hostname --no-tail --utc --show-cursor
      --list-boots --disk-usage --header --list-catalog`,
      `-u,--unit --user-unit -S,--since -U,--until -p,--priority -o,--output -g,--grep -t,--identifier
      -T,--exclude-identifier -F,--field -c,--cursor --after-cursor --facility --output-fields -M,--machine
      --namespace`),
    style: "gnu", variables: /^(SYSTEMD_(PAGER|LESS)|PAGER)$/,
    options: {
      ...all<Option>("-b --boot, -n --lines", { value: "text", takesNext: /^([+-]?\d+|all)$/ }),
      "--case-sensitive": ATTACHED,
      ...all<Option>("--vacuum-size, --vacuum-time, --vacuum-files",
        { value: "text", effect: ["run", "destructive"], harm: "deletes old logs" }),
      ...all<Option>("--rotate, --flush, --sync, --relinquish-var, --smart-relinquish-var, --update-catalog",
        { effect: "run" }),
      "--setup-keys": { effect: ["run", "secret"] }, "--cursor-file": { value: "write" },
      "--image": { value: "read", effect: "run" }, ...all<Option>("-i --file, -D --directory, --root", { value: "read" }),
    },
    examples: { read: ["journalctl -u web -n 5 --no-pager", "journalctl -xeu web -b -1"],
      "run+destructive": ["journalctl --vacuum-t=1d"] },
  },
  dmesg: {
    ...taking(READS, `-H,--human -J,--json -k,--kernel -L,--color -P,--nopager -r,--raw -S,--syslog -u,--userspace
      -w,--follow -W,--follow-new -x,--decode -d,--show-delta -e,--reltime -T,--ctime -t,--notime`,
      "-l,--level -f,--facility -s,--buffer-size --since --until --time-format"),
    style: "gnu",
    options: {
      ...all<Option>("-C --clear, -c --read-clear, -D --console-off, -E --console-on", { effect: "run" }),
      "-n --console-level": { value: "text", effect: "run" }, ...all<Option>("-F --file, -K --kmsg-file", { value: "read" }),
    },
    examples: { read: ["dmesg -T"], run: ["dmesg -Tc"] },
  },
  sysctl: {
    ...taking(READS, "-a,--all -A -X -b,--binary -e,--ignore -N,--names -n,--values -q,--quiet -d -h -i -o -x",
      "-r,--pattern"),
    style: "gnu",
    options: {
      ...all<Option>("-w --write, --system", { effect: "run" }),
      "-p -f --load": { effect: "run", changes: { operands: ["read"] } },
    },
    refine: ({ operands }) => (operands.some((text) => text.includes("=")) ? { effect: "run" } : undefined),
    examples: { read: ["sysctl -n kernel.ostype"], run: ["sysctl vm.swappiness=1", "sysctl -p"] },
  },
  crontab: {
    effect: "run", operands: ["read"], values: ["-u"], flags: ["-i"], approval: "exact", needsHost: "always",
    options: {
      "-l": { instead: "read" }, "-e": { effect: "run" },
      "-r": { effect: ["run", "destructive"], harm: "deletes every scheduled job" },
    },
    refine: setsBeyond(0),
    examples: { read: ["crontab -l"], run: ["crontab a.txt"], "run+destructive": ["crontab -r"] },
  },
  atq: reporter("atq", "-v", "-q"), runlevel: reporter("runlevel"), getenforce: reporter("getenforce"),
  "systemd-detect-virt": reporter("systemd-detect-virt", "-c,--container -v,--vm -r,--chroot -q,--quiet --list"),
  "systemd-cgls": reporter("systemd-cgls", "-a,--all -l,--full -k -u,--unit --user-unit --no-pager"),
  "systemd-cgtop": reporter("systemd-cgtop -n 1", "-b,--batch -c -i -m -p -t -r,--raw -1",
    "-n,--iterations -d,--delay --depth"),
  lsb_release: reporter("lsb_release -a", "-a,--all -c,--codename -d,--description -i,--id -r,--release -s,--short -v"),
  sestatus: reporter("sestatus", "-b -v"), getsebool: reporter("getsebool -a", "-a"),
  "aa-status": reporter("aa-status", "--enabled --profiled --enforced --complaining --json --pretty-json --verbose"),
  chage: { effect: "run", operands: ["text"], flags: ["-i --iso8601"], options: { "-l --list": { instead: "read" } },
    examples: { read: ["chage -l web"] } },
  passwd: { effect: "run", operands: ["text"], flags: ["-a --all"], options: { "-S --status": { instead: "read" } },
    approval: "exact", examples: { read: ["passwd -S"], run: ["passwd web"] } },
  ldconfig: { effect: "run", flags: ["-v --verbose"], options: { "-p --print-cache": { instead: "read" } },
    examples: { read: ["ldconfig -p"], run: ["ldconfig -v"] } },
  "update-alternatives": {
    effect: "run", operands: ["text"],
    options: { ...all<Option>("--list, --display, --query, --get-selections", { instead: "read" }),
      ...all<Option>("--set, --install, --remove, --config, --auto", { effect: "run" }) },
    examples: { read: ["update-alternatives --list editor"], run: ["update-alternatives --auto editor"] },
  },
  chronyc: {
    flags: list("-n, -N, -c, -4, -6"),
    subcommands: { ...all("tracking, sources, sourcestats, activity", { effect: "read", flags: ["-v", "-a"] }),
      ...withoutHelp({ makestep: RUNS }) },
    examples: { read: ["chronyc sources -v"] },
  },
  ...Object.fromEntries(list("shutdown, reboot, halt, poweroff, modprobe, rmmod, insmod, useradd, usermod, groupadd")
    .map((name): [string, Command] => [name, { ...RUNS, approval: "exact", examples: { run: [`${name} -f`] } }])),
  userdel: { ...destroys("deletes an account"), approval: "exact", examples: { "run+destructive": ["userdel -r web"] } },
};
