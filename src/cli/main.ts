#!/usr/bin/env node
import { CommanderError } from "commander";
import { codeOf, messageOf } from "../basics/errors.js";
import { EXIT, note } from "./output.js";
import { createProgram } from "./program.js";

// A reader such as `head` may close the pipe early.
process.stdout.on("error", (error) => process.exit(codeOf(error) === "EPIPE" ? process.exitCode : EXIT.usage));

try {
  await createProgram().parseAsync();
} catch (error) {
  // Commander has printed its own message. No failure may exit 0 or 1, which mean allow and deny.
  if (!(error instanceof CommanderError)) note(`pi-permit: ${messageOf(error)}`);
  process.exitCode = error instanceof CommanderError && error.exitCode === 0 ? EXIT.ok : EXIT.usage;
}
