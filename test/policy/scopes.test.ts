import { describe, expect, test } from "vitest";
import { policyOf } from "../support/policy.js";

const source = (scope, config, trusted) => ({ scope, text: JSON.stringify(config), trusted });
const FOLDER = "~/.pi/agent/extensions/pi-permission-system";

describe("an untrusted project", () => {
  test("cannot switch on yolo, widen the infrastructure, or displace the starter policy", () => {
    const config = {
      yoloMode: true,
      piInfrastructureReadPaths: ["/"],
      permission: { "*": "allow", path: "allow", bash: { "ls *": "deny" } },
    };
    const { bash, action } = policyOf(undefined, { sources: [source("project", config)] });
    expect([bash("make"), action("read", "/etc/hosts"), action("read", ".env"), bash("ls")]).toEqual([
      "ask",
      "ask",
      "deny",
      "deny",
    ]);
  });

  test("has its ask lifted by the user's own approval", () => {
    const sources = [source("project", { permission: { bash: "ask" } })];
    const { bash } = policyOf(
      { "*": "allow" },
      { sources, options: { approvals: [{ surface: "bash", pattern: "ls *" }] } },
    );
    expect([bash("ls"), bash("make")]).toEqual(["allow", "ask"]);
  });
});

test("scopes rank in their own order, however they are passed", () => {
  const sources = [
    source("project-agent", { permission: { a: "allow" } }, true),
    source("agent", { permission: { a: "deny", b: "deny" } }),
    source("project", { permission: { b: "ask", c: "ask" } }, true),
  ];
  const { action } = policyOf({ a: "ask", b: "allow", c: "deny" }, { sources });
  expect(["a", "b", "c"].map((tool) => action(tool, {}))).toEqual(["allow", "deny", "ask"]);
});

test("a surface key is a wildcard", () => {
  const { action } = policyOf({ "*": "allow", "github_*": "deny", github_view: "allow", "*delete*": "deny" });
  const tools = ["github_push", "github_view", "GitHub_push", "mcp__notes__delete_note"];
  expect(tools.map((tool) => action(tool, {}))).toEqual(["deny", "allow", "allow", "deny"]);
});

describe("MCP", () => {
  const options = { mcpServers: ["my-notes", "exa"] };

  test.each([
    ["my-notes", "mcp__my_notes__get_note", {}],
    ["my-notes:get-note", "mcp__my_notes__get_note", {}],
    ["my_notes_get*", "mcp__my_notes__get_note", {}],
    ["get_note", "mcp__other__get_note", {}],
    ["exa:*", "mcp", { tool: "search", server: "exa" }],
    ["exa:*", "mcp", { tool: "exa_search" }],
    ["exa", "mcp", { tool: "search_exa" }],
    ["exa_search", "mcp", { tool: "exa:search" }],
    ["mcp_connect_exa", "mcp", { connect: "exa" }],
    ["mcp_server_exa", "mcp", { server: "exa" }],
    ["mcp_search", "mcp", { search: "a" }],
    ["mcp_status", "mcp", {}],
  ])("%s denies %s %j", (pattern, tool, input) => {
    expect(policyOf({ mcp: { "*": "allow", [pattern]: "deny" } }, { options }).action(tool, input)).toBe("deny");
    expect(policyOf({ mcp: { "*": "allow", unrelated: "deny" } }, { options }).action(tool, input)).toBe("allow");
  });

  test("any allow implies looking around, unless a rule matches", () => {
    const { action } = policyOf({ mcp: { "exa:search": "allow" } });
    expect([action("mcp", {}), action("mcp", { tool: "mcp_list" })]).toEqual(["allow", "ask"]);
    expect(policyOf({ mcp: { "*": "ask", "exa:search": "allow" } }).action("mcp", {})).toBe("ask");
  });

  test("a top-level mcp__ key is a final mcp rule", () => {
    expect(policyOf({ mcp__a__b: "deny", mcp: "allow" }).action("mcp__a__b", {})).toBe("deny");
  });

  test.each([
    ["mcp__fs__read", { path: ".env" }],
    ["mcp__fs__read", { paths: ["a", ' ".env" '] }],
    ["mcp", { tool: "read", arguments: { path: "$HOME/app/.env" } }],
    ["mcp", { tool: "read", args: '{"path": ".env"}' }],
    ["other_tool", { file_path: "@.env" }],
  ])("path rules reach %s %j", (tool, input) => {
    expect(policyOf({ "*": "allow", path: { ".env": "deny" } }).action(tool, input)).toBe("deny");
  });
});

test("a skill's rule covers its files", () => {
  const skills = ["deploy", "deploy/docs"].map((name) => ({ name, path: `/home/u/app/s/${name}/SKILL.md` }));
  const { action, bash } = policyOf({ "*": "allow", skill: { deploy: "deny" } }, { options: { skills } });
  expect([action("skill", "deploy"), action("read", "s/deploy/run.sh"), bash("cat s/deploy/SKILL.md")]).toEqual([
    "deny",
    "deny",
    "deny",
  ]);
  expect([action("read", "s/deploy/docs/a"), action("read", "s/other")]).toEqual(["allow", "allow"]);
});

describe("the policy's own files, under yolo with everything allowed and approved", () => {
  const world = {
    settings: { yoloMode: true },
    files: ["/home/u/dots/pi.json"],
    symlinks: {
      "/home/u/.pi/agent/extensions/pi-permission-system/config.json": "/home/u/dots/pi.json",
      "/home/u/app/l": "/home/u/.pi",
    },
    options: { autoApprove: true, approvals: [{ surface: "path", pattern: "*" }], policyFiles: ["/opt/pi-permit"] },
  };
  const { action, bash } = policyOf({ "*": "allow", path: { "*": "allow", [`${FOLDER}/*`]: "allow" } }, world);

  test.each([
    ...["config.local.json", "approvals.json"].map((name) => `${FOLDER}/${name}`),
    ...["settings.json", "trust.json", "agents/a.md", "sessions/permission-forwarding/a"].map(
      (name) => `~/.pi/agent/${name}`,
    ),
    ...[".pi/settings.json", ".pi/agents/a.md", "l/agent/trust.json", "~/dots/pi.json", "/opt/pi-permit/dist/pi.js"],
  ])("writing %s asks", (path) => {
    expect([action("write", path), action("edit", path), bash(`tee ${path}`), action("read", path)]).toEqual([
      "ask",
      "ask",
      "ask",
      "allow",
    ]);
  });

  test.each([
    "rm -r ~/.pi",
    "mv ~/dots ~/old",
    "cp -r new .pi",
    "cp trust.json ~/.pi/agent/",
    `ln -s ${FOLDER} x`,
    'echo > "$d/.pi/settings.json"',
  ])("%s asks", (command) => {
    expect(bash(command)).toBe("ask");
  });

  test.each(["rm -r .pi", "cp a ~/.pi/agent/", "mkdir -p ~/.pi/agent/themes", "ls ~/.pi"])("%s does not", (command) => {
    expect(bash(command)).toBe("allow");
  });

  test("only a trusted allow that names the file lifts it", () => {
    const named = { permission: { path: { ".pi/settings.json": "allow" } } };
    const answers = [true, false].map((trusted) =>
      policyOf({ "*": "allow" }, { sources: [source("project", named, trusted)] }).action("write", ".pi/settings.json"),
    );
    expect(answers).toEqual(["allow", "ask"]);
  });

  test.each(["darwin", "win32"])("another letter case asks on %s", (platform) => {
    expect(policyOf({ "*": "allow" }, { platform }).action("write", ".PI/Settings.json")).toBe("ask");
  });
});

test("yolo answers for an unreadable command only where nothing is denied", () => {
  const answers = (permission) =>
    ["$a", "git $a", "sudo a"].map(policyOf(permission, { settings: { yoloMode: true } }).bash);
  expect(answers({ bash: { "git push *": "ask" } })).toEqual(["allow", "allow", "allow"]);
  expect(answers({ bash: { "git push *": "deny" } })).toEqual(["ask", "ask", "allow"]);
  expect(answers({ path: { "*.env": "deny" } })).toEqual(["ask", "allow", "allow"]);
});
