// Programs that connect to other machines.
import { type Command, each, type Family, type Option } from "../spec.js";
import { CURL } from "./network/curl.js";
import { alike, names } from "./network/http.js";
import { SSH } from "./network/ssh.js";
import { HTTPIE, WGET } from "./network/wget.js";

const LOOKUP: Command = { effect: "remote-read", operands: ["text"], otherOptions: "harmless" };
const PROBE: Command = { ...LOOKUP, operands: ["host"] };
/** It sends each line of the file to a server. */
const BATCH: Option = { value: "read", effect: "unknown" };

export const NETWORK: Family = {
  curl: CURL, wget: WGET, ...alike(["http", "https", "xh", "xhs"], HTTPIE), ...SSH,
  dig: {
    ...LOOKUP, help: ["-h", "-v"], values: names("-b -c -p -q -t -x -y"), options: { "-f": BATCH, "-k": { value: "read" } },
    examples: { "remote-read": ["dig +short MX example.com"], "remote-read+unknown": ["dig -f a.txt"] },
  },
  nslookup: { ...LOOKUP, style: "words", examples: { "remote-read": ["nslookup -type=mx example.com"] } },
  host: { ...LOOKUP, values: names("-c -N -p -R -t -W -m"), examples: { "remote-read": ["host -t txt example.com"] } },
  ...alike(["drill", "delv", "kdig", "dog", "doggo"], {
    effect: "remote-read", operands: ["text"], flags: names("-4 -6 -D -T -S -1 --short -J,--json"), values: names("-x -t,--type -p -q,--query -n,--nameserver"),
    examples: { "remote-read": ["drill example.com MX"] },
  }),
  ...alike(["telnet", "ftp", "lftp", "socat"], { effect: ["run", "remote-write"], approval: "exact", examples: { "run+remote-write": ["telnet example.com"] } }),
  whois: {
    ...LOOKUP, options: { "-h --host": { value: "host" }, "-p --port": { value: "text", effect: "unknown" } },
    examples: { "remote-read": ["whois example.com"] },
  },
  ...alike(["ping", "ping6"], {
    ...PROBE, help: ["-V", "-h", "--help"], values: names("-c -i -I -m -M -p -Q -s -S -t -T -w -W"),
    options: { "-f --flood": { effect: "run" }, "-l --preload": { value: "text", effect: "run" } },
    examples: { "remote-read": ["ping -c 3 example.com"], "remote-read+run": ["ping -f example.com"] },
  }),
  ...alike(["traceroute", "traceroute6", "tracepath"], {
    ...PROBE, values: names("-f -g -i -m -N -p -q -s -t -w -z"), examples: { "remote-read": ["traceroute -m 5 example.com"] },
  }),
  mtr: {
    ...PROBE, style: "gnu", values: names("-c,--report-cycles -i,--interval -m,--max-ttl -P,--port -s,--psize -o,--order"),
    options: { "-F --filename": BATCH }, examples: { "remote-read": ["mtr -rc 5 example.com"] },
  },
  // Without `-z` it sends its input, which may mean anything to the server.
  ...alike(["nc", "netcat", "ncat"], {
    effect: "remote-write", operands: ["host", "text"], approval: "exact", help: ["-h", "--help", "--version"],
    flags: names("-4 -6 -v,--verbose -n,--nodns -u,--udp -N -d -k -C -U"), values: names("-w,--wait -i -p -s -q -G -x -X"),
    options: {
      "-z": { instead: "remote-read" }, "-l --listen": { effect: "run" }, "-o --output": { value: "write" },
      ...each<Option>(["-e --exec", "-c --sh-exec"], { value: "script" }),
    },
    examples: { "remote-read": ["nc -zv -w 2 example.com 443"], "remote-write": ["nc example.com 80"], "run+remote-write": ["nc -l 8000"] },
  }),
};
