import fc from "fast-check";
import { parse } from "jsonc-parser";
import { expect, test } from "vitest";
import { parseSource } from "../../src/config/parse.js";
import { PRESETS, SHORT_POLICY } from "../../src/config/presets.js";
import { SETTING_KEYS } from "../../src/config/settings.js";
import { BUILT_IN_SURFACES } from "../../src/config/surfaces.js";
import { choicesAt } from "../../src/playground/editor/choices.js";
import { runs } from "../support/runs.js";

const applied = (text, { changes }) =>
  changes.reduceRight((done, { from, to, insert }) => done.slice(0, from) + insert + done.slice(to), text);

/** `|` is the cursor. */
const choices = (marked, isManaged) =>
  choicesAt(marked.replace("|", ""), marked.indexOf("|"), isManaged)?.choices ?? [];
const labels = (marked, isManaged = false) => choices(marked, isManaged).map(({ label }) => label);

function accept(marked, label) {
  const choice = choices(marked, false).find((each) => each.label === label);
  const text = applied(marked.replace("|", ""), choice);
  return `${text.slice(0, choice.selection.head)}|${text.slice(choice.selection.head)}`;
}

function isJson(text) {
  const errors = [];
  parse(text, errors, { allowTrailingComma: true, allowEmptyContent: true });
  return errors.length === 0;
}

const diagnosticsOf = (text, scope = "global") => parseSource({ text, scope }).diagnostics;

const DENSE = String.raw`{"extends":["starter" , "./a.json",],/* "c": { */"yoloMode" : false,"sandbox":{"ports":[80,443],"enabled":"auto"},
"permission":{"*":{"action":"ask"},"read": /* d */ "allow","bash":{"@read git *":"allow","echo \"a\\\" // {b}":"ask" // e
,"rm *":{"action":"deny","reason":"No, \"never\".","locked":true}},"path":{"*.env":"deny"},"mcp":{}},
"secrets":{"lend":[]},"commandEffects":{"bat":{"subcommands":{"a":["read"]}}},"tests":[{"tool":"x","input":{"a":[null]},"expect":"ask"}]}`;

const CONFIGS = [DENSE, SHORT_POLICY, PRESETS.everyday.text, PRESETS.guardrails.text, "", "// Nothing yet.\n"];

test("at every position of real configs, every completion leaves JSON, with no key that the loader refuses", () => {
  let accepted = 0;
  const broken = [];
  for (const text of CONFIGS) {
    expect(isJson(text)).toBe(true);
    for (let at = 0; at <= text.length; at++) {
      for (const choice of choicesAt(text, at)?.choices ?? []) {
        const after = applied(text, choice);
        accepted++;
        // A key that is renamed keeps the value of the old one, which need not suit it.
        const isNew = choice.changes.every(({ from, to }) => from === to);
        const isRefused = isNew && diagnosticsOf(after).some(({ code }) => /unknown-key|inert/.test(code));
        if (!isJson(after) || isRefused) broken.push(after);
      }
    }
  }
  expect(broken.slice(0, 3)).toEqual([]);
  expect(accepted).toBeGreaterThan(3000);
});

test("so does every completion of a word that is begun at any position, with no quotes, one or both", () => {
  let accepted = 0;
  const words = fc.constantFrom("a", "d", "e", "p", "s", "t", "de", "@re", "*", "perm", "git");
  const property = fc.property(words, fc.constantFrom(["", ""], ['"', ""], ['"', '"']), (word, [open, close]) => {
    for (const text of CONFIGS) {
      const strings = [...text.matchAll(/\/\/.*|\/\*.*?\*\/|"(?:[^"\\]|\\.)*"/g)];
      for (let at = 0; at <= text.length; at++) {
        // A quote inside a string or comment is text, or ends the string. That damage is the user's, and no completion can tell what was meant.
        if (open && strings.some(({ 0: string, index }) => index < at && at < index + string.length)) continue;
        const typed = text.slice(0, at) + open + word + close + text.slice(at);
        // The same goes for a word that splits an escape, a comment's mark or another bare word.
        if (!isJson(`${text.slice(0, at)} ${text.slice(at)}`)) continue;
        for (const choice of choicesAt(typed, at + open.length + word.length)?.choices ?? []) {
          accepted++;
          if (!isJson(applied(typed, choice))) expect.fail(`${typed}\nbecame\n${applied(typed, choice)}`);
        }
      }
    }
  });
  fc.assert(property, { seed: 33, numRuns: runs(4, 100), endOnFailure: true });
  expect(accepted).toBeGreaterThan(1000);
});

const inBash = (text) => `{"permission": {"bash": {${text}}}}`;

test.each([
  [inBash('"@re|git push *": "deny"'), "@read", inBash('"@read git push *"|: "deny"')],
  [inBash('"@re|ad gh *": "ask"'), "@remote-read", inBash('"@remote-read gh *"|: "ask"')],
  [inBash('"a": "ask" g|'), "g", inBash('"a": "ask", "g": "|"')],
  [inBash('"@des| "a": "ask"'), "@destructive", inBash('"@destructive": "|", "a": "ask"')],
  [inBash('"a": "d|"'), "deny, with a reason", inBash('"a": { "action": "deny", "reason": "|" }')],
  [inBash('"a": d|\n"b": "ask"'), "deny", inBash('"a": "deny"|,\n"b": "ask"')],
  ['{"extends": ["starter" g|]}', "guardrails", '{"extends": ["starter", "guardrails"|]}'],
  ["{y|}", "yoloMode", '{"yoloMode": |false}'],
  ["p|", "permission", '{\n  "permission": {|}\n}'],
  ["|", "extends everyday", '{\n  "extends": ["everyday"|]\n}'],
])("in %s, accepting %s gives %s", (before, label, after) => {
  expect(accept(before, label)).toBe(after);
});

test.each([
  ['{"permission": {"path": {"*|.env": "deny"}}}', []],
  [inBash('"git |push": "deny"'), []],
  [inBash('"a": {"action": "deny", "reason": "de|"}'), []],
  [inBash('"a": {"action": "deny", |}'), ["locked", "reason"]],
  [inBash('"a": {|, "action": "allow"}'), ["reason"]],
  [inBash('"action": "deny", |'), ["locked", "reason"]],
  ['{"permission": {"skill": {|}}}', ["*"]],
  ['{"permission": {"*": {|}}}', ["action", "locked", "reason"]],
  ['{"tests": [{"value": "ls", |}]}', ["tool", "expect"]],
  ['{"undo": {"enabled": true, |, "keepDays": 1}}', ["maxFileMB", "maxStoreMB"]],
  ['{"secrets": {"lend": [|]}}', [".env", "*.env"]],
  ['{"constructor": {|}}', []],
  ["{ // p|\n}", []],
  ["{} |", []],
  ["---\npermission: { b| }\n---", []],
])("%s offers %j", (marked, expected) => {
  expect(labels(marked)).toEqual(expected);
});

test("the keys on offer are those of the loader, at every depth, and so are the presets", () => {
  const isInert = (key, scope) => diagnosticsOf(`{"${key}": 1}`, scope).some(({ code }) => code === "inert-setting");
  const heeded = SETTING_KEYS.filter((key) => !isInert(key, "global"));
  const others = ["$schema", "extends", "permission", "tests"];
  expect(labels("{|}").sort()).toEqual([...heeded, ...others].sort());
  expect(labels("{|}", true).sort()).toEqual(
    [...others, "allowAutoMode", "sandbox", "secrets", "undo", "yoloMode"].sort(),
  );
  expect(labels('{"permission": {|}}').sort()).toEqual(["*", ...BUILT_IN_SURFACES].sort());
  expect(labels('{"extends": [|]}').sort()).toEqual(Object.keys(PRESETS).sort());

  // The loader lists a map's keys when it meets one that is like none of them.
  const maps = heeded
    .flatMap((key) => [
      `{"${key}": {|}}`,
      `{"${key}": {"any": {|}}}`,
      `{"${key}": {"any": {"subcommands": {"a": {|}}}}}`,
    ])
    .flatMap((marked) => {
      const lists = diagnosticsOf(marked.replace("|", '"zzzzzzzz": 1')).map(({ message }) =>
        /zzz"\. The keys are (.*)\.$/.exec(message),
      );
      return lists.flatMap((list) => (list ? [[marked, list[1].split(", ").sort()]] : []));
    });
  expect(maps.map(([marked]) => [marked, labels(marked).sort()])).toEqual(maps);
  expect(maps.length).toBeGreaterThanOrEqual(7);
});
