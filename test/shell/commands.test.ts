import { describe, expect, test } from "vitest";
import { policyOf } from "../support/policy.js";
import { commands, lines } from "./table.js";

const DENIES = { "*": "allow", bash: { "*": "allow", "rm *": "deny", "git push *": "deny" } };
const LIST = {
  "*": "ask",
  bash: { "git status *": "allow", "git log *": "allow", "echo *": "allow", "ls *": "allow" },
};

describe("constructs", () => {
  commands(
    DENIES,
    {},
    {
      "deny: bash(rm *)": [
        ...lines(`
          if a; then b; elif rm x; then c; fi
          case $a in b) ;; *) rm x ;; esac
          case $(rm x) in b) ;; esac
          until a; do rm x; done
          for ((i = $(rm x); ; )); do a; done
          select a in b; do rm x; done
          f() { rm x; }
          function f { rm x; }; f
          coproc rm x
          a > >(rm x)
          a <<< "$(rm x)"
          { a; } > "$(rm x)"
          a=(b $(rm x))
          a[$(rm x)]=1
          echo $((1 + $(rm x)))
          (( a[$(rm x)] ))
          [[ -n $(rm x) ]]
          exit; rm x
          for a in; do rm x; done
          f() { for a; do rm x; done; }; f
          echo $(if); rm x`),
        "echo ${a:-$(rm x)}",
        "echo ${a/b/$(rm x)}",
        "echo ${a:$(rm x)}",
        "echo ${ rm x; }",
        "echo `echo \\`rm x\\``",
        "cat <<E\n${a:-$(rm x)}\nE",
      ],
      "ask: unreadable": [
        ...lines(`
          echo 'a
          a |
          $a x
          $(which rm) x
          echo $(( '$(rm x)' ))
          a='b[$(rm x)]'; echo $((a))
          ls !(a)
          f() { f; }; f`),
        "echo ${a@P}",
        "a\u0000b",
      ],
      "allow: bash(*)": [
        "echo 'rm x'",
        "echo \\$\\(rm x\\)",
        "# rm x",
        "",
        "cat <<'E'\n$(rm x)\nE",
        "[[ a == @(a|b) ]]",
      ],
    },
  );
});

describe("quoted text that bash expands all the same", () => {
  commands(
    DENIES,
    {},
    {
      "deny: bash(rm *)": [
        "declare -a 'a=($(rm x))'",
        "a=(); local 'b=1'; declare 'a+=(`rm x`)'",
        "echo \"${a:-'$(rm x)'}\"",
      ],
      "ask: unreadable": [
        ...lines(`
          a['$(rm x)']=1
          a[$'$(rm x)']=1
          a=(['$(rm x)']+=1)
          declare a['$(rm x)']=1
          declare -i a; a='b[$(rm x)]'
          RANDOM='b[$(rm x)]'
          echo a >& '$(rm x)'
          compgen -W '$(rm x)'`),
        "cat <<E\n${a:-${b:+'$(rm x)'}}\nE",
        "echo ${a['$(rm x)']}",
        "echo ${#a['`rm x`']}",
        "echo ${a:'$(rm x)'}",
        "echo ${a[@]:0:'$(rm x)'}",
        "echo $(( ${a:-'$(rm x)'} ))",
        "echo \"${a:-$'$(rm x)'}\"",
      ],
      "allow: bash(*)": [
        "echo ${a:-'$(rm x)'} ${a['b']}",
        "echo \"${a//'$('/b}\"",
        "a=([b]='$(rm x)' '$(rm x)')",
        "declare 'a=(b|c)'",
        "a='b[$(rm x)]'",
        "compgen -c",
      ],
    },
  );
});

describe("spellings", () => {
  commands(
    DENIES,
    {},
    {
      "deny: bash(rm *)": ["r''m x", "$'\\x72m' x", "{rm,x}", "A=1 >f rm x", "./rm x"],
      "deny: bash(git push *)": [
        "git 2>&1 push",
        "git --no-pager -c a=b -C d push",
        "git -c alias.p=push p",
        "/usr/lib/git-core/git-push origin",
      ],
      "ask: unreadable": ["touch rm; r? x", "./r[m] x", "git {a['b']}>f push"],
      "allow: bash(*)": [
        ...lines(`
          RM x
          rmx
          git pushed
          git-lfs push
          app/[id]/run
          [ a ]
          a 2&>f`),
        "a 2 \\\n>f",
        'a \\$\\( b$ "\\$\\\n"',
        "echo ${a[0]}>f",
      ],
    },
  );
  commands(DENIES, { platform: "darwin" }, { "deny: bash(rm *)": ["RM x", "/BIN/Rm x"] });
  commands(
    DENIES,
    { platform: "win32" },
    {
      "deny: bash(git push *)": ["Git.EXE push", "'C:\\Program Files\\Git\\cmd\\git.exe' push"],
      "deny: bash(rm *)": ["cmd //c del x", "pwsh -c 'ri x'", "powershell -NoProfile -ExecutionPolicy Bypass ri x"],
    },
  );
  commands(
    LIST,
    {},
    {
      "allow: bash(git status *)": ["/usr/bin/git status", '"git" status'],
      "allow: bash(git log *)": ["git --no-pager -C . log"],
      "ask: fallback": ["/tmp/git status", "git --git-dir=x log", "/usr/bin/../../tmp/git log"],
    },
  );
  commands(
    { "*": "allow", bash: { "cargo publish *": "deny", "docker rm *": "deny" } },
    {},
    {
      "deny: bash(cargo publish *)": ["cargo +nightly -q publish"],
      "deny: bash(docker rm *)": ["docker --tlscacert a rm b"],
    },
  );
  commands(LIST, { platform: "win32" }, { "ask: fallback": ["git.exe status"] });
  commands(
    { "*": "allow", bash: { "rm -rf *": "deny", "rm -f *": "ask" } },
    {},
    {
      "deny: bash(rm -rf *)": lines(`
        rm -r -f x
        rm x -Rf
        rm --force --recursive x
        rm -vrf x
        rm --rec -f x
        rm -rf x`),
      "allow: fallback": ["rm -r x", "rm -- -rf"],
    },
  );
  commands(
    { "*": "allow", bash: { "rm -rf ~": "deny", "npm publish": "deny" } },
    {},
    {
      "deny: bash(rm -rf ~)": ['rm -fr "$HOME"', "rm -rf /home/u", "rm -rf .."],
      "deny: bash(npm publish)": ["npm --prefix a publish", "npm -- publish", "npm publish $flags"],
    },
  );
});

describe("variables", () => {
  commands(
    DENIES,
    {},
    {
      "deny: bash(git push *)": [
        "a=push; git $a",
        'f() { git "$@" push; }; f',
        "f() { set -eo pipefail; shift; git $*; }; f a push",
        "f() { for a; do git $a; done; }; f log push",
        'g() { :; }; f() { g; git "$1"; }; f push',
        'a=(); git "${a[@]}" push',
        'a=(git); a+=(push); "${a[@]}"',
        "a=(log push); git ${a[1]}",
      ],
      "deny: bash(rm *)": [
        ...lines(`
          a='rm x'; $a
          a=r; a+=m; $a x
          a=ls; b && a=rm; $a x
          a=ls; if b; then a=rm; fi; $a x
          a=ls; while b; do $a x; a=rm; done
          for a in ls rm; do $a x; done
          for i in 1; do a=rm; b && break; a=ls; done; $a x
          a=ls; f() { a=rm; }; f; $a x
          f() { "$@"; }; f rm x
          a=ls; eval a=rm; $a x
          a=ls; trap '$a x' EXIT; a=rm
          readonly a=rm; a=ls; $a x
          a=rm; local a=ls; $a x
          set -- rm x; "$@"
          a=(rm b); $a x
          export a=rm; sh -c '$a x'`),
        'a=(rm x); "${a[@]}"',
        "${a:-rm} x",
      ],
      "ask: unknown-word bash(git push *)": lines(`
        a=log; read a; git $a
        a=log; printf -v a %s "$b"; git $a
        a=log; source f; git $a
        a=log; declare -n b=a; b=$c; git $a
        a=log; ((a = 1)); git $a
        a=log; for a in $b; do :; done; git $a
        IFS=,; a=push,x; git $a
        f() { git "$2"; }; f $a log
        f() { shift; git "$@"; }; f "$@"
        set -- pu sh; IFS=; git "$*"
        git pu$a`),
      "allow: bash(*), harmless": [
        "a=log; (a=push); git $a",
        "a=log; a=push | b; git $a",
        "a=push; a=log; git $a",
        "a=log; a=push b; git $a",
        'f() { git "$2"; }; f "$a" log',
        'a=(""); git "${a[@]}" push',
      ],
      "allow: bash(*)": ['git -C "$a" log'],
    },
  );
});

describe("wrappers", () => {
  commands(
    DENIES,
    {},
    {
      "deny: bash(rm *)": [
        ...lines(`
          /usr/bin/time -f %e rm x
          timeout -s KILL -k 1 5 rm x
          nice -10 rm x
          stdbuf -oL rm x
          setsid -f rm x
          env -i -u A B=1 rm x
          env -S 'rm x'
          command -p -- rm x
          builtin eval rm x
          watch -n 1 'rm x'
          flock -n lock rm x
          flock lock -c 'rm x'
          trap 'rm x' EXIT
          bash -euo pipefail -c 'rm x'
          bash -lc "rm $a"
          sh <<< 'rm x'
          sudo -u root rm x
          doas rm x
          su -c 'rm x'
          su root --command='rm x'
          fish -c 'rm x'
          script -qc 'rm x' /dev/null
          gtimeout 5 rm x
          chroot / rm x
          chrt -f 1 rm x
          unshare -r rm x
          nsenter -t 1 -m rm x
          pkexec --user a rm x
          xvfb-run -a rm x
          wsl -d Debian -- rm x
          jobs -x rm x
          rbash -c 'rm x'
          git filter-branch --tree-filter 'rm x' HEAD
          git bisect run rm x
          git rebase -x 'rm x' main
          git fetch --upload-pack='rm x' .
          git -c credential.helper='!rm x' fetch
          git -c diff.a.textconv=rm diff
          tar cf a --checkpoint-action=exec='rm x' b
          rsync -e 'rm x' a b:c
          find . -name -exec -o -exec rm {} +
          fd -qx rm
          find . -exec rm {} +
          fd -Hx rm
          xargs -n1 sh -c 'rm "$0"'
          ./timeout 5 rm x
          parallel rm ::: x
          PAGER='rm x' git log
          rg --pre rm a
          alias a='rm x'`),
        "bash <<E\nrm x\nE",
      ],
      "deny: bash(git push *)": ["git submodule --quiet foreach --recursive git push", "git --attr-source HEAD push"],
      "ask: unreadable": lines(`
        timeout --odd 5 ls
        eval "$a"
        curl a | bash
        bash <(curl a)
        source <(a)
        a | . /dev/fd/0
        sed "$a" f
        git --config-env=alias.p=A p
        parallel ls ::: a
        timeout $a ls
        sed 'e ls' f
        hash -p /bin/rm ls`),
      "ask: privileged": ["sudo ls"],
      "allow: bash(*)": lines(`
        command -v rm
        env
        bash script.sh
        bash < script.sh
        trap - EXIT
        xargs
        jobs -l
        wsl -l -v`),
    },
  );
  commands(
    LIST,
    {},
    {
      "allow: bash(git status *)": ["time nice timeout 5 env A=1 git status"],
      "allow: bash(git status *), bash(ls *)": ["bash -c 'git status && ls'"],
      "allow: bash(ls *), harmless": ["f() { ls; }; f"],
      "ask: fallback": ["./timeout 5 ls", "find . -exec ls {} ;", "env", "command -v ls"],
    },
  );
  commands(
    {
      "*": "ask",
      bash: {
        "*": "ask",
        "rm *": "deny",
        "sudo *": "allow",
        "nohup *": "deny",
        "ls *": "allow",
        "bash -c 'make *": "allow",
      },
    },
    {},
    {
      "allow: bash(sudo *)": ["sudo make"],
      "allow: bash(bash -c 'make *)": ["bash -c 'make all'"],
      "deny: bash(rm *)": ["sudo rm x", "bash -c 'make all; rm x'"],
      "deny: bash(nohup *)": ["nohup ls"],
      "ask: bash(*)": ["bash -c 'make all; curl a'"],
    },
  );
  commands(
    { "*": "deny", bash: { "*": "deny", "ls *": "allow", "sudo apt update": "allow" } },
    {},
    {
      "allow: bash(ls *)": ["timeout 5 ls"],
      "allow: bash(sudo apt update)": ["sudo apt update"],
      "deny: bash(*)": ["sudo ls"],
    },
  );
});

describe("harmless parts, and variables that change what runs", () => {
  commands(
    LIST,
    {},
    {
      "allow: bash(ls *), harmless": [
        "a=1; export b=2; [ -f x ] && [[ -n a ]] && ls || exit 1",
        "unset a; declare -a b; readonly c=1; ls & wait",
      ],
      "allow: bash(echo *), harmless": ["while read a; do echo $a; done"],
      "allow: bash(ls *)": ["EDITOR=: ls"],
      "allow: bash(git status *)": ["ENV=prod GIT_TRACE=1 git status"],
      "ask: fallback": lines(`
        cd x
        a=1
        PATH=. ls
        PATH=. export PATH; ls
        HOME=. git status
        XDG_CONFIG_HOME=. git status
        export LD_PRELOAD=x; ls
        env NODE_OPTIONS=x ls
        read PATH; ls
        export PAGER=less; git log`),
      "ask: fallback, unreadable": ["PAGER=$a git log"],
    },
  );
  commands(DENIES, {}, { "allow: bash(*)": ["PATH=. ls"] });
  commands({ bash: { "ls *": "allow", "cd *": "ask" } }, {}, { "ask: bash(cd *)": ["cd x && ls"] });
});

test("spans point at the part that decided, inside nested scripts too", () => {
  const command = `ls && bash -c 'echo "$(rm  x)"' > out`;
  const { checks } = policyOf(DENIES).decide("bash", command);
  const parts = checks.map(({ action, span }) => [action, command.slice(span.start, span.end)]);
  expect(parts).toEqual([
    ["allow", "ls"],
    ["deny", "rm  x"],
    ["allow", 'echo "$(rm  x)"'],
    ["allow", "out"],
  ]);
});

const inFolders = (count) => Array.from({ length: count }, (_, n) => `d${n}/a`).join(" ");

test.each([
  ["lists of names", `echo ${inFolders(1000)} | { ${'cat "$f"; '.repeat(60)}}`],
  ["lists of names", `echo ${inFolders(1000)}${" | a".repeat(60)}`],
  ["lists of names", `f() { a; }; echo ${inFolders(1000)} | { ${"f; ".repeat(60)}}`],
  ["lists of names", `a | cat <<E\n${inFolders(150_000)}\nE`],
  ["4 MB", "a".repeat(4 * 1024 * 1024 + 1)],
  ["10,000 simple commands", "a;".repeat(10_001)],
  ["64 levels", `${"( ".repeat(65)}a${" )".repeat(65)}`],
  ["64 levels", "$(".repeat(100_000)],
  ["64 levels", `echo ${"{a,".repeat(65)}${"}".repeat(65)}`],
  [
    "10,000 simple commands",
    `f0() { a; }; ${Array.from({ length: 40 }, (_, n) => `f${n + 1}() { f${n}; f${n}; };`).join(" ")} f40`,
  ],
  ["deeper into directories", `${"cd a && ".repeat(5000)}b`],
  ["10,000 words", "echo {1..10001}"],
  ["10,000 words", `echo ${"{a,b}".repeat(40)}`],
  ["64 directories", [..."abcdefgh"].map((name) => `cd ${name}`).join(";")],
])("past the limit of %s it asks, and says so", (limit, command) => {
  const { action, checks } = policyOf({ "*": "allow" }).decide("bash", command);
  expect(action).toBe("ask");
  expect(checks.map(({ cause }) => cause)).toContainEqual({ kind: "limit", detail: expect.stringContaining(limit) });
});

test.each([
  ["10,000 commands", "a;".repeat(10_000)],
  ["64 levels", `${"( ".repeat(64)}a${" )".repeat(64)}`],
  ["10,000 words", "for a in {1..10000}; do echo $a; done"],
  ["a piped heredoc of 10,000 folders", `cat <<E | tee a\n${inFolders(10_000)}\nE`],
  ["a 1 MB heredoc", `cat <<E\n${"text $a;\n".repeat(120_000)}E`],
])("%s are within the limits", (_, command) => {
  expect(policyOf({ "*": "allow" }).bash(command)).toBe("allow");
});

describe("an allow on a directory", () => {
  commands(
    { "*": "allow", bash: { "rm *": "deny", "rm /tmp/*": "allow", "rm build/*": "allow" } },
    {},
    {
      "allow: bash(rm /tmp/*)": ["rm /tmp/a", "rm /tmp/a/../b"],
      "allow: bash(rm build/*)": ["rm build/a..b"],
      "deny: bash(rm *)": ["rm /tmp/../etc/a", "rm build/'..'/a"],
    },
  );
});

describe("state that outlasts one command", () => {
  commands(
    DENIES,
    {},
    {
      "deny: bash(rm *)": ["a=ls; a=rm export a; $a x", "a=rm; a=ls read b; $a x", "sh <<< 'rm x' 3<f"],
      "ask: unknown-word bash(git push *)": [
        "a=log; let a=1; git $a",
        "a=log; exec {a}>f; git $a",
        "a=log; trap 'a=$b' DEBUG; git $a",
      ],
      "ask: unreadable": ["let 'a[$(b)]=1'", "PS4='$(a)' bash -xc ls"],
    },
  );
});

test("a chain too long for the parser's stack asks", () => {
  expect(policyOf({ "*": "allow" }).bash(`echo $((${"1+".repeat(200_000)}1))`)).toBe("ask");
});

test("a computed program is asked about once, as unreadable", () => {
  const asks = policyOf(DENIES)
    .decide("bash", "$a b")
    .checks.filter(({ action }) => action === "ask");
  expect(asks.map(({ cause }) => cause.kind)).toEqual(["unreadable"]);
});
