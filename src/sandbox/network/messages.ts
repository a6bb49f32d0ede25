// What a proxy passes on of an HTTP message, and what it keeps to itself.
import { IncomingMessage, STATUS_CODES } from "node:http";

/** These speak of one connection, so a proxy does not pass them on. */
const HOP_BY_HOP = /^(connection|keep-alive|proxy-.*|te|upgrade|expect|host)$/;

/** These stay whatever `Connection` says. Without them the next server would take a body for another request. */
const FRAMING = ["content-length", "transfer-encoding"];

const namedByConnection = ({ headers }: IncomingMessage): string[] =>
  headers.connection?.toLowerCase().match(/[^\s,]+/g) ?? [];

/** Names and values in turn, as in `rawHeaders`. */
export function endToEnd(message: IncomingMessage, without: readonly string[] = []): string[] {
  const dropped = [...namedByConnection(message).filter((name) => !FRAMING.includes(name)), ...without];
  return message.rawHeaders.filter((_, at, all) => {
    const name = all[at - (at % 2)]?.toLowerCase() ?? "";
    return !HOP_BY_HOP.test(name) && !dropped.includes(name);
  });
}

/** The headers that carry its `Upgrade` over the next connection. */
export const upgradeOf = ({ headers }: IncomingMessage): string[] => [
  "Connection",
  "Upgrade",
  "Upgrade",
  headers.upgrade ?? "",
];

export function headOf(status: number, headers: readonly string[]): Buffer {
  const lines = headers.map((word, at) => (at % 2 === 0 ? `${word}: ` : `${word}\r\n`));
  return Buffer.from(`HTTP/1.1 ${status} ${STATUS_CODES[status] ?? ""}\r\n${lines.join("")}\r\n`, "latin1");
}

/**
 * Node hands a connection over, with its body unread, if the request's `upgrade` is true. So one that has a body is made
 * an ordinary request. So is an offer of HTTP/2, which needs a header that `Connection` names. A server may ignore both.
 */
export class ProxyRequest extends IncomingMessage {
  get upgrade(): boolean {
    if (this.method === "CONNECT") return true;
    const { upgrade, "content-length": length, "transfer-encoding": encoding } = this.headers;
    const isOffered = upgrade !== undefined && namedByConnection(this).includes("upgrade");
    return isOffered && upgrade !== "h2c" && !Number(length) && !encoding;
  }

  set upgrade(_: boolean) {}
}
