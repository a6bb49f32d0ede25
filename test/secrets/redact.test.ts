import { expect, test } from "vitest";
import { BARE_SECRETS, KEYED_SECRETS, redact } from "../../src/secrets/redact.js";
import { SHAPES } from "../../src/secrets/shapes.js";
import { madeUp } from "../support/made-up.js";

test.each([...KEYED_SECRETS, ...BARE_SECRETS])("masks $name, and nothing around it", ({ example }) => {
  expect(example).toMatch(/«.+»/);
  expect(redact(example.replace(/[«»]/g, ""))).toBe(example.replace(/«.+»/, "[redacted]"));
});

test.each(SHAPES.flatMap(({ examples }) => examples))("masks the shape %j", (example) => {
  const text = madeUp(1)(example);
  const result = redact(text.replace(/[«»]/g, ""));
  expect(result).toContain("[redacted]");
  for (const [secret] of text.matchAll(/(?<=«)[^»]+/g)) expect(result).not.toContain(secret.slice(-8));
});
