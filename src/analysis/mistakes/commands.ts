// Mistakes in rules on shell commands and their effects.
import { FALLBACK } from "../../config/rules.js";
import { nearest } from "../../config/spelling.js";
import { SHELL_TOOLS } from "../../config/surfaces.js";
import { quote } from "../../config/tree.js";
import { RULE_NAMES, splitEffect } from "../../policy/rules/effect-rules.js";
import { findProgram } from "../../programs/catalog.js";
import { EFFECTS } from "../../programs/effects.js";
import { analyseShell } from "../../shell/analyse.js";
import { type Mistake, meant, removal } from "../advice.js";
import { isSandboxOn } from "../setting-changes.js";

const LATER_EFFECT = new RegExp(`(?<=\\s)@(${EFFECTS.join("|")})(?=\\s|$)`);

export const misplacedEffect: Mistake = (rule, setting) => {
  const { surface, pattern } = rule;
  if (!SHELL_TOOLS.includes(surface)) {
    const inKey = splitEffect(surface).effect;
    const effect = inKey ?? splitEffect(pattern).effect;
    const problem = `"@${effect}" only names an effect in a pattern under "bash" or "powershell".`;
    return effect && { problem, isInKey: inKey !== undefined };
  }
  const [later] = LATER_EFFECT.exec(pattern.trim()) ?? [];
  if (later === undefined) return undefined;
  const problem = `A rule names one effect, at its start, so ${quote(later)} is plain text here.`;
  const { effect, pattern: rest } = splitEffect(pattern.trim());
  const command = ` ${rest}`.replace(LATER_EFFECT, "").replace(/\s+/g, " ").trim();
  const effects = effect ? [`@${effect}`, later] : [later];
  return meant(
    problem,
    "Write",
    effects.map((each) => `${each} ${command}`.trim()),
    rule,
    setting,
  );
};

export const misspeltEffect: Mistake = (rule, setting) => {
  const { surface, pattern } = rule;
  const [start, name] = (SHELL_TOOLS.includes(surface) && /^\s*@([\w-]+)(?:[:*]+$|:|(?=\s|$))/.exec(pattern)) || [];
  if (start === undefined || name === undefined || splitEffect(start.trim()).effect) return undefined;
  const problem = `${quote(start.trim())} is no effect, so it only matches a program of that name.`;
  const effect = RULE_NAMES.find((each) => each === name.toLowerCase()) ?? nearest(name, RULE_NAMES);
  if (!effect) return { problem: `${problem} The effects are ${EFFECTS.map((each) => `@${each}`).join(", ")}.` };
  return meant(problem, "Write", [`@${effect} ${pattern.slice(start.length).trim()}`.trim()], rule, setting);
};

export const shellOperator: Mistake = ({ surface, pattern }) => {
  const operator = SHELL_TOOLS.includes(surface)
    ? /&&|\|\|?|;|>>?/.exec(pattern.replace(/\\.|'[^']*'|"[^"]*"/g, ""))?.[0]
    : undefined;
  if (operator === undefined) return undefined;
  const instead = operator[0] === ">" ? 'The file meets the "path_write" rules.' : "Each command needs its own rule.";
  return {
    problem: `Rules see one simple command at a time, without its redirects, so "${operator}" only matches quoted text. ${instead}`,
  };
};

export const wrapperAllow: Mistake = (rule, { disk, policy }) => {
  const { surface, pattern, action } = rule;
  const program = /^\w+/.exec(pattern)?.[0] ?? "";
  if (!SHELL_TOOLS.includes(surface) || action !== "allow" || !pattern.endsWith("*") || !findProgram(program))
    return undefined;
  const sample = `${pattern.slice(0, -1).replace(/[*?]/g, "1")} anything anything`;
  const { commands } = analyseShell(sample, disk, { dialect: "bash" });
  const role = commands.find((command) => command.program === "anything")?.parent?.role;
  if (role !== "privileged" && role !== "wrapper") return undefined;
  const problem =
    role === "privileged"
      ? `${quote(pattern)} lets any command that is not denied run as another user, unlike a rule such as "${program} apt update".`
      : `${quote(pattern)} allows nothing, since the command inside decides.`;
  return { problem, fix: removal([rule], policy) };
};

export const openShell: Mistake = ({ surface, action, source, line }, { ruleSet, policy }) => {
  const { cause } = ruleSet.fallback;
  const isInForce = cause.kind === "fallback" && cause.source === source && cause.line === line;
  if (surface !== FALLBACK || action !== "allow" || !isInForce) return undefined;
  // Locked rules such as `guardrails` show that the author has thought of the shell, and so does the sandbox.
  const hasRules = policy.layers.some(
    (layer) => layer.counts === "locked" && layer.ruleSet.table("bash").rules.length > 0,
  );
  if (hasRules || ruleSet.table("bash").rules.length > 0 || isSandboxOn(policy.composition.settings, policy.machine))
    return undefined;
  return {
    problem: '"*": "allow" with no rule for bash lets every command run.',
    fix: 'Add "bash": "ask", or "bash": "allow" if you mean it.',
  };
};
