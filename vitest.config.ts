import { readdirSync, readFileSync } from "node:fs";
import { availableParallelism } from "node:os";
import { defineConfig } from "vitest/config";
import { SlowestFirst } from "./test/support/slowest-first.js";

// Generous, because some tests start Pi or a browser. No test measures speed.
const timeouts = { testTimeout: 120_000, hookTimeout: 600_000 };

const withPi = { ...timeouts, globalSetup: "test/support/global-setup.ts" };

/** These need a package registry or Wine, so each has a script of its own. */
const SEPARATE = "test/{clients,install,reads,windows}/**";

/** These start Pi, a browser, bash, the built CLI or another program. */
const WITH_PROGRAMS = [
  "test/{cli,on-disk,pi,sandbox,undo}/**",
  "test/{arrows,bundles,compare-decisions,docs}.test.ts",
  "test/node/{approvals,full-disk,live-policy,repository,review-log}.test.ts",
  "test/playground/{answers,call,changes,drafts,editing,editor,embedded,import,keeping,page,real-machine,reports,tools}.test.ts",
  "test/programs/{real-*,sed}.test.ts",
  "test/shell/{properties,real-bash}.test.ts",
];

/** These try many generated inputs. */
const SLOW = [
  "test/**/{advice,brute-force,differential,fast-paths,never-wider,properties}.test.ts",
  "test/analysis/diff.test.ts",
  "test/policy/layers.test.ts",
];

/**
 * These replace a module, change V8's flags or depend on what a module has not seen yet, so each gets a new process.
 * All other files share their workers' modules, and do not pay to load and warm them again.
 */
const ISOLATED = [
  "test/engine/{memory,out-of-memory}.test.ts",
  "test/programs/real-index.test.ts",
  "test/shell/{long-strings,unknown-node}.test.ts",
  "test/sandbox/mac-offer.test.ts",
];

/** These hold the tests that have a long run. They are found, so that none can be left off a list. */
const WITH_LONG_RUNS = readdirSync(new URL("test", import.meta.url), { recursive: true, encoding: "utf8" })
  .map((name) => `test/${name.replaceAll("\\", "/")}`)
  .filter((path) => path.endsWith(".test.ts"))
  .filter((path) =>
    /\/support\/runs\.js|describeInBrowsers/.test(readFileSync(new URL(path, import.meta.url), "utf8")),
  );

/** These play long stories from end to end, with many starts of Pi or a browser. Other files test their parts. */
const STORIES = [
  "test/pi/sandbox/{back-ends,daily-work,lending,looking,needs,network,switching}.test.ts",
  "test/pi/{unattended,working-day}.test.ts",
  "test/playground/{answers,changes,drafts,editing,embedded,import,keeping,real-machine,tools}.test.ts",
  "test/sandbox/{cli,git,java,projects,runtime}.test.ts",
  "test/undo/{limits,mishaps}.test.ts",
];

const include = ["test/**/*.test.ts"];

export default defineConfig({
  test: {
    coverage: { include: ["src/**/*.ts"] },
    // The default is one less than the cores. One more keeps them busy while a test waits for a program.
    maxWorkers: availableParallelism() + 1,
    sequence: { sequencer: SlowestFirst },
    projects: [
      { test: { ...withPi, name: "main", include, exclude: [SEPARATE, ...ISOLATED, ...STORIES], isolate: false } },
      { test: { ...timeouts, name: "isolated", include: ISOLATED } },
      // A part of "main", which needs nothing built but the engine.
      {
        test: {
          ...timeouts,
          name: "unit",
          include,
          exclude: [SEPARATE, ...WITH_PROGRAMS, ...SLOW, ...ISOLATED],
          isolate: false,
          globalSetup: "test/support/unit-setup.ts",
        },
      },
      {
        test: {
          ...withPi,
          name: "long",
          include: [...WITH_LONG_RUNS, ...STORIES],
          env: { LONG_RUNS: "1" },
          testTimeout: 600_000,
        },
      },
      // A part of "long", which also runs on macOS.
      {
        test: {
          ...withPi,
          name: "sandbox",
          include: ["test/sandbox/{git,guards}.test.ts"],
          env: { LONG_RUNS: "1", SANDBOX_BACKEND: process.env.SANDBOX_BACKEND || "auto" },
          testTimeout: 600_000,
        },
      },
      { test: { ...withPi, name: "install", include: ["test/install/*.test.ts"], testTimeout: 600_000 } },
      {
        test: {
          ...timeouts,
          name: "reads",
          include: ["test/reads/*.test.ts"],
          globalSetup: "test/reads/install.ts",
          fileParallelism: false,
        },
      },
      {
        test: {
          ...timeouts,
          name: "clients",
          include: ["test/clients/*.test.ts"],
          globalSetup: "test/clients/install.ts",
          testTimeout: 600_000,
        },
      },
      { test: { ...withPi, name: "windows", include: ["test/windows/*.test.ts"] } },
    ],
  },
});
