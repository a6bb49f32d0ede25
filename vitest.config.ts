import { readdirSync, readFileSync } from "node:fs";
import { defineConfig } from "vitest/config";

// Generous, because some tests start Pi or a browser. No test measures speed.
const timeouts = { testTimeout: 120_000, hookTimeout: 600_000 };

const withPi = { ...timeouts, globalSetup: "test/support/global-setup.ts" };

/** These need a package registry or Wine, so each has a script of its own. */
const SEPARATE = "test/{install,reads,windows}/**";

/** These start Pi, a browser, bash, the built CLI or another program. */
const WITH_PROGRAMS = [
  "test/{cli,on-disk,pi,sandbox}/**",
  "test/{arrows,bundles,compare-decisions,docs}.test.ts",
  "test/node/{approvals,full-disk,live-policy,review-log}.test.ts",
  "test/playground/{call,changes,drafts,editor,embedded,page,reports,tools}.test.ts",
  "test/programs/{real-*,sed}.test.ts",
  "test/shell/{properties,real-bash}.test.ts",
];

/** These try thousands of generated inputs, or fill the engine's memory. */
const SLOW = [
  "test/**/{advice,brute-force,differential,fast-paths,memory,never-wider,out-of-memory,properties}.test.ts",
  "test/analysis/diff.test.ts",
  "test/policy/layers.test.ts",
];

/** These replace a module with `vi.mock`. Unit tests share their modules, which halves the time that they take. */
const WITH_MOCKS = ["test/shell/unknown-node.test.ts"];

/** These hold the property tests that have a long run. They are found, so that none can be left off a list. */
const WITH_LONG_RUNS = readdirSync(new URL("test", import.meta.url), { recursive: true, encoding: "utf8" })
  .map((name) => `test/${name.replaceAll("\\", "/")}`)
  .filter((path) => path.endsWith(".test.ts"))
  .filter((path) => readFileSync(new URL(path, import.meta.url), "utf8").includes("/support/runs.js"));

const include = ["test/**/*.test.ts"];

export default defineConfig({
  test: {
    coverage: { include: ["src/**/*.ts"] },
    projects: [
      { test: { ...withPi, name: "main", include, exclude: [SEPARATE] } },
      // A part of "main", which needs nothing built but the engine.
      {
        test: {
          ...timeouts,
          name: "unit",
          include,
          exclude: [SEPARATE, ...WITH_PROGRAMS, ...SLOW, ...WITH_MOCKS],
          isolate: false,
          globalSetup: "test/support/unit-setup.ts",
        },
      },
      { test: { ...withPi, name: "long", include: WITH_LONG_RUNS, env: { LONG_RUNS: "1" }, testTimeout: 600_000 } },
      { test: { ...withPi, name: "install", include: ["test/install/*.test.ts"], testTimeout: 600_000 } },
      { test: { ...timeouts, name: "reads", include: ["test/reads/*.test.ts"], globalSetup: "test/reads/install.ts" } },
      { test: { ...withPi, name: "windows", include: ["test/windows/*.test.ts"] } },
    ],
  },
});
