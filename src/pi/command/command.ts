// `/permissions`: its table of subcommands, and how one is run and completed.
import type { ExtensionAPI, ExtensionContext } from "@earendil-works/pi-coding-agent";
import type { AutocompleteItem } from "@earendil-works/pi-tui";
import { messageOf } from "../../basics/errors.js";
import { didYouMean } from "../../config/spelling.js";
import { BUILT_IN_SURFACES, FILE_TOOLS, SHELL_TOOLS } from "../../config/surfaces.js";
import type { Action } from "../../config/types.js";
import { openInBrowser } from "../../node/playground-browser.js";
import { writePlayground } from "../../node/playground-page.js";
import { reviewLogPath } from "../../node/review-log.js";
import { writeStarter } from "../../node/starter-file.js";
import type { Confinement } from "../sandbox/step.js";
import { ABOUT_MODES, MODE_SHORTCUT, switchMode } from "../session/modes.js";
import { tell } from "../session/notices.js";
import type { Session } from "../session/session.js";
import { addDirectory, approvalLines, revokeSome, showApprovals } from "./approvals.js";
import { splitWord } from "./arguments.js";
import { switchAutoApprove } from "./auto-approve.js";
import { explainCall } from "./explain.js";
import { lendFile } from "./lend.js";
import { overview, showRecent } from "./overview.js";
import { resetSettings } from "./reset.js";
import { saveRule, showRules } from "./rules.js";
import { runSandboxCommand } from "./sandbox.js";
import { showSecrets } from "./secrets.js";
import { runSetup } from "./setup.js";

type Target = { session: Session; confinement: Confinement };

type Subcommand = {
  usage: string;
  about: string;
  /** The list only names it. */
  isRare?: boolean;
  /** The values that its argument may take, each with a description. */
  complete?(session: Session): [string, string?][];
  run(session: Session, argument: string, confinement: Confinement): string[] | Promise<string[]>;
};

const surfaces = (): [string][] => BUILT_IN_SURFACES.map((name) => [name]);

const ruleAdder = (action: Action): Subcommand => ({
  usage: "SURFACE PATTERN",
  about: "save a rule; --project first for the project",
  complete: surfaces,
  run: (session, argument) => saveRule(action, session, argument),
});

const SUBCOMMANDS: Record<string, Subcommand> = {
  show: {
    usage: "[SURFACE]",
    about: "the rules in force, by source",
    complete: surfaces,
    run: showRules,
  },
  recent: { usage: "", about: "the latest asks and denies", run: showRecent },
  explain: {
    usage: "[N|TOOL VALUE]",
    about: "why a recent call, or any other, is decided so",
    complete: ({ recent }) => [
      ...recent
        .toReversed()
        .map(({ number, result, summary }): [string, string] => [String(number), `${result}: ${summary}`]),
      ...[...SHELL_TOOLS, ...FILE_TOOLS].map((name): [string] => [name]),
    ],
    run: explainCall,
  },
  changes: {
    usage: "[N|all]",
    about: "the files that each turn and call has changed",
    run: async (session, argument) => (await import("./undo.js")).showChanges(session, argument),
  },
  undo: {
    usage: "[N]",
    about: "take back the last turn, or all from change N on",
    run: async (session, argument) => (await import("./undo.js")).takeBack(session, argument),
  },
  allow: ruleAdder("allow"),
  ask: ruleAdder("ask"),
  deny: ruleAdder("deny"),
  "add-dir": { usage: "DIR", about: "treat it as the project; --project first to keep it", run: addDirectory },
  lend: { usage: "FILE", about: "let programs load a denied file, such as .env", run: lendFile },
  approvals: { usage: "", about: "what you have approved", run: showApprovals },
  revoke: {
    usage: "NUMBER|all",
    about: "take back an approval",
    complete: (session) => [...approvalLines(session), ["all"]],
    run: revokeSome,
  },
  mode: {
    usage: "[NAME]",
    about: `ask, edits, plan (${MODE_SHORTCUT} goes round these) or auto`,
    complete: () => Object.entries(ABOUT_MODES),
    run: switchMode,
  },
  "auto-approve": {
    isRare: true,
    usage: "on|off",
    about: "allow asks until Pi exits",
    complete: () => [["on"], ["off"]],
    run: switchAutoApprove,
  },
  sandbox: {
    usage: "on|off|status",
    about: "confine bash, so that most commands need no prompt",
    complete: () => [["on"], ["off"], ["status"]],
    run: runSandboxCommand,
  },
  secrets: { usage: "", about: "the names and sources of what is masked", run: showSecrets },
  setup: { isRare: true, usage: "", about: "write a config with which everyday work needs no prompt", run: runSetup },
  init: {
    isRare: true,
    usage: "",
    about: "write a global config that extends the starter",
    run: ({ files: { global }, shortPath }) => [
      writeStarter(global.config)
        ? `Wrote the starter policy to ${shortPath(global.config)}`
        : `${shortPath(global.config)} already exists, and was left as it is.`,
    ],
  },
  reset: { isRare: true, usage: "", about: "put yoloMode and the other switches back", run: resetSettings },
  playground: {
    isRare: true,
    usage: "",
    about: "try the policy in force in your browser",
    run: async (session) => [await openInBrowser(writePlayground(session.policy.current({ forMcp: true })))],
  },
  path: {
    isRare: true,
    usage: "",
    about: "where the config, approvals and log are",
    run: ({ files }) => [
      "Files:",
      files.global.config,
      files.project.config,
      files.approvals,
      reviewLogPath(files.logs),
    ],
  },
  help: {
    isRare: true,
    usage: "",
    about: "this list",
    run: helpLines,
  },
};

/** Subcommands that say the same share a line, and so do the rare ones, so that the list fits a terminal of 24 rows. */
function helpLines(): string[] {
  const all = Object.entries(SUBCOMMANDS).filter(([, { isRare }]) => !isRare);
  const rare = Object.entries(SUBCOMMANDS).flatMap(([name, { isRare }]) => (isRare ? [name] : []));
  const lines = all.map(([, { usage, about }]) => {
    const names = all.flatMap(([name, other]) => (other.about === about ? [name] : []));
    return `  ${`${names.join("|")} ${usage}`.padEnd(22)}  ${about}`;
  });
  return ["/permissions", ...new Set(lines), `  Also: ${rare.join(", ")}`];
}

const subcommand = (name: string): Subcommand | undefined =>
  Object.hasOwn(SUBCOMMANDS, name) ? SUBCOMMANDS[name] : undefined;

async function linesFor({ session, confinement }: Target, text: string): Promise<string[]> {
  const [name, argument] = splitWord(text);
  if (name === "") return overview(session);
  const chosen = subcommand(name);
  if (chosen) return chosen.run(session, argument, confinement);
  const names = Object.keys(SUBCOMMANDS);
  throw new Error(`There is no "${name}".${didYouMean(name, names) || ` Try ${names.join(", ")}.`}`);
}

async function runCommand(target: Target, text: string): Promise<void> {
  const { session } = target;
  try {
    const lines = await linesFor(target, text);
    tell(session.ctx, { text: lines.join("\n"), level: "info" });
  } catch (error) {
    tell(session.ctx, { text: messageOf(error), level: "error" });
  }
}

export function completeCommand(session: Session | undefined, prefix: string): AutocompleteItem[] | null {
  const [, name, argument = ""] = /^(\S+)\s+(.*)$/s.exec(prefix) ?? [];
  const candidates: [string, string?][] =
    name === undefined
      ? Object.entries(SUBCOMMANDS).map(([each, { about }]) => [each, about])
      : (session && subcommand(name)?.complete?.(session)) || [];
  const items = candidates
    .filter(([label]) => label.startsWith(name === undefined ? prefix : argument))
    .map(([label, description]) => ({ value: name === undefined ? label : `${name} ${label}`, label, description }));
  // While a list is open, Enter takes an item from it and does not run the command.
  return items.length > 0 && !items.some(({ value }) => value === prefix) ? items : null;
}

const ABOUT = "Show, explain and add permission rules, and manage approvals";

/** The last two are the incumbent's names. `start` goes before what the user types. */
const COMMANDS = [
  { name: "permissions", description: ABOUT, start: "" },
  { name: "permission-system", description: ABOUT, start: "" },
  { name: "permission-system:auto-approve", description: "Allow asks until Pi exits", start: "auto-approve " },
];

export function registerCommands(
  pi: ExtensionAPI,
  targetOf: (ctx: ExtensionContext) => Target,
  current: () => Session | undefined,
): void {
  for (const { name, description, start } of COMMANDS) {
    pi.registerCommand(name, {
      description,
      getArgumentCompletions: (prefix) =>
        completeCommand(current(), start + prefix)?.map((item) => ({
          ...item,
          value: item.value.slice(start.length),
        })) ?? null,
      handler: (text, ctx) => runCommand(targetOf(ctx), start + text),
    });
  }
}
