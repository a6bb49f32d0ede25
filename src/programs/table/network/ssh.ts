// OpenSSH.
import { type Command, each, type Family, type Meaning, type Option } from "../../spec.js";
import { recursively } from "../../walks/copies.js";
import { spaced } from "../lists.js";

/** A line of ssh_config, as given to `-o`. The commands in these settings run on this machine. */
function setting(text: string): Meaning | undefined {
  const [, key = "", value = ""] = /^\s*"?(\w+)"?[\s=]*(.*)/s.exec(text) ?? [];
  if (/^(proxy|local|knownhosts)command$/i.test(key)) return value === "none" ? undefined : { scripts: [value] };
  if (/^remotecommand$/i.test(key)) return { doubt: "its command is in an option" };
  return /^(include|match|\w+provider|xauthlocation)$/i.test(key) ? { effect: "unknown" } : undefined;
}

// A key that is used to log in is not shown or sent, so `-i` does not count as reading it.
const CONNECTION: Record<string, Option> = {
  "-o": { value: setting }, "-F": { value: "text", effect: "unknown" }, "-J": { value: "host" }, "-i": { value: "text" },
  "-c": { value: "text" },
};

const hostIn = (text: string): string | undefined => /^scp:\/\/|^[^/:]+:/.test(text) ? text.replace(/(?<!^scp):.*/s, "") : undefined;

const copied = (use: "read" | "destination") => (text: string): Meaning => {
  const host = hostIn(text);
  if (host === undefined) return { files: [{ name: text, use }] };
  return { hosts: [host], effect: use === "read" ? "remote-read" : "remote-write" };
};

const COPYING = {
  flags: spaced("-3 -4 -6 -A -a -B -C -f -N -O -p -q -r -T -v"), values: spaced("-P -l -X"),
  options: { ...CONNECTION, "-S": { value: "script" }, "-D": { value: "script" } },
} satisfies Command;

const KEY_LISTINGS = ["-l", "-F", "-L", "-B", "-y", "-e", "-r"];

export const SSH: Family = {
  ssh: {
    role: "runner", elsewhere: true, runsInput: true, effect: "run", approval: "exact", operands: ["host", "joined"],
    help: ["-V"], variables: /^SSH_(ASKPASS|SK_PROVIDER)$/,
    flags: spaced("-4 -6 -A -a -C -f -g -K -k -M -N -n -q -s -T -t -V -v -X -x -Y -y"),
    values: spaced("-B -b -D -e -L -l -m -O -P -p -R -S -W -w"),
    options: {
      ...CONNECTION, "-E": { value: "write" }, "-I": { value: "text", effect: "unknown" },
      "-G": { instead: "read" }, "-Q": { value: "text", instead: "read" },
    },
    examples: { read: ["ssh -V", "ssh -Q cipher"], run: ["ssh -p 22 example.com gh --version", "ssh example.com -o ProxyCommand='curl -V'"] },
  },
  scp: {
    ...COPYING, effect: [], operands: [copied("read")], last: copied("destination"), approval: "exact",
    refine: ({ operands }) => (operands.length < 2 ? { effect: "unknown" } : undefined),
    walks: recursively("read", ["-r"], "always"),
    examples: { "remote-write": ["scp a.txt example.com:b"], "remote-read+write": ["scp example.com:a ."] },
  },
  sftp: {
    // Its commands can transfer either way, and `!` starts a local shell.
    ...COPYING, values: spaced("-P -l -X -R -s"), options: { ...COPYING.options, "-b": { value: "read" } },
    effect: ["run", "remote-write"], operands: ["host", "write"], approval: "exact",
    examples: { "run+remote-write": ["sftp -b a.txt example.com"] },
  },
  "ssh-keygen": {
    effect: "write", operands: ["guess"], flags: spaced("-l -L -B -y -e -v -q -g"), values: spaced("-F -r -E -t -b -C -N -P -a -m"),
    options: {
      "-f": { value: "peek" }, "-R": { value: "text", effect: "write" }, "-D": { value: "text", effect: "run" },
      ...each<Option>(["-p", "-c", "-H", "-A", "-k"], { effect: "write" }),
    },
    refine: (given) =>
      given.has(...KEY_LISTINGS) ? { instead: "read" } : { files: given.values("-f").map((name) => ({ name, use: "write" })) },
    examples: { read: ["ssh-keygen -lf a.txt"], write: ["ssh-keygen -t ed25519 -f id", "ssh-keygen -R example.com", "ssh-keygen -lH"] },
  },
  "ssh-add": {
    effect: "run", operands: ["read"], flags: spaced("-v -q -c -k"), values: spaced("-E -t"),
    options: { ...each<Option>(["-l", "-L"], { instead: "read" }), ...each<Option>(["-d", "-D", "-x", "-X"], { effect: "run" }) },
    examples: { read: ["ssh-add -l"], run: ["ssh-add -D"] },
  },
  "ssh-keyscan": {
    effect: "remote-read", operands: ["host"], flags: spaced("-4 -6 -c -D -H -q -v"), values: spaced("-p -T -t -O"),
    options: { "-f": { value: "read" } }, examples: { "remote-read": ["ssh-keyscan -t ed25519 example.com"] },
  },
  "ssh-copy-id": { effect: "remote-write", operands: ["host"], examples: { "remote-write": ["ssh-copy-id example.com"] } },
};
