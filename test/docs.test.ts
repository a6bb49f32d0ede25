import { existsSync, readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";
import { MISTAKES } from "../src/analysis/mistakes.js";
import { SETTING_KEYS } from "../src/config/settings.js";
import { createPolicy } from "../src/index.js";
import { parseApprovals } from "../src/node/approvals-file.js";
import { cli } from "./support/cli.js";
import { environmentOf } from "./support/policy.js";
import { ROOT, workspace } from "./support/workspace.js";

const PAGES = [
  "README.md",
  ...readdirSync(join(ROOT, "docs"))
    .filter((name) => name.endsWith(".md"))
    .map((name) => `docs/${name}`),
];
const read = (page) => readFileSync(join(ROOT, page), "utf8");
const blocks = (page, language) =>
  [...read(page).matchAll(new RegExp(`^\`\`\`(?:${language})\\n(.*?)^\`\`\``, "gms"))].map(([, text]) => text);

test.each(PAGES.flatMap((page) => blocks(page, "jsonc?").map((text, index) => [page, index, text])))(
  "%s: example %i loads",
  (_, __, text) => {
    if (text.includes('"everywhere"')) expect(parseApprovals({ text })).toMatchObject({ version: 1 });
    else expect(createPolicy([{ scope: "global", text }], environmentOf()).diagnostics).toEqual([]);
  },
);

test.each(PAGES)("%s: links lead somewhere", (page) => {
  const anchorsIn = (path) =>
    [...read(path).matchAll(/^#+ (.*)/gm)].map(([, title]) =>
      title
        .toLowerCase()
        .replace(/[^\w -]/g, "")
        .replaceAll(" ", "-"),
    );
  const broken = [...read(page).matchAll(/\]\((?!https:)([^)#]*)(?:#([^)]*))?\)/g)].filter(([, file, anchor]) => {
    const target = file ? join(dirname(page), file) : page;
    return !existsSync(join(ROOT, target)) || (anchor && !anchorsIn(target).includes(anchor));
  });
  expect(broken.map(([link]) => link)).toEqual([]);
});

test.each(PAGES)("%s: the source files that it names exist", (page) => {
  const named = [...read(page).matchAll(/`((?:src|test|bench|scripts|assembly)\/[\w./-]*)`/g)].map(([, path]) => path);
  // Only a benchmark's first run installs its peers.
  const ours = named.filter((path) => !path.includes("node_modules"));
  expect(ours.filter((path) => !existsSync(join(ROOT, path)))).toEqual([]);
});

test("every page, setting and lint code is listed", () => {
  expect(PAGES.slice(1).filter((page) => !read("README.md").includes(`(${page})`))).toEqual([]);
  expect(SETTING_KEYS.filter((key) => !read("docs/settings.md").includes(`\`${key}\``))).toEqual([]);
  expect(Object.keys(MISTAKES).filter((code) => !read("docs/lint-codes.md").includes(`\`${code}\``))).toEqual([]);
});

// The session that `replay` is shown on is not ours to ship.
const SESSIONS = blocks("docs/cli.md", "console").filter((text) => !text.includes("pi-permit replay"));

test.each(SESSIONS)("the output shown is what the command prints: %#", (text) => {
  const space = workspace();
  const [old, fresh] = blocks("docs/cli.md", "json");
  for (const [name, content] of Object.entries({ old, new: fresh, settings: blocks("docs/cli.md", "text")[0] }))
    space.write(`${name}.json`, content);
  const [, command, output] = /^\$ pi-permit (.*?)\n(.*)$/s.exec(text);
  expect(
    cli(
      space,
      command.match(/"[^"]*"|\S+/g).map((word) => word.replaceAll('"', "")),
    ).stdout,
  ).toBe(output);
});
