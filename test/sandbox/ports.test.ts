// `sandbox.ports`, in a real sandbox.
import { exec } from "node:child_process";
import { once } from "node:events";
import { connect, createServer } from "node:net";
import { text } from "node:stream/consumers";
import { promisify } from "node:util";
import { expect, onTestFinished, test } from "vitest";
import { compilePolicy } from "../../src/agents/compile.js";
import { thisMachine } from "../../src/node/environment.js";
import { openSandbox } from "../../src/sandbox/sandbox.js";
import { echoServer, listen } from "../support/mock-server.js";
import { describeWith } from "../support/programs.js";
import { workspace } from "../support/workspace.js";

async function open(ports) {
  const { cwd, home, agentDir } = workspace();
  const policy = compilePolicy([], { ...thisMachine({ cwd, agentDir }), home });
  const settings = { ...policy.composition.settings.sandbox, ports };
  const sandbox = await openSandbox(policy.machine, settings);
  onTestFinished(sandbox.close);
  async function run(script) {
    const { command } = sandbox.launch({ script }, () => ({ profile: sandbox.profile(policy), settings }));
    return (await promisify(exec)(command, { shell: "bash" }).catch((failure) => failure)).stdout;
  }
  return { run, settings, sandbox };
}

async function freePort() {
  const { server, port } = await echoServer();
  await once(server.close(), "close");
  return port;
}

const canListen = (port) => listen(createServer(), "127.0.0.1", port).then(Boolean, () => false);
const PATIENT = { timeout: 20_000 };

describeWith(["bwrap", "bash"], "shared ports", () => {
  test("a server on the host is reached only while its port is named", async () => {
    const [{ port }, unnamed] = [await echoServer(), await echoServer()];
    const { run, settings } = await open([port]);
    const get = (at) => run(`curl -s localhost:${at}/x || echo failed`);
    expect([await get(port), await get(unnamed.port)]).toEqual(["GET /x", "failed\n"]);
    settings.ports = [unnamed.port];
    expect([await get(port), await get(unnamed.port)]).toEqual(["failed\n", "GET /x"]);
  });

  test("a server inside is reached from the host, and the port is ours only while it runs", async () => {
    const port = await freePort();
    const { run } = await open([port]);
    const serve = `require("net").createServer((s) => s.on("error", () => {}).end("hello")).listen(${port}, "127.0.0.1")`;
    await run(`${process.execPath} -e '${serve}' >/dev/null 2>&1 & echo $! >pid`);
    const greeting = () => text(connect(port, "127.0.0.1")).catch(String);
    await expect.poll(greeting, PATIENT).toBe("hello");
    expect(await Promise.all(Array.from({ length: 50 }, greeting))).toEqual(Array(50).fill("hello"));
    await run("kill $(<pid)");
    await expect.poll(() => canListen(port), PATIENT).toBe(true);
  });

  test("without a judge every host is refused, and the refusal is kept", async () => {
    const { run, sandbox } = await open([]);
    expect(await run("curl -s -w '%{http_code}' http://a.test/")).toMatch(/a\.test:80.*403$/s);
    expect(sandbox.refusalsSince(0)).toEqual([expect.stringContaining('{"a.test:80": "allow"}')]);
    expect(sandbox.refusalsSince(Date.now() + 1)).toEqual([]);
  });
});
