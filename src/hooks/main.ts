// `pi-permit hook AGENT`: one event on standard input, and the answer on standard output. A failure blocks the call.
import { readFileSync, writeSync } from "node:fs";
import { type Fields, type HookedAgent, textAt } from "../agents/hook-protocol.js";
import { HOOKED_AGENTS } from "../agents/hooked.js";
import { codeOf, messageOf } from "../basics/errors.js";
import { jsonObjectIn } from "../node/read-file.js";
import { oneLine } from "../report/printable.js";
import { answerEvent } from "./hook.js";

/** To both agents, this exit code denies a call, with standard error as the reason. Any other lets it run. */
const BLOCKS = 2;

function fail(error: unknown): never {
  process.stderr.write(`This call was blocked because pi-permit failed: ${oneLine(messageOf(error), 500)}\n`);
  process.exit(BLOCKS);
}

async function answerTo(agent: HookedAgent, event: Fields): Promise<Fields | undefined> {
  const name = textAt(event, "hook_event_name");
  const { moment, blocks } = agent.events.find((each) => each.name === name) ?? {};
  if (moment === undefined) {
    // To allow a `PermissionRequest` would lift the agent's sandbox, and the call has been checked already.
    if (name === "PermissionRequest" || !("tool_name" in event)) return undefined;
    throw new Error(`"${name}" is not an event of ${agent.name}'s that it knows`);
  }
  return answerEvent(agent, moment, event).catch((error) => {
    if (moment === "call") throw error;
    const why = oneLine(messageOf(error), 500);
    return !blocks
      ? { systemMessage: `pi-permit failed: ${why}` }
      : agent.withholding(`The call has run, but pi-permit could not check its result (${why}).`);
  });
}

/** Node takes milliseconds to make `process.stdout`, so that gets only what does not fit into the pipe at once. */
function print(text: string): void {
  const bytes = Buffer.from(text);
  let written = 0;
  try {
    written = writeSync(1, bytes);
  } catch (error) {
    if (codeOf(error) !== "EAGAIN") throw error;
  }
  if (written < bytes.length) process.stdout.write(bytes.subarray(written));
}

async function main(): Promise<void> {
  const agent = HOOKED_AGENTS.find(({ id }) => id === process.argv[3]);
  if (!agent) throw new Error(`it knows no agent "${process.argv[3]}"`);
  // JSON's own error would quote the text, which may hold a secret.
  const event = jsonObjectIn({ text: new TextDecoder().decode(readFileSync(0)) });
  if (!event) throw new Error("standard input is not a JSON object");
  const answer = await answerTo(agent, event);
  if (answer) print(`${JSON.stringify(answer)}\n`);
}

process.on("uncaughtException", fail);
main().catch(fail);
