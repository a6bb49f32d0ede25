import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { bash, gated, outcomes } from "../support/gated.js";
import { describePi } from "../support/programs.js";
import { ROOT } from "../support/workspace.js";

const PERMISSION = {
  "*": "allow",
  write: "ask",
  edit: "deny",
  fetch: "ask",
  external_directory: "ask",
  path: { "*.env": "deny" },
  bash: { "*": "ask", "ls *": "allow", "touch *": "deny" },
};

/** Reports everything that it sees through `notify`, as JSON. */
const EXTENSION = `
import * as service from ${JSON.stringify(join(ROOT, "dist/service.mjs"))};
export default (pi) => {
  let ui;
  const say = (kind, data) => ui?.notify(JSON.stringify([kind, data]));
  pi.on("session_start", (_, ctx) => { ui = ctx.ui; });
  pi.registerTool({ name: "fetch", label: "f", description: "f", parameters: { type: "object", properties: { to: { type: "string" } } },
    execute: async () => ({ content: [{ type: "text", text: "fetched" }] }) });
  for (const channel of [service.PERMISSIONS_UI_PROMPT_CHANNEL, service.PERMISSIONS_DECISION_CHANNEL]) {
    pi.events.on(channel, (event) => { say(channel, event); event.result = "allow"; throw new Error("listener"); });
  }
  let registered = false;
  pi.events.on(service.PERMISSIONS_READY_CHANNEL, ({ sessionId }) => {
    const api = service.getPermissionsService(sessionId);
    say("query", [api === service.getPermissionsService(), api.checkPermission("bash", "ls && /bin/touch a"), api.checkPermission("path", "./.env").state,
      api.getToolPermission("bash"), api.isToolFullyDenied("edit"), api.isToolFullyDenied("bash")]);
    if (registered) return;
    registered = true;
    api.registerToolAccessExtractor("fetch", (input) => input.to);
    api.registerToolInputFormatter("fetch", (input) => "PREVIEW " + input.to);
    api.registerAuthorizer("unlisted", () => ({ kind: "allow" }));
    api.registerAuthorizer("second", ({ toolName }) => ({ kind: toolName === "fetch" ? "defer" : "allow" }));
    api.registerAuthorizer("first", async ({ command, sessionApproval }) => {
      say("link", command);
      say("grants", sessionApproval?.grants);
      if (command === "whoami") throw new Error("boom");
      return command === "id" ? { kind: "deny", reason: "No ids." } : command === "pwd" ? { kind: "allow_units", units: ["pwd"] } : { kind: "defer" };
    });
  });
};`;

const heard = ({ notifications }, kind) =>
  notifications.flatMap(({ message }) => (message?.startsWith(`["${kind}"`) ? [JSON.parse(message)[1]] : []));

describePi("another extension", () => {
  test("queries the service, hears the events and answers through a link", async () => {
    const { space, run } = gated({ authorizerChain: ["absent", "first", "second"], permission: PERMISSION });
    const write = (path) => ({ tool: "write", input: { path, content: "{}" } });
    const fetch = (to) => ({ tool: "fetch", input: { to } });
    const calls = [
      bash("ls"),
      bash("touch a"),
      bash("echo a"),
      bash("pwd"),
      bash("id"),
      bash("whoami"),
      bash("cat /etc/hosts"),
      write(space.projectConfig),
      fetch(".env"),
      fetch("a"),
    ];
    const result = await run({ extensions: [space.write("../other.mjs", EXTENSION)], calls });
    const decisions = heard(result, "permissions:decision");
    expect(decisions.map(({ resolution }) => resolution)).toEqual([
      ...["policy_allow", "policy_deny", "authorizer_allowed", "authorizer_allowed", "authorizer_denied", "gate_error"],
      ...["user_denied", "user_denied", "policy_deny", "user_denied"],
    ]);
    expect(outcomes(result)).toEqual(["ran", "blocked", "ran", "ran", ...Array(6).fill("blocked")]);
    expect(result.calls[4].text).toContain("No ids.");
    expect(heard(result, "link").slice(0, 2)).toEqual(["echo a", "pwd"]);
    expect(heard(result, "grants")[0]).toEqual([{ surface: "bash", pattern: "echo *" }]);
    expect(heard(result, "query")).toMatchObject([
      [true, { state: "deny", matchedPattern: "touch *", origin: "global" }, "deny", "ask", true, false],
    ]);
    expect(heard(result, "permissions:ui_prompt")).toMatchObject([
      {
        requestId: decisions[6].requestId,
        surface: "bash",
        value: "cat /etc/hosts",
        request: { surface: "external_directory" },
        forwarding: null,
      },
      { requestId: decisions[7].requestId, surface: "write" },
      { requestId: decisions[9].requestId, surface: "fetch" },
    ]);
    expect(result.dialogs[2].title).toContain("PREVIEW a");
    expect(result.notifications.filter(({ message }) => message?.includes('"absent"'))).toHaveLength(1);
  });

  test("that is the example in the docs approves its command alone", async () => {
    const { space, run } = gated({ authorizerChain: ["tests"], permission: PERMISSION });
    const [, example] = /^```ts\n(.*?)^```/ms.exec(readFileSync(join(ROOT, "docs/extensions.md"), "utf8"));
    const source = example.replace('"pi-permit/service"', JSON.stringify(join(ROOT, "dist/service.mjs")));
    space.write("package.json", { scripts: { test: "true" } });
    const calls = [bash("npm test"), bash("npm test -h")];
    const env = { npm_config_update_notifier: "false" };
    const result = await run({ extensions: [space.write("../example.ts", source)], calls, env });
    expect([outcomes(result), result.dialogs.length]).toEqual([["ran", "blocked"], 1]);
  });

  test("may refuse what auto-approve would allow", async () => {
    const { space, run } = gated({ authorizerChain: ["first"], permission: PERMISSION });
    const result = await run({
      extensions: [space.write("../other.mjs", EXTENSION)],
      args: ["--auto-approve"],
      calls: [bash("id"), bash("echo a")],
    });
    expect([outcomes(result), result.dialogs]).toEqual([["blocked", "ran"], []]);
  });

  test("that is pi-subagents is pointed out until its children are set to load us", async () => {
    const { space, run } = gated({ permission: PERMISSION });
    const tool =
      'export default (pi) => pi.registerTool({ name: "subagent", label: "s", description: "s", parameters: { type: "object" }, execute() {} });';
    const extensions = [space.write("../pi-subagents/index.mjs", tool)];
    const [{ message }] = (await run({ extensions })).notifications;
    space.write(join(space.agentDir, "settings.json"), `{${message.slice(message.indexOf('"subagents"'))}}`);
    expect([message, (await run({ extensions })).notifications]).toEqual([expect.stringContaining("not checked"), []]);
  });

  test("that is the incumbent is pointed out once", async () => {
    const { space, run } = gated({ permission: PERMISSION });
    const incumbent = space.write(
      "../incumbent.mjs",
      'export default (pi) => pi.registerCommand("permission-system", { handler() {} });',
    );
    const { notifications } = await run({ extensions: [incumbent], calls: [bash("ls"), bash("ls")] });
    expect(notifications.map(({ message }) => message)).toEqual([
      expect.stringContaining("pi remove npm:@gotgenes/pi-permission-system"),
    ]);
  });
});
