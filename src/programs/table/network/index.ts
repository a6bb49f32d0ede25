// Programs that connect to other machines.
import { type Command, each, type Family, type Option } from "../../spec.js";
import { ATTACHED, FETCHES } from "../common.js";
import { alike, letters, spaced } from "../lists.js";
import { CURL } from "./curl.js";
import { SSH } from "./ssh.js";
import { HTTPIE, WGET } from "./wget.js";

const PROBE: Command = { ...FETCHES, operands: ["host"], port: () => "" };
const TALKS: Command = { effect: ["run", "remote-write"], approval: "exact", examples: { "run+remote-write": ["telnet example.com"] } };
/** It sends each line of the file to a server. */
const BATCH: Option = { value: "read", effect: "unknown" };

export const NETWORK: Family = {
  curl: CURL, wget: WGET, ...alike(["http", "https", "xh", "xhs"], HTTPIE), ...SSH,
  dig: {
    ...FETCHES, help: ["-h", "-v"], flags: letters("46ru"), values: spaced("-b -c -p -q -t -x -y"),
    options: { "-f": BATCH, "-k": { value: "read" } },
    examples: { "remote-read": ["dig +short MX example.com"], "remote-read+unknown": ["dig -f a.txt"] },
  },
  nslookup: {
    ...FETCHES, style: "words", flags: spaced("-debug -nodebug -d2 -recurse -norecurse -vc -search -nosearch"),
    options: each(spaced("-type,-querytype,-query,-q,-ty -class -timeout -retry -port -domain"), ATTACHED),
    examples: { "remote-read": ["nslookup -type=mx example.com"] },
  },
  host: {
    ...FETCHES, flags: letters("46aACdlrsTUvVw"), values: spaced("-c -N -p -R -t -W -m"),
    examples: { "remote-read": ["host -v -t txt example.com"] },
  },
  ...alike(["drill", "delv", "kdig", "dog", "doggo"], {
    effect: "remote-read", operands: ["text"], flags: spaced("-4 -6 -D -T -S -1 --short -J,--json"),
    values: spaced("-x -t,--type -p -q,--query -n,--nameserver"),
    examples: { "remote-read": ["drill example.com MX"] },
  }),
  ...alike(["telnet", "ftp", "lftp"], {
    ...TALKS, operands: ["host", "guess"], port: ({ operands }) => operands[1], values: spaced("-l -u"),
  }),
  ...alike(["socat"], {
    ...TALKS,
    refine: ({ operands }) => ({ hosts: operands.flatMap((text) => /^(?:tcp|udp|ssl|openssl)[46]?(?:-connect)?:([^,]+)/i.exec(text)?.[1] ?? []) }),
  }),
  whois: {
    ...FETCHES, flags: letters("aABbdGHIlLmMQrRx"), values: letters("iT"),
    options: { "-h --host": { value: "host" }, "-p --port": { value: "text", effect: "unknown" } },
    examples: { "remote-read": ["whois example.com"] },
  },
  ...alike(["ping", "ping6"], {
    ...PROBE, help: ["-V", "-h", "--help"], flags: letters("46aAbdDnoOqrRUv"),
    values: spaced("-c -i -I -m -M -p -Q -s -S -t -T -w -W"),
    options: { "-f --flood": { effect: "run" }, "-l --preload": { value: "text", effect: "run" } },
    examples: { "remote-read": ["ping -4nq -c 3 example.com"], "remote-read+run": ["ping -f example.com"] },
  }),
  ...alike(["traceroute", "traceroute6", "tracepath"], {
    ...PROBE, flags: [...letters("46aAbdeFnrUv"), "-I --icmp", "-T --tcp", "--mtu"],
    values: spaced("-f -g -i -l -m -N -p -P -q -s -t -w -z"),
    examples: { "remote-read": ["traceroute -n -m 5 example.com"] },
  }),
  mtr: {
    ...PROBE, style: "gnu", values: spaced("-c,--report-cycles -i,--interval -m,--max-ttl -P,--port -s,--psize -o,--order"),
    flags: spaced(`
      -4 -6 -r,--report -w,--report-wide -n,--no-dns -b,--show-ips -z,--aslookup -j,--json -C,--csv -x,--xml -l,--raw
      -T,--tcp -u,--udp -e,--mpls`),
    options: { "-F --filename": BATCH }, examples: { "remote-read": ["mtr -rc 5 example.com"] },
  },
  // Without `-z` it sends its input, which may mean anything to the server.
  ...alike(["nc", "netcat", "ncat"], {
    effect: "remote-write", operands: ["host", "text"], port: ({ operands }) => operands[1], approval: "exact", help: ["-h", "--help", "--version"],
    flags: spaced("-4 -6 -v,--verbose -n,--nodns -u,--udp -N -d -k -C -U"), values: spaced("-w,--wait -i -p -s -q -G -X"),
    options: {
      "-z": { instead: "remote-read" }, "-l --listen": { effect: "run", changes: { operands: ["text"] } }, "-x --proxy": { value: (text) => ({ hosts: [`socks5://${text}`] }) }, "-o --output": { value: "write" },
      ...each<Option>(["-e --exec", "-c --sh-exec"], { value: "script" }),
    },
    examples: { "remote-read": ["nc -zv -w 2 example.com 443"], "remote-write": ["nc example.com 80"], "run+remote-write": ["nc -l 8000"] },
  }),
};
