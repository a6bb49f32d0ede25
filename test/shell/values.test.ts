import { describe, expect, test } from "vitest";
import { policyOf } from "../support/policy.js";
import { commands, lines } from "./table.js";

const files = [".env", "a.txt", "B.TXT", "sub/deep/c.key", ".git/HEAD", "scripts/tidy.sh"].map(
  (name) => `/home/u/app/${name}`,
);
const GUARDED = {
  "*": "allow",
  path: { "*.env": "deny", "*.key": "deny", "~/.ssh/id_rsa": "deny" },
  bash: { "rm *": "deny", "deploy prod": "deny" },
};

describe("arrays and arguments", () => {
  commands(
    GUARDED,
    { files },
    {
      "deny: path(*.env)": lines(`
      declare -a a=(x .env); cat "\${a[@]}"
      typeset a=(x .env); cat "\${a[1]}"
      readonly a=(x .env); cat "\${a[-1]}"
      f() { local a=(x .env); cat "\${a[@]:1}"; }; f
      local a=(.env); cat "\${a[@]}"
      a=(x .env); declare -a a; cat "\${a[1]}"
      declare -a 'a=(x .env)'; cat "\${a[1]}"
      declare -A a=([k]=.env); cat "\${a[k]}"
      a=(x y); a[1]=.env; cat "\${a[@]}"
      a=(x .env); i=0; cat "\${a[i+1]}"
      a=(x .env); cat "\${a[$RANDOM]}"
      f() { cat "\${@:2}"; }; f x .env
      set x .env; cat "$2"
      set -e x .env; cat "\${@: -1}"`),
      "allow: fallback, harmless": lines(`
      declare -a a=(x .env); cat "\${a[0]}"
      a=(x .env); a[1]=y; cat "\${a[@]}"
      f() { cat "\${@:2}"; }; f .env x`),
    },
  );
});

describe("edits of a value", () => {
  commands(
    GUARDED,
    { files },
    {
      "deny: path(*.env)": lines(`
      f=.env.bak; cat "\${f%.bak}"
      f=.env-a-b; cat "\${f%%-*}"
      f=.exv; cat "\${f/x/n}"
      f=.ENV; cat "\${f,,}"
      f=.envy; cat "\${f:0:4}"
      f=.env.bak; n=f; g=\${!n}; cat "\${g%.*}"
      a=(x.bak .env.bak); cat "\${a[@]%.bak}"`),
      "allow: fallback, harmless": ['f=a.env; cat "${f%.env}"'],
    },
  );
});

describe("what a command is given", () => {
  commands(
    GUARDED,
    { files },
    {
      "deny: bash(deploy prod)": lines(`
      T=dev; (trap 'deploy "$T"' EXIT; T=prod)
      T=dev; trap 'deploy "$T"' EXIT; T=prod; make || exit; T=dev
      a=(x prod); unset 'a[0]'; deploy "\${a[@]}"
      a=([1]=prod [0]=deploy); "\${a[@]}"
      T=dev; f() { T=prod; local T=test; }; f; deploy "$T"
      shopt -s nullglob; deploy *.none prod`),
      "deny: path(*.env)": [
        "shopt -s dotglob; cat *",
        "shopt -s nocaseglob; cat .EN?",
        "make && shopt -s dotglob; cat *",
      ],
      "deny: path(*.key)": ["shopt -s globstar; cat **/*.k?y"],
      "allow: fallback": lines(`
      deploy *.none prod
      cat **/*.k?y
      shopt -s nullglob; cat *
      shopt -s dotglob; shopt -u dotglob; cat *`),
    },
  );
});

test("a failed assignment may leave a loop early", () => {
  const script = 'readonly R=1\nfor T in prod dev; do R=2; done\ndeploy "$T"';
  expect(policyOf(GUARDED).bash(script)).toBe("deny");
});

test("a global that a function declares outlasts the prefix of its call", () => {
  const { bash } = policyOf({ "*": "ask", bash: { "ls *": "allow" } });
  expect(bash("f() { :; }; PATH=b f; ls")).toBe("allow");
  expect(bash("f() { declare -g PATH=a; }; PATH=b f; ls")).toBe("ask");
});

test("a number that is not known leaves a sed script a read", () => {
  const { bash } = policyOf({ "*": "ask", bash: { "@read": "allow" } });
  expect(bash('sed -n "$((n + 1)),$((n + 5))p" a')).toBe("allow");
  expect(bash('sed -n "${n}p" a')).toBe("ask");
});

describe("substitutions whose output is known", () => {
  commands(
    GUARDED,
    { files },
    {
      "deny: path(*.env)": lines(`
      cat "$(pwd)"/.en?
      cat "$(pwd -P)"/.en?
      cat "$(dirname sub/deep)"/../.en?
      cat "$(basename x/.env.bak .bak)"
      cd sub; cat "$(git rev-parse --show-toplevel)"/.en?`),
    },
  );
  commands(
    { "*": "ask", bash: { "scripts/tidy.sh": "allow" } },
    { files },
    {
      "allow: bash(scripts/tidy.sh), harmless": ['cd "$(git rev-parse --show-toplevel)" && scripts/tidy.sh'],
      "ask: fallback": ["pwd; scripts/tidy.sh", "x=$(git rev-parse HEAD); scripts/tidy.sh"],
    },
  );
});

describe("temporary files", () => {
  commands(
    { "*": "allow", external_directory: "ask", bash: { "git push *": "deny" } },
    { files: [...files, "/tmp/x"] },
    {
      "allow: fallback, harmless": lines(`
      t=$(mktemp); trap "rm -f $t" EXIT; echo x > "$t"
      t=$(mktemp -d); trap "rm -rf '$t'" EXIT; cp a.txt "$t/b"
      t=$(mktemp -t build.XXXXXX); trap "rm -f $t" EXIT
      t=$(mktemp --suffix=.json); trap "rm -f $t" EXIT`),
      "ask: external_directory(*)": lines(`
      echo x > /tmp/tmp.XXXXXXXXXX
      t=$(mktemp -d); cat "$t/../x"
      t=$(mktemp -p /etc); echo x > "$t"`),
      "ask: unreadable": ['mktemp() { cat name; }; t=$(mktemp); trap "rm -f $t" EXIT'],
    },
  );
});

describe("a name that is partly known", () => {
  commands(
    GUARDED,
    { files },
    {
      "ask: unknown-word path(*.env)": [
        'cat ".env$SUFFIX"',
        'cat "sub/.e$X"',
        'cat "$DIR"/.env*',
        'cat "$DIR"/.en?',
        'cat "$DIR/.env$X"',
      ],
      "ask: unknown-word path(~/.ssh/id_rsa)": ['cat ~/.ssh/id_"$KIND"', 'cat ~/.ssh"$N"/id_rsa'],
      "ask: unknown-word bash(deploy prod)": ['deploy "prod$N"'],
      "allow: fallback": ['cat "log$N"', 'cat "$f"', 'cat "sub/$f"', 'cat "id_$KIND"', 'deploy "dev$N"'],
    },
  );
});

describe("an unknown directory", () => {
  commands(
    { "*": "allow", external_directory: "ask" },
    { files },
    {
      "ask: external_directory(*)": ['cd "$d" && cat a', 'cd "$d/sub"; echo x > a', 'git -C "$d" add ./a'],
      "allow: fallback, harmless": ['cd "$d" && cat ~/app/a.txt', 'cd "sub/$d" && cat a', "popd; cat a.txt"],
    },
  );
});

describe("optional words", () => {
  const flags = Array.from({ length: 40 }, (_, n) => `\${V${n}:+--flag${n}}`).join(" ");
  const decide = (bash: object, more = "") =>
    policyOf({ "*": "allow", path: { "*.env": "deny" }, bash }, { files }).decide("bash", `tool ${flags} ${more}`);

  test("add checks one by one", () => {
    const { action, checks } = decide({});
    expect(action).toBe("allow");
    expect(checks.length).toBeLessThan(50);
  });

  test("are each denied for what they alone would be", () => {
    expect(decide({ "tool --flag17": "deny" }).action).toBe("deny");
    expect(decide({}, "${E:+.env} ${F:+x}").action).toBe("deny");
  });

  test("ask where a rule names some of them together", () => {
    expect(decide({ "tool --flag3 --flag9": "deny" }).action).toBe("ask");
  });
});

describe("time with an option, which sh hands to the program", () => {
  commands(
    GUARDED,
    {},
    {
      "deny: bash(rm *)": [
        "time -v rm a",
        "time -f %e rm a | cat",
        "sh -c 'time -v rm a'",
        "command time -v rm a",
        "/usr/bin/time -v rm a",
      ],
    },
  );
});

test.each([
  ["linux", "/var/tmp/u", "$TMPDIR/a", "/var/tmp/u/a"],
  ["darwin", "/var/folders/T", "${TMPDIR}a", "/var/folders/T/a"],
])("TMPDIR is known on %s", (platform, tmpDir, word, path) => {
  expect(policyOf({ "*": "allow", path: { [path]: "deny" } }, { platform, tmpDir }).bash(`cat "${word}"`)).toBe("deny");
});
