// The expectations are model-labelled.
import { expect, test } from "vitest";
import cases from "../cases/on-disk.json" with { type: "json" };
import { acceptedBy } from "../support/cases.js";
import { onDisk } from "../support/on-disk.js";

const project = onDisk();

test.each(cases)("$command: $why", (each) => {
  expect(acceptedBy(each)).toContain(project(each.setup, each.config).action(each.command));
});
