// An agent's file of hooks, read as strictly as the agent reads it, and written back in the same encoding.
import { readFileSync } from "node:fs";
import { type Node, type ParseError, parseTree } from "jsonc-parser";
import { parseJson } from "../../config/json.js";
import { held, keyOf } from "../../config/json-edit.js";
import { createReporter, quote, type Reporter } from "../../config/tree.js";
import { assertWritable, leftAsItIs } from "../../node/edit-config.js";
import { readTextFile } from "../../node/read-file.js";
import { createFile, makeFolderFor, replaceFile } from "../../node/write-file.js";

export type Format = {
  /** Whether it reads UTF-8 and little-endian UTF-16 that start with a byte order mark. */
  readsMark: boolean;
  /** If the file is only for hooks: the keys that it may have, once each. Then a fault in any event spoils it all. */
  onlyKeys?: readonly string[];
};

export type HooksFile = { path: string; text: string; encoding: "utf8" | "utf16le"; bytes?: Buffer };

/** The last of that name, as `JSON.parse` has it. */
export function field(object: Node | undefined, key: string): Node | undefined {
  const property = object?.type === "object" ? object.children?.findLast((each) => keyOf(each) === key) : undefined;
  return property && held(property);
}

function checkShape(root: Node, { onlyKeys }: Format, events: readonly string[], report: Reporter): void {
  const is = (type: Node["type"], what: string, node: Node | undefined, parent = root): node is Node => {
    const kind = type === "array" ? "a list" : type === "object" ? "an object" : "a string";
    if (node?.type !== type) report.error((node ?? parent).offset, "shape", `${what} must be ${kind}.`);
    return node?.type === type;
  };
  if (!is("object", "The whole file", root)) return;
  const unused = new Set(onlyKeys);
  for (const property of onlyKeys ? (root.children ?? []) : []) {
    const message = `${quote(keyOf(property))} cannot be here. The keys are ${onlyKeys?.join(" and ")}, once each.`;
    if (!unused.delete(keyOf(property))) report.error(property.offset, "shape", message);
  }
  const hooks = field(root, "hooks");
  if (!hooks || !is("object", '"hooks"', hooks)) return;
  for (const event of hooks.children ?? []) {
    if (!(onlyKeys || events.includes(keyOf(event))) || !is("array", quote(keyOf(event)), held(event))) continue;
    for (const group of held(event).children ?? []) {
      const list = field(group, "hooks");
      for (const hook of is("array", 'A group\'s "hooks"', list, group) ? (list.children ?? []) : []) {
        const type = field(hook, "type");
        if (is("string", 'A hook\'s "type"', type, hook) && type.value === "command")
          is("string", 'A hook\'s "command"', field(hook, "command"), hook);
      }
    }
  }
}

/** Throws, with the line and the cause, if the agent would not read it. A missing file is empty. */
export function readHooksFile(path: string, format: Format, events: readonly string[]): HooksFile {
  const contents = readTextFile(path);
  if (!contents) return { path, text: "", encoding: "utf8" };
  if (contents.unreadable) throw new Error(`${path} cannot be read: ${contents.unreadable}.`);
  const bytes = readFileSync(path);
  const encoding = format.readsMark && bytes.length % 2 === 0 && bytes[0] === 0xff ? "utf16le" : "utf8";
  const text = bytes.toString(encoding);
  const report = createReporter(path, text);
  if (!format.readsMark && text.startsWith("\ufeff"))
    report.error(0, "encoding", "It starts with a byte order mark. Save the file as UTF-8 without one.");
  const root = parseJson(text, report) as Node | undefined;
  if (report.diagnostics.length === 0) {
    const errors: ParseError[] = [];
    parseTree(text.replace(/^\ufeff/, " "), errors, { disallowComments: true, allowEmptyContent: true });
    const message = "The agent reads only plain JSON, with no comments, trailing commas or unusual spaces.";
    if (errors[0]) report.error(errors[0].offset, "syntax", message);
    else if (root) checkShape(root, format, events, report);
  }
  const [fault] = report.diagnostics;
  if (fault) throw new Error(`${path}:${fault.line}:${fault.column}: ${fault.message}`);
  return { path, text, encoding, bytes };
}

export function writeHooksFile({ path, encoding, bytes }: HooksFile, text: string): void {
  const lastCheck = (): void => {
    if (!bytes?.equals(readFileSync(path))) throw new Error("another program has just changed it. Try again");
  };
  try {
    makeFolderFor(path);
    if (bytes) {
      assertWritable(path);
      replaceFile(path, Buffer.from(text, encoding), { lastCheck });
    } else createFile(path, text);
  } catch (error) {
    throw leftAsItIs(path, error);
  }
}
