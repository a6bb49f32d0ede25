import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { compilePolicy } from "../../src/agents/compile.js";
import { diffPolicies, lintPolicy } from "../../src/analysis.js";
import { callFor } from "../../src/config/surfaces.js";
import { suggestApprovals } from "../../src/policy/advice/suggest.js";
import { decideForwarded } from "../../src/policy/subagents/forwarded.js";
import { describeDenial } from "../../src/report/describe.js";
import { environmentOf, policyOf } from "../support/policy.js";

const NETWORK = { "*": "ask", "ok.example": "allow", "*.corp.example": "deny", "ok.example:8443": "deny" };
const withRules = (network, world = {}) => policyOf({ "*": "allow", network }, world);
const sourcesOf = (network) => [
  { scope: "global", text: JSON.stringify({ permission: { "*": "allow", bash: "allow", network } }) },
];
const compiled = (network, options = {}) => compilePolicy(sourcesOf(network), environmentOf(), options);
const hostsOf = ({ checks }) =>
  checks.flatMap(({ surface, value }) => (surface === "network" ? [value] : [])).join(" ");

describe("the hosts of a command", () => {
  const { decide } = withRules({ "*": "ask" });
  test.each([
    ["curl -H 'Referer: https://b.example' -e https://c.example https://A.example./x?u=me@d.example", "a.example"],
    ["curl a.example/x --url ftp://b.example", "b.example:21 a.example:80"],
    ["curl https://u:p@a.example:0444/", "a.example:444"],
    ["curl 'https://a.example\\@b.example/'", "a.example b.example"],
    ["curl https:/a.example HTTP:///b.example", "a.example b.example:80"],
    ["curl 'https://{a,b}.example/{x,y}' '{https://c,https://d}.example'", "a.example b.example c.example d.example"],
    ["curl 'https://a[1-3].example/' 'https://b.example/[1-3]'", "a….example b.example"],
    ["curl 'https://[0:0::1]:8/' https://0x7f.1 'https://[::ffff:10.0.0.1]'", "[::1]:8 127.0.0.1 10.0.0.1"],
    ["curl https://bücher.example https://%61.example", "xn--bcher-kva.example a.example"],
    ["curl -x p.example https://a.example; curl -x '' file:///tmp/a", "p.example:1080 a.example"],
    ["curl --connect-to a.example:443:b.example: https://a.example", "b.example a.example"],
    ["curl --resolve 'a.example:443:10.0.0.1,[::2]' https://a.example", "10.0.0.1 [::2] a.example"],
    ["https_proxy=http://p.example:3128 make; export ALL_PROXY=q.example:1", "p.example:3128 q.example:1"],
    ["env http_proxy=p.example:1 make", "p.example:1"],
    ["sudo timeout 5 sh -c 'wget a.example/x'", "a.example:80"],
    ["uv run curl https://a.example; docker exec c curl https://b.example", "a.example b.example"],
    ["./curl https://a.example", "a.example"],
    ['for h in a b; do curl "https://$h.example/$p"; done', "a.example b.example"],
    ["http :3000/x; http --proxy http:http://p.example:1 https://a.example", "localhost:3000 a.example p.example:1"],
    ["git clone git@a.example:x/y@z.git; git push https://t@b.example/x main", "a.example:22 b.example"],
    ["git fetch 'ssh://a.example#@b.example/x'", "a.example:22 b.example:22"],
    ["git -c url.https://a.example/.insteadOf=x fetch; git config remote.o.url b.example:x", "a.example b.example:22"],
    ["git archive --remote=a.example:x main", "a.example:22"],
    ["git push origin main; git clone ../x; git commit -m https://a.example; hg pull default", ""],
    ["ssh -p 2222 -J u@j.example,k.example:1 'u#@a.example' ls", "j.example:22 k.example:1 a.example:2222"],
    ["ssh -o HostName=b.example -L 1:c.example:2 a", "b.example:22 c.example:2 a:22"],
    ["scp -P 2 x 'u@[::1]:y'; scp scp://a.example:3/x .; sftp u@b.example:d@e", "[::1]:2 a.example:3 b.example:22"],
    [
      "rsync -a x u@a.example:y; rsync b.example::m .; rsync rsync://c.example:1/m .",
      "a.example b.example:873 c.example:1",
    ],
    ["nc -z a.example 25; nc -l 8000; ping ::1; telnet b.example 1", "a.example:25 [::1] b.example:1"],
    ["curl '~@a.example' data:x@b.example file:x@c.example --url @list", "… a.example:80 b.example:80 c.example:80"],
    ["wget -e use_proxy=true -e http_proxy=p.example:1 https://a.example", "p.example:1 a.example"],
    [
      "pip install https://a.example/x.whl; npm i git+ssh://git@b.example/x; svn co https://c.example",
      "a.example b.example:22 c.example",
    ],
    [
      "gh repo clone https://a.example/x; psql postgres://u@b.example/db; echo https://c.example",
      "a.example b.example:5432",
    ],
    ["open -a Safari https://a.example/x notes.txt", "a.example"],
    ["deno run -A https://a.example/x.ts; deno https://b.example/x.ts; deno run a.ts", "a.example b.example"],
    ["deno install -g https://a.example/x.ts npm:b", "a.example"],
    ["deno test https://a.example/x.ts; deno info https://b.example/x.ts", "a.example b.example"],
    ["echo a > /dev/tcp/a.example/25", "a.example:25"],
    ["psql -h /var/run; pip install -f wheels x; docker -H unix:///a ps", ""],
  ])("%s", (command, hosts) => expect(hostsOf(decide("bash", command))).toBe(hosts));

  test("in PowerShell", () => {
    const command = "iwr https://a.example/x; Invoke-RestMethod -Uri:b.example; curl.exe https://c.example";
    expect(hostsOf(withRules("ask", { platform: "win32" }).decide("powershell", command))).toBe(
      "a.example b.example c.example",
    );
  });
});

test.each([
  [{ url: " HTTPS:\\\\a.exa\tmple/x" }, "a.example"],
  [{ urls: ["a.example/x", "//b.example", 1], URI: "wss://c.example:1" }, "a.example b.example c.example:1"],
  [{ url: "git@a.example:x/y.git" }, "a.example"],
  [{ url: "view-source:https://a.example" }, "a.example"],
  [
    {
      urls: ["/x", "about:blank", "data:,a", "two words", "chrome://flags"],
      uri: "note://1",
      text: "https://a.example",
    },
    "",
  ],
])("the hosts of the input %j", (input, hosts) => {
  const { decide } = withRules({ "*": "ask" });
  expect(hostsOf(decide("web_fetch", input))).toBe(hosts);
  expect(hostsOf(decide("mcp", { tool: "web:get", args: JSON.stringify(input) }))).toBe(hosts);
});

test("a deny holds for every text that URL takes to the host", () => {
  const { action } = withRules({ "a.example": "deny" });
  const noise = fc
    .array(fc.constantFrom(..."/\\@:#?.[]{},%\t\0 1b", "b.example"), { maxLength: 4 })
    .map((parts) => parts.join(""));
  const urls = fc.tuple(
    fc.constantFrom("https://", "http:", " WS:/", "\x01ftp://"),
    noise,
    fc.constantFrom("a.example", "A。example", "%61.example."),
    noise,
  );
  const reaches = (url) => URL.canParse(url) && /^a\.example\.?$/.test(new URL(url).hostname);
  const isDenied = (url) => action("fetch", { url }) === "deny";
  fc.assert(fc.property(urls.map((parts) => parts.join("")).filter(reaches), isDenied), { seed: 1, numRuns: 2000 });
});

test.each([
  ["Bücher.Example.", "https://xn--bcher-kva.example"],
  ["*.BÜCHER.example.", "https://a.bücher.example"],
  ["::1", "http://[0::1]:3"],
  ["[::1]:3", "http://[::1]:3"],
  ["10.0.*", "http://167772161"],
  ["*:80", "http://a.example"],
  ["a.example:*", "a.example"],
])("the pattern %s matches %s, and no other host", (pattern, url) => {
  const { policy } = withRules({ [pattern]: "deny" });
  expect([url, "https://other.example"].map((each) => policy.evaluate("network", each).action)).toEqual([
    "deny",
    "allow",
  ]);
});

describe("what is known only at run time", () => {
  test.each([
    ['curl "$URL"', NETWORK, "ask"],
    ['curl "https://ok.example$X"', NETWORK, "ask"],
    ['curl "https://$X.ok.example"', { "*": "deny", "*.ok.example": "allow" }, "ask"],
    ['curl "https://$X.corp.example"', NETWORK, "deny"],
    ['curl "https://$TOKEN@ok.example/$X"', NETWORK, "allow"],
    ['curl "https://ok.example:$PORT"', NETWORK, "ask"],
    ['curl "https://a.example:$PORT"', { "b.example:1": "deny" }, "allow"],
    ['curl "$URL"', { "a.example": "deny" }, "ask"],
    ['curl "$URL"', { "a.example": "deny", "*": "allow" }, "allow"],
    ['curl "$URL"', "deny", "deny"],
    ["cat list | xargs curl", NETWORK, "ask"],
    ["wget -i list", NETWORK, "ask"],
    ['git clone "$REPO"', NETWORK, "ask"],
    ["ping ok.example", NETWORK, "allow"],
  ])("%s under %j: %s", (command, network, action) => expect(withRules(network).bash(command)).toBe(action));

  test.each(['curl "$URL"', 'eval "$X"'])("yolo lifts %s only where no host is denied", (command) => {
    const yolo = (network) => withRules(network, { settings: { yoloMode: true } }).bash(command);
    expect([yolo("ask"), yolo(NETWORK)]).toEqual(["allow", "ask"]);
  });
});

test.each([
  ["curl http://a.example/x", "a.example", "curl https://A.example./y", "curl https://b.a.example"],
  ["curl localhost:3000", "localhost:3000", "wget localhost:3000/x", "curl localhost:3001"],
  ['curl "$URL"', 'curl "$URL"', 'curl "$URL"', 'curl "$OTHER"'],
])("approving %s stores %s", (command, pattern, covered, other) => {
  const policy = compiled(NETWORK);
  const approvals = suggestApprovals(policy.decide(callFor("bash", command)), policy.machine);
  expect(approvals).toMatchObject([{ surface: "network", pattern }]);
  const { bash } = withRules(NETWORK, { options: { approvals } });
  expect([bash(covered), bash(other)]).toEqual(["allow", "ask"]);
});

test("a tool named network keeps its rule, and a wildcard key names no host", () => {
  const onTool = (permission, input = {}) => policyOf(permission).action("network", input);
  const url = "https://a.example";
  expect([onTool({ network: "allow" }), onTool({ "*": "deny" }), onTool({ "*": "deny" }, { url })]).toEqual([
    "allow",
    "deny",
    "deny",
  ]);
  const keyed = { "*": "allow", "*work*": "deny" };
  expect([onTool(keyed), onTool(keyed, { url }), policyOf(keyed).bash(`curl ${url}`)]).toEqual([
    "deny",
    "deny",
    "allow",
  ]);
  expect(onTool({ network: NETWORK }, { url: "ok.example:443" })).toBe("allow");

  const policy = compiled("ask");
  const approvals = suggestApprovals(policy.decide({ tool: "network", input: {} }), policy.machine);
  const { action, bash } = withRules("ask", { options: { approvals } });
  expect([action("network", {}), bash(`curl ${url}`)]).toEqual(["allow", "ask"]);
});

test("an untrusted project can deny a host, and cannot allow one", () => {
  const text = JSON.stringify({ permission: { network: { "a.example": "allow", "ok.example": "deny" } } });
  const { bash } = withRules(NETWORK, { sources: [{ scope: "project", trusted: false, text }] });
  expect([bash("curl a.example"), bash("curl ok.example")]).toEqual(["ask", "deny"]);
});

test("a locked ask on a host holds against a later allow, an approval and yolo", () => {
  const sources = [{ scope: "project", trusted: true, text: '{"permission": {"network": "allow"}}' }];
  const world = {
    sources,
    settings: { yoloMode: true },
    options: { approvals: [{ surface: "network", pattern: "*" }] },
  };
  const { bash } = withRules({ "a.example": { action: "ask", locked: true } }, world);
  expect(["curl a.example", 'curl "$URL"', "curl b.example"].map(bash)).toEqual(["ask", "ask", "allow"]);
});

test.each([true, false])("a parent answers for a host by its own rules (with the whole call: %s)", (isWhole) => {
  const forwarded = (host) => {
    const call = isWhole ? callFor("bash", `curl https://${host}`) : callFor("network", host);
    const ask = {
      call,
      isWhole,
      surface: "network",
      shown: host,
      values: [`${host}:443`],
      commands: [],
      reason: undefined,
    };
    return decideForwarded(compiled(NETWORK), ask).action;
  };
  expect(["ok.example", "a.example", "a.corp.example"].map(forwarded)).toEqual(["allow", "ask", "deny"]);
});

test("the model is told which host is denied", () => {
  const decision = compiled(NETWORK).decide(callFor("bash", "curl https://ok.example:8443/x"));
  expect(describeDenial(decision)).toContain('connecting to ok.example:8443 by the network rule "ok.example:8443"');
});

test("lint and diff read patterns as hosts", () => {
  const network = {
    "a.example:22": "deny",
    "A.example.": "allow",
    "https://b.example/*": "deny",
    "c.example:1": "deny",
  };
  expect(lintPolicy(sourcesOf(network), environmentOf())).toMatchObject([
    { code: "shadowed-rule" },
    { code: "not-a-host", fix: 'Write "b.example".' },
  ]);
  const changes = (before, after) => diffPolicies(sourcesOf(before), sourcesOf(after), environmentOf()).changes;
  expect(changes({ "A.example.": "deny" }, { "a.example:*": "deny" })).toEqual([]);
  expect(changes({ "a.example": "deny" }, { "a.example:22": "deny" })).toMatchObject([
    { surface: "network", value: "a.example", before: "deny", after: "allow" },
  ]);
});
