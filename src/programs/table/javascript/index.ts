// Node and its kin, with their package managers and tools.

import { webAddresses } from "../../languages/address.js";
import { type Command, each, type Family, type Option } from "../../spec.js";
import { anyTask, building } from "../builds.js";
import { CODE, ENV_FILE, FETCHES, INPUT, READS, RUNS, SENDS, TESTS, WHEN_PUBLISHING, WRITES } from "../common.js";
import { INLINE_CODE, INTERPRETER } from "../interpreters.js";
import { spaced } from "../lists.js";
import { MANAGERS } from "./managers.js";
import { NPM } from "./npm.js";
import { asOurScript, PI } from "./pi.js";
import { TOOLS } from "./tools.js";

const NODE: Command = {
  ...INTERPRETER, help: ["--help", "-h", "--version", "-v", "--v8-options"], runsScript: "--run",
  variables: /^NODE_(OPTIONS|PATH|V8_COVERAGE)$/,
  flags: spaced(`--no-warnings --enable-source-maps --experimental-strip-types --experimental-transform-types
    --experimental-vm-modules --trace-warnings --trace-deprecation --no-deprecation --expose-gc`),
  values: ["--input-type", "-C --conditions", "--max-old-space-size", "--test-name-pattern"],
  options: { ...each(["-e --eval", "-p --print", "--run"], INLINE_CODE),
    // The file can set NODE_OPTIONS, which loads code even for `--check`.
    "--env-file --env-file-if-exists": { ...ENV_FILE, effect: "run" },
    ...each(["-r --require", "--import", "--loader --experimental-loader", "--test-reporter"], CODE),
    "--test": { effect: "run", changes: { first: null, operands: ["maybe-read"] } } },
};

/** `--check` only parses the script. */
const CHECK: Option = { instead: "read", changes: { first: null, operands: ["read"] } };

const DENO_ENV: Record<string, Option> = { "--env-file --env": { ...ENV_FILE, attached: true } };

const DENO_RUN: Command = { ...RUNS, approval: 1, optionsFirst: true, options: { "-c --config": INPUT, ...DENO_ENV },
  refine: webAddresses };

export const JAVASCRIPT: Family = {
  "node nodejs": {
    builds: (line) => !line.has("--eval", "--print") && line.has("--test"),
    inherited: { code: "NODE_OPTIONS" }, ...NODE, options: { ...NODE.options, "-c --check": CHECK }, refine: asOurScript,
    examples: { read: ["node -v"], "write+run": ["node dist/cli.js hook remove claude"], run: ["node a.js --version", "node -e 1", "node -r ./a.js --check b.js"] } },
  tsx: { ...NODE, subcommands: { watch: NODE }, operands: ["guess"],
    examples: { run: ["tsx a.ts", "tsx watch a.ts"] } },
  "ts-node": { ...NODE, examples: { run: ["ts-node a.ts"] } },
  deno: {
    effect: "run", operands: ["guess"], help: ["--help", "-h", "--version", "-V", "-v"], needsHost: WHEN_PUBLISHING,
    flags: ["-q --quiet", "-A --allow-all"], options: DENO_ENV,
    refine: webAddresses,
    subcommands: {
      ...each(["run", "serve"], DENO_RUN), task: building(DENO_RUN, (line) => !line.words.includes("--eval") && anyTask(line)),
      // It copies the variables into the program that it makes.
      compile: { ...DENO_RUN, options: { "-c --config": INPUT, "--env-file --env": { ...INPUT, attached: true } } },
      x: { effect: "run", role: "runner", operands: ["package"], approval: 1, flags: ["-A --allow-all", "-y --yes"] },
      ...each<Command>(["eval", "repl"], { ...RUNS, approval: "exact", options: DENO_ENV }),
      test: { ...TESTS, builds: true, options: DENO_ENV, refine: webAddresses },
      ...each<Command>(["bench", "check"], { ...RUNS, refine: webAddresses, builds: true }), lint: building(RUNS),
      ...each<Command>(["install i", "cache", "doc", "bundle"], { ...RUNS, refine: webAddresses }),
      ...each(["uninstall", "add", "remove", "upgrade", "init", "jupyter", "coverage"], RUNS),
      ...each(["help", "types", "completions"], READS), clean: WRITES, publish: SENDS,
      // Given a module, it downloads what that imports.
      info: { effect: "read", flags: ["--json", "--no-config"],
        refine: (given) => (given.operands.length ? { ...webAddresses(given), effect: "unknown" } : undefined) },
      outdated: { ...FETCHES, otherOptions: undefined, flags: ["--compatible", "--latest", "-r --recursive"],
        options: { "-u --update": { effect: "run" } } },
      fmt: { effect: "write", builds: true, flags: ["-q --quiet", "--use-tabs", "--single-quote", "--no-semicolons", "--no-config",
        "--fail-fast", "--permit-no-files", "--unstable-component", "--unstable-sql"],
        values: ["--ext", "--line-width", "--indent-width", "--prose-wrap", "--ignore"],
        options: { "-c --config": INPUT, "--check": { instead: "read", changes: { operands: ["read"] } } } },
    },
    examples: { read: ["deno --version"], write: ["deno fmt"], run: ["deno run -A a.ts", "deno task build"] },
  },
  ...NPM, ...MANAGERS, ...PI, ...TOOLS,
};
