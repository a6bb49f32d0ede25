import { describe, expect, test } from "vitest";
import { compilePolicy } from "../../src/agents/compile.js";
import { isAlwaysDenied } from "../../src/policy/advice/always-denied.js";
import { hashed } from "../support/mock-mcp.js";
import { environmentOf, policyOf } from "../support/policy.js";

describe("MCP resources", () => {
  const options = { mcpServers: ["my-vault", "notes"] };
  const READ = "read_mcp_resource";

  test.each(["my-vault", "my_vault", "my-vault:*", "my-vault_*", "mcp__my_vault__*"])(
    "a deny on %s holds",
    (pattern) => {
      const { action } = policyOf({ "*": "allow", [READ]: "allow", mcp: { [pattern]: "deny" } }, { options });
      for (const tool of [READ, "list_mcp_resources", "list_mcp_resource_templates"])
        expect([" my-vault ", "", "notes"].map((server) => action(tool, { server }))).toEqual([
          "deny",
          "deny",
          "allow",
        ]);
    },
  );

  test.each([
    [{ mcp: { notes: "allow" } }, "allow"],
    [{ mcp: { other: "allow" } }, "ask"],
    [{ [READ]: "allow" }, "allow"],
    [{ [READ]: "deny", mcp: "allow" }, "deny"],
  ])("under %j a read gets %s", (permission, expected) => {
    expect(policyOf(permission, { options }).action(READ, { server: "notes", uri: "note://1" })).toBe(expected);
  });

  test.each([
    [{ "*": "allow", mcp: { notes: "deny" } }, false],
    [{ "*": "deny", mcp: { notes: "allow" } }, false],
    [{ "*": "deny" }, true],
  ])("under %j the list is hidden: %s", (permission, isHidden) => {
    const policy = compilePolicy([{ scope: "global", text: JSON.stringify({ permission }) }], environmentOf(), options);
    expect(isAlwaysDenied(policy, "list_mcp_resources")).toBe(isHidden);
  });
});

describe("hashed MCP names", () => {
  const START = "remove-every-note-that-was-written-before-the-given-date";
  const [LONG, TWIN] = [`${START}-for-good`, `${START}-dry-run`];
  const spellings = [
    LONG,
    `my-notes:${LONG}`,
    `my_notes_${LONG}`,
    `*:${LONG}`,
    `mcp__my_notes__${LONG.replaceAll("-", "_")}`,
  ];

  test.each(spellings)("%s names the tool, and not its twin", (pattern) => {
    for (const mcpServers of [["my-notes"], []]) {
      for (const [others, own] of [
        ["allow", "deny"],
        ["deny", "allow"],
      ]) {
        const { action } = policyOf({ mcp: { "*": others, [pattern]: own } }, { options: { mcpServers } });
        expect([LONG, TWIN].map((tool) => action(hashed("my-notes", tool), {}))).toEqual([own, others]);
      }
    }
  });

  test("a name that collides is matched without its hash, but an allow needs the hash to be right", () => {
    const deny = policyOf({ "*": "allow", mcp: { "*_all": "deny" } });
    const byKey = policyOf({ "*": "allow", "*_all": "deny" });
    for (const tool of ["wipe-all", "wipe/all"])
      expect([deny, byKey].map(({ action }) => action(hashed("s", tool), {}))).toEqual(["deny", "deny"]);
    const { action } = policyOf({ mcp: { "s:get": "allow" } });
    expect([action(hashed("s", "get"), {}), action("mcp__s__get_12345678", {})]).toEqual(["allow", "ask"]);
  });

  test("a rule on a server holds when the cut falls inside its name", () => {
    const { action } = policyOf({ "*": "allow", mcp: { [START]: "deny" } }, { options: { mcpServers: [START] } });
    expect(action(hashed(START, "get"), {})).toBe("deny");
  });

  test("a wildcard rule that goes past the cut asks", () => {
    const { action } = policyOf({ "*": "allow", mcp: { [`notes:${START}-for*`]: "deny" } });
    expect([LONG, `list-${LONG}`].map((tool) => action(hashed("notes", tool), {}))).toEqual(["ask", "allow"]);
  });
});

describe("files in the input", () => {
  const files = ["/home/u/app/.env", "/home/u/app/key"];
  const permission = {
    "*": "allow",
    external_directory: "ask",
    path: { "*.env": "deny", key: "deny", Paris: "deny", "sub/a": "deny" },
    path_write: { "*.lock": "deny" },
  };
  const { action, bash } = policyOf(permission, { files });

  test.each([
    ["mcp__x__export", { destination: "out/prod.env" }, "deny"],
    ["mcp__x__send", { sources: ["a", "key"] }, "deny"],
    ["rename", { from: "a", to: "Paris" }, "deny"],
    ["notebook", { outputPath: "Paris" }, "deny"],
    ["upload", { target_file: "/etc/a b" }, "ask"],
    ["book_trip", { destination: "Paris", to: "kim@example.env" }, "allow"],
    ["run_code", { source: "/* a */ process.env", target: "https://a.example/.env" }, "allow"],
    ["read_mcp_resource", { server: "s", uri: "file:///home/u/app/%2Eenv#a" }, "deny"],
    ["read_mcp_resource", { server: "s", uri: "file://.env" }, "deny"],
    ["read_mcp_resource", { server: "s", uri: "file:///home/u/app/a.lock" }, "allow"],
    ["browse", { url: "FILE:/home/u/app/x/../.env?a" }, "deny"],
    ["browse", { url: "file://localhost/etc/a" }, "ask"],
  ])("%s %j: %s", (tool, input, expected) => expect(action(tool, input)).toBe(expected));

  const patch = (body) => `*** Begin Patch\n${body}\n*** End Patch`;
  test.each([
    ["*** Add File: a.env\n+A=1", "deny"],
    ["*** Delete File: a.lock", "deny"],
    ["*** Update File: a\n*** Move to: .env\n@@\n-a\n+b", "deny"],
    ["*** Update File: .env\n*** Move to: a", "deny"],
    ["*** Add File: a\r\n+a\r\n  *** Update File: .env \r", "deny"],
    ["*** Add File: ../a\n+a", "ask"],
    ["*** Add File: a.md\n+*** Update File: .env", "allow"],
  ])("the patch %j: %s", (body, expected) => {
    const text = patch(body);
    expect([
      action("apply_patch", { input: text }),
      action("mcp__x__edit", { edits: [{ patch: text }] }),
      bash(`apply_patch <<'E'\n${text}\nE`),
      bash(`timeout 5 apply_patch '${text}'`),
    ]).toEqual(Array(4).fill(expected));
  });

  test("a patch starts from its own directory, is text to write, and asks where it cannot be seen", () => {
    const text = patch("*** Delete File: a");
    expect([action("apply_patch", { text, workdir: "sub" }), bash(`cd sub && apply_patch '${text}'`)]).toEqual([
      "deny",
      "deny",
    ]);
    expect(action("write", { path: "a.md", content: patch("*** Delete File: .env") })).toBe("allow");
    expect(["apply_patch < a.patch", 'apply_patch "$P"'].map(bash)).toEqual(["ask", "ask"]);
  });
});
