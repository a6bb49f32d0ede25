// Programs that look through files and directories.
import { type Command, each, type Family, type Loaded, type Meaning, type Option, type Project } from "../spec.js";
import { showsNoText, treeWalk } from "../walks/copies.js";
import { findWalk } from "../walks/find.js";
import { ackWalk, agWalk, grepWalk, grepWalkWithNamed, linesKeptByGrep } from "../walks/grep.js";
import { fdWalk, rgWalk } from "../walks/ripgrep.js";
import { type Word, wordAt } from "../word.js";
import { ANY_TEXT, ATTACHED, INPUT, SCRIPT } from "./common.js";
import { EMBEDDED_REPOSITORY } from "./git/embedded.js";
import { letters, spaced } from "./lists.js";

/** With a pattern or a list from an option, the first operand is a file like the rest. */
const NO_PATTERN: Option = { changes: { first: null } };
const PATTERN: Option = { ...NO_PATTERN, ...ANY_TEXT };
const READER: Command = { effect: "read", operands: ["read"], otherOptions: "harmless" };
/** It shows the names and sizes of files. */
const LISTER: Command = { ...READER, walks: showsNoText };
const CONTEXT = ["-m --max-count", "-A --after-context", "-B --before-context", "-C --context"];

export const GREP: Command = {
  ...READER,
  style: "gnu",
  first: "text",
  variables: /^GREP_OPTIONS$/,
  // GNU's `-X` takes a value and BSD's does not, so it is left out.
  flags: spaced(`
    -NUM -r,--recursive -R,--dereference-recursive -l,--files-with-matches -L,--files-without-match -c,--count
    -q,--quiet,--silent -i,-y,--ignore-case --no-ignore-case -v,--invert-match -n,--line-number -E,--extended-regexp
    -F,--fixed-strings -G,--basic-regexp -P,--perl-regexp -o,--only-matching -w,--word-regexp -x,--line-regexp
    -z,--null-data -Z,--null -s,--no-messages -b,--byte-offset -H,--with-filename -h,--no-filename -a,--text -I
    -U,--binary -T,--initial-tab -V,--version --line-buffered --no-group-separator -J -O -p -S`),
  values: [
    ...CONTEXT, "-d --directories", "-D --devices", "--include", "--include-dir", "--exclude", "--exclude-dir",
    "--label", "--binary-files",
  ],
  options: {
    "-e --regexp": PATTERN,
    "-f --file": { ...NO_PATTERN, value: "read" },
    "--exclude-from": INPUT,
    "--group-separator": ANY_TEXT,
    "--color --colour": ATTACHED,
  },
  walks: grepWalk,
};

/** `egrep` is `grep -E`, and `fgrep` is `grep -F`. */
function withDialect(words: readonly Word[]): readonly Word[] {
  const letter = /(?:^|\W)([ef])grep(?:\.exe)?$/i.exec(words[0]?.text ?? "")?.[1];
  return letter && words[0] && words.length > 2 ? words.toSpliced(1, 0, wordAt(words[0], `-${letter.toUpperCase()}`)) : words;
}

/** `--` ends only find's leading options: `find -- . -delete` deletes. `-P` is the default, and so changes nothing. */
function withoutDashes(words: readonly Word[]): readonly Word[] {
  const at = words.findIndex(({ text }) => /^(--|-exec(dir)?|-ok(dir)?)$/.test(text));
  return words.map((word, index) => (index === at && word.text === "--" ? { ...word, text: "-P" } : word));
}

/** Each of tree's letters takes its value from the next free word: `-Lo 1 out` is `-L 1 -o out`. */
function splitClusters(words: readonly Word[]): readonly Word[] {
  const split: Word[] = [];
  for (let at = 0; at < words.length; at++) {
    const word = words[at] as Word;
    if (word.text === "--") return [...split, ...words.slice(at)];
    const letters = /^-[A-Za-z\d]+$/.test(word.text) ? word.text.match(/L\d+|[^-]/g) : undefined;
    if (!letters) split.push(word);
    for (const letter of letters ?? []) {
      split.push({ ...word, text: `-${letter}` });
      if (/^[LPIoHT]$/.test(letter)) split.push(...words.slice(++at, at + 1));
    }
  }
  return split;
}

/** An action with an argument, as in `enter:execute(vim {})`, mostly holds a command. */
function fzfBindings(text: string): Meaning | undefined {
  const isPlain = text.split(",").every((binding) => /^[\w?/-]+(:[a-z+-]+)?$/.test(binding));
  return isPlain && !/execute|become|transform|reload/.test(text)
    ? undefined
    : { effect: "run", doubt: "its key bindings may run a command" };
}

/** cloc starts git in each folder that it is given, and where it is, for a name that may be a commit. */
const CLOC_REPOSITORY: Loaded = {
  effect: "run",
  find(project, line) {
    const inside = line.has("--vcs") ? line.operands.flatMap((folder) => project.at(`${folder}/*`).slice(0, 1)) : [];
    const projects = inside.map((file): Project => ({ ...project, nearby: (path) => project.nearby(path, file) }));
    return [project, ...projects].map((each) => EMBEDDED_REPOSITORY.find(each, line)).find(Boolean);
  },
};

/** The usual ones of the options with which ag and ack choose a language. */
const FILE_TYPES = `--cc --cpp --csharp --css --elixir --go --html --java --js --json --kotlin --lua --make --markdown
  --perl --php --python --ruby --rust --sass --scala --shell --sql --swift --toml --ts --xml --yaml`;

const TIMES = [..."aBcm"];

export const SEARCH: Family = {
  "grep egrep fgrep ggrep": {
    ...GREP,
    prepare: withDialect,
    filters: linesKeptByGrep,
    walks: grepWalkWithNamed,
    examples: { read: ["grep -rnIH --include '*.c' main .", "grep -3 -e --force a.txt"], unknown: ["grep -X a b c"] },
  },
  rg: {
    ...READER, inherited: { code: "RIPGREP_CONFIG_PATH" },
    first: "text",
    variables: /^RIPGREP_CONFIG_PATH$/,
    flags: spaced(`
      -.,--hidden --no-hidden -u,--unrestricted --no-ignore --no-ignore-vcs --no-ignore-dot --no-ignore-parent
      --no-ignore-global --no-ignore-exclude --no-ignore-files --no-require-git --ignore --ignore-vcs -L,--follow
      --no-follow -l,--files-with-matches --files-without-match -c,--count --count-matches -q,--quiet
      --glob-case-insensitive -z,--search-zip --type-list --json -n,--line-number -N,--no-line-number -i,--ignore-case
      -s,--case-sensitive -S,--smart-case -F,--fixed-strings --no-fixed-strings -w,--word-regexp -x,--line-regexp
      -v,--invert-match -o,--only-matching -H,--with-filename -I,--no-filename --heading --no-heading -p,--pretty
      -P,--pcre2 --no-pcre2 --auto-hybrid-regex -U,--multiline --no-multiline --multiline-dotall -a,--text --no-text
      --binary --no-binary -b,--byte-offset --column --no-column --vimgrep --trim --stats --crlf -0,--null --null-data
      --passthru,--passthrough --include-zero --max-columns-preview --no-context-separator --line-buffered
      --block-buffered --mmap --no-mmap --no-config --no-messages --no-ignore-messages --unicode --no-unicode
      --no-pcre2-unicode --no-encoding --no-pre --one-file-system --sort-files --stop-on-nonmatch --debug
      --pcre2-version -h,--help -V,--version`),
    values: [
      ...CONTEXT, "-g --glob", "--iglob", "-t --type", "-T --type-not", "--type-add", "--type-clear",
      "-j --threads", "-M --max-columns", "-E --encoding", "-d --max-depth --maxdepth", "--sort", "--sortr", "--color",
      "--colors", "--max-filesize", "--path-separator", "--engine", "--pre-glob", "--generate",
      "--field-context-separator", "--field-match-separator", "--dfa-size-limit", "--regex-size-limit",
      "--hyperlink-format",
    ],
    options: {
      "-e --regexp": PATTERN,
      "-f --file": { ...NO_PATTERN, value: "read" },
      ...each(["-r --replace", "--context-separator"], ANY_TEXT),
      "--files": NO_PATTERN,
      "--ignore-file": INPUT,
      ...each(["--pre", "--hostname-bin"], SCRIPT),
    },
    walks: rgWalk,
    examples: {
      read: ["rg -n -g '*.c' main .", "rg --files src", "rg -iFw --no-heading -e --force ."], run: ["rg --pre cat a"],
    },
  },
  ag: {
    ...READER,
    style: "gnu",
    first: "text",
    flags: spaced(`
      --hidden -u,--unrestricted -U,--skip-vcs-ignores -f,--follow -l,--files-with-matches -L,--files-without-matches
      -c,--count -a,--all-types -t,--all-text -n,--norecurse -r,-R,--recurse -i,--ignore-case -s,--case-sensitive
      -S,--smart-case -Q,-F,--literal,--fixed-strings -v,--invert-match -w,--word-regexp -o,--only-matching
      -z,--search-zip -0,--null,--print0 -H,--heading --noheading --break --nobreak --color --nocolor,--no-color
      --column --filename --nofilename --group --nogroup --numbers --nonumbers --multiline --nomultiline --nopager
      --one-device --passthrough,--passthru --print-long-lines --search-binary --silent --stats --stats-only --vimgrep
      --list-file-types -V,--version ${FILE_TYPES}`),
    values: ["-G --file-search-regex", "--ignore --ignore-dir", "--depth", "-m --max-count", "-W --width", "--workers"],
    options: {
      ...each<Option>(["-A --after", "-B --before", "-C --context"], { value: "text", takesNext: /^\d+$/ }),
      "-g --filename-pattern": { ...NO_PATTERN, value: "text" },
      "-p --path-to-ignore": INPUT,
      "--pager": SCRIPT,
    },
    walks: agWalk,
    examples: { read: ["ag -C 2 main src"], run: ["ag --pager cat a"] },
  },
  "ack ack-grep": {
    effect: "read",
    first: "text",
    operands: ["read"],
    variables: /^(ACKRC|ACK_(OPTIONS|PAGER|PAGER_COLOR))$/,
    flags: [
      "-i --ignore-case", "-I", "-v --invert-match", "-w --word-regexp", "-Q --literal", "-l --files-with-matches",
      "-L --files-without-matches", "-c --count", "-o", "-H --with-filename", "-h --no-filename", "-r -R --recurse",
      "-n --no-recurse", "-k --known-types", "-g", "-s", "-1", "-S --smart-case", "--column", "--color", "--nocolor",
      "--group", "--nogroup", "--heading", "--noheading", "--break", "--nobreak", "--sort-files", "--show-types",
      "--follow", "--noenv", "--nopager", "--passthru", "--print0", "--help-types", "--no-color", "--nocolumn",
      "--filter", "--nofilter", "--flush", "--underline", ...spaced(FILE_TYPES),
    ],
    values: ["-m --max-count", "-t --type", "-T", "--ignore-dir --ignore-directory", "--ignore-file"],
    options: {
      ...each<Option>(CONTEXT.slice(1), { value: "text", takesNext: /^\d+$/ }),
      "--match": { ...NO_PATTERN, value: "text" },
      "-f": NO_PATTERN,
      "--pager": SCRIPT,
    },
    walks: ackWalk,
    examples: { read: ["ack -i main src"], unknown: ["ack --ackrc=x a", "ack --output=x a"] },
  },
  "find gfind": {
    effect: "read",
    style: "words",
    operands: ["read"],
    approval: "exact",
    prepare: withoutDashes,
    flags: [
      "(", ")", "!", ",", "-not", "-a -and", "-o -or", "-H", "-L", "-P", "-E", "-X", "-d", "-s", "-x", "-O0", "-O1", "-O2",
      "-O3", "-print", "-print0", "-ls", "-prune", "-quit", "-true", "-false", "-empty", "-readable", "-writable",
      "-executable", "-nouser", "-nogroup", "-daystart", "-follow", "-xdev -mount", "-noleaf", "-warn", "-nowarn",
      "-ignore_readdir_race", "-noignore_readdir_race", "-acl", "-xattr", "-sparse", "-help", "-version",
    ],
    values: ["-D"],
    options: {
      // A test takes the next word whatever that is, as in `-perm -u+x`.
      ...each(spaced(`
        -name -iname -path,-wholename -ipath,-iwholename -lname -ilname -regex -iregex -regextype -type -xtype -size
        -perm -user -group -uid -gid -links -inum -fstype -used -maxdepth -mindepth -printf -context -flags
        -xattrname`), ANY_TEXT),
      ...each(TIMES.flatMap((time) => [`-${time}time`, `-${time}min`, `-newer${time}t`]), ANY_TEXT),
      ...each(["-newer", "-samefile", "-files0-from", "-f"], INPUT),
      ...each(TIMES.flatMap((time) => [`-${time}newer`, ...TIMES.map((other) => `-newer${time}${other}`)]), INPUT),
      "-depth": { value: "text", takesNext: /^[+-]?\d+$/ },
      ...each<Option>(["-fprint", "-fprint0", "-fprintf", "-fls"], { value: "write" }),
      ...each<Option>(["-exec", "-execdir", "-ok", "-okdir"], { value: "command", until: [";", "+"] }),
      "-delete": { effect: "write", changes: { operands: ["remove-tree"], defaults: ["."] } },
    },
    fills: () => "{}",
    walks: findWalk,
    examples: {
      read: ["find . -name -delete", "find src -type f -mtime -1 -perm -u+r -print0"],
      write: ["find build -delete", "find -- build -delete", "find . -fprint out"],
      "write+destructive": ["find -delete", "find .git -name '*.pack' -delete", "find ~ -delete"],
      unknown: ["find . $flags"],
    },
  },
  "fd fdfind": {
    ...READER,
    first: "text",
    approval: "exact",
    flags: spaced(`
      -H,--hidden --no-hidden -I,--no-ignore --no-ignore-vcs --no-ignore-parent --no-global-ignore-file --no-require-git
      -u,--unrestricted -g,--glob --regex -F,--fixed-strings,--literal -p,--full-path -L,--follow -l,--list-details
      -s,--case-sensitive -i,--ignore-case -a,--absolute-path -0,--print0 -1 -q,--quiet,--has-results --prune
      --show-errors --one-file-system,--mount,--xdev -h,--help -V,--version`),
    modes: ["--glob", "--regex"],
    values: [
      "-e --extension", "-t --type", "-E --exclude", "-d --max-depth --maxdepth", "--min-depth", "--exact-depth",
      "-S --size", "-c --color", "-j --threads", "-o --owner", "--changed-within --changed-after --newer", "--and",
      "--changed-before --older", "--max-results", "--format", "--batch-size", "--path-separator", "--ignore-contain",
    ],
    options: {
      ...each(["--search-path", "--ignore-file"], INPUT),
      ...each(["--strip-cwd-prefix", "--hyperlink"], ATTACHED),
      "-C --base-directory": { value: "directory" },
      ...each<Option>(["-x --exec", "-X --exec-batch"], { value: "command", until: [";"] }),
    },
    fills: () => /\{(\/|\/\/|\.|\/\.)?\}/g,
    walks: fdWalk,
    examples: { read: ["fd -HIi0 -e c . src"], unknown: ["fd -g --regex a"] },
  },
  fzf: {
    effect: "read",
    operands: ["text"],
    variables: /^(FZF_|SHELL$)/,
    flags: [
      "-e --exact", "-i --ignore-case", "+", "-m --multi", "--no-sort", "--tac", "--reverse", "--ansi", "--cycle",
      "-1 --select-1", "-0 --exit-0", "--read0", "--print0", "--print-query", "--sync", "--literal", "-x --extended",
      "--bash", "--zsh", "--fish", "-h", "--no-multi", "--inline-info", "--no-info", "--disabled", "--no-mouse", "--wrap",
      "--no-color", "--no-bold", "--no-hscroll", "--keep-right", "--header-first", "--highlight-line", "--track",
      "--no-unicode", "--no-separator", "--no-scrollbar", "--filepath-word", "--smart-case",
    ],
    values: [
      "-f --filter", "-q --query", "-d --delimiter", "-n --nth", "--with-nth", "--tiebreak", "--algo", "--scheme",
      "--height", "--layout", "--prompt", "--header", "--header-lines", "--preview-window", "--expect", "--tail",
      "--pointer", "--marker", "--margin", "--padding", "--min-height", "--tabstop", "--border-label", "--preview-label",
      "--ellipsis", "--scroll-off", "--accept-nth", "--style", "--walker", "--walker-skip",
    ],
    options: {
      ...each(["--border", "--color", "--info"], ATTACHED),
      ...each(["--preview", "--info-command", "--with-shell"], SCRIPT),
      "--bind": { value: fzfBindings },
      "--history": { value: "both" },
      ...each<Option>(["--listen", "--listen-unsafe", "--tmux"], { ...ATTACHED, effect: "run" }),
    },
    examples: { read: ["fzf --version"], "run+unknown": ["fzf --bind 'start:execute(ls)'"] },
  },
  tree: {
    ...READER,
    prepare: splitClusters,
    flags: [...letters("aAcCdDfFghiJlnNpqQrsStuUvxX"), ...spaced(`
      --gitignore --ignore-case --matchdirs --metafirst --prune --info --noreport --condense --si --du --inodes --device
      --dirsfirst --filesfirst --nolinks --hyperlink --fromfile`)],
    values: ["-L", "-I", "-P", "-H", "-T", "--charset", "--filelimit", "--timefmt", "--sort"],
    options: {
      ...each(["--gitfile", "--infofile", "--hintro", "--houtro"], INPUT),
      "-o": { value: "write" },
      "-R": { effect: "write" },
    },
    walks: treeWalk,
    examples: { read: ["tree -aL 2 -I dist --dirsfirst"], write: ["tree -Lo 1 out", "tree -R -L 1 -H ."] },
  },
  "locate plocate mlocate": {
    ...READER,
    operands: ["text"],
    flags: spaced(`
      -A,--all -b,--basename -c,--count -e,--existing -i,--ignore-case -0,--null -q,--quiet -r --regex -S,--statistics
      -w,--wholename`),
    values: ["-l -n --limit", "--regexp"],
    options: { "-d --database": INPUT },
    examples: { read: ["locate --version"] },
  },
  "eza exa": {
    ...LISTER,
    flags: spaced(`
      -1,--oneline -l,--long -G,--grid -x,--across -R,--recurse -T,--tree -X,--dereference -F -a,--all -A,--almost-all
      -d,--list-dirs,--treat-dirs-as-files -D,--only-dirs -f,--only-files -r,--reverse -b,--binary -B,--bytes -g,--group
      -h,--header -H,--links -i,--inode -m,--modified -M,--mounts -n,--numeric -o,--octal-permissions -O,--flags
      -S,--blocksize -u,--accessed -U,--created -Z,--context -@,--extended -v --changed --git --no-git --git-ignore
      --git-repos --group-directories-first --group-directories-last --hyperlink --no-quotes --no-permissions
      --no-filesize --no-user --no-time --no-symlinks --smart-group --total-size`),
    values: spaced("-L,--level -I,--ignore-glob -s,--sort -t,--time -w,--width --time-style"),
    options: each(["--color --colour", "--color-scale", "--icons", "--classify", "--absolute"], ATTACHED),
    examples: { read: ["eza -laT -L 2 --icons=never"] },
  },
  lsd: {
    ...LISTER,
    flags: spaced(`
      -1,--oneline -a,--all -A,--almost-all -d,--directory-only -F,--classify -g,--git -G,--gitsort -h,--human-readable
      -i,--inode -l,--long -L,--dereference -N,--literal -r,--reverse -R,--recursive -S,--sizesort -t,--timesort
      -U,--no-sort -v,--versionsort -V -X,--extensionsort -Z,--context --tree --total-size --group-directories-first
      --classic --no-symlink --header --ignore-config`),
    values: spaced(`
      --depth -I,--ignore-glob --sort --color --icon --icon-theme --permission --size --date --group-dirs --blocks
      --hyperlink`),
    examples: { read: ["lsd -la --tree --depth 2"] },
  },
  tokei: {
    ...LISTER,
    flags: spaced(`
      -f,--files -l,--languages -C,--compact -v,--verbose -h -V --hidden --no-ignore --no-ignore-parent --no-ignore-dot
      --no-ignore-vcs`),
    values: spaced("-e,--exclude -o,--output -s,--sort -r,--rsort -t,--type,--types -c,--columns -n,--num-format"),
    options: { "-i --input": INPUT },
    examples: { read: ["tokei -f -o json src"] },
  },
  cloc: {
    effect: "read",
    style: "go",
    operands: ["read"],
    walks: showsNoText,
    loads: [CLOC_REPOSITORY],
    flags: [
      "--by-file", "--by-file-by-lang", "--json", "--yaml", "--csv", "--xml", "--md", "--quiet", "--hide-rate", "--sum-one",
      "--fullpath", "--no-recurse", "--follow-links", "--skip-uniqueness", "--show-lang", "--show-ext",
      "--docstring-as-code", "--no-autogen", "--ignore-case-ext",
    ],
    values: [
      "--exclude-dir", "--exclude-ext", "--exclude-lang", "--include-ext", "--include-lang", "--match-f", "--not-match-f",
      "--match-d", "--not-match-d", "--max-file-size", "--timeout", "--by-percent", "--exclude-content",
      "--force-lang", "--progress-rate", "--csv-delimiter", "--summary-cutoff", "--processes",
    ],
    options: {
      "--vcs": { value: (text) => (text === "git" ? undefined : { scripts: [text] }) },
      "--extract-with": SCRIPT,
      ...each<Option>(["--out --report-file", "--ignored", "--found", "--counted", "--sql"], { value: "write" }),
    },
    examples: { read: ["cloc --by-file src"], write: ["cloc --out=a src"], run: ["cloc --vcs=ls"] },
  },
};
