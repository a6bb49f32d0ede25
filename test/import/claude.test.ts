import { describe, expect, test } from "vitest";
import { importPolicy } from "../../src/analysis.js";
import { checkRow, imported } from "./imported.js";

const check = checkRow("claude");
const withPermissions = (rows) => rows.map(([title, permissions, ...rest]) => [title, { permissions }, ...rest]);
const fetching = (url) => `web_fetch {"url":"${url}"}`;
const OF_USER = { root: "~/.claude" };
const CONFINED = { options: { confined: true } };

const GRAVE_REMOVALS = [
  ...["rm -rf .", "rm *", "rm * .o", "rm a.txt *", "rm -f ./*", "rm ~/*", "rmdir .", "rmdir /usr"],
  ...['rm -rf "$DIR"/*', 'rm "$DIR"/*', 'rm -f "$DIR/"*', 'rm "$DIR"/*.o', 'rm -f "$A/$B"'],
].map((command) => `bash ${command}`);

describe("commands", () => {
  test.each(
    withPermissions([
      [
        "with no rule, the project can be read, by the commands that Claude Code runs unasked",
        {},
        {
          allow: ["read a", "grep", "ls src", "find", "bash git log | head", "bash sed -n 1p a | sort | uniq -c"],
          ask: ["read /etc/passwd", "write a", "bash git config --list", "bash git push", "bash find . -exec cat {} +"],
        },
      ],
      [
        "a deny beats an ask, which beats an allow",
        { deny: ["Bash(git push:*)"], ask: ["Bash(git *)"], allow: ["Bash(git log *)", "Bash(make)"] },
        {
          deny: ["bash git push", "powershell git push"],
          ask: ["bash git log", "bash make a", "powershell make"],
          allow: ["bash make"],
        },
      ],
      [
        "so they do over another file's allow",
        { deny: ["Bash(git push:*)"], ask: ["Bash(make *)"] },
        { deny: ["bash git push"], ask: ["bash make"], allow: ["bash npm test"] },
        [],
        { later: { permission: { bash: "allow" } } },
      ],
      [
        "a final star is optional only where it is the one wildcard",
        { allow: ["Bash(* --help *)", "Bash(git * main *)", "Bash(make *)"] },
        {
          allow: ["bash npm --help x", "bash git merge main x", "bash make"],
          ask: ["bash npm --help", "bash git merge main"],
        },
      ],
      [
        "a wildcard does not cover find's actions",
        { allow: ["Bash(find:*)", "Bash(find . -name a.o -delete)"] },
        { ask: ["bash find src -delete"], allow: ["bash find . -name a.o -delete", "bash find src"] },
      ],
      [
        "nor removing the project, or what is below a variable",
        { allow: ["Bash(rm:*)", "Bash(rmdir:*)"] },
        { ask: GRAVE_REMOVALS, allow: ["bash rm -rf build", "bash rm -f a.o src/b.o", "bash rmdir src"] },
      ],
      [
        "before :*, a star or a space spoils an allow",
        { allow: ["Bash(git * main:*)", "Bash(make :*)"] },
        { ask: ["bash git merge main a", "bash make a"] },
        [/ignores/, /ignores/],
      ],
      [
        "a no-break space does not spoil a deny",
        { allow: ["Bash(git *)", "Bash(npm\u00a0test)"], deny: ["Bash(git\u00a0push:*)"] },
        { deny: ["bash git push"], ask: ["bash npm test"] },
        [/match nothing/, /with either/],
      ],
      [
        "escapes are undone",
        { allow: ['Bash(node -e "f\\(1\\)")', "Bash(tr a '\\\\n')"], deny: ['Bash(python -c "g\\(*)'] },
        { allow: ['bash node -e "f(1)"', "bash tr a '\\n'"], deny: ['bash python -c "g(2)"'] },
      ],
      [
        "an allow with a variable is left out, and a deny holds",
        { allow: ["Bash(DRY_RUN=1 make:*)"], deny: ["Bash(RAILS_ENV=production *)", "Bash(A=1 npm test:*)"] },
        { ask: ["bash make", "bash npm test"], deny: ["bash RAILS_ENV=production rails c", "bash A=1 npm test"] },
        [/DRY_RUN.*variable/],
      ],
      [
        "an allow may only lose the redirect of its errors",
        { allow: ["Bash(npm test 2>&1)", "Bash(make > log)", "Bash(* 2>/dev/null)"] },
        { allow: ["bash npm test 2>&1"], ask: ["bash make", "bash npm ci"] },
        [/npm test.*errors/, /make.*left out/, /null.*left out/],
      ],
      [
        "a deny with a redirect holds for its file, or else its command",
        {
          allow: ["Bash", "Edit"],
          deny: ["Bash(* > /etc/*)", "Bash(echo * >> .npmrc)", "Bash(cat > *)", "Bash(* > *)"],
        },
        { deny: ["bash date > /etc/a", "bash echo a >> .npmrc", "bash cat > a"], allow: ["bash cat a", "bash echo a"] },
        [/every write to \/etc/, /every write to .npmrc/, /"cat" with or without/, /NOT enforced/],
      ],
      [
        "of the denies on a chain, those on a pipe to a shell hold",
        { allow: ["Bash"], deny: ["Bash(curl * | sh)", "Bash(wget*|bash*)", "Bash(a && b)"] },
        { deny: ["bash curl a | sh", "bash wget a | bash -s b"], allow: ["bash bash run.sh"] },
        [/piped to sh/, /piped to bash/, /NOT enforced/],
      ],
      [
        "an allow that we would read as more, or as nothing, is left out",
        {
          allow: [
            "Bash(make ?)",
            "Bash(@run)",
            "Bash(rm \\*)",
            "Bash(a && b)",
            "Bash(timeout:*)",
            "Bash(sudo:*)",
            "Bash(make",
            `Bash(${"a".repeat(5000)})`,
          ],
        },
        { ask: ["bash make a", "bash npm test", "bash rm a", "bash sudo make"] },
        Array(8).fill(/left out/),
      ],
      [
        "a rule on a field",
        {
          deny: [
            "Bash(run_in_background:true)",
            "Bash(command:rm *)",
            "Bash(timeout:*)",
            "Bash(dangerouslyDisableSandbox:true)",
          ],
        },
        { deny: ["bash rm a", "bash timeout 1 ls", 'bash_unconfined {"command":"ls"}'], allow: ["bash ls"] },
        [/NOT enforced/, /here it holds/],
      ],
    ]),
  )("%s", check);
});

describe("files", () => {
  test.each(
    withPermissions([
      [
        "a star stays in its directory",
        { allow: ["Edit(src/*.ts)", "Edit(src/lib/**)"] },
        { allow: ["edit src/a.ts", "write src/lib/c/d"], ask: ["write src/b/a.ts", "write x/src/a.ts"] },
      ],
      [
        "a bare name holds at any depth",
        { allow: ["Edit(*.md)", "Edit(/docs/**/*.txt)", "Edit(/out)", "Edit(app/\\[id\\]/**)"] },
        {
          allow: ["edit a/b.md", "edit docs/a.txt", "edit docs/b/a.txt", "write out/a", "write app/[id]/a"],
          ask: ["edit ../b.md", "edit a.txt"],
        },
      ],
      [
        "reading outside",
        { allow: ["Read(~/lib/**)", "Read(//etc/hosts)"] },
        { allow: ["grep ~/lib/a", "read /etc/hosts"], ask: ["read /etc/passwd", "write ~/lib/a"] },
      ],
      [
        "what may be edited outside may be read",
        { allow: ["Edit(//srv/**)"] },
        { allow: ["write /srv/a", "edit /srv/a", "read /srv/a"], ask: ["read /etc/a"] },
      ],
      [
        "./ changes nothing, and / ties a name to the project",
        {
          deny: ["Read(./.env)", "Read(./k.*)", "Read(/out/**)", "Read(/tmp/)"],
          allow: ["Edit(./*.md)", "Edit(./gen/)"],
        },
        {
          deny: ["read .env", "read apps/api/.env", "bash cat apps/api/.env", "read a/k.b", "read out/a", "read tmp/a"],
          allow: ["read a/out/b", "read a/tmp/b", "write a/b.md", "write a/gen/b"],
        },
      ],
      [
        "a guard on all that is below a name holds for the name",
        { deny: ["Read(secrets/**)", "Read(a/b/**)"] },
        { deny: ["read secrets", "read x/secrets", "read a/b"], allow: ["read x/a/b/c"] },
      ],
      [
        "a final star covers the directories that it matches",
        { allow: ["Edit(src/*)", "Edit(notes.*)"] },
        { allow: ["write src/a/b", "write a/notes.md"], ask: ["write a/src/b"] },
      ],
      [
        "an anchor alone, or a path through .., matches nothing there",
        { allow: ["Edit(.)", "Edit(/)", "Read(~/)", "Read(//)", "Edit(../lib/**)"], deny: ["Read(../key)"] },
        { ask: ["write a", "read ~/a", "read /etc/a", "write ../lib/a"], deny: ["read ../key"] },
        [...Array(5).fill(/ignores.*left out/), /here it holds/],
      ],
      [
        "Edit with no path is one tool",
        { allow: ["Edit", "Read"] },
        { allow: ["edit a", "read /srv/a"], ask: ["write a", "bash echo a > b", "write /srv/a"] },
      ],
      ["with Write, it holds outside", { allow: ["Edit", "Write"] }, { allow: ["write /srv/a"], ask: ["read /srv/a"] }],
      [
        "a lone star allows the tool in the project",
        { allow: ["Read(*)", "Edit(*)", "Write(*)"] },
        { allow: ["edit a/b", "write a/b"], ask: ["read /srv/a", "write /srv/a"] },
      ],
      [
        "and guards it everywhere",
        { allow: ["Edit(//srv/**)"], deny: ["Read(*)"] },
        { deny: ["read /srv/a", "write /srv/a", "bash cat /srv/a"] },
      ],
      [
        "a relative guard holds in the additional directories",
        { additionalDirectories: ["../lib"], deny: ["Read(./.env)", "Read(/key)"], ask: ["Read(a/b)"] },
        { deny: ["read ../lib/.env", "bash cat ../lib/a/.env"], ask: ["read ../lib/a/b"], allow: ["read ../lib/key"] },
        [/another file/],
      ],
      [
        "denies hold for the shell too",
        {
          allow: ["Read", "Edit", "Write", "Bash"],
          ask: ["Read(*)"],
          deny: ["Read(.env)", "Read(secrets/**)", "Edit(a/**/k[0-9])"],
        },
        {
          deny: ["read b/.env", "write .env", "bash cat x/secrets/a", "write a/k1", "write a/b/k1/c"],
          allow: ["write b"],
          ask: ["read b"],
        },
      ],
      [
        "a deny on another tool's path is kept, and an allow is not",
        { allow: ["Write(a)"], deny: ["Write(./.env)", "MultiEdit(b)", "Grep(c/**)", "Read(file_path:d)"] },
        { deny: ["write .env", "edit b", "grep c/a", "read d"], ask: ["write a"], allow: ["read .env"] },
        [/left out/, ...Array(4).fill(/here it holds/)],
      ],
      [
        "no allow covers the protected paths",
        { allow: ["Edit", "Write", "Edit(.git/**)", "Bash(tee *)"] },
        {
          ask: [
            "write .git/hooks/pre-commit",
            "edit .claude/settings.json",
            "write a/.npmrc",
            "write ~/.zshrc",
            "bash tee .husky/a",
          ],
          allow: ["write .gitignore", "write .github/a", "read .git/config"],
        },
      ],
      [
        "nor does an allowed command alone",
        { allow: ["Bash(cp:*)"] },
        { ask: ["bash cp a .git/hooks/b"], allow: ["bash cp a b"] },
      ],
      [
        "additional directories are read, and edited as the mode says",
        { additionalDirectories: ["../lib", "~/b/", "/srv/*", "//opt"] },
        {
          allow: ["read ../lib/a", "grep ~/b/a", "bash cat ../lib/a"],
          ask: ["write ../lib/a", "read ../c/a", "read /srv/a/b", "read /opt/a"],
        },
        [/wildcard/, /root/, /another file/],
      ],
      [
        "reads outside can be blocked",
        { blockReadsOutsideWorkingDirectories: true, allow: ["Read"], additionalDirectories: [".."] },
        { deny: ["read /etc/a"], allow: ["read a", "read ../b/a"] },
        [/another file/],
      ],
      [
        "in user settings, a leading slash is their folder",
        { deny: ["Read(/a)"] },
        { deny: ["read ~/.claude/a"], allow: ["read a"] },
        [],
        OF_USER,
      ],
      [
        "the root includes Windows' drives",
        { allow: ["Read"], deny: ["Read(//**/.env)", "Read(//c/a/**)", "Read(D:\\b\\**)"] },
        { deny: ["read E:\\x\\.env", "read C:\\a\\x", "read D:\\b\\x"], allow: ["read D:\\c"] },
        [],
        { world: { platform: "win32" } },
      ],
      [
        "braces, negation and control characters",
        { allow: ["Edit(*/a.ts)", "Edit(b.{c,d})"], deny: ["Read(*.{pem,key})", "Read(!a.pem)", "Read(x\ty)"] },
        { deny: ["read a.pem", "read b/a.key", "read x\ty"], ask: ["edit b/a.ts", "edit b.c"] },
        [/allow more/, /each choice/, /no negation/, /widened/, /left out/],
      ],
      [
        "many ** give few patterns",
        { allow: [`Edit(${"**/a/".repeat(40)}x)`], deny: [`Read(${"**/a/".repeat(40)}x)`] },
        { deny: [`read ${"a/".repeat(40)}x`] },
        [/allow more/],
      ],
    ]),
  )("%s", check);
});

describe("modes", () => {
  test.each(
    withPermissions([
      [
        "acceptEdits",
        { defaultMode: "acceptEdits", additionalDirectories: ["../lib"], allow: ["Edit(src/*.ts)"] },
        {
          allow: ["write a", "write src/b/c", "edit ../lib/a", "bash mkdir a && cp b a"],
          ask: [
            "write ../a",
            "write .git/hooks/a",
            "write .cargo/config.toml",
            "bash git commit -m a",
            "bash mv a b",
            "bash rm *",
          ],
        },
        [/another file/],
      ],
      [
        "dontAsk",
        { defaultMode: "dontAsk", allow: ["Bash(git *)", "Edit"], ask: ["Bash(git push *)"] },
        { deny: ["bash git push", "bash make", "write .git/a"], allow: ["bash cd a && git add b", "read a"] },
      ],
      [
        "plan",
        { defaultMode: "plan", allow: ["Edit", "Bash"] },
        { deny: ["write a", "bash touch a"], allow: ["read a"] },
      ],
      [
        "plan can be left",
        { defaultMode: "plan", allow: ["Write"] },
        { allow: ["write a"] },
        [],
        { options: { mode: "ask" } },
      ],
      [
        "bypassPermissions lifts no ask rule",
        { defaultMode: "bypassPermissions", ask: ["Bash(git push *)", "Edit(a)", "mcp__b"], deny: ["Bash(kill *)"] },
        {
          allow: ["bash make", "write b"],
          ask: ["bash git push", "write a", "mcp__b__c", "bash rm -rf ~"],
          deny: ["bash kill 1"],
        },
        [],
        OF_USER,
      ],
      [
        "nor one on a grave removal, though it does on others",
        { defaultMode: "bypassPermissions" },
        {
          ask: GRAVE_REMOVALS,
          allow: ['rm "$F"', 'rm "$D"/notes.txt', "rm ~/notes.txt", 'rmdir "$D"'].map((command) => `bash ${command}`),
        },
        [],
        OF_USER,
      ],
      [
        "nor one on every tool",
        { defaultMode: "bypassPermissions", ask: ["*"] },
        { ask: ["todo", "read a", "bash ls"] },
        [],
        OF_USER,
      ],
      [
        "a project cannot choose it",
        { defaultMode: "bypassPermissions" },
        { ask: ["bash make", "write a"] },
        [/in a project/],
      ],
      ...["bypassPermissions", "acceptEdits"].map((defaultMode) => [
        `a later file's mode replaces ${defaultMode}`,
        { defaultMode },
        { ask: ["bash make", "write a", "bash mkdir a"] },
        [],
        { ...OF_USER, later: importPolicy("claude", '{"permissions": {"defaultMode": "default"}}').text },
      ]),
      [
        "disableBypassPermissionsMode",
        { defaultMode: "bypassPermissions", disableBypassPermissionsMode: "disable" },
        { ask: ["bash make"] },
        [],
        { ...OF_USER, options: { mode: "auto" } },
      ],
      ["disableAutoMode", { disableAutoMode: "disable" }, { ask: ["bash make"] }, [], { options: { mode: "auto" } }],
      ["auto", { defaultMode: "auto", other: 1 }, { ask: ["bash make"] }, [/defaultMode auto/, /permissions.other/]],
    ]),
  )("%s", check);
});

describe("other tools", () => {
  test.each(
    withPermissions([
      [
        "MCP",
        { allow: ["mcp__my-notes", "mcp__a", "mcp__*"], deny: ["mcp__my-notes__delete-note", "mcp__*drop*"] },
        {
          allow: ["mcp__my_notes__get"],
          deny: ["mcp__my_notes__delete_note", "mcp__a__drop_all"],
          ask: ["mcp__other__get", "mcp"],
        },
        [/name its server/],
      ],
      [
        "a deny on every tool",
        { allow: ["Bash"], ask: ["WebFetch"], deny: ["*"] },
        { deny: ["bash ls", "todo", "web_fetch", "read a"] },
        [/fetch/],
      ],
      [
        "skills",
        {
          allow: ["Skill"],
          deny: ["Skill(skill:a)", "Skill(skill : b*)", "Skill(c *)", "Skill(plugin:d)", "Skill(e prod)"],
        },
        { deny: ["skill a", "skill bb", "skill c", "skill c-2", "skill d", "skill e"], allow: ["skill f"] },
        [/whatever the arguments/],
      ],
      [
        "an allow on a skill has a star only after a space or a colon",
        { allow: ["Skill(a *)", "Skill(b:*)", "Skill(c*)"] },
        { allow: ["skill a", "skill a-2", "skill b-2"], ask: ["skill c", "skill c-2"] },
        [/ignores/],
      ],
      ["a skill named like a rule's key", { deny: ["Skill(action)"] }, { deny: ["skill action"], ask: ["skill a"] }],
      [
        "hosts",
        {
          allow: ["WebFetch(domain:a.test)", "WebFetch(domain:*.b.test)", "WebFetch(domain:c.*)", "Bash(curl:*)"],
          deny: ["WebFetch(domain:x.b.test)", "WebFetch(https://d.test/a)"],
        },
        {
          deny: [fetching("https://x.b.test"), "bash curl https://d.test/b"],
          ask: [fetching("https://a.test"), fetching("https://e.test")],
          allow: ["bash curl https://a.test", "bash curl https://e.test"],
        },
        [/c\.\*.*left out/, /all of x.b.test, in commands/, /all of d.test, in commands/, /allow it by name/],
      ],
      ...["default", "dontAsk"].map((defaultMode) => [
        `an allow on a host does not limit commands, in the mode ${defaultMode}`,
        { defaultMode, allow: ["WebFetch(domain:a.test)", "Bash(git clone *)", "Bash(ssh *)"] },
        { allow: ["bash git clone https://b.test/c", "bash ssh b.test ls"] },
        [/allow it by name/],
      ]),
      [
        "nor does a deny on every host",
        { allow: ["Bash(git clone *)"], deny: ["WebFetch(domain:*)"] },
        { allow: ["bash git clone https://b.test/c"], deny: [fetching("https://b.test")] },
        [/"fetch" in its name/],
      ],
      [
        "hosts mean nothing beside an allow on all fetching",
        { allow: ["WebFetch(domain:a.test)", "WebFetch", "Bash(curl:*)"] },
        { allow: ["bash curl https://b.test"] },
        [/no such tool/],
      ],
      ["stray spaces", { deny: ["Bash(git push :* )", "Read( ** /a)"] }, { deny: ["bash git push"] }, [/spaces/]],
      [
        "tools that Pi lacks",
        { allow: ["WebSearch", "Agent(a\n}b)"], deny: ["WebFetch"] },
        { deny: ["fetch_content"] },
        Array(3).fill(/no such tool/),
      ],
    ]),
  )("%s", check);
});

describe("the keys beside permissions", () => {
  test.each([
    [
      "hooks that can block are listed",
      {
        hooks: {
          PreToolUse: [{ matcher: "Bash", hooks: [] }, { hooks: [] }],
          PermissionRequest: [{}],
          Bash: [{}],
          Stop: [{}],
        },
      },
      { allow: ["read a"] },
      [/PreToolUse on Bash.*NOT blocked/, /PreToolUse on every tool/, /PermissionRequest/, /hooks.Bash/],
    ],
    [
      "disabled servers and skills are denied",
      {
        permissions: { allow: ["mcp__a", "mcp__b-c", "mcp__d", "Skill"] },
        disabledMcpjsonServers: ["a"],
        deniedMcpServers: [{ serverName: "b-c" }, { serverUrl: "https://e.test" }],
        skillOverrides: { f: "off", g: "on" },
      },
      { deny: ["mcp__a__x", "mcp__b_c__x", 'mcp {"connect":"a"}', "skill f"], allow: ["mcp__d__x", "skill g"] },
      [/serverUrl.*NOT enforced/],
    ],
    [
      "so are servers that are not on the list of allowed ones",
      { permissions: { allow: ["mcp__a__x", "mcp__b"] }, allowedMcpServers: [{ serverName: "a" }] },
      { allow: ["mcp__a__x"], ask: ["mcp__a__y"], deny: ["mcp__b__x"] },
    ],
    [
      "unknown and misplaced keys are listed",
      { permissions: {}, deny: ["Bash"], allowManagedPermissionRulesOnly: true, model: "a" },
      {},
      [/^deny/, /^allowManaged/],
    ],
    [
      "so is each other key that restricts",
      {
        permissions: {},
        agent: "reviewer",
        strictPluginOnlyCustomization: ["mcp"],
        disableSkillShellExecution: true,
        skipDangerousModePermissionPrompt: true,
        env: { CLAUDE_CODE_SUBPROCESS_ENV_SCRUB: "1", EDITOR: "vi" },
        sandbox: {
          autoAllowBashIfSandboxed: false,
          allowNestedUserNamespaces: false,
          network: { strictAllowlist: true, allowLocalBinding: false },
          filesystem: { ask: ["~/a"] },
        },
      },
      {},
      [
        ...["^agent", "^strictPlugin", "^disableSkill", "^env.*SCRUB"].map((key) => RegExp(`${key}.*NOT enforced`)),
        /stays off/,
        ...["autoAllow", "strictAllowlist", "allowNested", "filesystem.ask"].map((key) =>
          RegExp(`${key}.*NOT enforced`),
        ),
      ],
    ],
    [
      "the sandbox's credentials",
      {
        permissions: { allow: ["Read", "Bash"] },
        sandbox: {
          enabled: true,
          credentials: {
            files: [
              { path: "~/.kube", mode: "deny" },
              { path: "./key.txt", mode: "deny" },
              { path: "/srv/token", mode: "mask" },
            ],
            envVars: [
              { name: "NPM_TOKEN", mode: "deny" },
              { name: "GH_TOKEN", mode: "mask" },
              { name: "LICENCE", mode: "deny" },
            ],
            awsPairs: [{}],
          },
        },
      },
      {
        deny: ["bash cat ~/.kube/config", "bash cat key.txt", "read /srv/token", "bash cat ~/.aws/credentials"],
        allow: ["bash cat ~/.ssh/id_rsa.pub", "read a/key.txt", "read /srv/a"],
      },
      [/macOS/, /token.*stand-in/, /GH_TOKEN.*stand-in/, /LICENCE.*NOT enforced/, /awsPairs.*NOT enforced/],
      CONFINED,
    ],
    [
      "its own list of them can be turned off",
      { permissions: { allow: ["Read"] }, sandbox: { enabled: true, credentials: { preset: "none" } } },
      { allow: ["read ~/.aws/config"] },
      [/macOS/],
    ],
    [
      "excluded commands run outside, where the rules decide",
      {
        permissions: { allow: ["Bash(make e2e *)"] },
        sandbox: { enabled: true, excludedCommands: ["make e2e:*", "cargo *", "just", "a && b"] },
      },
      {
        allow: ["bash make e2e", "bash just test"],
        ask: ["bash cargo build", "bash just", "bash make e2e && npm test"],
      },
      [/a && b.*left out/, /macOS/],
      CONFINED,
    ],
    [
      "the sandbox",
      {
        sandbox: {
          enabled: true,
          allowUnsandboxedCommands: false,
          excludedCommands: ["cargo:*"],
          enableWeakerNestedSandbox: true,
          network: { allowedDomains: ["a.test"], deniedDomains: ["b.test"] },
          filesystem: {
            denyRead: ["~/", "./key"],
            allowRead: ["."],
            denyWrite: ["/home/u/app/gen"],
            allowWrite: ["/srv"],
          },
        },
      },
      {
        allow: ["bash npm test", "read a", "read a/key", 'sandbox:connect {"url":"https://a.test"}'],
        ask: ["bash cargo build"],
        deny: [
          "bash curl https://b.test",
          "bash cat key",
          "bash cat ~/a",
          "bash touch gen/a",
          'bash_unconfined {"command":"ls"}',
        ],
      },
      [/macOS/, /enableWeaker.*left out/, /allowWrite \/srv/],
      CONFINED,
    ],
    [
      "a sandbox that lifts no ask",
      { sandbox: { enabled: true, autoAllowBashIfSandboxed: false }, permissions: { allow: ["Bash(make)"] } },
      { ask: ["bash npm test"], allow: ["bash make", "bash ls"] },
      [/macOS/],
      CONFINED,
    ],
  ])("%s", check);
});

test("the steps in the note on hosts let a fetch tool reach those alone", () => {
  const config = { permissions: { allow: ["WebFetch(domain:a.test)", "WebFetch(domain:*.b.test)"] } };
  const network = JSON.parse(/{.*}/.exec(imported("claude", config).notes[0])[0]);
  const { answer } = imported("claude", config, { later: { permission: { web_fetch: "allow", network } } });
  const answers = ["a.test", "x.b.test", "b.test"].map((host) => answer(fetching(`https://${host}`)));
  expect(answers).toEqual(["allow", "allow", "ask"]);
});
