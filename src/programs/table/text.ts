// Programs that show, compare and edit text.

import { awkProgram } from "../languages/awk.js";
import { jqFilter } from "../languages/jq.js";
import { applying } from "../languages/patch.js";
import { sedScript } from "../languages/sed.js";
import { type Command, each, type Family, type Meaning, type Option } from "../spec.js";
import { diffWalk, showsNoText, showsTextWith } from "../walks/copies.js";
import { type Word, wordAt } from "../word.js";
import { BINARIES } from "./binaries.js";
import { ANY_TEXT, ATTACHED, IN_PLACE, INPUT, OUTPUT } from "./common.js";
import { reader } from "./coreutils/reading.js";
import { letters, spaced } from "./lists.js";

const STRICT: Command = { effect: "read", operands: ["read"] };
/** With a script from an option, the first operand is a file like the rest. */
const NO_SCRIPT: Option = { changes: { first: null } };
const SCRIPT_FILE: Option = { ...NO_SCRIPT, value: "read", effect: "run" };

/**
 * BSD's sed takes no options after an operand, so in `sed 'w x' -e p` the script is `w x`. Such a word is given once
 * more behind `-l`, where it counts as a script. Only one that writes is, so that GNU's `sed FILE -e p` stays a read.
 */
function withEarlyScripts(words: readonly Word[]): readonly Word[] {
  const option = words.findIndex(({ text }) => /^(-[^-iI]*[ef]|--e|--fi)/.test(text));
  const scripts = words.slice(1, Math.max(option, 0))
    .filter(({ text }) => sedScript(text).files?.some(({ use }) => use === "redirect"));
  return [...words.slice(0, 1), ...scripts.flatMap((word) => [wordAt(word, "-l"), word]), ...words.slice(1)];
}

/** `+G`, `+10` and `+/text` only move. Other keys may start a shell, as `+!ls` does. */
const pagerKeys = (text: string): Meaning | undefined =>
  /^(\d*[GgF]?|[/?][ -~]*)$/.test(text) ? undefined : { doubt: "it is given keys that may run a command" };

/** Go's yq takes its first operand for a file if there is one of that name. */
function yqFirst(text: string): Meaning {
  const { effect, files = [] } = jqFilter(text);
  return /^[\w./~-]+\.(ya?ml|json|toml|xml|properties)$/.test(text) && !/^\.\w/.test(text)
    ? { files: [{ name: text, use: "maybe-read" }] }
    : { effect, files: /^[\w./~-]+$/.test(text) ? [{ name: text, use: "maybe-read" }] : files };
}

const JQ_VARIABLES: Readonly<Record<string, Option>> = {
  ...each<Option>(["--arg", "--argjson"], { ...ANY_TEXT, pair: true }),
  ...each<Option>(["--slurpfile", "--rawfile"], { value: "read", pair: true }),
};

const YQ: Command = {
  ...STRICT,
  first: yqFirst,
  flags: [
    "-r --unwrapScalar --raw-output", "-P --prettyPrint", "-C --colors", "-M --no-colors", "-N --no-doc", "-n --null-input",
    "-e --exit-status", "-j --tojson", "-y --yaml-output", "-Y --yaml-roundtrip", "-c --compact-output", "-S --sort-keys",
    "-0 --nul-output", "-v --verbose", "-V", "--slurp", "--header-preprocess", "--csv-auto-parse",
    "-R --raw-input", "--tab", "--indentless-lists --indentless", "--explicit-start", "--yaml-fix-merge-anchor-to-spec",
  ],
  values: ["-o --output-format", "-p --input-format", "-I --indent", "-w --width", "--csv-separator", "--xml-attribute-prefix"],
  options: {
    ...JQ_VARIABLES,
    "--expression": { ...NO_SCRIPT, value: jqFilter },
    "--from-file": { ...SCRIPT_FILE, effect: "unknown" },
    // To Python's yq, `-f` names a file that holds the filter.
    "-f --front-matter": { value: (text) => (/^=?(extract|process)$/.test(text) ? undefined : { effect: "unknown" }) },
    ...each<Option>(["-s --split-exp", "--split-exp-file"], { value: "text", effect: "write" }),
    "-i --inplace --in-place": IN_PLACE,
  },
};

/** libxml2 fetches a name that is a URL. */
const xmlSource = (name: string): Meaning =>
  /^\w+:\//.test(name) ? { effect: "unknown" } : { files: name === "-" ? [] : [{ name, use: "read" }] };
const XML_SCHEMAS = ["--schema", "--relaxng", "--dtdvalid", "--schematron"];

/** xxd's `-l64` as `-l 64`. */
const detachNumbers = (words: readonly Word[]): readonly Word[] =>
  words.flatMap((word) => (/^-[cglos][+-]?\d\w*$/.test(word.text)
    ? [wordAt(word, word.text.slice(0, 2)), wordAt(word, word.text.slice(2))] : word));

/** What diff and sdiff may overlook. */
const COMPARING = spaced(`
  -i,--ignore-case -E,--ignore-tab-expansion -Z,--ignore-trailing-space -b,--ignore-space-change -B,--ignore-blank-lines
  -a,--text -t,--expand-tabs -d,--minimal -H,--speed-large-files -v,--version --strip-trailing-cr`);

export const TEXT: Family = {
  "sed gsed": {
    ...STRICT,
    style: "gnu",
    first: sedScript,
    prepare: withEarlyScripts,
    approval: "exact",
    flags: [
      "-n --quiet --silent", "-E -r --regexp-extended", "-s --separate", "-u --unbuffered", "-b --binary", "-a", "--posix",
      "-z --null-data --zero-terminated", "--debug", "--sandbox", "--follow-symlinks",
    ],
    options: {
      "-e --expression": { ...NO_SCRIPT, value: sedScript },
      "-f --file": SCRIPT_FILE,
      // BSD's `-l` takes no value, so there the word is the script.
      "-l --line-length": { value: (text) => (/^\d+$/.test(text) ? undefined : sedScript(text)) },
      // BSD's sed takes the suffix from the next word, which is usually empty.
      "-i -I --in-place": { ...IN_PLACE, value: "text", takesNext: /^(\.bak|\.orig)?$/ },
    },
    examples: {
      read: ["sed -n 1,5p a.txt", "sed data.csv -e p", "sed 's/[/]/w/;/e/d' a.txt", "sed ':a;N;$!ba;s/\\n/ /g' a.txt"],
      write: ["sed -Ei.bak s/a/b/ a", "sed -n 's/a/b/w out' a", "sed 'w out' -e p"],
      run: ["sed -f script a"],
      "run+unknown": ["sed s/a/b/e a", "sed --expr '1e ls' a"],
    },
  },
  "awk gawk nawk mawk": {
    ...STRICT,
    style: "gnu",
    optionsFirst: true,
    first: awkProgram,
    approval: "exact",
    variables: /^AWK(LIB)?PATH$/,
    help: ["--help", "--version", "-V", "-version"],
    flags: [
      "-b --characters-as-bytes", "-c --traditional", "-P --posix", "-r --re-interval", "-M --bignum", "-S --sandbox",
      "-n --non-decimal-data", "-N --use-lc-numeric", "-O --optimize", "-k --csv", "--lint",
    ],
    values: ["-F --field-separator", "-v --assign"],
    options: {
      "-e --source": { ...NO_SCRIPT, value: awkProgram },
      ...each(["-f --file", "-E --exec"], SCRIPT_FILE),
      "-W": { value: (text) => (/^(version|interactive)$/.test(text) ? undefined : { effect: "unknown" }) },
      "-l --load": { value: "text", effect: "run" },
      "-i --include": { ...IN_PLACE, value: (text) => (text === "inplace" ? undefined : { effect: "run" }) },
      ...each<Option>(["-o --pretty-print", "-p --profile", "-d --dump-variables"], { ...OUTPUT, attached: true, effect: "write" }),
    },
    examples: {
      read: ["awk '$1 > 3 {print $2}' a.txt", "awk '/a|b/' a.txt", "awk '{print ($1 > 2), \"a|b\"}' a.txt"],
      write: ["awk '{print > \"out\"}' a", "gawk -i inplace 1 a"],
      secret: ["awk 'BEGIN{for (k in ENVIRON) print ENVIRON[k]}'"],
      "run+unknown": ["awk 'BEGIN{system(\"ls\")}'", "awk '{print | \"sh\"}'"],
    },
  },
  sd: {
    effect: "read",
    first: "text",
    operands: ["text", "both"],
    flags: ["-F -s --fixed-strings --string-mode", "-A --across"],
    values: ["-f --flags", "-n --max-replacements"],
    options: { "-p --preview": { changes: { operands: ["text", "read"] } } },
    examples: { read: ["sd -p a b a.txt"], write: ["sd a b a.txt"] },
  },
  "jq gojq": {
    ...STRICT,
    otherOptions: "harmless",
    first: jqFilter,
    flags: spaced(`
      -n,--null-input -R,--raw-input -s,--slurp -c,--compact-output -r,--raw-output --raw-output0 -j,--join-output
      -a,--ascii-output -S,--sort-keys -C,--color-output -M,--monochrome-output -e,--exit-status -b,--binary --tab
      --unbuffered --stream --stream-errors --seq --yaml-input --yaml-output -h,--help -V,--version`),
    values: ["--indent"],
    options: {
      ...JQ_VARIABLES,
      "-L --library-path": INPUT,
      ...each<Option>(["-f --from-file", "--run-tests"], { effect: "unknown", changes: { first: "read" } }),
      ...each<Option>(["--args", "--jsonargs"], { changes: { operands: ["maybe-read"] } }),
    },
    examples: {
      read: ["jq -r '.env | select(.a == \"env\")' data.json", "jq -n env.HOME", "jq -nc --arg a --force '$a'"],
      secret: ["jq -n env", "jq -n '$ENV.TOKEN'", "jq -n '\"\\(env)\"'"],
      unknown: ["jq -f filter a", "jq -n 'import \"a\" as $a; $a'"],
    },
  },
  yq: {
    ...YQ,
    sharesOptions: true,
    ahead: spaced("-r -P -C -M -N -n -e -j -0 -v -o -p -I -i"),
    subcommands: each(["eval e", "eval-all ea"], YQ),
    examples: { read: ["yq .a data.yaml"], write: ["yq -i .a=1 a.yml", "yq e -s .a a.yml"], secret: ["yq -n 'env(KEY)'"] },
  },
  xmllint: {
    ...STRICT,
    style: "go",
    operands: [xmlSource],
    flags: [
      "--noout", "--format", "--html", "--xmlout", "--recover", "--noblanks", "--nonet", "--nowarning", "--quiet", "--c14n",
      "--exc-c14n", "--huge", "--stream", "--nocdata", "--nsclean", "--dropdtd", "--debug", "--valid", "--timing",
      "--noenc", "--pedantic", "--c14n11", "--nocatalogs", "--nodefdtd", "--sax", "--push", "--memory",
    ],
    values: ["--xpath", "--encode", "--pretty", "--pattern"],
    options: { ...each<Option>(XML_SCHEMAS, { value: xmlSource }), "-o --output": OUTPUT },
    // A document's DTD, and what a schema imports, may be on any host.
    refine: ({ has }) => (has("--valid", ...XML_SCHEMAS) && !has("--nonet") ? { effect: "remote-read" } : undefined),
    examples: {
      read: ["xmllint --noout a.txt", "xmllint --nonet --valid a.txt"], "remote-read": ["xmllint --valid a"],
      write: ["xmllint -o b a"], unknown: ["xmllint --shell a", "xmllint --nonet --schema http://example.com/a b"],
    },
  },
  diff: reader("diff -ruwN --color=never a.txt b.txt", {
    flags: [...COMPARING, ...spaced(`
      -NUM -r,--recursive -q,--brief -N,--new-file --no-dereference -c -u -e,--ed -n,--rcs -y,--side-by-side --normal
      -s,--report-identical-files -p,--show-c-function -w,--ignore-all-space -T,--initial-tab --left-column
      -P,--unidirectional-new-file --suppress-common-lines --suppress-blank-empty --binary`)],
    values: spaced(`
      -x,--exclude -U -C -W,--width -F,--show-function-line -D,--ifdef -S,--starting-file --tabsize --horizon-lines
      --palette --line-format --old-line-format --new-line-format --unchanged-line-format --old-group-format
      --new-group-format --changed-group-format --unchanged-group-format`),
    options: {
      ...each(["-X --exclude-from", "--from-file", "--to-file"], INPUT),
      ...each(["-I --ignore-matching-lines", "-L --label"], ANY_TEXT),
      ...each(["--color", "--context", "--unified"], ATTACHED),
    },
    walks: diffWalk,
  }),
  diff3: reader("diff3 -m a.txt b.txt a.txt", {
    flags: spaced(`
      -A,--show-all -e,--ed -E,--show-overlap -3,--easy-only -x,--overlap-only -X -i -m,--merge -a,--text
      -T,--initial-tab --strip-trailing-cr`),
    values: ["-L --label"], options: { "--diff-program": { value: "script" } },
  }),
  sdiff: reader("sdiff -s -w 80 a.txt b.txt", {
    flags: [...COMPARING, ...spaced("-W,--ignore-all-space -l,--left-column -s,--suppress-common-lines")],
    values: spaced("-w,--width -I,--ignore-matching-lines --tabsize"),
    options: { "--diff-program": { value: "script" }, "-o --output": OUTPUT },
  }),
  cmp: reader("cmp -s a.txt b.txt", {
    walks: showsTextWith("-b", "-l", "-x"),
    flags: spaced("-b,--print-bytes -l,--verbose -s,--quiet,--silent -h -x -z -v"),
    values: ["-i --ignore-initial", "-n --bytes"],
  }),
  "apply_patch applypatch": {
    effect: "write", operands: ["text"], refine: applying,
    examples: { write: ["apply_patch '*** Begin Patch\n*** Add File: a\n+a\n*** End Patch'"] },
  },
  patch: {
    effect: "write",
    style: "gnu",
    operands: ["guess", "read"],
    flags: [
      "-R --reverse", "-N --forward", "-f --force", "-t --batch", "-s --silent --quiet", "-u --unified", "-b --backup",
      "-l --ignore-whitespace", "-E --remove-empty-files", "--verbose", "--binary", "--no-backup-if-mismatch",
      "-c --context", "-n --normal", "--merge", "--posix",
    ],
    values: ["-p --strip", "-F --fuzz"],
    options: {
      "-i --input": INPUT,
      "-d --directory": { value: "directory" },
      ...each(["-o --output", "-r --reject-file"], OUTPUT),
      "--dry-run --check": { instead: "read" },
    },
    examples: { read: ["patch --dry-run -p1 -i a.txt"], write: ["patch -p1 -i a"] },
  },
  less: {
    ...STRICT, inherited: { code: "LESSOPEN|LESSCLOSE" },
    variables: /^LESS/,
    flags: [
      ...letters("aAcCeEfgGIJKLmMnqQrsuUVwW~"), "-N --LINE-NUMBERS", "-S --chop-long-lines", "-R --RAW-CONTROL-CHARS",
      "-F --quit-if-one-screen", "-X --no-init", "-i --ignore-case",
    ],
    options: {
      "-x --tabs": { value: (text) => (/^[\d,]+$/.test(text) ? undefined : { effect: "unknown" }) },
      "-p --pattern": { value: (text) => pagerKeys(/[$]/.test(text) ? "!" : `/${text}`) },
      "-o -O --log-file --LOG-FILE": OUTPUT,
      "+": { value: pagerKeys },
    },
    examples: { read: ["less -N +G a.txt"], write: ["less -o log a"], unknown: ["less '+!ls' a", "less -k keys a"] },
  },
  more: {
    ...STRICT,
    variables: /^(LESS|MORE$)/,
    flags: [...letters("dlfcsue"), "-NUM"],
    options: { "+": { value: pagerKeys } },
    examples: { read: ["more a.txt"] },
  },
  "bat batcat": {
    ...STRICT,
    otherOptions: "harmless",
    variables: /^(BAT_(PAGER|CONFIG_\w+|OPTS)$|LESS)/,
    flags: spaced(`
      -A,--show-all -p,--plain -P,--no-paging -n,--number -d,--diff -S,--chop-long-lines -f,--force-colorization
      -s,--squeeze-blank -u,--unbuffered -L,--list-languages --list-themes --no-config --config-file --config-dir
      -h -V`),
    values: spaced(`
      -l,--language -r,--line-range -H,--highlight-line -m,--map-syntax --style --theme --color --paging --wrap --tabs
      --decorations --terminal-width --file-name --diff-context --italic-text --nonprintable-notation --strip-ansi`),
    options: { "--pager": { value: "script" }, "--generate-config-file": { effect: "write" }, "--lessopen": { effect: "run" },
      "--diagnostic --diagnostics": { effect: "unknown" } },
    subcommands: { cache: { effect: "write", otherOptions: "harmless" } },
    examples: { read: ["bat -p -r 1:5 a.txt"], write: ["bat cache --build"], run: ["bat --pager cat a"] },
  },
  file: reader("file -b --mime-type a.txt", {
    walks: showsNoText,
    flags: spaced(`
      -b,--brief -i,--mime -I --mime-type --mime-encoding --extension --apple -k,--keep-going -L,--dereference
      -h,--no-dereference -n,--no-buffer -N,--no-pad -0,--print0 -r,--raw -s,--special-files -z,--uncompress -Z -E -v`),
    values: ["-e --exclude", "-F --separator", "-P --parameter"],
    options: { ...each(["-f --files-from", "-m --magic-file"], INPUT), "-C --compile": { effect: "write" } },
  }),
  column: reader("column -t -s , data.csv", {
    flags: spaced(`
      -t,--table -x,--fillrows -d,--table-noheadings -e,--table-header-repeat -L,--keep-empty-lines -J,--json -n`),
    values: spaced(`
      -c,--output-width -s,--separator -o,--output-separator -N,--table-columns -R,--table-right -H,--table-hide
      -O,--table-order -T,--table-truncate -W,--table-wrap -E,--table-noextreme -l,--table-columns-limit --table-name`),
  }),
  iconv: reader("iconv -c -f latin1 -t utf8 a.txt", {
    flags: spaced("-c -l,--list -s,--silent --verbose"), values: ["-f --from-code", "-t --to-code"],
    options: { "-o --output": OUTPUT },
  }),
  xxd: {
    ...STRICT,
    style: "words",
    prepare: detachNumbers,
    optionsFirst: true,
    operands: ["read", "write"],
    flags: [
      "-a -autoskip", "-b -bits", "-C -capitalize", "-E", "-e", "-i -include", "-p -ps -plain", "-r -revert", "-rp", "-u", "-d",
      "-v",
    ],
    values: ["-c -cols", "-g -groupsize", "-l -len", "-n -name", "-o", "-s -seek", "-R"],
    examples: { read: ["xxd -l 64 a.txt", "xxd -s-2 -c12 a.txt"], write: ["xxd -r a b"] },
  },
  "hexdump hd": reader("hexdump -C -n 16 a.txt", {
    flags: spaced(`
      -b,--one-byte-octal -c,--one-byte-char -C,--canonical -d,--two-bytes-decimal -o,--two-bytes-octal
      -x,--two-bytes-hex -X,--one-byte-hex -v,--no-squeezing`),
    values: ["-n --length", "-s --skip", "-e --format"],
    options: { "-f --format-file": INPUT },
  }),
  ...BINARIES,
};
