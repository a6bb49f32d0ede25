// The client of Redis and Valkey.
import { UNKNOWN } from "../../basics/unknown.js";
import { type Command, each, type Given, type Meaning, type Option } from "../spec.js";
import { spaced } from "./lists.js";

/** A comma stands between a command and its subcommand. */
const READS = new Set(spaced(`
  ping echo info time dbsize lastsave role select keys scan randomkey exists type ttl pttl expiretime pexpiretime dump get mget
  strlen getrange getbit bitcount bitpos lcs hget hmget hgetall hkeys hvals hlen hexists hstrlen hscan hrandfield httl lrange
  llen lindex lpos smembers scard sismember smismember srandmember sscan sinter sintercard sunion sdiff zrange zrevrange
  zrangebyscore zrevrangebyscore zrangebylex zrevrangebylex zcard zcount zlexcount zscore zmscore zrank zrevrank zscan
  zrandmember zinter zunion zdiff xrange xrevrange xlen xread xpending xinfo pfcount geopos geodist geohash geosearch sort_ro
  object command pubsub json.get json.mget json.type json.objkeys ft.search ft.info ft._list ts.get ts.range ts.info
  memory,usage memory,stats memory,doctor client,list client,info client,id client,getname slowlog,get slowlog,len
  latency,latest latency,history latency,doctor cluster,info cluster,nodes cluster,slots cluster,shards cluster,keyslot
  substr bitfield_ro georadius_ro georadiusbymember_ro zintercard hpttl hexpiretime json.arrlen json.objlen json.strlen
  ft.aggregate ft.explain ts.mget ts.mrange ts.revrange bf.exists bf.info memory,malloc-stats latency,graph latency,histogram
  cluster,replicas cluster,links cluster,countkeysinslot cluster,getkeysinslot function,stats sentinel,masters sentinel,master
  sentinel,replicas sentinel,sentinels sentinel,get-master-addr-by-name subscribe psubscribe
  cluster,myid acl,whoami acl,users acl,cat module,list function,list script,exists`));

function judge(words: readonly string[]): Meaning {
  const [name = "", second = "", ...rest] = words.map((word) => word.toLowerCase());
  const pair = `${name} ${second}`;
  if (READS.has(name) || READS.has(pair)) return { instead: "remote-read" };
  const showsPassword = pair === "config get" && rest.some((key) => /pass|auth|^[*?[]|^(req|mas|pri|tls).*[*?[]|^.{1,3}[*?[]/.test(key));
  if (showsPassword || pair === "acl list" || pair === "acl getuser" || name === "monitor") return { instead: ["remote-read", "secret"] };
  if (pair === "config get") return { instead: "remote-read" };
  if (name === "flushall" || name === "flushdb") return { instead: ["remote-write", "destructive"], harm: "deletes every key" };
  return { instead: "remote-write" };
}

const SURVEYS = spaced("--scan --bigkeys --memkeys --hotkeys --keystats --stat --latency --latency-history --latency-dist");

function request(given: Given): Meaning {
  if (given.has("--cluster")) {
    const isReport = given.values("--cluster").every((verb) => /^(check|info|help)$/.test(verb));
    return { instead: isReport ? "remote-read" : "remote-write" };
  }
  if (given.operands.length > 0) return judge(given.operands);
  if (given.has(...SURVEYS)) return { instead: "remote-read" };
  const typed = given.input();
  const lines = (typed ?? given.piped()).flatMap((text) => text.split("\n").filter((line) => line.trim()));
  const known = lines.filter((line) => !line.includes(UNKNOWN));
  const meanings = known.map((line) => judge(line.trim().split(/\s+/)));
  if (!typed || known.length === 0 || known.length < lines.length) meanings.push({ instead: "unknown" });
  return { instead: meanings.flatMap(({ instead }) => instead ?? []), harm: meanings.find(({ harm }) => harm)?.harm };
}

export const REDIS: Command = {
  style: "words", optionsFirst: true, operands: ["text"], refine: request, help: ["--help", "--version", "-v"], approval: 1,
  flags: [...SURVEYS, ...spaced("-c -e -2 -3 -4 -6 --raw --no-raw --csv --json --tls --insecure --no-auth-warning --verbose")],
  values: spaced("-p -s -a,--pass --user -n -r -i -t -d -D --sni --pattern --count --memkeys-samples --cluster"),
  options: {
    "-h": { value: "host" }, "-u": { value: "url" }, ...each<Option>(["--cacert", "--cert", "--key"], { value: "read" }),
    "--rdb": { value: "write" }, "--eval": { value: "read", effect: "remote-write" }, "--pipe": { effect: "remote-write" },
  },
  examples: {
    "remote-read": ["redis-cli -n 1 LRANGE jobs 0 -1", "redis-cli --scan --pattern 'a:*'", "redis-cli config get maxmemory"],
    "remote-read+secret": ["redis-cli config get '*'"], "remote-write": ["redis-cli set a 1", "redis-cli --cluster fix a:1"],
    "remote-write+destructive": ["redis-cli FLUSHALL"],
  },
};
