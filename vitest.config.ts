import { defineConfig } from "vitest/config";

// Generous, because some tests start Pi or a browser. No test measures speed.
const timeouts = { testTimeout: 120_000, hookTimeout: 600_000 };

export default defineConfig({
  test: {
    globalSetup: "test/support/global-setup.ts",
    coverage: { include: ["src/**/*.ts"] },
    // The last two need the package registry and Wine, so each has a script of its own.
    projects: [
      { test: { ...timeouts, name: "main", include: ["test/**/*.test.ts"], exclude: ["test/{install,windows}/**"] } },
      { test: { ...timeouts, name: "install", include: ["test/install/*.test.ts"], testTimeout: 600_000 } },
      { test: { ...timeouts, name: "windows", include: ["test/windows/*.test.ts"] } },
    ],
  },
});
