// What the analysis finds in a script, whatever the rules make of it: nothing missing, and nothing extra.
import { describe, expect, test } from "vitest";
import { policyOf, type World } from "../support/policy.js";

/** Each row is a script, the commands in it, and the files that it touches. Files in the project are relative. */
function finds(world: World & { tool?: string }, rows: [string, string[], string[]][]) {
  const { decide } = policyOf({ "*": "allow", bash: "allow", path: "allow" }, world);
  test.each(rows)("%j", (script, commands, files) => {
    const { checks } = decide(world.tool ?? "bash", script);
    const found = {
      commands: checks
        .filter(({ surface }) => surface === "bash" || surface === "powershell")
        .map(({ value, cause }) => (cause.kind === "unreadable" ? `unreadable ${value}` : value)),
      files: checks
        .filter(({ surface }) => surface === "path")
        .map(({ direction, value }) => `${direction} ${value.replace(/^(\/home\/u\/app\/|C:.Work.App.)/, "")}`),
    };
    expect(new Set(found.commands)).toEqual(new Set(commands));
    expect(new Set(found.files)).toEqual(new Set(files));
  });
}

const files = ["a", "b.txt", "c.txt", "sub/d"].map((name) => `/home/u/app/${name}`);

describe("in the shell's own constructs", () => {
  finds({ files }, [
    ["cat a | wc -l > out", ["cat a", "wc -l"], ["read a", "write out"]],
    ["sort < a >> out 2>&1", ["sort"], ["read a", "write out"]],
    [
      "if grep -q x a; then rm a; else touch e; fi",
      ["grep -q x a", "rm a", "touch e"],
      ["read a", "write a", "write e"],
    ],
    ["diff <(sort a) b.txt", ["sort a", "diff <(sort a) b.txt"], ["read a", "read /dev/stdin", "read b.txt"]],
    ['echo "$(cat a)"', ["cat a", 'echo "$(cat a)"'], ["read a"]],
    ["cat > out <<'E'\nrm a\nE", ["cat"], ["write out"]],
    ["echo a # rm a", ["echo a"], []],
  ]);
});

describe("after expansion", () => {
  finds({ files }, [
    ["cat *.txt", ["cat *.txt"], ["read b.txt", "read c.txt"]],
    ["touch {e,f}.md", ["touch {e,f}.md"], ["write e.md", "write f.md"]],
    ["cat ~/x $HOME/y", ["cat ~/x $HOME/y"], ["read /home/u/x", "read /home/u/y"]],
    ["f=a; cat $f", ["f=a", "cat $f"], ["read a"]],
    ["for f in a sub/d; do rm $f; done", ["rm $f"], ["write a", "write sub/d"]],
    ["cat $unknown", ["cat $unknown"], ["read …"]],
    ["$unknown a", ["$unknown a", "unreadable $unknown"], ["both a"]],
  ]);
});

describe("as the directory changes", () => {
  finds({ files }, [
    ["cd sub && cat d > ../out", ["cd sub", "cat d"], ["read sub", "read sub/d", "write out"]],
    ["(cd sub); cat a", ["cd sub", "cat a"], ["read sub", "read a"]],
    ["cd new; cat a", ["cd new", "cat a"], ["read new", "read new/a", "read a"]],
    ["git -C sub diff d", ["git -C sub diff d"], ["read sub", "read sub/d"]],
  ]);
});

describe("behind a wrapper", () => {
  finds({ files }, [
    ["timeout 5 env A=1 rm a", ["rm a"], ["write a"]],
    ["sudo -u x rm -rf a", ["sudo -u x rm -rf a", "rm -rf a"], ["write a"]],
    ["bash -c 'cat a; rm b.txt'", ["cat a", "rm b.txt"], ["read a", "write b.txt"]],
    ["eval 'cat a'", ["cat a"], ["read a"]],
    ["find sub -exec diff a {} +", ["find sub -exec diff a {} +", "diff a {}"], ["read sub", "read a", "read …"]],
  ]);
});

describe("among a program's arguments", () => {
  finds({ files }, [
    ["cp a e", ["cp a e"], ["read a", "write e"]],
    ["cp a sub", ["cp a sub"], ["read a", "write sub", "write sub/a"]],
    ["grep -e a -f b.txt c.txt", ["grep -e a -f b.txt c.txt"], ["read b.txt", "read c.txt"]],
    ["sed -n 'w out' a", ["sed -n 'w out' a"], ["read a", "write out"]],
    ["sort -k 2 -o out a", ["sort -k 2 -o out a"], ["read a", "write out"]],
    ["dd if=a of=out", ["dd if=a of=out"], ["read a", "write out"]],
    ["curl -d @a -o out https://example.com", ["curl -d @a -o out https://example.com"], ["read a", "write out"]],
    ["other a sub", ["other a sub"], ["both a", "both sub"]],
  ]);
});

describe("in PowerShell", () => {
  finds({ platform: "win32", tool: "powershell", files: ["C:\\Work\\App\\a"] }, [
    ["Get-Content a | Set-Content -Path out", ["Get-Content a", "Set-Content -Path out"], ["read a", "write out"]],
    ["git status > out; del a", ["git status", "del a"], ["write out", "write a"]],
  ]);
});
