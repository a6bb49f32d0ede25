// Programs that run the code that they are given.
import { type Command, each, type Family, type Option } from "../spec.js";
import { ATTACHED, CODE, FOLDER, INPUT, OUTPUT } from "./common.js";
import { PHP_SCRIPTS } from "./migrations.js";

/** What follows the script is the script's own, and may be anything. */
export const INTERPRETER: Command = { effect: "run", optionsFirst: true, first: "maybe-read", runsInput: true,
  approval: "exact" };

/** With code from an option, no operand is the script. */
export const INLINE_CODE: Option = { value: "text", effect: "run", changes: { first: null } };

const IN_PLACE: Option = { ...ATTACHED, effect: "write", changes: { operands: ["both"] } };
const PRINTS: Option = { instead: "read", changes: { first: null } };
const LUA: Command = { ...INTERPRETER, help: ["-v"], flags: ["-i", "-E", "-W", "-v"], variables: /^LUA_/,
  options: { "-e": INLINE_CODE, "-l": CODE } };

export const INTERPRETERS: Family = {
  // Even `-c` runs code, in BEGIN blocks and `use`.
  perl: { inherited: { code: "PERL5OPT|PERL5LIB" },
    ...INTERPRETER, help: ["-v", "-V", "-h", "--version", "--help"], variables: /^PERL(5OPT|5LIB|LIB|5DB)$/,
    flags: ["-n", "-p", "-a", "-l", "-w", "-W", "-c", "-s", "-t", "-T", "-g", "-NUM"],
    options: { ...each(["-e", "-E"], INLINE_CODE), ...each(["-M", "-m", "-F", "-C"], ATTACHED), "-I": FOLDER,
      "-i": IN_PLACE },
    examples: { read: ["perl -v"], run: ["perl -ne print a.txt", "perl -c a.pl"],
      "write+run": ["perl -pi -e s/a/b/ a.txt"] } },
  ruby: { inherited: { code: "RUBYOPT|RUBYLIB" },
    ...INTERPRETER, help: ["-v", "-h", "--version", "--help", "--copyright"], variables: /^RUBY(OPT|LIB)$/,
    flags: ["-n", "-p", "-a", "-l", "-w", "-NUM", "--disable-gems"], values: ["-E --encoding"],
    options: { "-e": INLINE_CODE, "-r": CODE, ...each(["-I", "-C"], FOLDER), ...each(["-F", "-W"], ATTACHED),
      "-i": IN_PLACE,
      "-c": { ...PRINTS, changes: { first: null, operands: ["read"] } } },
    examples: { read: ["ruby -v"], run: ["ruby -r./a -c b.rb"], "write+run": ["ruby -i.bak -pe 1 a.txt"] } },
  php: { ...INTERPRETER, help: ["-v", "--version", "-h", "--help"], variables: /^(PHPRC|PHP_INI_SCAN_DIR)$/,
    flags: ["-n --no-php-ini"], refine: PHP_SCRIPTS,
    options: { ...each(["-r --run", "-B", "-R", "-E", "-S --server"], INLINE_CODE), "-t --docroot": FOLDER,
      ...each(["-d --define", "-c --php-ini", "-z"], CODE),
      ...each<Option>(["-f --file", "-F"], { ...CODE, changes: { first: null } }),
      ...each(["-m --modules", "--ini"], PRINTS),
      ...each<Option>(["--rf", "--rc", "--re", "--rz", "--ri"], { ...PRINTS, value: "text" }),
      "-l --syntax-check": { ...PRINTS, changes: { first: null, operands: ["read"] } },
      // It prints the whole environment.
      "-i --info": { ...PRINTS, instead: "secret" } },
    examples: { read: ["php -m", "php -l a.txt"], secret: ["php -i"], run: ["php a.php -l", "php -d extension=a -m"],
      "run+destructive": ["php artisan db:wipe"] } },
  "lua lua5.*": { ...LUA, examples: { read: ["lua -v"], run: ["lua -v a.lua"] } },
  luajit: { ...LUA, examples: { run: ["luajit a.lua"] } },
  java: { inherited: { code: "JAVA_TOOL_OPTIONS" },
    effect: "run", approval: "exact", style: "words", optionsFirst: true, otherOptions: "harmless",
    responseFiles: true,
    help: ["-version", "--version", "-help", "--help", "-h", "--list-modules"],
    variables: /^(_|JDK_)?JAVA_(TOOL_)?OPTIONS$/,
    options: { "-jar": { ...INPUT, endsOptions: true }, "-cp -classpath --class-path": FOLDER },
    examples: { read: ["java -version"], run: ["java -jar a.jar -version"] } },
  Rscript: { ...INTERPRETER, flags: ["--vanilla"], options: { "-e": INLINE_CODE },
    examples: { run: ["Rscript -e 1"] } },
  R: { ...INTERPRETER, flags: ["--vanilla", "-q --quiet", "--no-save", "-s --no-echo --slave"],
    options: { "-e": INLINE_CODE, "-f --file": { ...CODE, changes: { first: null } } }, examples: { run: ["R -e 1"] } },
  osascript: { ...INTERPRETER, help: [], values: ["-l", "-s"], options: { "-e": INLINE_CODE },
    examples: { run: ["osascript -e beep"] } },
  julia: { ...INTERPRETER, help: ["-v", "--version", "-h", "--help"], values: ["-t --threads"],
    options: { ...each(["-e --eval", "-E --print"], INLINE_CODE), "--project": ATTACHED, "--output-o": OUTPUT },
    examples: { run: ["julia --project a.jl"] } },
  tclsh: { ...INTERPRETER, help: [], examples: { run: ["tclsh a.tcl"] } },
};
