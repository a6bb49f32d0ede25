import { once } from "node:events";
import { createServer } from "node:http";
import { text } from "node:stream/consumers";
import { onTestFinished } from "vitest";

/** A loopback address that the sandbox does not take for its own, so that a command reaches it through the proxy. */
export const MOCK_HOST = "127.0.0.2";

/** Starts any server on loopback until the test ends, and gives its port. */
export async function listen(server, host = "127.0.0.1", port = 0): Promise<number> {
  await once(server.listen(port, host), "listening");
  onTestFinished(() => {
    server.close();
    server.closeAllConnections?.();
  });
  return server.address().port;
}

/** Answers each request with its method, path and body. */
export async function echoServer(host?: string, wanted?: number) {
  const requests = [];
  const server = createServer(async (request, response) => {
    requests.push(request);
    response.end(`${request.method} ${request.url} ${await text(request).catch(String)}`.trim());
  });
  return { server, requests, port: await listen(server, host, wanted) };
}
