import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { parseSource } from "../../src/config/parse.js";
import { importPolicy } from "../../src/import/import.js";
import { editConfig } from "../../src/node/edit-config.js";
import { nodeFileSystem } from "../../src/node/file-system.js";
import { loadPolicy } from "../../src/node/index.js";
import { readTextFile } from "../../src/node/read-file.js";
import { updateApprovals } from "../../src/node/save-approvals.js";
import { describeMachine } from "../../src/paths/disk.js";
import { accessOf } from "../../src/paths/environment.js";
import { workspace } from "../support/workspace.js";

const CONFIG = '// café\n{ "permission": { "*": "allow", "bash": { "rm *": "deny" } } }\n';

const utf16 = (text) => Buffer.from(text, "utf16le");
const utf32 = (text) => Buffer.from(Uint32Array.from(text, (char) => char.codePointAt(0)).buffer);

const LOADED = Object.entries({
  "UTF-8": (text) => Buffer.from(text),
  "UTF-8 with a BOM": (text) => Buffer.from(`\ufeff${text}`),
  "UTF-16 LE": (text) => utf16(`\ufeff${text}`),
  "UTF-16 BE": (text) => utf16(`\ufeff${text}`).swap16(),
});
const WIDE = Object.entries({
  "UTF-16 LE with no BOM": utf16,
  "UTF-16 BE with no BOM": (text) => utf16(text).swap16(),
  "UTF-32 LE": (text) => utf32(`\ufeff${text}`),
  "UTF-32 BE": (text) => utf32(`\ufeff${text}`).swap32(),
});
const latin1 = (text) => Buffer.from(text, "latin1");
const REFUSED = [...WIDE, ["Latin-1", latin1] as const];
const SAVE_IT = [{ severity: "error", message: expect.stringContaining("Save the file as UTF-8") }];

function save(space, name, bytes) {
  const path = space.write(name, "");
  writeFileSync(path, bytes);
  return path;
}

function load(bytes) {
  const space = workspace();
  const path = save(space, space.globalConfig, bytes);
  const policy = loadPolicy(space);
  const answers = ["ls", "rm x"].map((command) => policy.decide({ tool: "bash", input: { command } }).action);
  return { path, answers, diagnostics: policy.diagnostics };
}

test.each(LOADED)("a config in %s loads, and is saved as UTF-8", async (_, encode) => {
  const { path, ...result } = load(encode(CONFIG));
  expect(result).toEqual({ answers: ["allow", "deny"], diagnostics: [] });
  await editConfig(path, "it", (text) => `${text}// more`);
  expect(readFileSync(path, "utf8")).toBe(`${CONFIG}// more`);
});

test.each(REFUSED)("a config in %s is broken, and is neither rewritten nor imported", async (_, encode) => {
  const { path, answers, diagnostics } = load(encode(CONFIG));
  expect([answers[0], diagnostics]).toMatchObject(["ask", SAVE_IT]);
  await expect(editConfig(path, "it", () => "{}")).rejects.toThrow(/left as it is.*as UTF-8/);
  expect(readFileSync(path)).toEqual(encode(CONFIG));
  expect(() => importPolicy("opencode", readTextFile(path).text)).toThrow(/as UTF-8/);
});

test("the denies of a config in a legacy code page still hold", () => {
  expect(load(latin1(CONFIG)).answers).toEqual(["ask", "deny"]);
});

test("an agent's file is broken only where its encoding could cost a rule", () => {
  const faults = (bytes) =>
    parseSource({ name: "a.md", ...readTextFile(save(workspace(), "a.md", bytes)) }).diagnostics;
  const agent = "---\npermission:\n  bash:\n    rm *: deny\n---\nCafé\n";
  for (const [, encode] of WIDE) expect(faults(encode(agent))).toMatchObject(SAVE_IT);
  expect(faults(latin1(agent.replace("rm *", "é *")))).toMatchObject(SAVE_IT);
  expect(faults(latin1(agent))).toEqual([]);
});

test.each(REFUSED)("approvals in %s are not rewritten", async (_, encode) => {
  const space = workspace();
  const bytes = encode('{"version": 1, "everywhere": [{"surface": "bash", "pattern": "café"}]}');
  const path = save(space, join(space.globalConfig, "../approvals.json"), bytes);
  const machine = describeMachine({ ...space, platform: process.platform });
  await expect(updateApprovals(machine, "everywhere", () => [])).rejects.toThrow(/Save it as UTF-8/);
  expect(readFileSync(path)).toEqual(bytes);
});

test("another program's file is read in full or counts as unreadable", () => {
  const read = (encode) => accessOf(nodeFileSystem).read(save(workspace(), "a.yml", encode("run: é")));
  for (const [, encode] of LOADED) expect(read(encode)).toBe("run: é");
  for (const [, encode] of WIDE) expect(read(encode)).toBeUndefined();
  expect(read(latin1)).toBe("run: \ufffd");
});
