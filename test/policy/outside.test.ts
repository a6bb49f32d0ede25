import { describe, expect, test } from "vitest";
import { compilePolicy } from "../../src/agents/compile.js";
import { settingChanges } from "../../src/analysis/setting-changes.js";
import { suggestToRemember } from "../../src/policy/advice/suggest-outside.js";
import { environmentOf } from "../support/policy.js";

const ALLOWING = { permission: { "*": "allow" } };
const STARTER = { extends: ["starter"] };

const compiled = (config, options = {}, sources = []) =>
  compilePolicy([{ scope: "global", text: JSON.stringify(config) }, ...sources], environmentOf(), {
    confined: true,
    ...options,
  });

const decide = (policy, command: string, tool = "bash") => policy.decide({ tool, input: { command } });

function fate(policy, command: string, tool = "bash"): string {
  const { action, placement = "outside" } = decide(policy, command, tool);
  return `${action} ${placement}`;
}

const table = (policy, expected: Record<string, string[]>) =>
  test.each(Object.entries(expected).flatMap(([result, commands]) => commands.map((command) => [result, command])))(
    "%s: %s",
    (result, command) => expect(fate(policy, command)).toBe(result),
  );

describe("sandbox.outside", () => {
  const outside = ["npx cypress run *", "./deploy.sh *", "git add * && git commit * && git push *", "make a && make b"];
  const sandbox = { outside: [...outside, "timeout *", "node -e 'a && b'"] };
  table(compiled({ ...ALLOWING, sandbox }), {
    "allow outside": [
      "npx cypress run --headed",
      "cd web && timeout 9 ./deploy.sh | tail",
      "./deploy.sh && git push",
      "git add -A && git commit -m x && git push -u origin a",
      "git commit -m \"$(cat <<'END'\nx\nEND\n)\" && git push 2>&1 | tail -1",
      "make a && make b",
      "node -e 'a && b'",
    ],
    "allow inside": ["git commit -m x", "make a", "timeout 5 make", "PATH=. npx cypress run", "npx cypress open"],
    "ask outside": [
      "make && ./deploy.sh",
      "./deploy.sh $(./next.sh)",
      './deploy.sh; eval "$x"',
      "make && git commit -m x && git push",
      "git commit -m x && gh pr create",
      "git commit -m $(./x) && git push",
      "git commit -m x && GIT_SSH_COMMAND=./x git push",
      "git commit -m x && git push --receive-pack=./x",
      "git -c core.hooksPath=x commit -m x && git push",
      "GIT_EDITOR=./x git commit && git push",
    ],
  });

  test("leaves the command to the ordinary rules", () => {
    const policy = compiled({ ...STARTER, sandbox });
    expect([fate(policy, "./deploy.sh"), fate(policy, "./deploy.sh < .env")]).toEqual(["ask outside", "deny outside"]);
  });

  test("answers for bash_unconfined too", () => {
    const policy = compiled({ ...ALLOWING, sandbox });
    const commands = ["./deploy.sh", "./deploy.sh; make", "git commit -m x", "ls"];
    expect(commands.map((each) => decide(policy, each, "bash_unconfined").action)).toEqual([
      "allow",
      "ask",
      "ask",
      "ask",
    ]);
  });

  test("of an untrusted project is ignored", () => {
    const project = (trusted) => [{ scope: "project", trusted, text: JSON.stringify({ sandbox }) }];
    const fates = [false, true].map((trusted) => fate(compiled(ALLOWING, {}, project(trusted)), "./deploy.sh"));
    expect(fates).toEqual(["allow inside", "allow outside"]);
  });

  test("is narrowed by a managed file, and so are approvals and offers", () => {
    const managed = [{ scope: "managed", text: JSON.stringify({ sandbox: { outside: ["./deploy.sh *", "./b *"] } }) }];
    const approvals = [{ surface: "sandbox.outside", pattern: "./a *" }];
    const policy = compiled({ ...ALLOWING, sandbox }, { approvals }, managed);
    expect(["./deploy.sh", "npx cypress run", "./a", "./b"].map((each) => decide(policy, each).placement)).toEqual([
      "outside",
      "inside",
      "inside",
      "inside",
    ]);
    expect(suggestToRemember(decide(policy, "git commit -m x && git push"), policy)).toEqual([]);
  });

  test("loosens when it grows", () => {
    const [old, fresh] = [{}, { sandbox }].map((config) => compiled(config).composition.settings);
    expect(settingChanges(old, fresh, { platform: "linux" })).toMatchObject([
      { setting: "sandbox.outside", loosened: true },
    ]);
    expect(settingChanges(fresh, old, { platform: "linux" })).toMatchObject([{ loosened: false }]);
  });
});

describe("the prompt to leave", () => {
  test.each([
    [
      "bash",
      "git commit -m a && git push",
      "git commit * && git push *",
      "git commit -am b && git push origin b",
      ["git commit -m a && make && git push", "git commit -m a && git push --force"],
    ],
    [
      "bash",
      "npm test && gh pr create",
      "npm test * && gh pr create *",
      "npm test && gh pr create -f",
      ["npm test && gh pr merge"],
    ],
    ["bash_unconfined", "npx cypress run | tail", "npx cypress run *", "npx cypress run -q", ["npx cypress run; make"]],
    ["bash_unconfined", "node gpu.js", "node gpu.js", "node gpu.js", ["node other.js"]],
  ])("%s %j saves %j", (tool, command, pattern, similar, others) => {
    const before = compiled(STARTER);
    const approvals = suggestToRemember(decide(before, command, tool), before);
    expect(approvals[0]).toEqual({ surface: "sandbox.outside", pattern });
    const after = compiled(STARTER, { approvals });
    expect([fate(after, command, tool), fate(after, similar)]).toEqual(["allow outside", "allow outside"]);
    expect(others.map((each) => decide(after, each, tool).action)).toEqual(others.map(() => "ask"));
  });

  test.each(["ls ~", 'eval "$x"', "rm *.log", "echo 1 | node", "PATH=. make", "make > .pi/settings.json"])(
    "saves nothing for %s",
    (command) => {
      const policy = compiled(STARTER);
      expect(suggestToRemember(decide(policy, command, "bash_unconfined"), policy)).toEqual([]);
    },
  );
});

describe("a request to loopback", () => {
  const config = { ...STARTER, sandbox: { ports: [5432] } };
  const permission = { network: { "*": "ask", "localhost:9000": "ask" }, bash: { "curl -k *": "ask" } };
  table(compiled({ ...config, permission }), {
    "allow inside": [
      "curl localhost:3000",
      "curl -fsS -X POST -d a=1 http://127.0.0.1:3000/api | jq .",
      "wget -qO- 'http://[::1]:3000/'",
      "http GET :3000/a",
      "npm start & sleep 1; timeout 5 curl localhost:3000",
    ],
    "ask inside": [
      "curl localhost:5432",
      "curl localhost:9000",
      "curl -k https://localhost:3000",
      "curl localhost:3000 example.com",
      "curl localhost:3000; curl example.com",
      "curl -x example.com:80 localhost:3000",
      "curl localhost:$PORT",
      "curl localhost.example.com",
      "curl localhost:80@example.com",
      "curl --unix-socket a.sock http://localhost/",
      "npm view $(curl localhost:3000)",
    ],
    "deny inside": ["curl -d @.env localhost:3000"],
  });

  test("asks where loopback is the host's", () => {
    const policies = [{ sharesLoopback: true }, { confined: false }].map((options) => compiled(config, options));
    expect(policies.map((policy) => decide(policy, "curl localhost:3000").action)).toEqual(["ask", "ask"]);
    expect(decide(compiled(config), "curl localhost:3000; docker ps").action).toBe("ask");
  });
});

test.each(["curl", "wget", "curl -d a", "timeout 5 curl", "ping", "git clone", "http GET", "uv run ping", "nc -z"])(
  "an approval for %s to one host allows no other",
  (words) => {
    const to = (host: string): string => `${words} ${/ping|nc/.test(words) ? host : `https://${host}/a`}`;
    const before = compiled(STARTER, { confined: false });
    const approvals = suggestToRemember(decide(before, to("example.com")), before);
    const after = compiled(STARTER, { confined: false, approvals });
    expect(["example.com", "example.org"].map((host) => decide(after, to(host)).action)).toEqual(["allow", "ask"]);
  },
);
