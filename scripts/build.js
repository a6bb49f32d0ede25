import { spawnSync } from "node:child_process";
import { borrowTools } from "./borrow-tools.js";

const giveBack = borrowTools();
// In a process of its own, because Windows cannot delete a tool that is still running.
const { status } = spawnSync(process.execPath, ["scripts/build-steps.js"], { stdio: "inherit" });
giveBack();
process.exitCode = status ?? 1;
