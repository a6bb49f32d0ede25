// The proxy by itself, between raw clients and mock servers. Every name leads to loopback.
import { once } from "node:events";
import { createServer as createHttpServer } from "node:http";
import { connect, createServer } from "node:net";
import { text } from "node:stream/consumers";
import { expect, onTestFinished, test, vi } from "vitest";
import { createProxy } from "../../src/sandbox/network/proxy.js";
import { trackSockets } from "../../src/sandbox/network/sockets.js";
import { echoServer, listen } from "../support/mock-server.js";

const ALLOWED = { isAllowed: true, onAddress: () => "allow" };

async function startProxy(parts = {}) {
  const sockets = trackSockets();
  onTestFinished(sockets.close);
  const resolve = vi.fn(async () => [{ address: "127.0.0.1", family: 4 }]);
  const mayConnect = vi.fn(async (host) => (host === "no.test" ? { isAllowed: false, reason: "No." } : ALLOWED));
  const serve = createProxy({ mayConnect, resolve, env: {}, sockets, onRefusal() {}, ...parts });
  const port = await listen(sockets.serve(createServer(), serve));
  function start(line, rest = "\r\n") {
    const client = connect(port, "127.0.0.1");
    client.write(`${line} HTTP/1.1\r\nHost: other.test\r\nConnection: close\r\n${rest}`);
    return client;
  }
  return { resolve, mayConnect, start, send: (line, rest?) => text(start(line, rest)) };
}

test("a request goes to the host in its URL, which is resolved once, without the proxy's headers", async () => {
  const [{ send, resolve, mayConnect }, { port, requests }] = [await startProxy(), await echoServer()];
  const rest = "Proxy-Authorization: x\r\nX-Kept: 1\r\nTransfer-Encoding: chunked\r\n\r\n2\r\nhi\r\n0\r\n\r\n";
  expect(await send(`POST http://A.test.:${port}/a/../b?c`, rest)).toMatch(/^HTTP\/1.1 200.*POST \/a\/..\/b\?c hi/s);
  expect(requests[0].headers).toMatchObject({ host: `a.test:${port}`, "x-kept": "1" });
  expect(requests[0].headers).not.toHaveProperty("proxy-authorization");
  expect([mayConnect.mock.calls, resolve.mock.calls]).toEqual([[["a.test", port]], [["a.test"]]]);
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
