// This machine's sockets, interfaces, routes and firewall.
import type { Command, Family } from "../../spec.js";
import { list, opts, plain, READS, RUNS, rows, setsBeyond } from "../verbs.js";

/** Every start of the word that is at least this long, as names for one thing. */
const shortened = (word: string, least = 1): string =>
  Array.from({ length: word.length - least + 1 }, (_, cut) => word.slice(0, word.length - cut)).join(" ");

/** `s` is `show` for an address, but `set` for a link. */
const ipObject = (show = shortened("show")): Command => ({
  effect: "read",
  subcommands: {
    [`${show} ${shortened("list")} ls lst`]: READS, "get g": READS, help: READS,
    ...rows("add, delete del, set, change, replace, append, flush", plain("run")),
  },
});

const IPTABLES: Command = {
  effect: "run", operands: ["text"], approval: "exact",
  flags: list("-n --numeric, -v --verbose, -x --exact, --line-numbers, -w --wait"), values: ["-t --table"],
  options: {
    ...opts("-L --list, -S --list-rules", { instead: "read" }),
    ...opts("-F --flush, -Z --zero, -X --delete-chain, -A --append, -D --delete, -I --insert", { effect: "run" }),
  },
};

export const INTERFACES: Family = {
  ss: {
    ...plain("read", "-f --family, -A --query --socket, -N --net"), style: "gnu",
    options: { "-K --kill": { effect: "run" }, "-D --diag": { value: "write" }, "-F --filter": { value: "read" } },
    examples: { read: ["ss -tlnp"], run: ["ss -K dport = 80"] },
  },
  netstat: { ...READS, options: { "-z": { effect: "run" } }, examples: { read: ["netstat -tulpn"] } },
  ip: {
    style: "go", help: ["-V", "-h", "-help", "--help"],
    flags: list(`-4, -6, -0, -s -stats -statistics, -d -details, -o -oneline, -br -brief, -j -json, -p -pretty,
      -c -color, -r -resolve, -h -human, -t -timestamp, -ts, -N -Numeric, -a -all`),
    values: ["-f -family", "-n -netns"],
    options: { "-b -batch": { value: "read", effect: "run" } },
    subcommands: {
      [shortened("address")]: ipObject(), [shortened("route")]: ipObject(), [shortened("rule", 2)]: ipObject(),
      [`${shortened("neighbour")} neighbor`]: ipObject(), [shortened("link")]: ipObject(shortened("show", 2)),
      ...rows("maddress maddr, mroute, tunnel, tuntap, addrlabel, nexthop, ntable", ipObject("show")),
      monitor: { effect: "read", operands: ["peek"] }, help: READS,
      netns: { effect: "read", subcommands: {
        ...rows("list ls show, identify, pids, list-id", READS), ...rows("add, delete del, set", plain("run")),
        exec: { role: "runner", operands: ["text", "command"] },
      } },
    },
    examples: { read: ["ip a", "ip -br a s", "ip l sh", "ip route get 127.0.0.1"], run: ["ip link set eth0 down"],
      unknown: ["ip l s eth0 down"] },
  },
  ifconfig: {
    effect: "read", operands: ["text"], flags: list("-a, -s, -v, -l, -u, -d, -m, -L"), refine: setsBeyond(1),
    examples: { read: ["ifconfig -a"], run: ["ifconfig eth0 down"] },
  },
  route: {
    effect: "read", flags: list("-n --numeric, -e --extend, -v --verbose, -4, -6, -F, -C"), values: ["-A"],
    subcommands: { get: READS, ...rows("add, del delete, change, flush", plain("run")) },
    examples: { read: ["route -n"], run: ["route add default gw 10.0.0.1"] },
  },
  arp: {
    effect: "read", operands: ["text"], flags: list("-a, -e, -n --numeric, -v --verbose, -l"), values: ["-i --device"],
    options: opts("-d --delete, -s --set, -S, -f --file", { effect: "run" }),
    examples: { read: ["arp -an"], run: ["arp -ad"] },
  },
  iptables: { ...IPTABLES, examples: { read: ["iptables -L -n"], run: ["iptables -L -Z"] } },
  ip6tables: { ...IPTABLES, examples: { read: ["ip6tables -S"] } },
  ufw: {
    subcommands: { ...rows("status, show, version", READS), ...rows("enable, disable, allow, deny, delete, reset", RUNS) },
    examples: { read: ["ufw status"], run: ["ufw disable"] },
  },
};
