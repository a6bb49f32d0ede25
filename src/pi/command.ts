// `/permissions`.
import type { RegisteredCommand } from "@earendil-works/pi-coding-agent";
import { messageOf } from "../basics/errors.js";
import { BUILT_IN_SURFACES, callFromText, FILE_TOOLS, SHELL_TOOLS } from "../config/surfaces.js";
import { formatDiagnostic } from "../config/types.js";
import { openInBrowser } from "../node/playground-browser.js";
import { writePlayground } from "../node/playground-page.js";
import { reviewLogPath } from "../node/review-log.js";
import { writeStarter } from "../node/starter-file.js";
import { describeApproval } from "../report/describe.js";
import { explain, NO_PAINT } from "../report/explain.js";
import { OWNER_NOTES } from "../report/files.js";
import { oneLine } from "../report/printable.js";
import { listApprovals, revoke } from "./session/approvals.js";
import { ABOUT_MODES, MODE_SHORTCUT, switchMode } from "./session/modes.js";
import { tell } from "./session/notices.js";
import type { Session } from "./session/session.js";

type Subcommand = {
  usage: string;
  about: string;
  /** The values that its argument may take, each with a description. */
  complete?(session: Session): [string, string?][];
  run(session: Session, argument: string): string[] | Promise<string[]>;
};

const MOST_RULES = 150;

function show(session: Session, surface: string): string[] {
  const { composition, diagnostics } = session.refreshPolicy();
  const rules = composition.files.flatMap(({ owner, config }) =>
    config.rules.filter((rule) => surface === "" || rule.surface === surface).map((rule) => ({ owner, rule })),
  );
  const lines = rules.slice(0, MOST_RULES).flatMap(({ owner, rule }, index) => {
    const heading = `${session.shortPath(rule.source)}${OWNER_NOTES[owner] ? ` (${OWNER_NOTES[owner]})` : ""}`;
    const what = rule.surface === "*" ? "(fallback)" : `${rule.surface}: ${oneLine(rule.pattern)}`;
    const line = `${String(rule.line).padStart(5)}  ${rule.action.padEnd(5)}  ${what}${rule.locked ? " (locked)" : ""}`;
    return rule.source === rules[index - 1]?.rule.source ? [line] : [heading, line];
  });
  if (rules.length > MOST_RULES)
    lines.push(`… and ${rules.length - MOST_RULES} more. Name a surface to narrow the list.`);
  const intro = rules.length > 0 ? "The last matching rule of a surface wins." : "There are no such rules.";
  return [intro, ...lines, ...diagnostics.map(formatDiagnostic)];
}

function explainCall(session: Session, argument: string): string[] {
  const [, tool, value] = /^(\S+)(?:\s+(.+))?$/s.exec(argument) ?? [];
  if (tool === undefined) {
    const { last } = session;
    if (!last) return ["No call has been decided yet. Try: /permissions explain bash git push"];
    return [
      `The last call, to ${last.call.tool}:`,
      ...explain(last.policy, last.decision, NO_PAINT, session.shortPath),
    ];
  }
  const policy = session.refreshPolicy({ forMcp: true });
  // No shell takes the quotes off here, as it would for the CLI.
  const decision = policy.decide(callFromText(tool, value?.replace(/^"([^"]*)"$|^'([^']*)'$/, "$1$2")));
  return [`A call to ${tool}:`, ...explain(policy, decision, NO_PAINT, session.shortPath)];
}

const approvalLines = (session: Session): [string, string][] =>
  listApprovals(session).map(({ scope, approval }, index) => [
    String(index + 1),
    `${scope.padEnd(10)}  ${describeApproval(approval)}`,
  ]);

async function revokeSome(session: Session, argument: string): Promise<string[]> {
  const all = listApprovals(session);
  const chosen = all.filter(({ approval }, index) => ["all", String(index + 1), approval.pattern].includes(argument));
  if (chosen.length === 0) throw new Error("Give a number or pattern from /permissions approvals, or all.");
  await revoke(session, chosen);
  return chosen.map(({ approval }) => `Revoked ${describeApproval(approval)}`);
}

function switchAutoApprove(session: Session, argument: string): string[] {
  if (!["on", "off", "status", ""].includes(argument)) throw new Error("Use on or off.");
  const isOn = (): boolean => session.refreshPolicy().mode === "auto";
  if (argument === "on" || (argument === "off" && isOn())) switchMode(session, argument === "on" ? "auto" : "ask");
  return [isOn() ? `Auto-approve is on: ${ABOUT_MODES.auto}.` : "Auto-approve is off."];
}

const SUBCOMMANDS: Record<string, Subcommand> = {
  show: {
    usage: "[SURFACE]",
    about: "the rules in force, by source",
    complete: () => BUILT_IN_SURFACES.map((name) => [name]),
    run: show,
  },
  explain: {
    usage: "[TOOL VALUE]",
    about: "why a call, or the last one, is decided as it is",
    complete: () => [...SHELL_TOOLS, ...FILE_TOOLS].map((name) => [name]),
    run: explainCall,
  },
  approvals: {
    usage: "",
    about: "what you have approved",
    run(session) {
      const lines = approvalLines(session).map(([number, text]) => `${number.padStart(3)}  ${text}`);
      return lines.length > 0
        ? ["Approvals. Take one back with /permissions revoke NUMBER.", ...lines]
        : ["Nothing is approved."];
    },
  },
  revoke: {
    usage: "NUMBER|all",
    about: "take back an approval",
    complete: (session) => [...approvalLines(session), ["all"]],
    run: revokeSome,
  },
  mode: {
    usage: "[NAME]",
    about: `ask, edits, plan or auto; ${MODE_SHORTCUT} goes round the first three`,
    complete: () => Object.entries(ABOUT_MODES),
    run: switchMode,
  },
  "auto-approve": {
    usage: "on|off",
    about: "allow asks until Pi exits",
    complete: () => [["on"], ["off"]],
    run: switchAutoApprove,
  },
  init: {
    usage: "",
    about: "write a global config that extends the starter policy",
    run: ({ files: { global }, shortPath }) => [
      writeStarter(global.config)
        ? `Wrote the starter policy to ${shortPath(global.config)}`
        : `${shortPath(global.config)} already exists, and was left as it is.`,
    ],
  },
  playground: {
    usage: "",
    about: "try the policy in force in your browser",
    run: async (session) => [await openInBrowser(writePlayground(session.refreshPolicy({ forMcp: true })))],
  },
  path: {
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
    usage: "",
    about: "this list",
    run: () => [
      "/permissions",
      ...Object.entries(SUBCOMMANDS).map(([name, { usage, about }]) => `  ${`${name} ${usage}`.padEnd(22)}  ${about}`),
    ],
  },
};

const subcommand = (name: string): Subcommand | undefined =>
  Object.hasOwn(SUBCOMMANDS, name) ? SUBCOMMANDS[name] : undefined;

export async function runCommand(session: Session, text: string): Promise<void> {
  const [, name = "", argument = ""] = /^(\S*)\s*(.*)$/s.exec(text.trim()) ?? [];
  try {
    const chosen = subcommand(name || "show");
    if (!chosen) throw new Error(`There is no "${name}". Try ${Object.keys(SUBCOMMANDS).join(", ")}.`);
    const lines = await chosen.run(session, argument);
    tell(session.ctx, {
      text: [...lines, ...(name === "" ? ["For more, see /permissions help."] : [])].join("\n"),
      level: "info",
    });
  } catch (error) {
    tell(session.ctx, { text: messageOf(error), level: "error" });
  }
}

export function completeCommand(
  session: Session | undefined,
  prefix: string,
): ReturnType<NonNullable<RegisteredCommand["getArgumentCompletions"]>> {
  const [, name, argument = ""] = /^(\S+)\s+(.*)$/s.exec(prefix) ?? [];
  const candidates: [string, string?][] =
    name === undefined
      ? Object.entries(SUBCOMMANDS).map(([each, { about }]) => [each, about])
      : (session && subcommand(name)?.complete?.(session)) || [];
  const items = candidates
    .filter(([label]) => label.startsWith(name === undefined ? prefix : argument))
    .map(([label, description]) => ({ value: name === undefined ? label : `${name} ${label}`, label, description }));
  return items.length > 0 ? items : null;
}
