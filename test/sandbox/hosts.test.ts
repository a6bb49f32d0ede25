// Nothing here connects: the resolver is a table.
import { afterEach, describe, expect, test, vi } from "vitest";
import { compilePolicy } from "../../src/agents/compile.js";
import { judgeHosts } from "../../src/sandbox/network/judge.js";
import { checkRoute } from "../../src/sandbox/network/route.js";
import { upstreamFor } from "../../src/sandbox/network/upstream.js";
import { environmentOf } from "../support/policy.js";

const source = (scope, permission, more = {}) => ({ scope, text: JSON.stringify({ permission }), ...more });
const policyOf = (permission, others = [], options = {}) =>
  compilePolicy([source("global", permission), ...others], environmentOf(), options);

describe("the judge of hosts", () => {
  afterEach(() => vi.useRealTimers());
  const allowA = { network: { "a.test": "allow" } };
  const denyA = { network: { "a.test": "deny" } };
  const approved = { approvals: [{ surface: "network", pattern: "a.test" }] };

  test.each([
    ["no rule", policyOf({}), "ask"],
    ["no rule, and all else allowed", policyOf({ "*": "allow" }), "ask"],
    ["a rule on another port", policyOf({ "*": "allow", network: { "a.test:80": "allow" } }), "ask"],
    ["an allow, and all else denied", policyOf({ "*": "deny", ...allowA }), "allow"],
    ["an allow, in plan mode", policyOf(allowA, [], { mode: "plan" }), "allow"],
    ["an approval", policyOf({}, [], approved), "allow"],
    ["auto mode", policyOf({}, [], { mode: "auto" }), "allow"],
    ["a deny and an approval", policyOf(denyA, [], approved), "deny"],
    ["an untrusted allow", policyOf({ "*": "allow" }, [source("project", allowA, { trusted: false })]), "ask"],
    ["an untrusted deny", policyOf(allowA, [source("project", denyA, { trusted: false })]), "deny"],
    ["a managed deny", policyOf(allowA, [source("managed", denyA)]), "deny"],
    ["a managed file that names no host", policyOf(allowA, [source("managed", { bash: { "rm *": "deny" } })]), "allow"],
  ])("with %s", async (_, policy, expected) => {
    const unasked = await judgeHosts(() => policy)("a.test", 443);
    const asked = await judgeHosts(
      () => policy,
      async () => ({ isByUser: true }),
    )("a.test", 443);
    expect([unasked.isAllowed, asked.isAllowed]).toEqual([expected === "allow", expected !== "deny"]);
  });

  test("many connections make one question, whose answer holds for a while, but not past a new deny", async () => {
    vi.useFakeTimers();
    let policy = policyOf({});
    const ask = vi.fn(async () => ({ isByUser: true }));
    const judge = judgeHosts(() => policy, ask);
    await Promise.all(Array.from({ length: 20 }, () => judge("a.test", 443)));
    vi.advanceTimersByTime(9 * 60_000);
    await judge("a.test", 443);
    expect(ask).toHaveBeenCalledTimes(1);
    vi.advanceTimersByTime(2 * 60_000);
    await judge("a.test", 443);
    await judge("a.test", 22);
    expect(ask).toHaveBeenCalledTimes(3);
    policy = policyOf(denyA);
    expect((await judge("a.test", 443)).isAllowed).toBe(false);
  });

  test("a question is withdrawn when its last connection hangs up, and the next one asks afresh", async () => {
    const asked = [];
    const judge = judgeHosts(
      () => policyOf({}),
      (_, unwanted) => new Promise((answer) => asked.push({ unwanted, answer })),
    );
    const clients = [1, 2, 3].map(() => new AbortController());
    const verdicts = clients.slice(0, 2).map(({ signal }) => judge("a.test", 443, signal));
    clients[0].abort();
    expect([(await verdicts[0]).isAllowed, asked[0].unwanted.aborted]).toEqual([false, false]);
    clients[1].abort();
    expect([(await verdicts[1]).isAllowed, asked[0].unwanted.aborted]).toEqual([false, true]);
    const next = judge("a.test", 443, clients[2].signal);
    asked[0].answer({ refusal: "Aborted." });
    asked[1].answer({ isByUser: true });
    expect((await next).isAllowed).toBe(true);
    clients[2].abort();
    expect([(await judge("a.test", 443)).isAllowed, asked.length]).toEqual([true, 2]);
  });

  test("a refusal covers a command's retries, and then the host asks again", async () => {
    vi.useFakeTimers();
    const ask = vi.fn(async () => ({ refusal: "No." }));
    const judge = judgeHosts(() => policyOf({}), ask);
    for (const _ of [1, 2]) expect(await judge("a.test", 443)).toEqual({ isAllowed: false, reason: "No." });
    vi.advanceTimersByTime(11_000);
    await judge("a.test", 443);
    expect(ask).toHaveBeenCalledTimes(2);
  });
});

describe("the address check", () => {
  const PUBLIC = "93.184.216.34";
  async function route(network, addresses, { host = "a.test", ask = undefined, isChained = false } = {}) {
    const resolve = async () => addresses.map((address) => ({ address, family: address.includes(":") ? 6 : 4 }));
    const judge = judgeHosts(() => policyOf({ network }), ask);
    return (await checkRoute({ host, port: 443 }, judge, resolve, isChained)).map(({ address }) => address);
  }

  test.each(
    `127.0.0.1 0.0.0.0 10.1.2.3 172.16.0.1 192.168.1.1 169.254.1.1 100.64.0.1 224.0.0.1 255.255.255.255 ::1 :: fe80::1%eth0
    fd00::1 ::ffff:10.0.0.1 64:ff9b::a00:1 2002:a00:1::`.split(/\s+/),
  )("an allowed name may not lead to %s", async (address) => {
    for (const pattern of ["*", "*:443", "*.*", "a.test"])
      await expect(route({ [pattern]: "allow" }, [address])).rejects.toThrow("is not public");
  });

  test.each([PUBLIC, "2606:4700::1111", `64:ff9b::${PUBLIC}`])("it may lead to %s", async (address) => {
    expect(await route({ "*": "deny", "a.test": "allow" }, [address])).toEqual([address]);
  });

  test.each([
    ["10.0.0.1", "10.0.0.1"],
    ["10.*", "::ffff:10.0.0.1"],
    ["[fd00::1]", "fd00:0::1"],
  ])("a rule on %s opens %s", async (pattern, address) => {
    expect(await route({ "a.test": "allow", [pattern]: "allow" }, [address])).toEqual([address]);
  });

  test("the refusal names the host, the address and the rule", async () => {
    await expect(route({ "a.test": "allow" }, ["10.0.0.1"])).rejects.toThrow(/a\.test:443.*\{"10\.0\.0\.1": "allow"\}/);
  });

  test("a rule that denies a public address holds for a name that leads to it", async () => {
    await expect(route({ "*": "allow", [PUBLIC]: "deny" }, [PUBLIC])).rejects.toThrow("denies its address");
  });

  test("only the addresses that pass are used, and the user's proxy gets no name that has another", async () => {
    expect(await route({ "*": "allow" }, ["10.0.0.1", PUBLIC])).toEqual([PUBLIC]);
    await expect(route({ "*": "allow" }, ["10.0.0.1", PUBLIC], { isChained: true })).rejects.toThrow("not public");
  });

  test("the user's answer opens an address only if that was what they were shown", async () => {
    const ask = async () => ({ isByUser: true });
    expect(await route({}, ["10.0.0.1"], { host: "10.0.0.1", ask })).toEqual(["10.0.0.1"]);
    const byParentRule = { host: "10.0.0.1", ask: async () => ({}) };
    await expect(route({}, ["10.0.0.1"], byParentRule)).rejects.toThrow("not public");
    await expect(route({}, ["10.0.0.1"], { ask })).rejects.toThrow("not public");
    await expect(route({ "*": "allow" }, ["10.0.0.1"], { host: "10.0.0.1" })).rejects.toThrow("not public");
  });

  test("a refused name is not looked up", async () => {
    const resolve = vi.fn();
    const judge = judgeHosts(() => policyOf({}));
    await expect(checkRoute({ host: "a.test", port: 443 }, judge, resolve)).rejects.toThrow('{"a.test": "allow"}');
    expect(resolve).not.toHaveBeenCalled();
  });
});

test.each([
  ["", "a.test", true],
  ["*", "a.test", false],
  ["b.test, a.test", "www.a.test", false],
  [".a.test", "a.test", false],
  ["a.test", "data.test", true],
  ["a.test:443", "a.test", false],
  ["a.test:80", "a.test", true],
  ["10.0.0.0/8", "10.1.1.1", false],
  ["10.0.0.0/8", "[fd00::1]", true],
  ["::1", "[::1]", false],
])("with NO_PROXY=%s, whether %s goes through the user's proxy is %s", (NO_PROXY, host, isChained) => {
  const upstream = upstreamFor({ host, port: 443 }, "https", { HTTPS_PROXY: "proxy.test:3128", NO_PROXY });
  expect(upstream?.host).toBe(isChained ? "proxy.test:3128" : undefined);
});
