// Random PowerShell, in every construct that the interpreter follows. It is only ever parsed.
import fc from "fast-check";

/**
 * In a template, `<name>` stands for any one template of that name, and deep down for the first, which must come to an
 * end. Each `<program>` gets a name of its own.
 */
const GRAMMAR: Record<string, string[]> = {
  // Between words, where it may be left out, and where a line may end.
  s: [" ", " ", " ", " ", " ", "  ", "\t", " `\n  ", " `\r\n", " <# ' } #> ", "\u00a0"],
  o: ["", "", " ", " ", "<s>"],
  n: [" ", " ", "", "\n", "\r\n  ", " # it's {\n", "<s>"],
  end: ["; ", "\n", "\n", ";", "\r\n", "\r", " ;; ", "\n\n", ' # "a `\n', " <#\n#>\n"],
  variable: ["$a", "$b", "$_", "$env:NAME", "${a b}", "${a`}}", "$script:c", "$LASTEXITCODE", "$?", "$null", "$é"],
  target: ["$a", "$b", "${a b}", "$script:c", "[string]$a", "$a, $b", "$a[0]", "$b.Name", "$env:NAME", "$null"],
  number: ["1", "0", "42", "1.5", "0x1F", "2kb", "1e3", "-1", ".5"],
  bare: [
    "a",
    "src\\a.txt",
    "./b",
    "a#b",
    "a`;b",
    "a` b",
    "a'b c'd",
    "*.ts",
    "a=b",
    "a@b",
    "1a",
    "a>b",
    "[a]",
    "--",
    "a$",
  ],
  literal: ["'a'", "''", "'it''s'", "'$(no)'", "'a`'", "'\"'", "'a\nb'", "‘a’", "'# }'", "'C:\\a\\'"],
  piece: [
    "a",
    " ",
    "<variable> ",
    "$(<statements>)",
    "$(<pipeline>)",
    '`"',
    '""',
    "`$(no)",
    "'",
    "#",
    "``",
    "\\",
    "\n",
    ")",
  ],
  string: [
    "<literal>",
    "<literal>",
    '"<piece>"',
    '"<piece><piece><piece>"',
    "“<piece>a”",
    "@'\n$(no) \" '\n '@ no\n'@",
    '@"\n<piece>" <piece>\n"@',
    '@" \r\n<piece>\r\n"@',
    "@'\n'@",
  ],
  block: ["{<n><statements><n>}", "{<n><statements><n>}", "{<n><pipeline><end>}", "{}"],
  script: [
    "<block>",
    "<block>",
    "{<n>param(<parameters>)<n><statements> }",
    "{ [CmdletBinding()]<n>[OutputType([string])]<n>param(<parameters>)\nbegin <block><n>process<n><block><n>end <block> }",
  ],
  parameters: [
    "$a",
    "",
    "[string]$a = <value>,<n>[switch]$b",
    "[Parameter(Mandatory = $true)]<n>[ValidateScript(<block>)]$a",
  ],
  key: ["a", "'b c'", "1", "$a", "(<pipeline>)"],
  group: [
    "(<n><pipeline><n>)",
    "$(<n><statements><n>)",
    "@(<n><statements><n>)",
    "@{<n><key><o>=<n><pipeline><end>z = <statement><n>}",
  ],
  step: [
    ".Name",
    "[<n><expression>]",
    ".Trim()",
    ".Replace(<value>,<n><value>)",
    ".Where(<block>)",
    ".ForEach<block>",
    ".\nLength",
    ".'a b'",
    ".(<pipeline>)",
    "?.Name",
  ],
  value: [
    "<variable>",
    "<number>",
    "<string>",
    "<string>",
    "<group>",
    "<group>",
    "<group><step>",
    "$a<step><step>",
    "[int]<o><group>",
    "[pscustomobject]@{ a = <pipeline> }",
    "[Math]::Max(<value>, <value>)",
    "[System.Collections.Generic.List[string]]::new()",
  ],
  operator: [
    "-eq",
    "-NE",
    "-like",
    "-match",
    "-and",
    "-or",
    "-f",
    "-join",
    "-replace",
    "-in",
    "–gt",
    "+",
    "-",
    "*",
    "%",
    "..",
    "??",
    ",",
  ],
  expression: [
    "<value>",
    "<value>",
    "<value><s><operator> <n><expression>",
    "(<pipeline>)<operator>(<pipeline>)",
    "-not<s><value>",
    "!<value>",
    ",<value>",
    "<value> -is [string]",
    "<value> ? <value> : <value>",
  ],
  argument: [
    "<bare>",
    "<bare>",
    "-Name",
    "--name=<bare>",
    "-Name:<group>",
    "-Name:<s><string>",
    "<string>",
    "<variable>",
    "<group>",
    "$a<step>",
    "a$(<pipeline>)b",
    "$a\\b",
    "<string>,<n><group>",
    "<script>",
    "@a",
    "<number>",
  ],
  arguments: [
    "",
    "<s><argument>",
    "<s><argument>",
    "<s><argument><s><argument>",
    "<s><argument> <redirect>",
    " <redirect>",
  ],
  redirect: ["> a.log", ">>a.log", "2>&1", "2>$null", "*> <string>", "> (<pipeline>)", "2>&1 >a.log"],
  name: [
    "<program>",
    "<program>",
    "<program>",
    "Get-<program>",
    ".\\<program>.ps1",
    "7<program>",
    "if<program>",
    "end-<program>",
    "&<o>'<program>'",
    '& "C:\\a b\\<program>.exe"',
    "& <program>",
    ". ./<program>.ps1",
    "o`<program>",
    "<program>''",
  ],
  cmdlet: [
    "Write-Output",
    "Get-Content",
    "Get-ChildItem",
    "Test-Path",
    "Remove-Item",
    "Join-Path",
    "echo",
    "Write-Host",
  ],
  command: [
    "<name><arguments>",
    "<name><arguments>",
    "<name><arguments>",
    "<cmdlet><s><argument>",
    "<program>(<pipeline>)",
    "&<o><script><arguments>",
    ". <block>",
  ],
  stage: [
    "<command>",
    "<command>",
    "Where-Object<o><block>",
    "?<o><block>",
    "ForEach-Object <block>",
    "%<o><block>",
    "foreach <block>",
    "ForEach-Object -Begin <block> -Process <block> -End <block>",
    "Sort-Object <block>",
    "Select-Object @{ n = 'a'; e = <block> }",
    "Out-Null",
  ],
  pipeline: [
    "<command>",
    "<command>",
    "<command>",
    "<expression>",
    "<pipeline><o>|<n><stage>",
    "<command>\n  | <stage>",
  ],
  condition: ["(<n><pipeline><n>)", "(<expression>)", "($a = <pipeline>)", "($false)"],
  statement: [
    "<pipeline>",
    "<pipeline>",
    "<pipeline>",
    "<command><o>&&<n><pipeline>",
    "<command> || <command> && <command>",
    "<target><o>=<n><statement>",
    "<target> = <pipeline>",
    "$a += <pipeline>",
    "$a ??= <pipeline>",
    "$a[(<pipeline>)] = <value>",
    "$a++",
    "<value> <redirect>",
    "<command> &",
    "<program> --% a ; $(no) 'b | <command>\n",
    "if<n><condition><n><block>",
    "If <condition> <block><n>elseif<n><condition> <block><n>else<n><block>",
    "foreach<n>($a in <n><pipeline>)<n><block>",
    "foreach ($a in @()) <block>",
    "for (<o>$a = <pipeline>;<n><pipeline>;<n><pipeline>)<n><block>",
    "for (;;) { <statement><end>break }",
    ":outer while<n><condition><n>{ <statement><end>continue outer }",
    "do<n><block><n>while<o><condition>",
    "do <block> until <condition>",
    "switch<n><condition><n>{<n><string> <block><n><block> <block><end>default<o><block> }",
    "switch -Regex <condition> { a <block> (<pipeline>) <block> }",
    "try<n><block><n>catch<n><block>",
    "try <block> catch [System.IO.IOException],<n>[Exception] <block><n>finally<n><block>",
    "trap <block>",
    "function Use-<program><n><script>",
    "function Use-It(<parameters>) <block><end>Use-It<arguments>",
    "filter Use-<program> <block>",
    "$run = <script><end>& $run",
    "return <pipeline>",
    "throw <pipeline>",
    "return & '<program>'",
    "exit (<pipeline>)",
    "break (<pipeline>)",
  ],
  statements: ["<statement>", "<statement>", "<statement><end><statement>"],
  top: ["<statement>", "<statements><end><statements>", "param(<parameters>)<end><statements>"],
};

/** What a slip of the hand may add. Each changes how the text after it is read. */
const SLIPS = [
  ..."'\"`#$@&|;,.(){}[]<>=-+!?:%*\\ \n\r1e",
  "<#",
  "#>",
  "$(",
  "--%",
  "@'\n",
  '\n"@',
  "“",
  "’",
  "–",
  "\u0085",
  "\u2028",
];

type Random = (below: number) => number;

function randomFrom(seed: number): Random {
  const numbers = fc.sample(fc.infiniteStream(fc.noBias(fc.nat()), { noHistory: true }), { seed, numRuns: 1 })[0];
  return (below) => numbers.next().value % below;
}

function generate(random: Random): string {
  let programs = 0;
  const deepest = 4 + random(7);
  function expand(name: string, depth: number): string {
    if (name === "program") return `p${++programs}`;
    const templates = GRAMMAR[name];
    const isSpacing = name.length === 1 || name === "end";
    const template = templates[depth < deepest || isSpacing ? random(templates.length) : 0];
    return template.replace(/<([a-z]+)>/g, (_, inner) => expand(inner, depth + 1));
  }
  return expand("top", 0);
}

/** Adds, drops or replaces a character or two. */
function mutate(script: string, random: Random): string {
  const at = random(script.length + 1);
  const added = random(4) === 0 ? "" : SLIPS[random(SLIPS.length)];
  const mutated = script.slice(0, at) + added + script.slice(at + (added ? random(2) : 1));
  return random(2) === 0 ? mutated : mutate(mutated, random);
}

export function generatedScripts(seed: number, count: number): string[] {
  const random = randomFrom(seed);
  return Array.from({ length: count }, () => generate(random));
}

/** Short ones, since a change to a long one is seldom still valid. */
export function mutatedScripts(seed: number, count: number): string[] {
  const random = randomFrom(seed);
  const scripts: string[] = [];
  while (scripts.length < count) {
    const script = generate(random);
    if (script.length < 200) scripts.push(mutate(script, random));
  }
  return scripts;
}
