// What `rg` and `fd` walk into. Both pass over hidden and ignored files.
import type { Choice, Entry, Selection } from "../../basics/selection.js";
import type { Walk, WalkLine } from "../spec.js";
import { anyGlob, depthIn, globTest, regexTest, type Test } from "./globs.js";

/** The common types, from `rg --type-list`. Where versions differ, a list holds the names of them all. */
const TYPES: Readonly<Record<string, string>> = {
  c: "*.{c,h,H,cats,c.in,h.in,H.in}",
  cpp: "*.{C,h,H,cc,hh,inl,cpp,hpp,cxx,hxx}{,.in}",
  cs: "*.cs",
  css: "*.{css,scss}",
  go: "*.go",
  html: "*.{ejs,htm,html}",
  java: "*.{java,jsp,jspx,properties}",
  js: "*.{cjs,js,jsx,mjs,vue}",
  json: "{*.json,*.sarif,composer.lock}",
  kotlin: "*.{kt,kts}",
  lua: "*.lua",
  markdown: "*.{markdown,md,mdown,mdwn,mdx,mkd,mkdn}",
  md: "*.{markdown,md,mdown,mdwn,mdx,mkd,mkdn}",
  php: "*.{php,php3,php4,php5,php7,php8,pht,phtml}",
  py: "*.{py,pyi}",
  python: "*.{py,pyi}",
  ruby: "{*.gemspec,*.rake,*.rb,*.rbw,.irbrc,Gemfile,Rakefile,config.ru}",
  rust: "*.rs",
  sql: "*.{psql,sql}",
  swift: "*.swift",
  toml: "{*.toml,Cargo.lock}",
  ts: "*.{cts,mts,ts,tsx}",
  txt: "*.txt",
  typescript: "*.{cts,mts,ts,tsx}",
  yaml: "*.{yaml,yml}",
};

/** One glob of `-g`, as in `.gitignore`: with no slash it matches a name at any depth. */
function overrideTest(glob: string, ignoresCase: boolean): ((entry: Entry) => boolean) | undefined {
  const body = glob.replace(/\/$/, "");
  const test = /^#|^$|\s$/.test(body) ? undefined : globTest(body.replace(/^\//, ""), { isPath: true, ignoresCase });
  if (!test) return undefined;
  return ({ name, shown, kind }) =>
    (body === glob || kind === "directory") && test(body.includes("/") ? shown.replace(/^\.\//, "") : name);
}

/** The last glob that matches decides, even for a hidden or ignored file. With any glob to match, no other file is taken. */
function globChoice({ sequence, has, files }: WalkLine): (entry: Entry) => Choice | undefined {
  // A glob with a slash is matched from the working directory, which only a plain relative root leads from.
  const hasPlainRoots = files.every((root) => /^(\.|(\.\/)?[\w@-][\w.@-]*(\/[\w@-][\w.@-]*)*)\/?$/.test(root));
  const globs = [...sequence.filter(({ is }) => is("-g")), ...sequence.filter(({ is }) => is("--iglob"))].map(
    ({ is, value = "" }) => {
      const glob = value.replace(/^!/, "");
      const isUnderstood = hasPlainRoots || !glob.replace(/^\*\*\/|\/$/g, "").includes("/");
      const test = isUnderstood ? overrideTest(glob, is("--iglob") || has("--glob-case-insensitive")) : undefined;
      return { includes: glob === value, test };
    },
  );
  return (entry) => {
    const last = globs.findLast(({ includes, test }) => test?.(entry) ?? includes);
    if (last) return last.includes && "always";
    return entry.kind !== "directory" && globs.some(({ includes }) => includes) ? false : undefined;
  };
}

/** A file of a wanted type is searched even if it is hidden, but not if it is ignored. */
function typeTest({ values, has }: WalkLine): Test | undefined {
  const types = values("-t");
  if (types.length === 0) return undefined;
  const isUnderstood = !has("--type-add", "--type-clear") && types.every((type) => Object.hasOwn(TYPES, type));
  return isUnderstood
    ? anyGlob(
        types.map((type) => TYPES[type] ?? ""),
        { isPath: true },
      )
    : () => true;
}

function ignoreFilesOf({ has }: WalkLine, own: string): string[] {
  // We do not read the file that `--ignore-file` names, and it could bring back what the others leave out.
  if (has("--no-ignore", "--no-ignore-parent", "--no-ignore-dot", "--ignore-file", "-u")) return [];
  return [...(has("--no-ignore-vcs") ? [] : [".gitignore"]), ".ignore", own];
}

export function rgWalk(line: WalkLine): Walk | undefined {
  const { has, values, sequence, files, hasInput, isUnsure } = line;
  if ((files.length === 0 && hasInput && !has("--files")) || has("--type-list")) return undefined;
  const [byGlob, isOfType] = [globChoice(line), typeTest(line)];
  const showsHidden = has("--hidden") || sequence.filter(({ is }) => is("-u")).length > 1;
  const selection: Selection = {
    enters: (entry) => byGlob(entry) ?? true,
    takes: (entry) => byGlob(entry) ?? (isOfType ? isOfType(entry.name) && "even-if-hidden" : true),
    maxDepth: depthIn(values("--max-depth")),
    follows: has("-L") ? "all" : undefined,
    skipsHidden: !showsHidden,
    ignoreFiles: ignoreFilesOf(line, ".rgignore"),
    printsMore: has("-c", "--count-matches"),
  };
  // Among the options that choose what is printed the last one wins, and `--json` prints the lines again.
  const showsNoText =
    has("--files", "-l", "--files-without-match", "-c", "--count-matches", "-q") && !has("--json", "--pre");
  return {
    does: showsNoText ? "list" : "read",
    roots: files.length > 0 ? files : ["."],
    selection: isUnsure ? {} : selection,
    exclude: {
      where: "after-options",
      words: (globs) => globs.flatMap((glob) => [has("--iglob") ? "--iglob" : "-g", `!${glob}`]),
    },
  };
}

const FD_KINDS: Readonly<Record<string, Entry["kind"]>> = {
  f: "file",
  file: "file",
  d: "directory",
  dir: "directory",
  directory: "directory",
  l: "link",
  symlink: "link",
};

export function fdWalk(line: WalkLine): Walk {
  const { has, values, operands, files, isUnsure } = line;
  const [pattern = ""] = operands;
  // It ignores letter case unless the pattern has a capital. Ignoring it always only takes more.
  const matches = has("-p", "-F")
    ? undefined
    : has("-g")
      ? globTest(pattern, { isPath: true, ignoresCase: true })
      : regexTest(pattern, true, true);
  const endings = values("-e").map((extension) =>
    globTest(`*.${extension.replace(/^\.+/, "")}`, { ignoresCase: true }),
  );
  const kinds = values("-t").map((type) => FD_KINDS[type]);
  const isExcluded = anyGlob(
    values("-E").filter((glob) => !glob.includes("/")),
    { isPath: true },
  );
  const fits = ({ name, kind }: Entry): boolean =>
    (matches?.(name) ?? true) &&
    (endings.length === 0 || endings.some((test) => test?.(name) ?? true)) &&
    (kinds.length === 0 || kinds.some((wanted) => (wanted ?? kind) === kind));
  const selection: Selection = {
    enters: ({ name }) => !isExcluded(name),
    takes: (entry) => !isExcluded(entry.name) && entry.depth > 0 && fits(entry),
    maxDepth: depthIn(values("--max-depth", "--exact-depth")),
    follows: has("-L") ? "all" : undefined,
    skipsHidden: !has("--hidden", "-u"),
    ignoreFiles: ignoreFilesOf(line, ".fdignore"),
    printsMore: has("--format", "-l", "-a"),
  };
  const roots = [...files, ...values("--search-path")];
  return {
    does: "list",
    printsPaths: !has("--format", "-l"),
    roots: roots.length > 0 ? roots : ["."],
    selection: isUnsure ? {} : selection,
    exclude: { where: "first", words: (globs) => globs.flatMap((glob) => ["-E", glob]) },
  };
}
