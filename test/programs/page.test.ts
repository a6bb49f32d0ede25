// The list in docs/program-list.md comes from the table. `npm run docs` writes it again.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { ROOT } from "../support/root.js";
import { families } from "./rows.js";

const PAGE = join(ROOT, "docs", "program-list.md");
const LIST = /(?<=<!-- programs -->\n\n).*(?=\n\n<!-- end of programs -->)/s;

function paragraph({ family, programs }) {
  const names = programs.map(({ names: [name], rows }) => {
    const runs = rows.some(({ row }) => row.role === "runner");
    return `\`${name}\`${runs ? "†" : ""}`;
  });
  return `**${family}:** ${names.sort().join(", ")}`.replace(/(.{1,119})(?: |$)/g, "$1\n").trimEnd();
}

test("the manual lists every program", async () => {
  const page = readFileSync(PAGE, "utf8");
  expect(page).toMatch(LIST);
  await expect(page.replace(LIST, () => families.map(paragraph).join("\n\n"))).toMatchFileSnapshot(PAGE);
});
