// The check on one simple command of a shell call.
//
// It is decided once for each of its effects, by the rules that are plain or name that effect, and the strictest
// result wins. A rule is "specific" unless it is `*` or the fallback, which are the "default". The first case that fits decides:
//
//   case              role         rules                     example                  result
//   specific deny     any          `rm *` deny               rm x                     deny
//   default deny      others       `*` deny                  cd src                   deny
//   unguarded agent   any          `agent *` allow           agent --no-extensions    ask, unless the rule names the option
//   unknown word      any          `git push *` ask or deny  git $1                   ask
//   specific rule     any          `sudo make` allow         sudo make                that rule's action
//   plain command     command      `*` allow or ask          make                     the default's action
//   unnamed elevation privileged   `*` allow or ask          sudo make                ask, for sudo
//   harmless          harmless     `*` allow or ask          cd src && make           allow, for cd
//   wrapper           wrapper      `*` anything              timeout 5 make           no check: make decides
//   run by a runner   inner        `*` anything              npx tsc                  no check for tsc: npx decides
import { flatMap } from "../../basics/lists.js";
import type { EffectOrUnknown } from "../../programs/effects.js";
import type { ShellCommand } from "../../shell/types.js";
import type { CommandAccess } from "../access/accesses.js";
import { type CheckResult, type FullCheck, makeCheck, strictestOf } from "../check.js";
import { type CommandMatch, matchCommand, matchesByMeaning } from "../rules/command-match.js";
import { hasWildcard } from "../rules/patterns.js";
import { isDefault, type RuleSet, resultAt } from "../rules/rule-set.js";
import type { RuleTable } from "../rules/rule-table.js";

/** `inner` is for a command that a runner starts. */
type Role = ShellCommand["role"] | "inner";

/** The last five cases: what each role gets when no rule is specific to the command. */
const BY_DEFAULT: Record<Role, (byDefault: CheckResult) => CheckResult | undefined> = {
  command: (byDefault) => byDefault,
  privileged: () => ({ action: "ask", cause: { kind: "privileged" } }),
  harmless: () => ({ action: "allow", cause: { kind: "harmless" } }),
  wrapper: () => undefined,
  runner: (byDefault) => byDefault,
  inner: () => undefined,
};

const hasRunner = ({ parent }: ShellCommand): boolean =>
  parent !== undefined && (parent.role === "runner" || hasRunner(parent));

function roleOf({ command, hasRealCommand }: CommandAccess): Role {
  const { role, children, isElsewhere } = command;
  // Allowing a runner does not let it become another user on this machine.
  if (role !== "wrapper" && (role !== "privileged" || isElsewhere) && hasRunner(command)) return "inner";
  // `cd src` or a bare `env` counts as a plain command when it is all that the call does, or nothing would be checked.
  return !hasRealCommand && (role === "harmless" || children.length === 0) ? "command" : role;
}

/** Whether the program is one of the pattern's words, as `make` is in `sudo make *`. */
function names(pattern: string, program: string): boolean {
  return program !== "" && pattern.split(/[\s"'*;&|()/]+/).includes(program);
}

const namesInner = (pattern: string, { children }: ShellCommand): boolean =>
  children.some((inner) => (inner.role !== "wrapper" && names(pattern, inner.program)) || namesInner(pattern, inner));

/** The rule that matches the command itself. An allow has to name what it lets run. */
function ownRule(table: RuleTable, command: ShellCommand, role: Role): CommandMatch {
  // `timeout * make` is an allow for `timeout 5 make`, and `timeout *` is not.
  if (role === "wrapper") return matchCommand(table, command, (pattern) => namesInner(pattern, command));
  // `sudo make` is an allow for `sudo make`, and `* make` is not.
  if (role === "privileged") return matchCommand(table, command, (pattern) => names(pattern, command.program));
  return matchCommand(table, command);
}

/** A later allow on a wrapper takes the place of the command's own rule: `xargs rm *` after `rm *`, for the `rm`. */
function ruleThroughWrappers(
  ruleSet: RuleSet,
  table: RuleTable,
  command: ShellCommand,
  own: CommandMatch,
): CommandMatch {
  if (command.taintedBy !== undefined) return own;
  let best = own;
  let isOnlyCommand = true;
  for (let wrapper = command.parent; wrapper; wrapper = wrapper.parent) {
    const { role, program, children } = wrapper;
    if (role === "command" || role === "harmless") break;
    isOnlyCommand &&= children.length === 1;
    const soFar = resultAt(ruleSet, table, best.index);
    // In `bash -c 'git status*` the wildcard may span a second command, whose own specific rule then stands.
    const namesCommand = (pattern: string): boolean =>
      names(pattern, command.program) && (isOnlyCommand || isDefault(soFar) || !hasWildcard(pattern));
    // `sudo *` allows a command inside that would only have been asked about by default.
    const namesElevation = (pattern: string): boolean =>
      role === "privileged" && soFar.action === "ask" && isDefault(soFar) && names(pattern, program);
    const match = matchCommand(table, wrapper, (pattern) => namesCommand(pattern) || namesElevation(pattern));
    const candidate = resultAt(ruleSet, table, match.index);
    if (match.index > best.index && candidate.action === "allow" && !isDefault(candidate)) best = match;
  }
  return best;
}

/** A later ask or deny that an unknown word could bring about. A deny comes first, since yolo does not lift it. */
function unknownWordResult(table: RuleTable, command: ShellCommand, deciding: number): CheckResult | undefined {
  if (!table.hasSpecificGuards() || command.beforeUnknown().length === 0) return undefined;
  const byText = flatMap(command.beforeUnknown(), ({ text, mayBeOption }) =>
    table.guardsAfter(text).filter(({ rest }) => mayBeOption || rest[0] !== "-"),
  );
  // In `git push origin $x`, the word may be the `--force` of a rule.
  const byMeaning = matchesByMeaning(table, command).filter(({ mayHaveOptions }) => mayHaveOptions);
  const rules = [...byText, ...byMeaning].flatMap(({ index }) => (index > deciding ? (table.rules[index] ?? []) : []));
  const rule = rules.find(({ action }) => action === "deny") ?? rules[0];
  return rule && { action: "ask", cause: { kind: "unknown-word" }, rule };
}

/** The agent that it starts could do all that this one may not, so only a rule that names the option decides. */
function unguardedResult({ unguardedBy, isElsewhere }: ShellCommand, { rule }: CheckResult): CheckResult | undefined {
  const words = rule?.pattern.split(/[\s*=]+/) ?? [];
  const [option] = unguardedBy.find((names) => !names.some((name) => words.includes(name))) ?? [];
  return option === undefined || isElsewhere ? undefined : { action: "ask", cause: { kind: "unguarded", option } };
}

type EffectResult = CheckResult & { effect: EffectOrUnknown; spelling: string };

function resultFor(ruleSet: RuleSet, access: CommandAccess, effect: EffectOrUnknown): EffectResult[] {
  const { surface, command } = access;
  const table = ruleSet.table(surface).forEffect(effect, command.group);
  const role = roleOf(access);
  const { index, spelling } = ruleThroughWrappers(ruleSet, table, command, ownRule(table, command, role));
  const matched = resultAt(ruleSet, table, index);
  const isSpecific = !isDefault(matched);

  const isDenied = matched.action === "deny" && (isSpecific || (role !== "wrapper" && role !== "inner"));
  const result = isDenied
    ? matched
    : (unguardedResult(command, matched) ??
      unknownWordResult(table, command, index) ??
      (isSpecific ? matched : BY_DEFAULT[role](matched)));
  return result ? [{ action: result.action, cause: result.cause, rule: result.rule, effect, spelling }] : [];
}

/** Among results with the same action, the one that is hardest to lift stands for them all. */
function rankAmongEffects(result: CheckResult): number {
  if (result.cause.kind === "unknown-word") return result.rule?.action === "deny" ? 3 : 2;
  return isDefault(result) ? 0 : 1;
}

const NO_EFFECT = ["unknown"] as const;

/** The effects that a command is decided for. One that has none of its own, such as a wrapper, meets the plain rules alone. */
const decidedEffects = ({ effects }: ShellCommand): readonly EffectOrUnknown[] =>
  effects.length > 0 ? effects : NO_EFFECT;

/** As written, unless a variable hides which program it is. */
export function shownAs({ text, spellings }: ShellCommand): string {
  return /^["']?\$/.test(text) ? (spellings()[1]?.text ?? text) : text;
}

export function checkCommand(ruleSet: RuleSet, access: CommandAccess): FullCheck | undefined {
  const { surface, command } = access;
  const results = flatMap(decidedEffects(command), (effect) => resultFor(ruleSet, access, effect));
  if (results.length === 0) return undefined;
  const result = strictestOf(results.sort((a, b) => rankAmongEffects(b) - rankAmongEffects(a)));
  const askingEffects =
    result.action === "ask" ? flatMap(results, ({ action, effect }) => (action === "ask" ? [effect] : [])) : undefined;
  const { spelling } = result;
  return makeCheck({ surface, value: shownAs(command), span: command.span, command, spelling, askingEffects }, result);
}
