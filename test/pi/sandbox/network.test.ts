import { execFileSync } from "node:child_process";
import { createHash } from "node:crypto";
import { readdirSync, readFileSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { expect, test } from "vitest";
import { bash, gated } from "../../support/gated.js";
import { echoServer, listen, MOCK_HOST } from "../../support/mock-server.js";
import { openTui } from "../../support/open-tui.js";
import { describeWith, programPath } from "../../support/programs.js";
import { isLong, variants } from "../../support/runs.js";
import { NO_ANSWER } from "../../support/script.js";
import { asChildOf, withParent } from "../../support/subagent.js";
import { ROOT } from "../../support/workspace.js";

/** Commands get Pi's Node, whose `fetch` can use a proxy. It may lie in a folder that the sandbox hides. */
function confined(network = {}) {
  const external_directory_read = { [join(programPath("node22"), "../../*")]: "allow" };
  return gated({ extends: ["starter"], sandbox: { enabled: true }, permission: { network, external_directory_read } });
}

const texts = ({ calls }) => calls.map(({ text }) => text);

/** The host is named only inside the scripts, so that the proxy is the first to see it. */
async function withScripts(network?) {
  const { port, requests } = await echoServer(MOCK_HOST);
  const project = confined(network);
  const url = `http://${MOCK_HOST}:${port}`;
  project.space.write("curl.js", `process.stdout.write(require("child_process").execSync("curl -s ${url}/curl"))`);
  project.space.write(
    "fetch.js",
    `Promise.all([1, 2, 3].map((n) => fetch("${url}/" + n).then((r) => r.text()))).then((all) => console.log(all.join()))`,
  );
  project.space.write("leaves.sh", `curl -s -p ${url}/ & until [ -e asked ]; do sleep 0.05; done; kill $!; wait $!`);
  return { ...project, requests, address: `${MOCK_HOST}:${port}` };
}

function logOf({ agentDir }) {
  const file = readdirSync(agentDir, { recursive: true }).find((name) => name.endsWith(".jsonl"));
  const lines = readFileSync(join(agentDir, file), "utf8")
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));
  return lines.filter(({ source }) => source === "sandbox_proxy").map(({ event }) => event.split(".")[1]);
}

describeWith(["node22", "bash", "bwrap"], "the sandbox's network in Pi", () => {
  test("an unknown host makes one prompt, which holds the connections of fetch and covers curl's", async () => {
    const { run, space, requests, address } = await withScripts();
    const answer = () => {
      expect(requests).toEqual([]);
      return "Allow once";
    };
    const result = await run({ calls: [bash("node fetch.js", { answers: [answer] }), bash("node curl.js")] });
    expect(result.dialogs.map(({ title }) => title)).toEqual([expect.stringContaining(`connecting to ${address}`)]);
    expect(result.dialogs[0].title).toContain("Allow this connection from the sandbox?");
    expect(texts(result)).toEqual([expect.stringContaining("GET /1,GET /2,GET /3"), "GET /curl"]);
    expect(logOf(space)).toEqual(["waiting", "approved"]);
  });

  test("the prompt closes when its command has ended, and does not hold up the next one", async () => {
    const { run, space, requests } = await withScripts();
    const ignore = () => space.write("asked", "") && NO_ANSWER;
    const calls = [bash("sh leaves.sh", { answers: [ignore] }), bash("node curl.js", { answers: ["Allow once"] })];
    expect(texts(await run({ calls }))).toEqual([expect.stringContaining("stopped waiting"), "GET /curl"]);
    expect(requests).toHaveLength(1);
    expect(logOf(space)).toEqual(["waiting", expect.stringMatching(/denied|blocked|aborted/), "waiting", "approved"]);
  });

  test("a saved approval holds in a later run with no UI, which is refused without one", async () => {
    const { run, requests, address } = await withScripts();
    const calls = [bash("node curl.js")];
    const refused = await run({ mode: "json", calls });
    expect(texts(refused)[0]).toContain(`{"${address}": "allow"}`);
    expect([requests, refused.exitCode]).toEqual([[], 0]);
    await run({ calls, answers: [/^Always allow in this project/] });
    expect(texts(await run({ mode: "json", calls }))).toEqual(["GET /curl"]);
  });

  test("the model is told why a tunnel was refused, which the program does not show", async () => {
    const { run, space, address } = await withScripts();
    space.write("tunnel.sh", `curl -sS --proxytunnel http://${address}/`);
    const [text] = texts(await run({ mode: "json", calls: [bash("sh tunnel.sh")] }));
    expect(text.slice(text.indexOf("[sandbox]"))).toContain(`{"${address}": "allow"}`);
  });

  test.each(
    variants(1, [
      ["the user", {}, ["Deny"], "The user denied"],
      ["a rule", { [MOCK_HOST]: "deny" }, [], `network rule "${MOCK_HOST}"`],
    ]),
  )("%s can deny a host", async (_, network, answers, said) => {
    const { run, space, requests } = await withScripts(network);
    const result = await run({ calls: [bash("node curl.js")], answers });
    expect([texts(result)[0], result.dialogs.length, requests]).toEqual([
      expect.stringContaining(said),
      answers.length,
      [],
    ]);
    expect(logOf(space).at(-1)).toMatch(/denied|blocked/);
  });

  test("a subagent's host is put to its parent's user", async () => {
    const project = await withScripts();
    const child = (id) => project.run(asChildOf(id, [bash("node curl.js")]));
    const [parent, result] = await withParent(project, child, { answers: [/^Allow for this/] });
    expect(parent.dialogs.map(({ title }) => title)).toEqual([expect.stringMatching(/subagent.*connection.*127/s)]);
    expect(texts(result)).toEqual(["GET /curl"]);
  });

  test("npm ci and npm test work against a registry, with no prompt and no litter", async () => {
    const { space, run } = confined({ [MOCK_HOST]: "allow" });
    space.write(`${space.root}/package/package.json`, { name: "answer", version: "1.0.0" });
    space.write(`${space.root}/package/index.js`, "module.exports = 42;");
    const tarball = execFileSync("tar", ["-czC", space.root, "package"]);
    const registry = `http://${MOCK_HOST}:${await listen(
      createServer((_, response) => response.end(tarball)),
      MOCK_HOST,
    )}`;
    const manifest = { name: "app", dependencies: { answer: "1.0.0" } };
    const integrity = `sha512-${createHash("sha512").update(tarball).digest("base64")}`;
    const locked = { version: "1.0.0", resolved: `${registry}/answer/-/answer-1.0.0.tgz`, integrity };
    space.write("package.json", { ...manifest, scripts: { test: `node -p "'got ' + require('answer')"` } });
    space.write("package-lock.json", { lockfileVersion: 3, packages: { "": manifest, "node_modules/answer": locked } });
    // The user's own proxy setting leads nowhere from inside.
    const env = { npm_config_registry: registry, npm_config_proxy: "http://127.0.0.1:9" };
    const result = await run({ env, calls: [bash("npm ci"), bash("npm test")] });
    expect(result.dialogs).toEqual([]);
    expect(texts(result)).toEqual([expect.stringContaining("added 1 package"), expect.stringContaining("got 42")]);
    expect(readdirSync(space.cwd).sort()).toEqual(["node_modules", "package-lock.json", "package.json"]);
    expect(readdirSync(space.home).sort()).toEqual([".cache", ".pi", "app"]);
  });
});

describeWith(["node22", "bash", "bwrap", "tmux"], "the sandbox's network in Pi's terminal", () => {
  test.runIf(isLong)("a prompt whose command has ended gives the editor back", async () => {
    const { space } = await withScripts();
    const tui = await openTui({ ...space, extensions: [ROOT], calls: [bash("sh leaves.sh")] });
    await tui.waitFor(/scripted/);
    await tui.type("go");
    await tui.waitFor(/Allow this connection/);
    space.write("asked", "");
    await expect.poll(() => tui.screen(), { timeout: 20_000 }).not.toContain("Allow this connection");
    tui.keys("-l", "my next words");
    expect(await tui.waitFor(/my next words/)).not.toContain("Allow once");
  });
});
