// This machine's sockets, interfaces, routes and firewall.
import type { Command, Family, Option } from "../../spec.js";
import { plain, READS, RUNS, reporter, setsBeyond, strict, taking, withGlobals, withoutHelp } from "../common.js";
import { all, list } from "../lists.js";

/** Every start of the word that is at least this long, as names for one thing. */
const shortened = (word: string, least = 1): string =>
  Array.from({ length: word.length - least + 1 }, (_, cut) => word.slice(0, word.length - cut)).join(" ");

/** `s` is `show` for an address, but `set` for a link. */
const ipObject = (show = shortened("show")): Command => ({
  effect: "read",
  subcommands: {
    [`${show} ${shortened("list")} ls lst`]: READS, "get g": READS, help: READS, ...all("xstats, afstats", READS),
    ...all("add, delete del, set, change, replace, append, flush", plain("run")),
  },
});

const IPTABLES: Command = {
  effect: "run", operands: ["text"], approval: "exact",
  flags: list("-n --numeric, -v --verbose, -x --exact, --line-numbers, -w --wait"),
  values: list("-t --table, -j --jump, -p --protocol, -s --source, -d --destination, -m --match, --dport, --sport"),
  options: {
    ...all<Option>("-L --list, -S --list-rules, -C --check", { instead: "read" }),
    ...all<Option>("-F --flush, -Z --zero, -X --delete-chain, -A --append, -D --delete, -I --insert", { effect: "run" }),
  },
};

export const INTERFACES: Family = {
  ss: {
    ...taking(READS, `-n,--numeric -r,--resolve -a,--all -l,--listening -o,--options -e,--extended -m,--memory
      -p,--processes -T,--threads -i,--info -s,--summary -4,--ipv4 -6,--ipv6 -0,--packet -t,--tcp -u,--udp -w,--raw
      -x,--unix -S,--sctp -H,--no-header -O,--oneline -Z,--context --cgroup
      --vsock`, "-f,--family -A,--query,--socket -N,--net"),
    style: "gnu",
    options: { "-K --kill": { effect: "run" }, "-D --diag": { value: "write" }, "-F --filter": { value: "read" } },
    examples: { read: ["ss -tlnp"], run: ["ss -K dport = 80"] },
  },
  // On macOS `-f`, `-I`, `-p` and `-w` take a value, which passes for an operand here.
  netstat: reporter("netstat -tulpn",
    `-a,--all -l,--listening -n,--numeric -p,--programs,--program -t,--tcp -u,--udp -w,--raw -x,--unix -r,--route
    -i,--interfaces -g,--groups -s,--statistics -e,--extend -o,--timers -c,--continuous -v,--verbose -W,--wide -4 -6
    --inet --inet6 --numeric-hosts --numeric-ports -A -b -d -f -I -L -m`, "",
    { "-z": { effect: "run" } }),
  ip: {
    style: "go", help: ["-V", "-h", "-help", "--help"],
    flags: list(`-4, -6, -0, -s -stats -statistics, -d -details, -o -oneline, -br -brief, -j -json, -p -pretty,
      -c -color, -r -resolve, -h -human, -t -timestamp, -ts, -N -Numeric, -a -all, -iec, -human-readable, -B, -M`),
    values: ["-f -family", "-n -netns"],
    options: { "-b -batch": { value: "read", effect: "run" } },
    subcommands: {
      [shortened("address")]: ipObject(), [shortened("route")]: ipObject(), [shortened("rule", 2)]: ipObject(),
      [`${shortened("neighbour")} neighbor`]: ipObject(), [shortened("link")]: ipObject(shortened("show", 2)),
      ...all(`maddress maddr m, mroute, mrule, tunnel, tuntap, addrlabel, nexthop, ntable, netconf, token, stats,
        tcp_metrics tcpmetrics`, ipObject("show")),
      vrf: { effect: "read", subcommands: {
        ...all("show, identify, pids", READS), exec: { role: "runner", operands: ["text", "command"] } } },
      mptcp: { subcommands: all("endpoint, limits", ipObject("show")) },
      monitor: { effect: "read", operands: ["maybe-read"] }, help: READS,
      netns: { effect: "read", subcommands: {
        ...all("list ls show, identify, pids, list-id", READS), ...all("add, delete del, set", plain("run")),
        exec: { role: "runner", operands: ["text", "command"] },
      } },
    },
    examples: { read: ["ip a", "ip -br a s", "ip l sh", "ip route get 127.0.0.1"], run: ["ip link set eth0 down"],
      unknown: ["ip l s eth0 down"] },
  },
  ifconfig: {
    // A setting such as `-dad` is no cluster of options.
    effect: "read", style: "words", operands: ["text"], flags: list("-a, -s, -v, -l, -u, -d, -m, -L, -av, -lu"),
    refine: ({ operands: [, setting, more] }) =>
      more !== undefined || !/^(inet6?)?$/.test(setting ?? "") ? { effect: "run" } : undefined,
    examples: { read: ["ifconfig -a", "ifconfig en0 inet"], run: ["ifconfig eth0 down"],
      unknown: ["ifconfig en0 -dad"] },
  },
  route: {
    effect: "read", flags: list("-n --numeric, -e --extend, -v --verbose, -4, -6, -F, -C"), values: ["-A"],
    subcommands: { get: READS, ...all("add, del delete, change, flush", plain("run")) },
    examples: { read: ["route -n"], run: ["route add default gw 10.0.0.1"] },
  },
  arp: {
    effect: "read", operands: ["text"], flags: list("-a, -e, -n --numeric, -v --verbose, -l"), values: ["-i --device"],
    options: all<Option>("-d --delete, -s --set, -S, -f --file", { effect: "run" }),
    examples: { read: ["arp -an"], run: ["arp -ad"] },
  },
  iptables: { ...IPTABLES, examples: { read: ["iptables -L -n"], run: ["iptables -L -Z"] } },
  ip6tables: { ...IPTABLES, examples: { read: ["ip6tables -S"] } },
  ufw: {
    subcommands: {
      ...all("status, show, version", READS), app: { subcommands: all("list, info", READS) },
      ...withoutHelp(all("enable, disable, allow, deny, reject, limit, delete, reset, reload, default", RUNS)),
    },
    examples: { read: ["ufw status"], run: ["ufw disable"] },
  },
  "iptables-save ip6tables-save": {
    effect: "read", flags: ["-c --counters"], values: ["-t --table"], options: { "-f --file": { value: "write" } },
    examples: { read: ["iptables-save -t nat"] },
  },
  nft: withGlobals({
    flags: list("-a --handle, -n --numeric, -j --json, -s --stateless, -t --terse"),
    options: { "-f --file": { value: "read", effect: "run" } },
    subcommands: {
      // Its words are joined into a script, in which `;` or a new line starts another command.
      list: { effect: "read", operands: [(word) => (/^[\w .-]+$/.test(word) ? undefined : { effect: "unknown" })] },
      ...all("add, insert, delete, flush, replace, reset", plain("run")),
    },
    examples: { read: ["nft list ruleset"], unknown: ["nft list ruleset ';' flush ruleset"] },
  }),
  "firewall-cmd": {
    effect: "run", flags: ["--permanent", "-q --quiet"], values: ["--zone"],
    options: {
      ...all<Option>(`--state, --list-all, --list-all-zones, --list-ports, --list-services, --list-rich-rules, --get-zones,
        --list-interfaces, --get-active-zones, --get-default-zone, --get-services`, { instead: "read" }),
      ...all<Option>("--query-port, --query-service, --info-service, --info-zone", { value: "text", instead: "read" }),
      ...all<Option>("--add-port, --add-service, --remove-port, --remove-service", { value: "text", effect: "run" }),
      "--reload": { effect: "run" },
    },
    examples: { read: ["firewall-cmd --zone=public --list-all"], run: ["firewall-cmd --list-all --add-port=80/tcp"] },
  },
  tc: {
    style: "go", flags: list("-s -stats, -d -details, -j -json, -p -pretty, -g -graph"),
    subcommands: all("qdisc, class, filter", ipObject("show")),
    examples: { read: ["tc -s qdisc show"], run: ["tc qdisc del dev eth0 root"] },
  },
  bridge: {
    style: "go", flags: list("-s -stats, -d -details, -j -json, -p -pretty"),
    subcommands: all("link, fdb, mdb, vlan", ipObject("show")), examples: { read: ["bridge fdb show"] },
  },
  ethtool: {
    effect: "read", operands: ["text"], refine: setsBeyond(1),
    flags: list(`-i --driver, -S --statistics, -k --show-features --show-offload, -g --show-ring, -a --show-pause,
      -c --show-coalesce, -l --show-channels, -P --show-permaddr, -T --show-time-stamping, --json`),
    options: all<Option>("-s --change, -K --features --offload, -G --set-ring, -r --negotiate", { effect: "run" }),
    examples: { read: ["ethtool -i eth0"], run: ["ethtool -r eth0"] },
  },
  iwconfig: { effect: "read", operands: ["text"], refine: setsBeyond(1), examples: { read: ["iwconfig wlan0"] } },
  nmcli: withGlobals({
    effect: "read", flags: list("-t --terse, -p --pretty, --active"),
    values: list("-f --fields, -g --get-values, -m --mode, -c --colors"),
    options: { "-s --show-secrets": { effect: "secret" } },
    subcommands: {
      [shortened("general")]: { effect: "read", subcommands: all("status, permissions", strict("read")) },
      [shortened("connection")]: { effect: "read", subcommands: {
        [shortened("show")]: strict("read"), ...all("up, down, add, modify, delete, reload", plain("run")) } },
      [shortened("device")]: { effect: "read", subcommands: {
        ...all("status, show", strict("read")), ...all("connect, disconnect, set, modify", plain("run")),
        wifi: { effect: "read",
          subcommands: { list: strict("read"), "show-password": plain("secret"), connect: plain("run") } },
      } },
    },
    examples: { read: ["nmcli -t con show --active", "nmcli dev wifi list"], secret: ["nmcli con show home -s"] },
  }),
};
