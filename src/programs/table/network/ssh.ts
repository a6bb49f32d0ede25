// OpenSSH.
import { addressList, colonParts, hostBeforePath, loginHost, remotePlace } from "../../languages/address.js";
import { type Command, each, type Family, type Given, type Meaning, type Option } from "../../spec.js";
import { recursively } from "../../walks/copies.js";
import { spaced } from "../lists.js";

const machine = (text: string): Meaning => ({ hosts: [loginHost(text)] });

const jumps = (text: string): Meaning => ({ hosts: text === "none" ? [] : text.split(",").map((each) => `ssh://${loginHost(each)}`) });

/** `-L [ADDRESS:]PORT:HOST:PORT` has the server connect to a further host. */
function forward(text: string): Meaning {
  const parts = colonParts(text);
  return { hosts: parts.length > 2 ? [parts.slice(-2).join(":")] : [] };
}

const portFrom = (option: string) => ({ values }: Given): string =>
  values(option)[0] ?? values("-o").flatMap((text) => /^\s*port[\s=]+(.*)/i.exec(text)?.[1] ?? [])[0] ?? "22";

/** A line of ssh_config, as given to `-o`. The commands in these settings run on this machine. */
function setting(text: string): Meaning | undefined {
  const [, key = "", value = ""] = /^\s*"?(\w+)"?[\s=]*(.*)/s.exec(text) ?? [];
  if (/^(proxy|local|knownhosts)command$/i.test(key)) return value === "none" ? undefined : { scripts: [value] };
  if (/^hostname$/i.test(key)) return machine(value);
  if (/^proxyjump$/i.test(key)) return jumps(value);
  if (/^remotecommand$/i.test(key)) return { doubt: "its command is in an option" };
  return /^(include|match|\w+provider|xauthlocation)$/i.test(key) ? { effect: "unknown" } : undefined;
}

// A key that is used to log in is not shown or sent, so `-i` does not count as reading it.
const CONNECTION: Record<string, Option> = {
  "-o": { value: setting }, "-F": { value: "text", effect: "unknown" }, "-J": { value: jumps }, "-i": { value: "text" },
  "-c": { value: "text" },
};

const hostIn = (text: string): string | undefined => (/^(scp|sftp):\/\//.test(text) ? loginHost(text) : hostBeforePath(text));

const copied = (use: "read" | "destination") => (text: string): Meaning => {
  const host = hostIn(text);
  return host === undefined ? { files: [{ name: text, use }] } : remotePlace(text, host, use === "read");
};

const COPYING = {
  flags: spaced("-3 -4 -6 -A -a -B -C -f -N -O -p -q -r -T -v"), values: spaced("-P -l -X"), port: portFrom("-P"),
  options: { ...CONNECTION, "-S": { value: "script" }, "-D": { value: "script" } },
} satisfies Command;

const KEY_LISTINGS = ["-l", "-F", "-L", "-B", "-y", "-e", "-r"];

export const SSH: Family = {
  ssh: {
    needsHost: "always", inherited: { commands: "SSH_ASKPASS" },
    role: "runner", elsewhere: true, runsInput: true, effect: "run", approval: "exact", operands: [machine, "joined"], port: portFrom("-p"),
    help: ["-V"], variables: /^SSH_(ASKPASS|SK_PROVIDER)$/,
    flags: spaced("-4 -6 -A -a -C -f -g -K -k -M -N -n -q -s -T -t -V -v -X -x -Y -y"),
    values: spaced("-B -b -D -e -l -m -O -P -p -R -S -w"),
    options: {
      ...CONNECTION, "-E": { value: "write" }, "-L": { value: forward }, "-W": { value: "host" }, "-I": { value: "text", effect: "unknown" },
      "-G": { instead: "read" }, "-Q": { value: "text", instead: "read" },
    },
    examples: { read: ["ssh -V", "ssh -Q cipher"], run: ["ssh -p 22 example.com gh --version", "ssh example.com -o ProxyCommand='curl -V'"] },
  },
  scp: {
    needsHost: "always",
    ...COPYING, effect: [], operands: [copied("read")], last: copied("destination"), approval: "exact",
    refine: ({ operands }) => (operands.length < 2 ? { effect: "unknown" } : undefined),
    walks: recursively("read", ["-r"], "always"),
    examples: { "remote-write": ["scp a.txt example.com:b"], "remote-read+write": ["scp example.com:a ."] },
  },
  sftp: {
    needsHost: "always",
    // Its commands can transfer either way, and `!` starts a local shell.
    ...COPYING, values: spaced("-P -l -X -R -s"), options: { ...COPYING.options, "-b": { value: "read" } },
    effect: ["run", "remote-write"], operands: [(text) => machine(hostIn(text) ?? text), "write"], approval: "exact",
    examples: { "run+remote-write": ["sftp -b a.txt example.com"] },
  },
  "ssh-keygen": {
    effect: "write", operands: ["guess"], flags: spaced("-l -L -B -y -e -v -q -g"), values: spaced("-F -r -E -t -b -C -N -P -a -m"),
    options: {
      "-f": { value: "maybe-read" }, "-R": { value: "text", effect: "write" }, "-D": { value: "text", effect: "run" },
      ...each<Option>(["-p", "-c", "-H", "-A", "-k"], { effect: "write" }),
    },
    refine: (given) =>
      given.has(...KEY_LISTINGS) ? { instead: "read" } : { files: given.values("-f").map((name) => ({ name, use: "write" })) },
    examples: { read: ["ssh-keygen -lf a.txt"], write: ["ssh-keygen -t ed25519 -f id", "ssh-keygen -R example.com", "ssh-keygen -lH"] },
  },
  "ssh-add": {
    effect: "run", operands: ["read"], flags: spaced("-v -q -c -k"), values: spaced("-E -t"), needsHost: "always",
    options: { ...each<Option>(["-l", "-L"], { instead: "read" }), ...each<Option>(["-d", "-D", "-x", "-X"], { effect: "run" }) },
    examples: { read: ["ssh-add -l"], run: ["ssh-add -D"] },
  },
  "ssh-keyscan": {
    effect: "remote-read", operands: ["host"], port: portFrom("-p"), flags: spaced("-4 -6 -c -D -H -q -v"), values: spaced("-p -T -t -O"),
    options: { "-f": { value: addressList } }, examples: { "remote-read": ["ssh-keyscan -t ed25519 example.com"] },
  },
  "ssh-copy-id": {
    needsHost: "always",
    effect: "remote-write", operands: [machine], port: portFrom("-p"), values: spaced("-p -i -t"), options: { "-o": { value: setting } },
    examples: { "remote-write": ["ssh-copy-id example.com"] },
  },
};
