// The text of `cmd /c`, and Windows' own programs. Commands are only evaluated.
import { describe, expect, test } from "vitest";
import { policyOf, type World } from "../support/policy.js";
import { commands, lines } from "./table.js";

const inProject = (names: string): string[] => names.split(" ").map((name) => `C:\\Work\\App\\${name}`);
const WORLD: World = {
  platform: "win32",
  tmpDir: "C:\\Temp",
  files: [
    ...inProject(".git\\HEAD .env a.txt src\\a.ts conf\\deep\\.env out\\a.pyc tools\\git.bat"),
    "C:\\Users\\Kim\\a.txt",
  ],
};
const POWERSHELL = { ...WORLD, tool: "powershell" };

/** Each line as the one argument of `cmd /c`, in PowerShell. */
const inCmd = (text: string): string[] => lines(text).map((line) => `cmd /c '${line.replaceAll("'", "''")}'`);

function actions(permission: object, tool: string, expected: Record<string, string[]>): void {
  const { action } = policyOf(permission, WORLD);
  const rows = Object.entries(expected).flatMap(([wanted, list]) => list.map((command) => [wanted, command]));
  test.each(rows)("%s for %s", (wanted, command) => expect(action(tool, command)).toBe(wanted));
}

describe("the commands inside", () => {
  const permission = { "*": "allow", bash: { "*": "allow", "git push *": "deny" } };
  commands(permission, POWERSHELL, {
    "deny: bash(git push *)": [
      ...inCmd(`echo a & git push
        echo a&&git push
        dir || (echo a & (git push))
        echo a | git push
        @g^it p"us"h
        ,;git push
        >nul 2>&1 git push
        echo "a^" & git push
        echo %a & git push & echo %
        if exist a.txt (echo a) else git push
        if /i not "%A%"=="b" git push
        if 1 EQU 1 git push
        for %i in (status push) do git %i
        for /f "tokens=*" %i in ('git push') do echo %i
        call git push
        start "title" /b /d src git push
        cmd /c echo a ^& git push
        cmd/c "git push"`),
      ...lines(String.raw`CMD.EXE /D /S /C git push
        cmd /d/k git push
        cmd /r git push
        & $env:ComSpec /c git push
        $env:WHAT = 'push'; cmd /c git %what%
        cmd --% /c echo "a b"&git push
        Start-Process cmd -ArgumentList '/c echo "a b"&git push'
        cmd '/cgit push'
        cmd /s /c '"git push"'
        C:\Windows\System32\cmd.exe /c git push`),
    ],
    "allow: bash(*)": inCmd(`echo a ^& git push
      echo "a & git push"
      echo (a) b
      echo.
      echo %ProgramFiles(x86)%
      git log --format=%h`),
  });
  commands(permission, WORLD, {
    "deny: bash(git push *)": lines(`cmd //c git push
      cmd /c "git push"
      cmd.exe //d //s //c 'echo a & git push'
      "$COMSPEC" //c git push
      A='a & git push' cmd //c echo %a%
      cmd <<< 'git push'`),
  });
});

describe("what is not understood asks", () => {
  actions({ "*": "allow" }, "powershell", {
    ask: [
      String.raw`cmd /c "rmdir /s /q \"C:\Work\App\my lib\""`,
      "cmd /v:on /c 'echo !a!'",
      "cmd /z /c dir",
      "cmd",
      "echo dir | cmd /k echo a",
      ...inCmd(String.raw`dir \"a\"
        (echo a
        if a
        for %i in a
        %TOOL% a
        echo %A:x=y%
        set f=.env& call type %f%
        echo a ^& dir | more
        npm test ^& dir
        call echo a ^& dir
        for /r %f in (*) do cmd /c type %f
        start /node 1 a
        ren *.txt *.env
        echo ^"a`),
    ],
  });
  actions({ "*": "allow" }, "bash", {
    ask: [
      `cmd //c 'dir "my lib"'`,
      'cmd //c "dir $x"',
      "echo dir | cmd /c echo a",
      "cmd /c echo //c dir",
      "cmd //c rd //s //q /d",
      "robocopy src /e //E",
    ],
    allow: [
      String.raw`cmd //c 'set PATH=C:\bin;%PATH% & exit /b 0'`,
      'cmd //c dir "my lib"',
      "cmd /c dir",
      "echo a | cmd //c findstr a",
    ],
  });
});

describe("files", () => {
  const permission = { "*": "allow", path: { "*.env": "deny" } };
  const { action } = policyOf(permission, WORLD);
  actions(permission, "powershell", {
    deny: inCmd(String.raw`type .env
      TYPE a.txt,.ENV
      type .e*
      type %CD%\.env
      echo a>.env
      more<.env
      (echo a) >> .env
      cd /d conf\deep && type .e?v
      copy a.txt+.env b.txt
      copy/y .env b.txt
      move a.txt .env
      ren conf\a.txt .env
      mklink b .env
      del /q .env
      find "a" .env
      findstr /i a .env
      for %f in (.e*) do type %f
      for %f in (a.env) do type %~xf
      for /f %l in (.env) do echo %l`),
    allow: inCmd(String.raw`dir /s/b
      type a.txt 2>nul
      if exist .env echo yes
      del /s /q *.pyc
      findstr /s a *.ts
      findstr a *.txt
      robocopy src out /E
      robocopy . D:\copy /E /XF *.env
      robocopy conf out /E /XD deep
      robocopy conf out
      robocopy conf out /MIR /L`),
  });
  test.each(
    inCmd(String.raw`findstr /sin a *.*
      findstr a .e*
      findstr /d:conf\deep a *
      del /s /q conf\*
      del conf\deep
      rd /s /q conf
      copy conf\deep out
      xcopy conf out /s
      robocopy conf out /e
      robocopy src conf /mir
      attrib -r conf\* /s
      icacls conf /reset /t
      for /r conf %f in (*) do type "%f"
      for /f %f in ('dir /s /b conf') do type "%f"`),
  )("the walk of %s meets the rule", (command) => expect(action("powershell", command)).not.toBe("allow"));

  actions({ "*": "allow", external_directory: "deny" }, "bash", {
    allow: [
      "robocopy src out /MIR",
      "robocopy src out //MIR //NFL",
      "cmd //c dir //b /c/Work/App/src",
      "cmd //c 'dir >nul'",
    ],
    deny: [
      "robocopy src /d/copy //E",
      "cmd //c type /c/Users/Kim/a.txt",
      String.raw`cmd //c 'type %USERPROFILE%\a.txt'`,
      "cmd //c 'cd.. & dir'",
    ],
  });
});

describe("effects", () => {
  commands({ "*": "allow", bash: { "*": "allow", "@destructive": "deny" } }, POWERSHELL, {
    "deny: bash(@destructive)": [
      ...inCmd(String.raw`rd /s /q C:\ 
        RMDIR/S/Q .git
        rd .git/s/q
        rd /s /q %USERPROFILE%
        rd /s /q "%UNSET%"
        cd .. && rd /s /q App
        del /f /s /q *.*
        erase /q C:\Users\Kim
        for /d %d in (.g*) do rd /s /q "%d"
        format/q D:`),
      "Format-Volume -DriveLetter D",
      "Get-Disk 1 | Clear-Disk -RemoveData",
      "Robocopy.exe src out /mov",
    ],
    "allow: bash(*)": inCmd(String.raw`rd /s /q out
      del /s /q *.pyc
      rd /s /q %TEMP%\build
      for /d /r . %d in (__pycache__) do @if exist "%d" rd /s /q "%d"`),
  });
  actions({ "*": "ask", bash: { "@read": "allow", "npm test *": "allow" } }, "powershell", {
    allow: [
      "cmd /c dir",
      'cmd /c "npm test 2>&1"',
      ...inCmd(`cd src && dir /b /a-d
      type a.txt | findstr /n a
      set "A=b c" && npm test
      where node & ver & date /t
      timeout /t 1 /nobreak
      git status`),
    ],
    ask: inCmd(`set
      echo %API_KEY%
      date 1-1-2020
      md b
      set PATH=tools& npm test
      cd tools && git status`),
  });
});

describe("rules under other names", () => {
  commands(
    { "*": "ask", bash: { "ls *": "allow", "rm -rf *": "deny", "erase *": "deny", "robocopy /PURGE *": "deny" } },
    WORLD,
    {
      "allow: bash(ls *)": ["cmd //c DIR src"],
      "deny: bash(rm -rf *)": ["cmd //c rd //s //q out"],
      "deny: bash(erase *)": ["cmd //c del a.txt"],
      "deny: bash(robocopy /PURGE *)": ["robocopy src out //mir"],
    },
  );
});

test.each([
  ["brackets", `${"(".repeat(100)}dir${")".repeat(100)}`],
  ["conditions", `${"if a==a ".repeat(100)}dir`],
  ["calls", `${"call ".repeat(100)}dir`],
  ["shells", `${"cmd /c ".repeat(100)}dir`],
  ["commands", "dir&".repeat(10_001)],
  ["rounds", `${"for %i in (a b c d) do ".repeat(20)}dir`],
])("too many %s pass a limit", (_, text) => {
  const { action, checks } = policyOf({ "*": "allow" }, WORLD).decide("bash", `cmd //c '${text}'`);
  expect(action).toBe("ask");
  expect(JSON.stringify(checks.map(({ cause }) => cause))).toContain("limit");
});
