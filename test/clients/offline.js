// offline.js IP PORT PROGRAM ARG...: the first process of a new network namespace. It brings up loopback, hands the
// test a socket that listens there, and runs the program. Plain JavaScript, so that any Node runs it.
import { execFileSync, spawnSync } from "node:child_process";
import { once } from "node:events";
import { createServer } from "node:net";
import { networkInterfaces } from "node:os";

const [ip, port, program, ...args] = process.argv.slice(2);
const interfaces = () => Object.keys(networkInterfaces()).join();

if (interfaces() !== "") throw new Error(`This is not a new network namespace: it has ${interfaces()}`);
execFileSync(ip, ["link", "set", "lo", "up"]);
if (interfaces() !== "lo") throw new Error(`Expected only loopback, and found ${interfaces()}`);

const server = createServer().listen(Number(port), "127.0.0.1");
await once(server, "listening");
process.send("listening", server);
await once(process, "message");
server.close();

const { status, error } = spawnSync(program, args, { stdio: "inherit" });
if (error) throw error;
// The end of the namespace's first process ends whatever the program left running.
process.exit(status ?? 1);
