import { defineConfig } from "vitest/config";
import base from "../../vitest.config.js";

const { testTimeout, hookTimeout } = base.test ?? {};

export default defineConfig({ test: { include: ["test/windows/*.test.ts"], testTimeout, hookTimeout } });
