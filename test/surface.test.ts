// What has been released is kept for good. Add to these lists with care, and never take anything out.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import manifest from "../package.json" with { type: "json" };
import { createProgram } from "../src/cli/program.js";
import { ROOT } from "./support/workspace.js";

const SERVICE =
  "PERMISSIONS_DECISION_CHANNEL PERMISSIONS_READY_CHANNEL PERMISSIONS_UI_PROMPT_CHANNEL getPermissionsService";

const EXPORTS = {
  ".": {
    values: `${SERVICE} compileSecrets compileWildcardPattern compileWildcardSet createPolicy isPathWithinDirectory
      memoryFileSystem wildcardMatch`,
    types: `Action Approval Cause Check Decision Diagnostic Environment FileSystem MatchOptions Platform Policy PolicyOptions
      PolicySource Rule SecretSet ToolCall WildcardSet`,
  },
  "./node": { values: "loadPolicy nodeFileSystem", types: "LoadOptions" },
  "./analysis": {
    values: "diffPolicies importPolicy lintPolicy replaySessions testPolicy",
    types:
      "ImportFormat Imported LintDiagnostic PolicyDiff ReplayOptions ReplayReport RuleChange SettingChange TestResult",
  },
  "./service": {
    values: SERVICE,
    types: `Authorize AuthorizerDetails AuthorizerLog AuthorizerVerdict InputReader PermissionCheckResult PermissionDecisionEvent
      PermissionQuery PermissionRequest PermissionState PermissionUiPromptEvent PermissionsReadyEvent PermissionsService`,
  },
};

const MACHINE = "--cwd --home --platform";
const POLICY = `${MACHINE} --config --agent --trust --no-trust`;
const DECIDING = `${POLICY} --mode --confined`;

const COMMANDS = {
  check: `${DECIDING} --json <tool> [value]`,
  explain: `${DECIDING} --json <tool> [value]`,
  init: "--expanded --project --config --cwd --home",
  lint: `${POLICY} --json`,
  test: `${DECIDING} --json`,
  diff: `${MACHINE} --json --fail-on <old> <new>`,
  replay: `${DECIDING} --json --list [sessions]`,
  sandbox: "",
  "sandbox status": `${POLICY} --mode --json`,
  "sandbox run": `${POLICY} --mode <command>`,
  log: "--action --outcome --tool --session --project --dir --since --until --text --limit --json --home [files]",
  hook: "",
  "hook install": "<agent>",
  "hook remove": "<agent>",
  "hook status": "",
  mask: POLICY,
  undo: "--cwd --home --list --overwrite --yes [number]",
  import: "--json [format] [file]",
  playground: `${POLICY} --out`,
};

const sorted = (list) => list.split(/\s+/).filter(Boolean).sort();

test("the entry points", () => {
  expect(Object.keys(manifest.exports)).toEqual([...Object.keys(EXPORTS), "./schema.json", "./package.json"]);
});

test.each(Object.entries(EXPORTS))("the exports of %s", async (entry, { values, types }) => {
  const built = manifest.exports[entry];
  expect(Object.keys(await import(join(ROOT, built.default))).sort()).toEqual(sorted(values));
  const declarations = readFileSync(join(ROOT, built.types), "utf8");
  const names = [...declarations.matchAll(/^export (?:type )?\{([^}]*)\}|^export (?:declare )?\w+ (\w+)/gm)].flatMap(
    ([, list, name]) => name ?? list.replaceAll("type ", "").match(/\w+/g) ?? [],
  );
  expect(names.sort()).toEqual(sorted(`${values} ${types}`));
});

test("the commands, their flags and their arguments", () => {
  const below = (parent, prefix = "") =>
    parent.commands.flatMap((each) => [[prefix + each.name(), each], ...below(each, `${prefix}${each.name()} `)]);
  const offered = below(createProgram()).map(([name, command]) => {
    const names = command.registeredArguments.map((each) => (each.required ? `<${each.name()}>` : `[${each.name()}]`));
    return [name, [...command.options.map(({ long }) => long), ...names].sort()];
  });
  expect(Object.fromEntries(offered)).toEqual(
    Object.fromEntries(Object.entries(COMMANDS).map(([name, list]) => [name, sorted(list)])),
  );
});
