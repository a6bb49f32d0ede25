// The commands and their flags.
import { Argument, Command, Option } from "commander";
import manifest from "../../package.json" with { type: "json" };
import { HOOKED_AGENTS } from "../agents/hooked.js";
import { visible } from "../report/printable.js";
import { checkCommand, explainCommand } from "./check.js";
import { diffCommand } from "./diff.js";
import { importCommand } from "./import.js";
import { initCommand } from "./init.js";
import { lintCommand } from "./lint.js";
import { logCommand } from "./log.js";
import { withLogOptions } from "./log-filter.js";
import { writeErr, writeOut } from "./output.js";
import { playgroundCommand } from "./playground.js";
import {
  type PolicyFlags,
  withDecidingOptions,
  withMachineOptions,
  withModeOption,
  withPolicyOptions,
} from "./policy-options.js";
import { replayCommand } from "./replay.js";
import { testCommand } from "./test.js";
import type { UndoFlags } from "./undo.js";

/** A command returns its exit code. */
const run =
  <Arguments extends unknown[]>(command: (...args: Arguments) => number | Promise<number>) =>
  async (...args: Arguments): Promise<void> => {
    process.exitCode = await command(...args);
  };

function addSandboxCommands(sandbox: Command): void {
  const load = (): Promise<typeof import("./sandbox.js")> => import("./sandbox.js");
  const confining = (name: string, description: string): Command =>
    withModeOption(withPolicyOptions(sandbox.command(name).description(description)));
  confining("status", "run the self-test, and show what a confined command can see and change")
    .option("--json", "print JSON")
    .action(run(async (flags: PolicyFlags) => (await load()).statusCommand(flags)));
  confining("run", "run a command in the sandbox; exits as the command does")
    .usage("[options] -- <command...>")
    .argument("<command...>", "a program and its arguments")
    .action(run(async (words: string[], flags: PolicyFlags) => (await load()).runCommand(words, flags)));
}

function addHookCommands(hook: Command): void {
  const load = (): Promise<typeof import("./hook-setup/commands.js")> => import("./hook-setup/commands.js");
  const ids = HOOKED_AGENTS.map(({ id }) => id);
  const changing = (name: string, description: string): Command =>
    hook.command(name).description(description).addArgument(new Argument("<agent>").choices(ids));
  changing("install", `add our hooks to the settings of ${ids.join(" or ")}`).action(
    run(async (id: string) => (await load()).installCommand(id)),
  );
  changing("remove", "take them out again").action(run(async (id: string) => (await load()).removeCommand(id)));
  hook
    .command("status")
    .description("say whether each agent would run them; exits 1 if an installed one may not")
    .action(run(async () => (await load()).statusCommand()));
  // The launcher starts these before any of this is loaded.
  const forms = ids.map((id) => `"pi-permit hook ${id}"`).join(" or ");
  hook.addHelpText("after", `\nThe agent itself runs ${forms},\nwith one event on standard input.`);
}

export function createProgram(): Command {
  const program = new Command("pi-permit").description(manifest.description).version(manifest.version).exitOverride();
  program.configureOutput({ writeOut, writeErr: (text) => writeErr(visible(text)) });
  const onePolicy = (name: string, description: string): Command =>
    withPolicyOptions(program.command(name).description(description)).option("--json", "print JSON");
  const deciding = (name: string, description: string): Command => withDecidingOptions(onePolicy(name, description));
  const oneCall = (name: string, description: string): Command =>
    deciding(name, description)
      .argument("<tool>", "bash, read, write or any other tool; - reads calls as JSON lines")
      .argument("[value]", "the command or path; for other tools, their input as JSON");

  oneCall("check", "decide a call; exits 0 for allow, 1 for deny, 3 for ask").action(run(checkCommand));
  oneCall("explain", "show every check of a call, and the rules behind it").action(run(explainCommand));
  program
    .command("init")
    .description("write the starter policy, or in a terminal offer the everyday set-up; never overwrites")
    .option("--expanded", "write the starter's rules out, in place of extending it")
    .option("--project", "write the project's config, not the global one")
    .option("--config <file>", "write this file")
    .option("--cwd <dir>", "the project directory (default: the current one)")
    .option("--home <dir>", "the home directory (default: yours)")
    .action(run(initCommand));
  onePolicy("lint", "find rules that can never match, and the usual mistakes").action(run(lintCommand));
  deciding("test", "run the config's tests").action(run(testCommand));
  withMachineOptions(program.command("diff").description("say what changed in meaning between two configs"))
    .argument("<old>", "a config, a pipe such as <(git show main:FILE), or /dev/null for none")
    .argument("<new>", "the same")
    .option("--json", "print JSON")
    .addOption(new Option("--fail-on <changes>", "which changes exit 1").choices(["any", "loosened"]).default("any"))
    .action(run(diffCommand));
  deciding("replay", "decide the calls of past Pi sessions, executing nothing")
    .argument("[sessions...]", "session files or their folders (default: this project's)")
    .option("--list", "also list the calls that would be asked about or denied, and why")
    .action(run(replayCommand));
  addSandboxCommands(program.command("sandbox").description("confine commands by the policy, on Linux and WSL 2"));
  addHookCommands(program.command("hook").description("apply the policy in Claude Code and Codex"));
  withPolicyOptions(
    program.command("mask").description("copy standard input to standard output, with its secrets masked"),
  ).action(run(async (flags: PolicyFlags) => (await import("./mask.js")).maskCommand(flags)));
  program
    .command("undo")
    .description("take back the files that the agent's last turn changed; exits 1 if some are left")
    .argument("[number]", "go back to before this change in the list")
    .option("--list", "only list the turns and their calls, or every file of one number")
    .option("--yes", "do not ask")
    .option("--overwrite", "also put back the files that may hold your own changes")
    .option("--cwd <dir>", "the project directory (default: the current one)")
    .option("--home <dir>", "the home directory (default: yours)")
    .action(
      run(async (number: string | undefined, flags: UndoFlags) =>
        (await import("./undo.js")).undoCommand(number, flags),
      ),
    );
  withLogOptions(program.command("log").description("list the review log's asks, answers and denies")).action(
    run(logCommand),
  );
  program
    .command("import")
    .description("print another agent's permissions as a config")
    .usage("[options] [<format>] <file>")
    .argument("[format]", "claude or opencode (default: told from the file)")
    .argument("[file]", "its settings")
    .option("--json", "print JSON")
    .action(run(importCommand));
  withPolicyOptions(program.command("playground").description("try your policy in the browser"))
    .option("--out <file>", "only write the page, to this .html file")
    .action(run(playgroundCommand));
  return program;
}
