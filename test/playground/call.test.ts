import { expect, test } from "vitest";
import { describeInBrowsers, eventually } from "./browser.js";

describeInBrowsers("trying a call", ({ revisit }) => {
  test("decides as you type, colours each part, and jumps to a rule by keyboard", async () => {
    const { page, decide, region } = await revisit();
    expect([await decide("git status"), await decide("git push"), await decide("cat .env")]).toEqual([
      "Allow",
      "Ask",
      "Deny",
    ]);
    await decide("npm i $(pwd) && cat .env");
    const parts = await page.locator("mark").evaluateAll((marks) => marks.map((m) => `${m.title}: ${m.textContent}`));
    expect(parts).toEqual(["Ask: npm i $(", "Allow: pwd", "Ask: )", "Allow: cat ", "Deny: .env"]);
    await region("Checks").getByRole("button", { name: "Deny" }).press("Enter");
    expect(await page.evaluate(() => String(getSelection()))).toBe('"*.env": "deny"');
  });

  test("takes another tool's input as JSON", async () => {
    const { page, decide } = await revisit();
    await page.getByLabel("Tool", { exact: true }).selectOption("other…");
    await page.getByLabel("Its name").fill("read_file");
    expect([await decide('{"path": ".env"}'), await decide('{"path": '), await decide("")]).toEqual([
      "Deny",
      "No answer",
      "Ask",
    ]);
  });

  test("Enter changes no answer, and Shift+Enter adds a line to a command", async () => {
    const { page, use, decide, decision } = await revisit();
    const value = page.getByLabel("Command or path");
    await use("read");
    await decide(".env");
    await value.press("Enter");
    expect([await value.inputValue(), await decision()]).toEqual([".env", "Deny"]);
    expect([await decide(" .env\n"), await decide("a\n.env"), await decide("")]).toEqual([
      "Deny",
      "No answer",
      "No answer",
    ]);
    await use("bash");
    await decide("ls");
    await value.press("Shift+Enter");
    await page.keyboard.type("cat .env");
    expect([await value.inputValue(), await decision()]).toEqual(["ls\ncat .env", "Deny"]);
  });

  test("every tool takes its input as JSON, and braces that are no JSON stay text", async () => {
    const { write, use, decide } = await revisit();
    await write({ permission: { "*": "allow", path: { "*.env": "deny" }, skill: { deploy: "deny" } } });
    for (const [tool, text, answer] of [
      ["read", '{"path": ".env"}', "Deny"],
      ["write", ' { "path": ".env", "content": "a" }', "Deny"],
      ["edit", '{"path": ".env", "edits": []}', "Deny"],
      ["edit", "{path: '.env'}", "No answer"],
      ["read", "{{name}}/.env", "Deny"],
      ["skill", '{"name": "deploy"}', "Deny"],
      ["bash", '{"command": "cat .env"}', "Deny"],
      ["bash", '{"command": "cat .env', "No answer"],
      ["bash", "{ cat .env; }", "Deny"],
    ]) {
      await use(tool);
      expect([text, await decide(text)]).toEqual([text, answer]);
    }
  });

  test("each tool has examples that can be chosen, and what was typed outlasts a change of tool", async () => {
    const { page, use, decide, decision } = await revisit();
    const value = page.getByLabel("Command or path");
    for (const tool of ["powershell", "read", "grep", "network", "mcp", "skill", "web_fetch", "bash"]) {
      await use(tool);
      const examples = page.locator("#value-hint button");
      expect(await examples.allTextContents()).toContain(await value.inputValue());
      await examples.last().click();
      expect(await value.inputValue()).toBe(await examples.last().textContent());
      expect(await decision()).not.toBe("No answer");
    }
    await decide("mine.txt");
    await use("read");
    expect(await value.inputValue()).toBe("mine.txt");
  });

  test("shows an MCP call's names, marks the one that matched, and takes the servers' names", async () => {
    const { page, write, use, decide, decision, text } = await revisit();
    await write({ permission: { "*": "allow", mcp: { "my-hub:delete_*": "deny" } } });
    await use("mcp");
    expect(await decide("my_hub_delete_repo")).toBe("Allow");
    expect(await text("#notes")).toContain("server is not known");
    await page.getByLabel("MCP servers").pressSequentially("db, my-hub");
    expect([await decision(), await text(".names strong")]).toEqual(["Deny", "my-hub:delete_repo"]);
    expect(await text(".names")).toContain("mcp_call");
  });

  test("all platforms share the pretend disk, and each keeps its own directories", async () => {
    const { page, decide, decision, text, unfold } = await revisit();
    expect(await decide("cat notes.txt")).toBe("Allow");
    await unfold("machine");
    for (const arrow of [" -> ", "→", " => "]) {
      await page.getByLabel("Pretend files").fill(`notes.txt${arrow}~/.ssh/config`);
      expect(await decision()).toBe("Deny");
    }
    await page.getByLabel("Home").fill("/home/ann");
    await page.getByLabel("Windows").check();
    expect([await decision(), await decide("cat A.ENV")]).toEqual(["Deny", "Deny"]);
    expect(await page.locator(".folded dd").allTextContents()).toEqual(["*.env", "c:/users/user/project/a.env"]);
    await page.getByLabel("Pretend files").fill("C:\\data\\a.txt\nb ->");
    expect(await text("#disk-faults")).toMatch(/^Line 2 [^.]*\.$/);
    await page.getByLabel("Linux").check();
    expect(await text("#disk-faults")).toContain("Line 1 is left out: it is a Windows path");
    expect([await decision(), await page.getByLabel("Home").inputValue()]).toEqual(["Allow", "/home/ann"]);
    await page.getByLabel("Home").fill("nowhere");
    expect(await text("#verdict")).toMatch(/No answer.*home must be an absolute/s);
  });

  test("of many checks, the deciding one comes first and all can be seen", async () => {
    const { decide, region, press } = await revisit();
    await decide(`${Array.from({ length: 150 }, (_, n) => `echo ${n}`).join("; ")}; cat .env`);
    const rows = region("Checks").locator(".row");
    expect(await rows.first().innerText()).toMatch(/Deny.*\.env/s);
    await press("… and 52 more");
    expect(await rows.count()).toBe(152);
  });

  test("the mode switch lifts and denies as in Pi, but never a locked ask", async () => {
    const { page, write, decide, text } = await revisit();
    const config = { extends: ["starter", "guardrails"], defaultMode: "edits" };
    await write(config);
    const answers = {};
    for (const mode of ["default", "ask", "plan", "auto"]) {
      await page.getByLabel("Mode").selectOption({ label: mode });
      answers[mode] = [await decide("mkdir a"), await decide("make"), await decide("git push -f")].join();
    }
    expect(answers).toEqual({
      default: "Allow,Ask,Ask",
      ask: "Ask,Ask,Ask",
      plan: "Deny,Ask,Deny",
      auto: "Allow,Allow,Ask",
    });
    expect(await text("#meaning")).toContain("each time");
    await write({ ...config, allowAutoMode: false });
    expect([await decide("make"), await text("#notes")]).toEqual(["Ask", expect.stringContaining("allowAutoMode")]);
  });

  test("shows effects, says where they are unknown, and opens the preset that decided", async () => {
    const { page, write, decide, text, region } = await revisit();
    await write({ extends: ["guardrails"], permission: { "*": "allow" } });
    expect(await decide("./wipe.sh")).toBe("Allow");
    expect(await text("#checks")).toMatch(/effects unknown.*"@destructive" may miss it/s);
    await decide("git push origin +main");
    expect(await page.locator(".effect").allTextContents()).toEqual(["@remote-write", "@destructive"]);
    await region("Checks").getByRole("button").click();
    expect(await text("#viewer-heading")).toBe("guardrails preset");
    await eventually(() => page.evaluate(() => String(getSelection()))).toMatch(/^"@destructive": .*"locked": true/);
    await page.keyboard.type("x");
    expect(await text("#viewer")).toContain('"@destructive"');
  });

  test("lists the files and hosts that a call reaches, and says when the disk could change the answer", async () => {
    const { decide, text, unfold, region } = await revisit();
    expect(await decide("grep -r KEY .")).toBe("Deny");
    expect(await text("#notes")).toContain("--exclude=.env");
    await decide("grep -r --include='*.ts' KEY . > out.txt; curl https://example.com/a");
    await unfold("reach");
    expect(await region("Reaches").locator("code").allTextContents()).toEqual(
      expect.arrayContaining(["~/project/src/main.ts", "~/project/out.txt", "example.com"]),
    );
    expect(await text("#reached")).not.toContain("README");
    expect([await decide("grep -r KEY lib"), await text("#notes")]).toEqual([
      "Allow",
      expect.stringContaining("walks"),
    ]);
  });

  test("says when a name would be denied if it were a directory", async () => {
    const { page, write, use, decide, decision, text, unfold } = await revisit();
    await write({ permission: { "*": "allow", path: { "vault/*": "deny" } } });
    await use("grep");
    expect([await decide("docs"), await text("#notes")]).toEqual(["Allow", ""]);
    expect(await decide("vault")).toBe("Allow");
    expect(await text("#notes")).toContain("add ~/project/vault/ under Machine");
    await unfold("machine");
    await page.getByLabel("Pretend files").fill("~/project/vault/");
    expect(await decision()).toBe("Deny");
  });

  test("the sandbox lifts asks only where it can run, and lists what it enforces", async () => {
    const { page, write, decide, decision, text, unfold } = await revisit();
    expect(await decide("npm test")).toBe("Ask");
    await unfold("sandbox");
    await eventually(() => text("#profile")).toMatch(/Writable:\s+~\/project.*opening fails:\s+~\/project\/\.env/s);
    await page.getByLabel("Try commands in the sandbox").check();
    expect([await decision(), await decide("git push")]).toEqual(["Allow", "Ask"]);
    expect(await text("#notes")).toContain("outside the sandbox");
    await page.getByLabel("Windows").check();
    expect([await decide("npm test"), await text("#notes")]).toEqual(["Ask", expect.stringContaining("WSL 2")]);
    await write({ extends: ["starter"], sandbox: { required: true } });
    expect(await decide("ls")).toBe("Deny");
    await page.getByLabel("Linux").check();
    expect(await decide("npm test")).toBe("Allow");
    await unfold("machine");
    await page.getByLabel("Working directory").fill("/home/user");
    expect([await decision(), await text("#notes")]).toEqual(["Deny", expect.stringContaining("holds the home")]);
  });
});
