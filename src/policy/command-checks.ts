// The check on one simple command of a shell call.
//
// A rule is "specific" unless it is `*` or the fallback, which are the "default". The first case that fits decides:
//
//   case              role         rules                     example                  result
//   specific deny     any          `rm *` deny               rm x                     deny
//   default deny      not wrapper  `*` deny                  cd src                   deny
//   unknown word      any          `git push *` ask or deny  git $1                   ask
//   specific rule     any          `sudo make` allow         sudo make                that rule's action
//   plain command     command      `*` allow or ask          make                     the default's action
//   unnamed elevation privileged   `*` allow or ask          sudo make                ask, for sudo
//   harmless          harmless     `*` allow or ask          cd src && make           allow, for cd
//   wrapper           wrapper      `*` anything              timeout 5 make           no check: make decides
import type { ShellCommand } from "../shell/types.js";
import type { CommandAccess } from "./accesses.js";
import { type CheckResult, type FullCheck, makeCheck } from "./check.js";
import { matchCommand } from "./command-match.js";
import { hasWildcard } from "./patterns.js";
import { isDefault, type RuleSet, resultAt } from "./rule-set.js";
import type { RuleTable } from "./rule-table.js";

type Role = ShellCommand["role"];

/** The last four cases: what each role gets when no rule is specific to the command. */
const BY_DEFAULT: Record<Role, (byDefault: CheckResult) => CheckResult | undefined> = {
  command: (byDefault) => byDefault,
  privileged: () => ({ action: "ask", cause: { kind: "privileged" } }),
  harmless: () => ({ action: "allow", cause: { kind: "harmless" } }),
  wrapper: () => undefined,
};

/** `cd src` or a bare `env` counts as a plain command when it is all that the call does, or nothing would be checked. */
function roleOf({ command: { role, children }, hasRealCommand }: CommandAccess): Role {
  return !hasRealCommand && (role === "harmless" || children.length === 0) ? "command" : role;
}

/** Whether the program is one of the pattern's words, as `make` is in `sudo make *`. */
function names(pattern: string, program: string): boolean {
  return program !== "" && pattern.split(/[\s"'*;&|()/]+/).includes(program);
}

const namesInner = (pattern: string, { children }: ShellCommand): boolean =>
  children.some((inner) => (inner.role !== "wrapper" && names(pattern, inner.program)) || namesInner(pattern, inner));

/** The rule that matches the command itself. An allow has to name what it lets run. */
function ownRule(table: RuleTable, command: ShellCommand, role: Role): number {
  // `timeout * make` is an allow for `timeout 5 make`, and `timeout *` is not.
  if (role === "wrapper") return matchCommand(table, command, (pattern) => namesInner(pattern, command));
  // `sudo make` is an allow for `sudo make`, and `* make` is not.
  if (role === "privileged") return matchCommand(table, command, (pattern) => names(pattern, command.program));
  return matchCommand(table, command);
}

/** A later allow on a wrapper takes the place of the command's own rule: `xargs rm *` after `rm *`, for the `rm`. */
function ruleThroughWrappers(ruleSet: RuleSet, table: RuleTable, command: ShellCommand, own: number): number {
  if (command.taintedBy !== undefined) return own;
  let best = own;
  let isOnlyCommand = true;
  for (let wrapper = command.parent; wrapper; wrapper = wrapper.parent) {
    const { role, program, children } = wrapper;
    if (role !== "wrapper" && role !== "privileged") break;
    isOnlyCommand &&= children.length === 1;
    const soFar = resultAt(ruleSet, table, best);
    // In `bash -c 'git status*` the wildcard may span a second command, whose own specific rule then stands.
    const namesCommand = (pattern: string): boolean =>
      names(pattern, command.program) && (isOnlyCommand || isDefault(soFar) || !hasWildcard(pattern));
    // `sudo *` allows a command inside that would only have been asked about by default.
    const namesElevation = (pattern: string): boolean =>
      role === "privileged" && soFar.action === "ask" && isDefault(soFar) && names(pattern, program);
    const index = matchCommand(table, wrapper, (pattern) => namesCommand(pattern) || namesElevation(pattern));
    const candidate = resultAt(ruleSet, table, index);
    if (index > best && candidate.action === "allow" && !isDefault(candidate)) best = index;
  }
  return best;
}

/** A later ask or deny that an unknown word could bring about. A deny comes first, since yolo does not lift it. */
function unknownWordResult(table: RuleTable, command: ShellCommand, deciding: number): CheckResult | undefined {
  if (command.beforeUnknown.length === 0) return undefined;
  const rules = command.beforeUnknown
    .flatMap(({ text, mayBeOption }) => table.guardsAfter(text).filter(({ rest }) => mayBeOption || rest[0] !== "-"))
    .flatMap(({ index }) => (index > deciding ? (table.rules[index] ?? []) : []));
  const rule = rules.find(({ action }) => action === "deny") ?? rules[0];
  return rule && { action: "ask", cause: { kind: "unknown-word" }, rule };
}

function resultFor(ruleSet: RuleSet, access: CommandAccess): CheckResult | undefined {
  const { surface, command } = access;
  const table = ruleSet.table(surface);
  const role = roleOf(access);
  const index = ruleThroughWrappers(ruleSet, table, command, ownRule(table, command, role));
  const matched = resultAt(ruleSet, table, index);
  const isSpecific = !isDefault(matched);

  if (matched.action === "deny" && (isSpecific || role !== "wrapper")) return matched;
  return unknownWordResult(table, command, index) ?? (isSpecific ? matched : BY_DEFAULT[role](matched));
}

/** As written, unless a variable hides which program it is. */
function shownAs({ text, spellings }: ShellCommand): string {
  return /^["']?\$/.test(text) ? (spellings[1]?.text ?? text) : text;
}

export function checkCommand(ruleSet: RuleSet, access: CommandAccess): FullCheck | undefined {
  const { surface, command } = access;
  const result = resultFor(ruleSet, access);
  return result && makeCheck({ surface, value: shownAs(command), span: command.span, command }, result);
}
