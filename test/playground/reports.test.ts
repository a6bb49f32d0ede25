import { expect, test } from "vitest";
import { describeInBrowsers, eventually } from "./browser.js";

const MAKE = { permission: { bash: { "make *": "deny" } } };

describeInBrowsers("tests and changes", ({ revisit }) => {
  test("adds a test, runs it live, and offers a witness of what an edit changed", async () => {
    const { page, write, decide, decision, press, text, region } = await revisit();
    await write(MAKE);
    await decide("make all");
    await press("Add as test");
    await eventually(() => text("#tests-summary")).toBe("1 passing");
    await write({ ...MAKE, tests: [{ tool: "bash", value: "make", expect: "allow" }] });
    await eventually(() => text("#tests")).toContain("expects allow but gets deny");
    await decide("ls");
    await region("Changes")
      .getByRole("button", { name: /Deny make bash/ })
      .click();
    expect([await page.getByLabel("Command or path").inputValue(), await decision()]).toEqual(["make", "Deny"]);
  });

  test("choosing a test tries the call that it ran", async () => {
    const { page, write, decision, region, reported, text } = await revisit();
    const tests = [
      { tool: "read", input: { offset: 3, path: ".env" }, expect: "deny" },
      { tool: "read", value: ".env\n", expect: "allow" },
      { tool: "read", value: '{"path": ".env"}', expect: "allow" },
      { tool: "bash", input: { command: "cat .env", timeout: 5 }, expect: "deny" },
      { tool: "skill", value: "/skill:deploy", expect: "allow" },
      { tool: "mcp", value: "mcp__hub__wipe", expect: "allow" },
      { tool: "mcp", input: {}, expect: "allow" },
      { tool: "mcp__hub__wipe", input: {}, expect: "deny" },
      { tool: "fetch", value: "https://a.example/.env", expect: "deny" },
      { tool: "sh", input: { cmd: "cat .env" }, expect: "deny" },
    ];
    const permission = { "*": "allow", path: { "*.env": "deny" }, skill: { deploy: "deny" }, mcp: { hub: "deny" } };
    await write({ permission, shellTools: { sh: { commandArgument: "cmd" } }, tests });
    await reported();
    expect(await text("#tests-summary")).toBe("10 passing");
    const answers = [];
    for (const row of await region("Tests").getByRole("button").all()) {
      await row.click();
      answers.push((await decision()).toLowerCase());
    }
    expect(answers).toEqual(tests.map((each) => each.expect));

    await page.getByLabel("Mode").selectOption("plan");
    await region("Tests").getByRole("button", { name: '{"tool":"mcp__hub__wipe"}' }).click();
    expect(await text("#notes")).toMatch(/As a test it gets Allow.*gets Ask.*plan mode is on/);
  });

  test("a test knows the MCP servers, and a double click adds one", async () => {
    const { page, write, use, decide, editor, reported, text } = await revisit();
    await write({ permission: { "*": "allow", mcp: { github: "deny" } } });
    await use("mcp");
    await page.getByLabel("MCP servers").fill("github");
    expect(await decide("github_delete_repo")).toBe("Deny");
    await page.getByRole("button", { name: "Add as test" }).dblclick();
    await reported();
    expect(await text("#tests-summary")).toBe("1 passing");
    expect(await editor.innerText()).toContain('"value": "github_delete_repo", "expect": "deny"');
    await page.getByLabel("MCP servers").fill("");
    await eventually(() => text("#tests-summary")).toBe("1 of 1 failing");
  });

  test("no answer but the one on the page is pinned unasked", async () => {
    const { page, write, decide, press, editor, text } = await revisit();
    await write({ permission: { bash: "allow" } });
    await page.getByLabel("Mode").selectOption("plan");
    expect(await decide("mkdir a")).toBe("Deny");
    await press("Add as test");
    expect(await editor.innerText()).not.toContain("tests");
    await press("Add a test that expects allow");
    await eventually(() => text("#tests-summary")).toBe("1 passing");
  });

  test("with a broken config no test is added or run, and none is said to be missing", async () => {
    const { write, press, editor, reported, text } = await revisit();
    for (const config of ['{"permission": {"bash": "alow"}}', '{"permission": {"bash": "allow"}']) {
      await write(config);
      await press("Add as test");
      expect(await text(".notice.error")).toContain("The config has errors");
      await reported();
      expect([await editor.innerText(), await text("#tests-summary")]).toEqual([config, "Not run"]);
    }
    await write({ ...MAKE, tests: [{ tool: "bash", value: "make" }] });
    await eventually(() => text("#tests-summary")).toBe("1 cannot run");
  });

  test("Changes lists a loosened setting with the loosened rules, then the rest and removed tests", async () => {
    const { write, example, decision, region, reported, text } = await revisit();
    await example("In the sandbox");
    await write({ extends: ["starter"], permission: { external_directory: "deny", skill: "allow" } });
    await reported();
    const rows = (await region("Changes").locator(".row").allInnerTexts()).map((row) => row.replace(/\s+/g, " "));
    const loosened = rows.filter((row) => row.includes("loosened"));
    expect(rows.slice(0, loosened.length)).toEqual(loosened);
    expect(loosened.join()).toMatch(/sandbox.enabled: true → false.*skill, loosened/);
    expect(await text("#changes-summary")).toBe(`${rows.length} changes, ${loosened.length} loosened`);
    expect(rows.at(-1)).toContain("cat .env bash, no longer expects deny");
    await region("Changes").getByRole("button", { name: "external_directory" }).first().click();
    expect(await decision()).toBe("Deny");
  });

  test("Changes lists what differs only in the sandbox", async () => {
    const { page, write, decision, region, reported } = await revisit();
    const confined = (bash) => ({ sandbox: { enabled: true }, permission: { bash } });
    const buffer = Buffer.from(JSON.stringify(confined({ "*": "ask", "make *": "ask" })));
    await page.locator("#open-file").setInputFiles({ name: "team.json", mimeType: "application/json", buffer });
    await page.getByRole("heading", { name: "team.json" }).waitFor();
    await write(confined({ "*": "ask" }));
    await reported();
    await region("Changes")
      .getByRole("button", { name: /make.*loosened.*in the sandbox/ })
      .click();
    expect(await decision()).toBe("Allow");
  });

  test("says why a file that a config extends is missing", async () => {
    const { write, text } = await revisit();
    await write({ extends: ["./team.json"] });
    await eventually(() => text("#problems")).toContain("This page cannot read files");
  });
});
