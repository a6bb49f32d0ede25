import { expect, test } from "vitest";
import { BARE_SECRETS, KEYED_SECRETS, redact } from "../../src/node/redact.js";

test.each([...KEYED_SECRETS, ...BARE_SECRETS])("masks $name, and nothing around it", ({ example }) => {
  expect(example).toMatch(/«.+»/);
  expect(redact(example.replace(/[«»]/g, ""))).toBe(example.replace(/«.+»/, "[redacted]"));
});
