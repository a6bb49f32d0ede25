import { diffPolicies, isLoosened, type RuleChange, type SettingChange } from "../analysis/diff.js";
import { quoteForShell } from "../basics/shell-quote.js";
import type { Action, PolicyTest } from "../config/types.js";
import { compose } from "../policy/rules/compose.js";
import { oneLine } from "../report/printable.js";
import { readCompared } from "./diff-sources.js";
import { EXIT, note, noteDiagnostics, paint, print, printJson } from "./output.js";
import { type MachineFlags, machinesOf } from "./policy-options.js";

type Flags = MachineFlags & { json?: boolean; failOn: "any" | "loosened" };

const WHOLE = Number.MAX_SAFE_INTEGER;

const column = (action: Action): string => paint(action, action.padEnd(5));

function ruleLine({ surface, value, before, after, effect, lock, note: remark }: RuleChange): string {
  const line = `  ${column(before)} -> ${column(after)}  ${oneLine(surface)} ${quoteForShell(oneLine(value, WHOLE))}`;
  const below = remark === undefined ? "" : `\n${" ".repeat(18)}${paint("dim", oneLine(remark, WHOLE))}`;
  const tags = [effect && `as @${effect}`, lock && `lock ${lock}`].filter(Boolean).join(", ");
  return `${line}${tags && ` (${tags})`}${below}`;
}

const testLine = ({ call, expect }: PolicyTest): string =>
  `  ${column(expect)}  ${oneLine(call.tool)} ${oneLine(JSON.stringify(call.input), WHOLE)}`;

const settingLine = ({ setting, before, after }: SettingChange): string =>
  `  ${setting}: ${oneLine(JSON.stringify(before) ?? "unset")} -> ${oneLine(JSON.stringify(after) ?? "unset")}`;

export async function diffCommand(oldFile: string, newFile: string, flags: Flags): Promise<number> {
  const { real, decidedOn } = machinesOf(flags);
  const sources = await readCompared([oldFile, newFile], real);
  const loaded = sources.map((source) => compose([source], decidedOn));
  noteDiagnostics(loaded.flatMap(({ diagnostics }) => diagnostics));
  if (loaded.some(({ broken }) => broken)) throw new Error("a broken file cannot be compared");
  const { changes, settings, removedTests, unknown } = diffPolicies(sources.slice(0, 1), sources.slice(1), decidedOn);
  const loosened = [
    ...changes.filter(isLoosened).map(ruleLine),
    ...settings.filter((each) => each.loosened).map(settingLine),
  ];
  const sections = {
    Loosened: loosened,
    Tightened: changes.filter((change) => !isLoosened(change)).map(ruleLine),
    "Other settings": settings.filter((each) => !each.loosened).map(settingLine),
    "Removed tests": removedTests.map(testLine),
  };
  const lines = Object.entries(sections).flatMap(([title, rows]) =>
    rows.length > 0 ? [paint("bold", title), ...rows] : [],
  );
  if (flags.json) {
    const rows = (wanted: boolean): object[] => [
      ...changes.filter((change) => isLoosened(change) === wanted),
      ...settings
        .filter((each) => each.loosened === wanted)
        .map(({ setting, before = null, after = null }) => ({ surface: "(setting)", value: setting, before, after })),
    ];
    const tests = removedTests.map(({ call, expect }) => ({
      surface: "(test)",
      value: call.tool,
      before: expect,
      after: null,
      call,
    }));
    printJson([...rows(true), ...rows(false), ...tests]);
  } else if (lines.length > 0 || unknown.length === 0) print(lines.join("\n") || "No difference in meaning.");
  if (unknown.length > 0)
    note(`Unknown: the comparison of ${unknown.join(", ")} ran past its budget, so there may be more changes.`);
  return unknown.length > 0 || (flags.failOn === "loosened" ? loosened : lines).length > 0 ? EXIT.findings : EXIT.ok;
}
