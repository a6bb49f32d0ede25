// Claude Code's rules on files, such as `Read(./.env)`, as ours.

import { addRules, EDIT_TOOLS } from "../draft.js";
import { withChoices } from "../names.js";
import { type Convert, type Entry, fieldIn, IGNORED_ALLOW, IGNORED_THERE, unescaped } from "./entry.js";
import { matchesNothing, narrowerPatterns, widerPatterns } from "./gitignore.js";

const READERS = ["Read", "Grep", "Glob", "LS"];

export const PATH_TOOLS = [...READERS, "Edit", "Write", "MultiEdit", "NotebookEdit"];

/** A Windows path has no escapes. */
const pathIn = (spec: string): string =>
  /^[a-z]:\\/i.test(spec) ? spec.replace(/\\+(?![()])/g, "/").replaceAll("\\", "") : unescaped(spec);

const guardPath: Convert = (entry, spec, { draft, root, directories }, note) => {
  const { tool, action } = entry;
  const { field, value } = fieldIn(entry, spec, "file_path|notebook_path|path");
  if (value.startsWith("!")) return note("there is no negation, so the rules before it hold without this exception");
  if (field || (tool !== "Read" && tool !== "Edit") || matchesNothing(pathIn(value))) note(IGNORED_THERE);
  if (/^\s|\s$/.test(value)) note("its spaces are part of the name, so it probably matches nothing");
  const patterns = withChoices(pathIn(value), note).flatMap((each) => widerPatterns(each, root, directories));
  // On `path`, it also holds for the shell. A Read deny stops edits too.
  if (READERS.includes(tool)) addRules(draft, ["path_read"], patterns, entry);
  if (!READERS.includes(tool) || (tool === "Read" && action === "deny"))
    addRules(draft, ["path_write"], patterns, entry);
};

const allowPath: Convert = (entry, spec, { draft, root, byDefault }, note) => {
  const { tool } = entry;
  if (tool !== "Read" && tool !== "Edit")
    return note("Claude Code ignores a path on this tool, so it is left out. Use Read or Edit");
  const path = pathIn(spec);
  if (matchesNothing(path)) return note(IGNORED_ALLOW);
  const isOutside = /^(\/\/|~\/|[a-z]:\/)/i.test(path) || (path.startsWith("/") && root !== ".");
  // The project can be read with no rule.
  if (tool === "Read" && !isOutside) return;
  const narrow = path.startsWith("!") ? undefined : narrowerPatterns(path, root);
  if (!narrow) return note("our wildcards would allow more, so it is left out");
  // An exception is a rule that names files, so edits mode would not lift its ask.
  if (!isOutside && narrow.except && draft.settings.defaultMode === "edits") return;
  // What may be edited may be read.
  const outside = ["external_directory_read", ...(tool === "Edit" ? ["external_directory_write"] : [])];
  const surfaces = [...(tool === "Edit" ? EDIT_TOOLS : []), ...(isOutside ? outside : [])];
  addRules(draft, surfaces, narrow.patterns, entry);
  if (narrow.except) addRules(draft, surfaces, [narrow.except], { ...byDefault, from: "but not in subdirectories" });
};

export const path: Convert = (entry, ...rest) => (entry.action === "allow" ? allowPath : guardPath)(entry, ...rest);

/** The length of the exception that an allow on a path needs, if it needs one. */
export const exceptionLength = ({ tool, spec }: Entry, root: string): number | undefined =>
  spec !== undefined && PATH_TOOLS.includes(tool) ? narrowerPatterns(pathIn(spec), root)?.except?.length : undefined;
