import { CommanderError } from "commander";
import { codeOf, messageOf } from "../basics/errors.js";
import { EXIT, note } from "./output.js";
import { createProgram } from "./program.js";

// No failure may exit 0 or 1, which mean allow and deny.
function fail(message: string | undefined): never {
  if (message !== undefined) note(`pi-permit: ${message}`);
  process.exit(EXIT.usage);
}

process.on("uncaughtException", (error) => fail(messageOf(error)));
// A reader such as `head` closes the pipe on purpose, and needs no message.
process.stdout.on("error", (error) =>
  fail(codeOf(error) === "EPIPE" ? undefined : `the output could not be written: ${messageOf(error)}`),
);
// A lost warning does not keep the answers from being written.
let hasLostWarning = false;
process.stderr.on("error", () => {
  hasLostWarning = true;
});
process.on("exit", () => {
  if (hasLostWarning) process.exitCode = EXIT.usage;
});

createProgram()
  .parseAsync()
  .catch((error) => {
    // Commander has printed its own message.
    if (!(error instanceof CommanderError)) note(`pi-permit: ${messageOf(error)}`);
    process.exitCode = error instanceof CommanderError && error.exitCode === 0 ? EXIT.ok : EXIT.usage;
  });
