import { describe, expect, test } from "vitest";
import { policyOf } from "../support/policy.js";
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

test("a shell tool is checked as bash is, from its working directory", () => {
  const settings = { shellTools: { exec: { commandArgument: "cmd", workdirArgument: "dir" } } };
  const { action } = policyOf(
    { "*": "allow", bash: { "rm *": "deny" }, path: { "sub/a": "deny" }, external_directory: "ask" },
    { settings },
  );
  const inputs = [{ cmd: "ls" }, { cmd: "rm a" }, { cmd: "cat a", dir: "sub" }, { cmd: "ls", dir: "/etc" }, {}];
  expect(inputs.map((input) => action("exec", input))).toEqual(["allow", "deny", "deny", "ask", "ask"]);
});
