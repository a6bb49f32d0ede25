// The files and hosts in the input of a tool that is not Pi's own. Such a tool is known only by its fields' names.

import { isRecord } from "../../basics/records.js";
import { NETWORK } from "../../config/surfaces.js";
import type { ToolCall } from "../../config/types.js";
import type { Disk } from "../../paths/disk.js";
import { absolutePath } from "../../paths/syntax.js";
import type { FileAccess } from "../../policy/access/accesses.js";
import { type HostAccess, hostsIn, hostsInField } from "../../policy/access/hosts.js";
import { isResourceTool } from "../../policy/access/mcp.js";
import type { PolicyOptions } from "../../policy/types.js";
import { isPatch, patchedFiles } from "../../programs/languages/patch.js";
import type { Direction } from "../../shell/types.js";
import { foreignPlaces } from "./tool-path.js";

type Field = { key: string; text: string };

// Keys are compared in lower case, and without `_` and `-`.
const ROLES = "source|src|destination|dest|dst|target|from|to";
const KINDS = `${ROLES}|old|new|input|output|out|save|local|relative|absolute|notebook|image`;
const PATH_KEY = /^(paths?|filepath)$/;
const LONGER_PATH_KEY = new RegExp(`^(${KINDS})?(file|dir|directory|folder)?paths?$`);
/** These may hold other things too: a `source` may be code, and a `destination` a city. */
const MAYBE_PATH_KEY = new RegExp(`^(${ROLES}|(${KINDS})?(file|filename|dir|directory|folder))s?$`);
const ADDRESS_KEY = /^ur[li]s?$/;
const FILE_TOOL = /file|director|folder|move|copy|rename/i;

const isFileUri = (text: string): boolean => /^\s*file:/i.test(text);

/** The `mcp` tool is a proxy, which carries the real tool's input as an object or as JSON. */
function argumentsOf({ tool, input }: ToolCall): unknown {
  if (tool !== "mcp" || !isRecord(input)) return input;
  const value = input.arguments ?? input.args;
  try {
    return typeof value === "string" ? JSON.parse(value) : value;
  } catch {
    // The proxy refuses such a call too.
    return undefined;
  }
}

function fieldsOf(input: unknown): Field[] {
  return Object.entries(isRecord(input) ? input : {}).flatMap(([name, value]) => {
    const key = name.toLowerCase().replace(/[_-]/g, "");
    return [value].flat().flatMap((text) => (typeof text === "string" && text.trim() !== "" ? [{ key, text }] : []));
  });
}

function isPath({ key, text }: Field, tool: string, disk: Disk): boolean {
  if (PATH_KEY.test(key)) return true;
  const isLonger = LONGER_PATH_KEY.test(key);
  if (!isLonger && !MAYBE_PATH_KEY.test(key)) return false;
  if (isFileUri(text)) return true;
  if (text.length > 4096 || /\n|^\w{2,}:\/\/|^data:/.test(text.trim())) return false;
  const hasShape = /^(~|\.{0,2}|[a-z]:)[\\/][\w.]/i.test(text) || (/[./\\]/.test(text) && !/[\s@]/.test(text));
  return isLonger || hasShape || FILE_TOOL.test(tool) || foreignPlaces(disk, text).some(({ path }) => disk.kind(path));
}

const filesAt = (disk: Disk, path: string, direction: Direction): FileAccess[] =>
  foreignPlaces(disk, path).map((place) => ({ kind: "file", place, direction }));

/** Many servers only cut `file://` off. To them `file://notes/a.txt` is relative, and a `..` after a `#` still climbs. */
function pathsOfUri(uri: string): string[] {
  if (!URL.canParse(uri)) return [uri.replace(/^\s*file:(\/\/)?/i, "")];
  const { href, host, pathname } = new URL(uri);
  if (host === "" && !/[?#].*\.\./s.test(uri)) return [href];
  return [uri.replace(/^\s*file:\/\//i, ""), ...(pathname === "/" ? [] : [href])];
}

/** Every text in a value, however deep. */
function textsIn(input: unknown): string[] {
  const values = new Set([input]);
  for (const value of values)
    if (typeof value === "object" && value !== null) for (const inner of Object.values(value)) values.add(inner);
  return [...values].filter((value) => typeof value === "string");
}

function filesInPatches(input: unknown, fields: readonly Field[], disk: Disk): FileAccess[] {
  const workdir = fields.find(({ key }) => key === "workdir" || key === "cwd");
  const folders = workdir && foreignPlaces(disk, workdir.text);
  const pathsOf = (name: string): string[] =>
    folders && name[0] !== "~" ? folders.map(({ path }) => absolutePath(name, path, disk.platform)) : [name];
  return textsIn(input)
    .filter(isPatch)
    .flatMap(patchedFiles)
    .flatMap(({ name, use }) => pathsOf(name).flatMap((path) => filesAt(disk, path, use === "both" ? use : "write")));
}

export function accessesInInput(call: ToolCall, disk: Disk, { pathOf }: PolicyOptions): (FileAccess | HostAccess)[] {
  const input = argumentsOf(call);
  const fields = fieldsOf(input);
  const addresses = fields.filter(({ key }) => ADDRESS_KEY.test(key));
  const named = pathOf?.(call) ?? fields.filter((field) => isPath(field, call.tool, disk)).map(({ text }) => text);
  const paths = [named, addresses.map(({ text }) => text).filter(isFileUri)]
    .flat()
    .filter((path) => typeof path === "string" && path.trim() !== "")
    .flatMap((path) => (isFileUri(path) ? pathsOfUri(path) : [path]));
  // We cannot tell what somebody else's tool does with a path, so it counts as reading and writing.
  const direction: Direction = isResourceTool(call.tool) ? "read" : "both";
  const isNetworkTool = call.tool === NETWORK;
  const hosts = addresses.flatMap(({ key, text }) =>
    isNetworkTool ? hostsIn(text, "") : hostsInField(text, key.startsWith("uri")),
  );
  return [
    ...paths.flatMap((path) => filesAt(disk, path, direction)),
    // A patch in codemode's script is checked when the script hands it to a tool.
    ...(call.tool === "codemode" ? [] : filesInPatches(input, fields, disk)),
    ...hosts.map((host): HostAccess => ({ kind: "host", host, isNetworkTool })),
  ];
}
