import { diff, isLoosened, type RuleChange, type SettingChange } from "../analysis/diff.js";
import { type CompiledPolicy, compilePolicy } from "../policy/policy.js";
import { oneLine } from "../report/printable.js";
import { EXIT, note, noteDiagnostics, paint, print, printJson } from "./output.js";
import { type MachineFlags, machinesOf, readSourceFile } from "./policy-options.js";

type Flags = MachineFlags & { json?: boolean; failOn: "any" | "loosened" };

const WHOLE = Number.MAX_SAFE_INTEGER;

const shellQuoted = (text: string): string => `'${oneLine(text, WHOLE).replaceAll("'", "'\\''")}'`;

const ruleLine = ({ surface, value, before, after }: RuleChange): string =>
  `  ${paint(before, before.padEnd(5))} -> ${paint(after, after.padEnd(5))}  ${oneLine(surface)} ${shellQuoted(value)}`;

const settingLine = ({ setting, before, after }: SettingChange): string =>
  `  ${setting}: ${oneLine(JSON.stringify(before) ?? "unset")} -> ${oneLine(JSON.stringify(after) ?? "unset")}`;

export function diffCommand(oldFile: string, newFile: string, flags: Flags): number {
  const { real, decidedOn } = machinesOf(flags);
  const [old, fresh] = [oldFile, newFile].map((file) => compilePolicy([readSourceFile(file, real)], decidedOn)) as [
    CompiledPolicy,
    CompiledPolicy,
  ];
  noteDiagnostics([...old.diagnostics, ...fresh.diagnostics]);
  if (old.composition.broken || fresh.composition.broken) throw new Error("a broken file cannot be compared");
  const { changes, settings, unknown } = diff(old, fresh);
  const loosened = [
    ...changes.filter(isLoosened).map(ruleLine),
    ...settings.filter((each) => each.loosened).map(settingLine),
  ];
  const sections = {
    Loosened: loosened,
    Tightened: changes.filter((change) => !isLoosened(change)).map(ruleLine),
    "Other settings": settings.filter((each) => !each.loosened).map(settingLine),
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
    printJson([...rows(true), ...rows(false)]);
  } else if (lines.length > 0 || unknown.length === 0) print(lines.join("\n") || "No difference in meaning.");
  if (unknown.length > 0)
    note(`Unknown: the comparison of ${unknown.join(", ")} ran past its budget, so there may be more changes.`);
  return unknown.length > 0 || (flags.failOn === "loosened" ? loosened : lines).length > 0 ? EXIT.findings : EXIT.ok;
}
