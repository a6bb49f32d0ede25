// Compilers, checkers and test runners. Most load a config that is JavaScript, and so they run the project's code.

import { type Command, each, type Family, type GroupLine, type Option } from "../../spec.js";
import { type Word, wordAt } from "../../word.js";
import { anyTask, building, verbs } from "../builds.js";
import { CODE, FOLDER, INPUT, ONLY_READS, OUTPUT, READS, RUNNER, RUNS, TESTS, WRITES } from "../common.js";
import { byName, spaced } from "../lists.js";
import { handsOverTo } from "./loads.js";
import { NOT_INCREMENTAL, TSCONFIG } from "./tsconfig.js";

const TSC_SWITCHES = spaced(`
  --allowArbitraryExtensions --allowImportingTsExtensions --allowJs --allowSyntheticDefaultImports
  --allowUmdGlobalAccess --allowUnreachableCode --allowUnusedLabels --alwaysStrict --checkJs -d,--declaration
  --declarationMap --diagnostics --downlevelIteration --emitDeclarationOnly --emitDecoratorMetadata --erasableSyntaxOnly
  --esModuleInterop --exactOptionalPropertyTypes --experimentalDecorators --explainFiles --extendedDiagnostics
  --forceConsistentCasingInFileNames --ignoreConfig --importHelpers --isolatedDeclarations --isolatedModules
  --listEmittedFiles --listFiles --noCheck --noEmitOnError --noErrorTruncation --noFallthroughCasesInSwitch
  --noImplicitAny --noImplicitOverride --noImplicitReturns --noImplicitThis --noLib --noPropertyAccessFromIndexSignature
  --noResolve --noUncheckedIndexedAccess --noUncheckedSideEffectImports --noUnusedLocals --noUnusedParameters
  --preserveSymlinks --preserveWatchOutput --pretty --removeComments --resolveJsonModule
  --rewriteRelativeImportExtensions --singleThreaded --skipDefaultLibCheck --skipLibCheck --sourceMap --strict
  --strictBindCallApply --strictFunctionTypes --strictNullChecks --strictPropertyInitialization --traceResolution
  --useDefineForClassFields --useUnknownInCatchVariables --verbatimModuleSyntax -w,--watch`);

function markNotIncremental(words: readonly Word[]): readonly Word[] {
  const at = words.findIndex(({ text }, place) => /^(-i|--incremental)$/.test(text) &&
    words[place + 1]?.text === "false");
  return at < 0 ? words : words.map((word, place) => (place === at ? wordAt(word, NOT_INCREMENTAL) : word));
}

const TSC: Command = {
  builds: true, effect: "write", style: "go", operands: ["read"], help: ["--help", "-h", "--version", "-v", "--all"],
  responseFiles: true, loads: [TSCONFIG], prepare: markNotIncremental,
  values: spaced(`-t,--target -m,--module --moduleResolution --lib --jsx --types --locale --baseUrl --rootDir
    --typeRoots --jsxImportSource --jsxFactory --jsxFragmentFactory --moduleDetection --maxNodeModuleJsDepth
    --customConditions --ignoreDeprecations --newLine`),
  options: {
    ...each<Option>([...TSC_SWITCHES, NOT_INCREMENTAL], { value: "text", takesNext: /^(true|false)$/ }),
    ...each(["--noEmit", "--showConfig", "--listFilesOnly"], ONLY_READS), "-p --project": FOLDER,
    ...each<Option>(["-b --build", "--init", "-i --incremental", "--composite", "--clean"], { effect: "write" }),
    ...each(spaced("--outDir --outFile --declarationDir --tsBuildInfoFile --generateTrace --generateCpuProfile"),
      OUTPUT),
  },
  // `--noEmit false` emits.
  refine: ({ operands }) => (operands.some((text) => /^(false|null)$/.test(text)) ? { effect: "unknown" } : undefined),
};

const BIOME_CHECK: Command = {
  builds: true, effect: "read", operands: ["read"],
  flags: spaced(`--verbose --staged --changed --error-on-warnings --no-errors-on-unmatched --unsafe
    --skip-parse-errors`),
  values: spaced(`--reporter --max-diagnostics --diagnostic-level --colors --only --skip --since --log-level --log-kind
    --stdin-file-path --formatter-enabled --linter-enabled --assist-enabled --enforce-assist --organize-imports-enabled
    --indent-style --indent-width --line-width --line-ending --quote-style --jsx-quote-style --semicolons
    --trailing-commas --arrow-parentheses --bracket-spacing --format-with-errors --use-editorconfig
    --files-ignore-unknown --files-max-size --vcs-enabled --vcs-use-ignore-file --vcs-client-kind --vcs-default-branch
    --threads --language`),
  options: { "--config-path": FOLDER, ...each(["--reporter-file", "--log-file"], OUTPUT),
    ...each<Option>(["--write --fix --apply", "--apply-unsafe", "--suppress"],
      { effect: "write", changes: { operands: ["both"] } }) },
};

const FIX: Option = { effect: "write", changes: { operands: ["guess"] } };
// A row names a short help option only if it has it: one that a tool does not know may be ignored, and then the tool
// runs.
const SHORT_HELP = ["--help", "-h", "--version", "-v"];
/** Their other verbs add packages, generate code from one, or run any command. */
const workspaceTasks = (line: GroupLine): boolean =>
  verbs("run", "run-many", "affected", "build", "test", "lint", "typecheck", "check")(line) && anyTask(line);
const OWN_COPIES: Record<string, Command["loads"]> = {
  jest: handsOverTo("jest, jest-cli"), webpack: handsOverTo("webpack-cli"), xo: handsOverTo("xo"),
  turbo: handsOverTo("turbo"),
  nx: handsOverTo("nx"), lerna: handsOverTo("lerna"), ng: handsOverTo("@angular/cli"),
};
const runs = (names: readonly string[], row: Command): Family =>
  byName(names, (name) => ({ ...row, loads: OWN_COPIES[name], examples: { run: [`${name} src`] } }));

export const TOOLS: Family = {
  tsc: { ...TSC, examples: { read: ["tsc --version", "tsc --noEmit --strict false --incremental false a.ts"],
    write: ["tsc", "tsc -b --noEmit"], unknown: ["tsc --noEmit false", "tsc --noEmit @args"] } },
  tsgo: { ...TSC, examples: { write: ["tsgo -p ."] } },
  biome: {
    help: ["--help", "-h", "--version", "-V"],
    subcommands: { ...each(["check", "lint", "format", "ci"], BIOME_CHECK), ...each(["version", "explain"], READS),
      search: { ...BIOME_CHECK, first: "text" }, rage: { effect: "read", flags: ["--formatter", "--linter"] },
      ...each(["init", "clean"], WRITES), ...each(["migrate", "start", "stop", "lsp-proxy"], RUNS) },
    examples: { read: ["biome version"], write: ["biome check --write ."] },
  },
  eslint: { ...TESTS, builds: ({ words }) => !words.includes("--init"),
    help: SHORT_HELP, values: ["--ext", "--rule", "--max-warnings", "--ignore-pattern"],
    options: { "--fix": FIX, "-c --config": CODE, "-o --output-file": OUTPUT, "-f --format": CODE },
    examples: { run: ["eslint ."], "write+run": ["eslint --fix ."] } },
  prettier: { ...TESTS, builds: true, help: SHORT_HELP, flags: ["-c --check", "-l --list-different"],
    values: ["--parser", "--log-level", "--stdin-filepath"],
    options: { "-w --write": FIX, "--config": CODE, "--plugin": CODE, "--ignore-path": INPUT },
    examples: { run: ["prettier --check ."], "write+run": ["prettier -w ."] } },
  ...runs(["oxlint", "stylelint", "standard", "xo", "knip"], { ...TESTS, builds: true, options: { "--fix": FIX } }),
  ...runs(["jest", "vitest"], { ...TESTS, builds: true, flags: ["-u --update --updateSnapshot"],
    values: ["-t --testNamePattern", "--project"], options: { "-c --config": CODE, "--outputFile": OUTPUT } }),
  ...runs(["c8"], RUNS),
  ...runs(["webpack", "rollup", "esbuild", "tsup", "swc", "babel", "vue-tsc", "svelte-check", "lint-staged"],
    building(RUNS)),
  // These may load their config before they look for `--help`, and husky takes that word for the folder of its hooks.
  ...runs(["mocha", "ava"], { ...TESTS, builds: true, help: [] }),
  ...runs(["nyc", "husky"], { ...RUNS, help: [] }),
  ...runs(["typedoc"], { ...RUNS, help: [], builds: true }),
  ...runs(["playwright", "cypress"], { ...TESTS, builds: (line) => !line.words.includes("--record") && verbs("test", "run")(line),
    approval: 1 }),
  ...runs(["vite", "next", "nuxt", "astro", "ng"], { ...RUNS, approval: 1, builds: verbs("build", "test", "lint", "check", "typecheck") }),
  ...runs(["turbo", "nx"], { ...RUNS, approval: 1, builds: workspaceTasks }),
  ...runs(["lerna"], { ...RUNS, builds: workspaceTasks, approval: 1, operands: ["guess"], subcommands: {
    exec: { ...RUNNER, operands: ["joined"], flags: ["--parallel", "--stream", "--no-bail"],
      values: ["--scope", "--ignore", "--concurrency"] },
  } }),
  // It writes into node_modules even to print its version.
  ...runs(["storybook"], { ...RUNS, approval: 1, help: [] }),
  rimraf: {
    effect: "write", operands: ["remove-tree"], approval: "exact",
    flags: ["--preserve-root", "--no-preserve-root", "-G --no-glob", "-v --verbose", "-V --no-verbose",
      "-i --interactive",
      "-I --no-interactive"],
    values: ["--impl", "--max-retries", "--retry-delay", "--backoff"],
    examples: { write: ["rimraf build"], "write+destructive": ["rimraf .git"],
      "write+unknown": ["rimraf --glob '*.log'"] },
  },
};
