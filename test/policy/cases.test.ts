import { describe, expect, test } from "vitest";
import effects from "../cases/effects.json" with { type: "json" };
import everyday from "../cases/everyday.json" with { type: "json" };
import layers from "../cases/layers.json" with { type: "json" };
import modes from "../cases/modes.json" with { type: "json" };
import paths from "../cases/paths.json" with { type: "json" };
import policy from "../cases/policy.json" with { type: "json" };
import programs from "../cases/programs.json" with { type: "json" };
import reach from "../cases/reach.json" with { type: "json" };
import shell from "../cases/shell.json" with { type: "json" };
import windows from "../cases/windows.json" with { type: "json" };
import { acceptedBy, type Case, decideCase } from "../support/cases.js";

describe.each(Object.entries({ paths, shell, policy, programs, reach, layers, modes, effects, everyday, windows }))(
  "%s cases",
  (_, cases) => {
    test.each(cases as Case[])("$id: $why", (each) => {
      expect(acceptedBy(each)).toContain(decideCase(each));
    });
  },
);
