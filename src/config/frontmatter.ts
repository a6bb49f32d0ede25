// The `permission:` block of an agent's Markdown file, as the tree that JSON would give.
import type * as Yaml from "yaml";
import { CONFIG_LIMITS, NOT_UTF8, TOO_DEEP, TOO_MANY_RULES } from "./limits.js";
import { nearest } from "./spelling.js";
import type { Reporter, Tree } from "./tree.js";

/** The bundler turns this into a module that is only evaluated when a file needs it. */
declare const require: (name: "yaml") => typeof Yaml;

// People write `*: ask` and `@scope/*: deny`, which YAML rejects. Such characters cross the parser as private-use
// stand-ins of the same length, so that positions hold.
const STAND_IN = 0xe000;
const hide = (char: string): string => String.fromCharCode(STAND_IN + char.charCodeAt(0));
const reveal = (text: string): string =>
  text.replace(/[\ue000-\ue07f]/g, (char) => String.fromCharCode(char.charCodeAt(0) - STAND_IN));

/** A key in double quotes. The first form escapes each of its backslashes and quotes, and the second is any other. */
const QUOTED_KEY = /((?:^|[{,]) *")(?:(?:[^"\\]|\\["\\])*|((?:\\"|[^"])*?))(?=" *:)/g;
const QUOTED_VALUE = /(: +")([^"]*)(?=" *$)/;
const YAML_ESCAPE = /\\([\\nt/]|u[\da-fA-F]{4})/g;

/** In `"C:\temp\*"` a backslash is a backslash, as it is for the incumbent. So it is in a value that YAML would reject. */
function hideBackslashes(line: string): string {
  if (!line.includes("\\")) return line;
  const literally = (start: string, text: string): string => start + text.replace(/["\\]/g, hide);
  return line
    .replace(QUOTED_KEY, (whole, start, text) => (text === undefined ? whole : literally(start, text)))
    .replace(QUOTED_VALUE, (whole, start, text) =>
      text.replace(YAML_ESCAPE, "").includes("\\") ? literally(start, text) : whole,
    );
}

function disguise(line: string): string {
  return hideBackslashes(line.replace(/[\t\u00a0]/g, " "))
    .replace(/^( *)([@!&%`|>?[])/, (_, indent, first) => indent + hide(first))
    .replaceAll("*", hide);
}

/** The frontmatter with all but the permission block blanked: the other keys are not ours, and often not valid YAML. */
function permissionBlock(text: string, report: Reporter): string | undefined {
  const opening = /^\ufeff?\s*---[ \t]*(?=[\r\n])/.exec(text);
  if (!opening) return undefined;
  const rest = text.slice(opening[0].length);
  const closing = rest.search(/^(---|\.\.\.)[ \t]*$/m);
  if (closing < 0) report.error(opening[0].length - 3, "syntax", 'The frontmatter has no closing "---".');
  let inside = false;
  let lines = 0;
  const block = (closing < 0 ? rest : rest.slice(0, closing)).replace(/[^\r\n]+/g, (line) => {
    const key = /^["']?([\w-]+)["']?\s*(:|$)/.exec(line)?.[1];
    if (key !== undefined) inside = nearest(key, ["permission"]) !== undefined;
    if (!inside) return " ".repeat(line.length);
    lines++;
    return disguise(line);
  });
  if (lines > CONFIG_LIMITS.rules) report.error(0, "limit", TOO_MANY_RULES);
  if (lines === 0 || lines > CONFIG_LIMITS.rules) return undefined;
  return " ".repeat(opening[0].length) + block.replace(/\r(?!\n)/g, "\n");
}

export function parseFrontmatter(text: string, report: Reporter): Tree | undefined {
  // A stray byte in the agent's prose costs no rule, but with NULs between its letters the block would not be found.
  if (text.slice(0, 8).includes("\0")) report.error(0, "encoding", NOT_UTF8);
  const block = permissionBlock(text, report);
  if (block === undefined) return undefined;
  const yaml = require("yaml");
  const document = yaml.parseDocument(block, { schema: "failsafe", uniqueKeys: false, prettyErrors: false });
  const [first] = document.errors;
  if (first?.code === "RESOURCE_EXHAUSTION") report.error(first.pos[0], "limit", TOO_DEEP);
  else if (first)
    report.error(first.pos[0], "syntax", `${reveal(first.message)}. Check the indentation and the quotes.`);

  function convert(node: unknown, parentOffset: number, depth: number): Tree {
    const offset = (yaml.isNode(node) ? node.range?.[0] : undefined) ?? parentOffset;
    if (depth > CONFIG_LIMITS.depth) report.error(offset, "limit", TOO_DEEP);
    else if (yaml.isScalar(node)) return { type: "string", offset, value: reveal(String(node.value ?? "")) };
    else if (yaml.isPair(node)) {
      return { type: "property", offset, children: [node.key, node.value].map((part) => convert(part, offset, depth)) };
    } else if (yaml.isCollection(node)) {
      const children = node.items.map((item) => convert(item, offset, depth + 1));
      return { type: yaml.isMap(node) ? "object" : "array", offset, children };
    }
    return { type: "null", offset, value: null };
  }
  return convert(document.contents, 0, 0);
}
