import { configDefaults, defineConfig } from "vitest/config";

export default defineConfig({
  test: {
    include: ["test/**/*.test.ts"],
    // Needs Wine, so it has its own script.
    exclude: [...configDefaults.exclude, "test/windows/**"],
    globalSetup: "test/support/global-setup.ts",
    // Generous, because some tests start Pi or a browser. No test measures speed.
    testTimeout: 120_000,
    hookTimeout: 600_000,
  },
});
