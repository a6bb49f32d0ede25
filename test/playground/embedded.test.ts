import { chmodSync, existsSync, readFileSync, statSync, symlinkSync } from "node:fs";
import { dirname, join } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";
import { gunzipSync } from "node:zlib";
import { expect, test } from "vitest";
import { cli } from "../support/cli.js";
import { gated } from "../support/gated.js";
import { describePi, describeWith } from "../support/programs.js";
import { type Workspace, workspace } from "../support/workspace.js";
import { eventually, PAGE, useChromium } from "./browser.js";

const MAKE = { permission: { bash: { "make *": "deny" } } };
const modeOf = (path: string) => statSync(path).mode & 0o777;

/** A browser that only notes the address that it is given. */
function pretendBrowser(space: Workspace) {
  const script = space.write(join(space.root, "my browser"), '#!/bin/sh\nprintf %s "$1" > "$0.log"\n');
  chmodSync(script, 0o755);
  return {
    env: { BROWSER: script, TMPDIR: space.root },
    opened: () => fileURLToPath(readFileSync(`${script}.log`, "utf8")),
  };
}

function writePage(space: Workspace, ...flags: string[]): string {
  expect(cli(space, ["playground", "--out", "page.html", ...flags]).status).toBe(0);
  return pathToFileURL(join(space.cwd, "page.html")).href;
}

/** The fragment in the open Share dialog. */
async function sharedLink(page): Promise<string> {
  const link = () => page.getByRole("textbox", { name: "Link" }).inputValue();
  await eventually(link).toContain("#v2.");
  return new URL(await link()).hash;
}

const unpacked = (fragment: string): string => String(gunzipSync(Buffer.from(fragment.slice(4), "base64url")));

describeWith(["bash"], "pi-permit playground", () => {
  test("opens a page that only its owner can read, or says where it is", () => {
    const space = workspace();
    const { env, opened } = pretendBrowser(space);
    expect(cli(space, ["playground"], { env }).stdout).toBe(`Opened ${opened()}\n`);
    expect([modeOf(opened()), modeOf(dirname(opened()))]).toEqual([0o600, 0o700]);
    const { status, stdout } = cli(space, ["playground"], { env: { ...env, BROWSER: "false:./missing" } });
    expect([status, existsSync(stdout.replace("No browser could be started. Open ", "").trim())]).toEqual([0, true]);
  });

  test("--out only writes, and replaces nothing but a playground page", () => {
    const space = workspace();
    const { env, opened } = pretendBrowser(space);
    const config = space.write(space.globalConfig, "{}");
    symlinkSync(config, join(space.cwd, "link.html"));
    const names = [config, "link.html", "new.json", "page.html", "page.html"];
    expect(names.map((name) => cli(space, ["playground", "--out", name], { env }).status)).toEqual([2, 2, 2, 0, 0]);
    expect(readFileSync(config, "utf8")).toBe("{}");
    expect(opened).toThrow("ENOENT");
  });
});

describePi("/permissions playground", () => {
  test("opens the policy in force", async () => {
    const { space, run } = gated(MAKE);
    const { env, opened } = pretendBrowser(space);
    const { notifications } = await run({ env, before: ["/permissions playground"] });
    expect(notifications.at(-1).message).toContain(`Opened ${opened()}`);
    expect(readFileSync(opened(), "utf8")).toContain("make *");
  });
});

describeWith(["chromium"], "a page that holds the user's config", () => {
  const { revisit } = useChromium();

  test("markup in a config stays text", async () => {
    const space = workspace();
    const reason = "</script><!-- <script> <img id=made src=x> $& $'";
    space.write(space.globalConfig, { permission: { bash: { "make *": { action: "deny", reason } } } });
    const { page, decide, text } = await revisit(writePage(space));
    expect(await decide("make '<b id=made>'")).toBe("Deny");
    expect(await text("#checks")).toContain(reason);
    expect(await page.locator("#made").count()).toBe(0);
  });

  test("every source counts as in Pi, and a link holds only what was asked for", async () => {
    const space = workspace();
    space.write(space.globalConfig, MAKE);
    space.write(join(space.globalConfig, "../approvals.json"), {
      version: 1,
      everywhere: [{ surface: "bash", pattern: "whoami" }],
    });
    space.write(space.projectConfig, { permission: { bash: { "make *": "allow", "cargo *": "deny" } } });
    space.write(join(space.agentDir, "agents", "scout.md"), "---\npermission:\n  bash:\n    uptime: allow\n---\n");
    const { page, decide, text, region, press } = await revisit(writePage(space, "--agent", "scout"));
    const answers = [await decide("make"), await decide("whoami"), await decide("uptime"), await decide("cargo run")];
    expect(answers).toEqual(["Deny", "Allow", "Allow", "Deny"]);
    expect(await text("#origin")).toContain(space.globalConfig);
    await region("Checks").getByRole("button").click();
    expect(await text("#origin")).toContain(`${space.projectConfig} (project, untrusted`);

    await press("Share");
    const shared = async () => unpacked(await sharedLink(page));
    const secrets = [space.home, "whoami", "uptime"];
    expect(await shared()).toContain("cargo *");
    for (const secret of secrets) expect(await shared()).not.toContain(secret);
    for (const box of await page.getByRole("checkbox").all()) await box.check();
    for (const secret of secrets) expect(await shared()).toContain(secret);
  });

  test("a link carries the files that the config extends, and says when its answer is another", async () => {
    const space = workspace();
    const beside = (name: string, config: object) => space.write(join(space.globalConfig, "..", name), config);
    space.write(space.globalConfig, { extends: ["./team.json", "./private.json"] });
    beside("team.json", { extends: ["./base.json"] });
    beside("base.json", MAKE);
    beside("private.json", { permission: { bash: { "moonshot *": "deny" } } });
    space.write(space.projectConfig, { permission: { bash: { "cargo *": "deny" } } });
    const { page, write, decide, text, press, newTab } = await revisit(writePage(space));
    await write({ extends: ["./team.json"] });
    expect(await decide("make")).toBe("Deny");
    await press("Share");
    const link = await sharedLink(page);
    for (const secret of [space.home, "moonshot", "private", "cargo"]) expect(unpacked(link)).not.toContain(secret);
    const receiver = await newTab(PAGE + link);
    await eventually(() => receiver.text("#title")).toBe("Shared link");
    expect(await receiver.decision()).toBe("Deny");

    await page.bringToFront();
    expect(await text("#share-answer")).toBe("");
    await page.getByLabel("Include the files that it extends: ./team.json, ./base.json").uncheck();
    expect(unpacked(await sharedLink(page))).not.toContain("make *");
    expect(await text("#share-answer")).toContain("gets Ask, not Deny");
    await press("Close");
    await decide("cargo run");
    await press("Share");
    expect(await text("#share-answer")).toContain("gets Ask, not Deny");
    await page.getByLabel("Include the other files").check();
    expect(await text("#share-answer")).toBe("");
  });

  test("it holds the file's line ends and byte order mark, and an example keeps its machine private", async () => {
    const space = workspace();
    const file = `\ufeff${JSON.stringify(MAKE, null, 2).replaceAll("\n", "\r\n")}`;
    space.write(space.globalConfig, file);
    const { page, editor, decide, press, example } = await revisit(writePage(space));
    await editor.press("ControlOrMeta+End");
    await editor.press("Enter");
    expect(await decide("make")).toBe("Deny");
    await press("Share");
    expect(JSON.parse(unpacked(await sharedLink(page))).sources[0].text).toBe(`${file}\r\n`);
    await press("Close");
    await example("Read-only agent");
    expect(await page.locator("#home").inputValue()).toBe(space.home);
    await press("Share");
    expect(unpacked(await sharedLink(page))).not.toContain(space.home);
  });

  test("with no config it holds the starter policy", async () => {
    const { decide, text } = await revisit(writePage(workspace()));
    expect([await text("#title"), await decide("git status")]).toEqual(["starter policy", "Allow"]);
  });

  test("edits to an older version are offered, and do not replace the file", async () => {
    const space = workspace();
    space.write(space.globalConfig, MAKE);
    const { page, write, decide, press } = await revisit(writePage(space));
    await write({ permission: { bash: "allow" } });
    await page.reload();
    expect(await decide("make")).toBe("Allow");
    space.write(space.globalConfig, { permission: { bash: "ask" } });
    writePage(space);
    await page.reload();
    expect(await decide("make")).toBe("Ask");
    await press("Open those edits");
    expect(await decide("make")).toBe("Allow");
  });
});
