import { defineConfig } from "vitest/config";

export default defineConfig({
  // Generous, because some tests start Pi or a browser. No test measures speed.
  test: { include: ["test/**/*.test.ts"], testTimeout: 120_000, hookTimeout: 600_000 },
});
