import { describe, expect, test } from "vitest";
import { policyOf } from "../support/policy.js";
import scripts from "./powershell-scripts.json" with { type: "json" };
import { commands, lines } from "./table.js";

const world = { platform: "win32", tool: "powershell", files: ["C:\\Work\\App\\.env", "C:\\Work\\App\\sub\\a"] };

describe("PowerShell", () => {
  commands(
    {
      "*": "allow",
      bash: { "rm *": "deny", "git push *": "deny" },
      path: { "*.env": "deny" },
      external_directory: "ask",
    },
    world,
    {
      "deny: bash(rm *)": [
        ...lines(`
          DEL a
          ri a; ls
          ls | Remove-Item -Force
          if ($a) { rm a }
          iex 'rm a'
          bash -c 'rm a'`),
        "r`m a",
      ],
      "deny: bash(git push *)": ['a && GIT "Push"', "git.exe -C sub push", "$a = git push"],
      "deny: path(*.env)": [
        ...lines(`
          Get-Content .ENV
          gc -LiteralPath:.env
          gc a,.env
          Set-Content -ea Stop .env a
          type .en*
          sls key .env
          Copy-Item -Dest b ‘.env’
          echo a > .env`),
        "cd sub; cat ..\\.env",
      ],
      "ask: unreadable": lines(`
        & $a
        iex $a
        Start-Process $a
        [scriptblock]::Create($a)
        function f { f }; f
        (return a)
        a; param($b)
        echo 'a
        Set-Content Env:PATH a
        cmd --% a`),
      "ask: external_directory(*)": ["cat ~\\a", "cat $HOME/a"],
      "allow: fallback": [
        "echo 'rm a; .env'",
        "git status 2>&1 > $null # rm a",
        "Select-String -Pattern .env sub\\a",
        "Set-Content a .env",
        "npm install @types/node",
        "ls `\n sub",
      ],
    },
  );
  commands({ "*": "allow", bash: { "rm -rf *": "deny" } }, world, {
    "deny: bash(rm -rf *)": ["Remove-Item a -Recurse -Force", "del -r -fo a"],
    "allow: fallback": ["Remove-Item a"],
  });
  commands(
    { bash: { "*": "ask", "ls *": "allow", "git *": "ask" }, powershell: { "*": "allow", "git log *": "allow" } },
    world,
    {
      "allow: powershell(*)": ["Get-Date"],
      "allow: bash(ls *)": ["Get-ChildItem"],
      "allow: powershell(git log *)": ["git log"],
      "ask: bash(git *)": ["git commit"],
    },
  );
});

describe("PowerShell's state and followed cmdlets", () => {
  commands({ bash: { "*": "ask", "git *": "allow", "Invoke-Expression *": "deny", "start *": "deny" } }, world, {
    "allow: bash(git *)": ["& git status", "& 'git' status"],
    "deny: bash(Invoke-Expression *)": ["iex 'git status'"],
    "deny: bash(start *)": ["Start-Process git status"],
  });

  test.each(["PATH", "GIT_SSH_COMMAND", "CI"])("setting $env:%s counts as it does in bash", (name) => {
    const { action } = policyOf({ bash: { "*": "ask", "git *": "allow" } }, world);
    const expected = name === "CI" ? "allow" : "ask";
    expect(action("bash", `${name}=x; git fetch`)).toBe(expected);
    expect(action("powershell", `$env:${name.toLowerCase()} = 'x'; git fetch`)).toBe(expected);
  });

  test("bash hands its script to PowerShell, plain or encoded", () => {
    const { bash } = policyOf({ "*": "allow", path: { "*.env": "deny" } }, world);
    const encoded = (script: string): string => `pwsh -enc ${Buffer.from(script, "utf16le").toString("base64")}`;
    const calls = [`pwsh -c '$p = ".env"; gc $p'`, encoded("gc .env"), encoded("gc a"), 'pwsh -enc "$x"'];
    expect(calls.map(bash)).toEqual(["deny", "deny", "allow", "ask"]);
  });

  test.each([
    ["brackets", `${"(".repeat(65)}1${")".repeat(65)}`],
    ["strings", `${'"$('.repeat(65)}1${')"'.repeat(65)}`],
    ["casts", `${"[int]".repeat(65)}1`],
    ["commands", "a;".repeat(10_001)],
    ["a value that doubles", `$a = 'x', 'y'; ${'$a = $a + $a + $a; $b = "$a$b";'.repeat(4000)}`],
  ])("past the limit on %s it asks, and what came before is still denied", (_, script) => {
    const { action } = policyOf({ "*": "allow", path: { "*.env": "deny" } }, world);
    expect([script, `gc .env; ${script}`].map((each) => action("powershell", each))).toEqual(["ask", "deny"]);
  });
});

// Model-labelled, and only evaluated.
describe("PowerShell under the starter, and where all is allowed but for secrets and guardrails", () => {
  const names = [
    ".env",
    ".git\\HEAD",
    "src\\a.ts",
    "src\\b.ts",
    "package.json",
    "README.md",
    "build.ps1",
    "dist\\a.js",
  ];
  const project = { platform: "win32", files: names.map((name) => `C:\\Work\\App\\${name}`) };
  const policies = [
    policyOf(undefined, { ...project, settings: { extends: ["starter"] } }),
    policyOf({ "*": "allow" }, { ...project, settings: { extends: ["secrets", "guardrails"] } }),
  ];
  const rows = Object.entries(scripts).flatMap(([actions, list]) => list.map((script) => [actions, script]));
  test.each(rows)("%s for %j", (actions, script) => {
    expect(policies.map(({ action }) => action("powershell", script)).join(", ")).toBe(actions);
  });
});

test("a shell tool is checked as bash is, from its working directory", () => {
  const settings = { shellTools: { exec: { commandArgument: "cmd", workdirArgument: "dir" } } };
  const { action } = policyOf(
    { "*": "allow", bash: { "rm *": "deny" }, path: { "sub/a": "deny" }, external_directory: "ask" },
    { settings },
  );
  const inputs = [{ cmd: "ls" }, { cmd: "rm a" }, { cmd: "cat a", dir: "sub" }, { cmd: "ls", dir: "/etc" }, {}];
  expect(inputs.map((input) => action("exec", input))).toEqual(["allow", "deny", "deny", "ask", "ask"]);
});

test.each([
  ["return & 'rm' a", "deny"],
  ["param($a) & 'rm' a", "deny"],
  ["echo (1).\nrm a", "deny"],
  ["echo -a`\nrm a", "ask"],
  ["echo -a=b`;rm a", "ask"],
])("the command at the end of %j is not passed over", (command, expected) => {
  const { action } = policyOf({ "*": "allow", bash: { "rm *": "deny" } }, { platform: "win32" });
  expect(action("powershell", command)).toBe(expected);
});
