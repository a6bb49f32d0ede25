// The proxy by itself, between raw clients and mock servers. Every name leads to loopback.
import { once } from "node:events";
import { createServer as createHttpServer } from "node:http";
import { connect, createServer } from "node:net";
import { text } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";
import { promisify } from "node:util";
import { expect, onTestFinished, test, vi } from "vitest";
import { createProxy } from "../../src/sandbox/network/proxy.js";
import { trackSockets } from "../../src/sandbox/network/sockets.js";
import { echoServer, listen } from "../support/mock-server.js";

const ALLOWED = { isAllowed: true, onAddress: () => "allow" };

async function startProxy(parts = {}, halfClosedMs?: number) {
  const sockets = trackSockets(halfClosedMs);
  onTestFinished(sockets.close);
  const resolve = vi.fn(async () => [{ address: "127.0.0.1", family: 4 }]);
  const mayConnect = vi.fn(async (host) => (host === "no.test" ? { isAllowed: false, reason: "No." } : ALLOWED));
  const serve = createProxy({ mayConnect, resolve, env: {}, sockets, onRefusal() {}, ...parts });
  const server = sockets.serve(createServer(), serve);
  const port = await listen(server);
  const clients = promisify(server.getConnections.bind(server));
  function start(line, rest = "\r\n") {
    const client = connect({ port, host: "127.0.0.1", allowHalfOpen: halfClosedMs !== undefined });
    onTestFinished(() => void client.destroy());
    client.write(`${line} HTTP/1.1\r\nHost: other.test\r\nConnection: close\r\n${rest}`);
    return client;
  }
  return { resolve, mayConnect, clients, start, send: (line, rest?) => text(start(line, rest)) };
}

test("a request goes to the host in its URL, which is resolved once, without the proxy's headers", async () => {
  const [{ send, resolve, mayConnect }, { port, requests }] = [await startProxy(), await echoServer()];
  const rest = "Proxy-Authorization: x\r\nX-Kept: 1\r\nTransfer-Encoding: chunked\r\n\r\n2\r\nhi\r\n0\r\n\r\n";
  expect(await send(`POST http://A.test.:${port}/a/../b?c`, rest)).toMatch(/^HTTP\/1.1 200.*POST \/a\/..\/b\?c hi/s);
  expect(requests[0].headers).toMatchObject({ host: `a.test:${port}`, "x-kept": "1" });
  expect(requests[0].headers).not.toHaveProperty("proxy-authorization");
  expect([mayConnect.mock.calls, resolve.mock.calls]).toEqual([
    [["a.test", port, expect.any(AbortSignal)]],
    [["a.test"]],
  ]);
});

test("a tunnel carries early bytes, and a large answer after the client has finished", async () => {
  const large = "x".repeat(5_000_000);
  const server = createServer({ allowHalfOpen: true }, (socket) => {
    let heard = "";
    socket.on("data", (data) => (heard += data)).on("end", () => socket.end(large + heard));
  });
  const client = (await startProxy()).start(`CONNECT a.test:${await listen(server)}`, "\r\nearly ");
  await once(client, "data");
  const answer = await text(client.end("late"));
  expect([answer.length, answer.slice(-11)]).toEqual([large.length + 10, "xearly late"]);
});

test.each([
  ["GET http://no.test/", /^HTTP\/1.1 403.*no\.test:80\. No\..*"network": \{"no\.test:80": "allow"\}/s],
  ["CONNECT no.test:443", /^HTTP\/1.1 403.*no\.test:443\. No\..*"network": \{"no\.test": "allow"\}/s],
  ...[
    "GET /",
    "GET ftp://a.test/",
    "GET http://a.test@no.test/",
    "GET http:///",
    "CONNECT a.test:0",
    "CONNECT a.test:99999",
    "CONNECT *.test:1",
    "CONNECT 1.2.3.4.5:1",
    "nonsense",
  ].map((line) => [line, /^HTTP\/1.1 400/]),
])("%s is turned down before any look-up", async (line, expected) => {
  const { send, resolve } = await startProxy();
  expect(await send(line)).toMatch(expected);
  expect(resolve).not.toHaveBeenCalled();
});

test("a server that fails, or a name that does not resolve, is a 502 with the cause", async () => {
  const { send, resolve } = await startProxy();
  const port = await listen(createServer((socket) => socket.once("data", () => socket.resetAndDestroy())));
  expect(await send(`GET http://a.test:${port}/`)).toMatch(/^HTTP\/1.1 502.*ECONNRESET/s);
  expect(await send(`CONNECT a.test:${port}`, "\r\nhello")).toMatch(/^HTTP\/1.1 200/);
  resolve.mockRejectedValue(new Error("ENOTFOUND a.test"));
  expect(await send("CONNECT a.test:443")).toMatch(/^HTTP\/1.1 502.*ENOTFOUND/s);
});

test("clients may hang up while their connections are held", async () => {
  const held = [];
  const { start, send } = await startProxy({ mayConnect: () => new Promise((answer) => held.push(answer)) });
  const { port } = await echoServer();
  const clients = [start(`CONNECT a.test:${port}`), start(`GET http://a.test:${port}/`)];
  const patient = send(`GET http://a.test:${port}/patient`);
  await expect.poll(() => held.length).toBe(3);
  await Promise.all(clients.map((client) => once(client.resetAndDestroy(), "close")));
  for (const answer of held) answer(ALLOWED);
  expect(await patient).toContain("GET /patient");
});

test("the user's own proxy gets what is allowed, by name and with its password, except for NO_PROXY", async () => {
  const seen = [];
  const note = ({ url, headers }) => seen.push(`${url} ${atob(headers["proxy-authorization"].slice(6))}`);
  const upstream = createHttpServer((request, response) => note(request) && response.end("from upstream"));
  upstream.on("connect", (request, socket) => {
    note(request);
    socket.end(request.url === "a.test:443" ? "HTTP/1.1 200 OK\r\n\r\ngreeting" : "HTTP/1.1 407 No\r\n\r\n");
  });
  const url = `http://me:p%40ss@127.0.0.1:${await listen(upstream)}`;
  const { send, resolve } = await startProxy({ env: { http_proxy: url, HTTPS_PROXY: url, no_proxy: "near.test" } });
  expect(await send(`GET http://near.test:${(await echoServer()).port}/direct`)).toContain("GET /direct");
  resolve.mockRejectedValue(new Error("ENOTFOUND"));
  expect(await send("GET http://a.test/x")).toContain("from upstream");
  expect(await send("CONNECT a.test:443")).toMatch(/^HTTP\/1.1 200.*greeting$/s);
  expect(await send("CONNECT b.test:443")).toMatch(/^HTTP\/1.1 502.*answered 407/s);
  expect(await send("CONNECT no.test:443")).toMatch(/^HTTP\/1.1 403/);
  expect(seen).toEqual(["http://a.test/x me:p@ss", "a.test:443 me:p@ss", "b.test:443 me:p@ss"]);
});

const UPGRADE = "Connection: Upgrade\r\nUpgrade: websocket\r\n\r\n";

test.each([
  ["a tunnel", "CONNECT a.test:1", "\r\n", ""],
  ["a tunnel with early bytes", "CONNECT a.test:1", "\r\n", "early"],
  ["a request", "GET http://a.test:1/", "\r\n", ""],
  ["an upload", "PUT http://a.test:1/", "Content-Length: 9000000\r\n\r\n", "x".repeat(3_000_000)],
  ["an upgrade", "GET http://a.test:1/", UPGRADE, ""],
])("the judge hears of it when %s is closed while it is held", async (_, line, rest, more) => {
  let signal: AbortSignal | undefined;
  function mayConnect(_host, _port, hungUp) {
    signal = hungUp;
    return once(hungUp, "abort").then(() => ({ isAllowed: false, reason: "Gone." }));
  }
  const { start, clients } = await startProxy({ mayConnect });
  const client = start(line, rest);
  await expect.poll(() => signal?.aborted).toBe(false);
  client.write(more, () => client.destroy());
  await expect.poll(() => signal?.aborted, { timeout: 10_000 }).toBe(true);
  await expect.poll(clients).toBe(0);
});

test.each(["client", "server"])("a tunnel that the %s has half closed lasts only while bytes pass", async (side) => {
  const { start, clients } = await startProxy({}, 500);
  const server = createServer({ allowHalfOpen: true });
  const client = start(`CONNECT a.test:${await listen(server)}`);
  const [[served]] = await Promise.all([once(server, "connection"), once(client, "data")]);
  const [finished, talking] = side === "client" ? [client, served] : [served, client];
  const heard = text(finished.end());
  for (const digit of "01234567") await sleep(100, talking.write(digit));
  expect(await heard).toBe("01234567");
  await expect.poll(clients).toBe(0);
  served.destroy();
});

test("a client that leaves is not kept for the user's proxy, which never answers", async () => {
  const upstream = createServer();
  const { start } = await startProxy({ env: { https_proxy: `127.0.0.1:${await listen(upstream)}` } }, 50);
  const client = start("CONNECT a.test:443");
  const [served] = await once(upstream, "connection");
  client.destroy();
  expect(await text(served)).toContain("CONNECT a.test:443");
});

test("the headers that Connection names are dropped both ways, but for a body's length", async () => {
  let seen = {};
  const server = createHttpServer(async (request, response) => {
    seen = { ...request.headers, body: await text(request) };
    response.writeHead(200, { Connection: "close, X-Hop", "x-hop": "1", "X-Kept": "1" }).end();
  });
  const rest = "Connection: x-one ,X-Two, Content-Length\r\nX-One: 1\r\nx-two: 2\r\nContent-Length: 2\r\n\r\nhi";
  const answer = await (await startProxy()).send(`GET http://a.test:${await listen(server)}/`, rest);
  expect(seen).toEqual({ host: expect.any(String), connection: "close", "content-length": "2", body: "hi" });
  expect(answer.match(/x-\w+/gi)).toEqual(["X-Kept"]);
});

test("an upgrade carries bytes both ways, the first ones too", async () => {
  const server = createHttpServer().on("upgrade", ({ url, headers }, socket) => {
    const head = "HTTP/1.1 101 OK\r\nConnection: upgrade, x-hop\r\nX-Hop: 1\r\nUpgrade: websocket\r\nX-Kept: 1";
    socket.write(`${head}\r\n\r\n${url} ${headers.upgrade} `);
    socket.pipe(socket);
  });
  const client = (await startProxy()).start(`GET http://a.test:${await listen(server)}/chat`, `${UPGRADE}early `);
  await once(client, "readable");
  expect(await text(client.end("late"))).toBe(
    "HTTP/1.1 101 Switching Protocols\r\nConnection: Upgrade\r\nUpgrade: websocket\r\nX-Kept: 1\r\n\r\n/chat websocket early late",
  );
});

test("an upgrade that is not taken up is one ordinary request, and one to a refused host is none", async () => {
  const [{ send }, { port, requests }] = [await startProxy(), await echoServer()];
  const next = "GET http://no.test/ HTTP/1.1\r\nHost: no.test\r\n\r\n";
  expect(await send(`GET http://a.test:${port}/a`, UPGRADE + next)).toMatch(/^HTTP\/1.1 200.*\r\n\r\nGET \/a$/s);
  expect(await send(`POST http://a.test:${port}/b`, `Content-Length: 2\r\n${UPGRADE}hi`)).toContain("POST /b hi");
  expect(await send(`GET http://no.test:${port}/c`, UPGRADE)).toMatch(/^HTTP\/1.1 403/);
  expect(requests.map(({ url }) => url)).toEqual(["/a", "/b"]);
});
