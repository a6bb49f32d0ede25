import { describe, expect, test } from "vitest";
import { policyOf } from "../support/policy.js";

const AGENT = "/home/u/.pi/agent";
const ALL = { "*": "allow" };

describe("files that Pi runs", () => {
  const world = {
    settings: { yoloMode: true },
    options: { approvals: [{ surface: "path", pattern: "*" }] },
    files: ["/home/u/app/.pi/extensions/a.ts", `${AGENT}/npm/node_modules/p/run.js`, "/home/u/dev/tool/index.ts"],
    symlinks: { [`${AGENT}/extensions/tool`]: "/home/u/dev/tool", "/home/u/app/short": ".pi/extensions" },
  };

  test.each([
    ...["extensions/x.ts", "mcp.json", "npm/node_modules/p/a.js", "git/h/u/r/a.ts"].flatMap((rest) => [
      `.pi/${rest}`,
      `${AGENT}/${rest}`,
    ]),
    ...["bin/rg", "tools/fd", "tmp/extensions/a/b.ts", "models.json", "auth.json"].map((rest) => `${AGENT}/${rest}`),
    "short/x.ts",
    "/home/u/dev/tool/index.ts",
  ])("writing %s asks, whatever is approved, and reading it does not", (path) => {
    const { decide, action } = policyOf(ALL, world);
    expect(decide("write", path).checks).toContainEqual(
      expect.objectContaining({ action: "ask", cause: { kind: "policy-file", runByPi: true } }),
    );
    expect([action("edit", path), action("read", path)]).toEqual(["ask", "allow"]);
  });

  test.each([
    ["echo x > $dir/.pi/extensions/x.ts", "ask"],
    ["echo x > $dir/.pi/skills/../mcp.json", "ask"],
    ["echo x > /home/$name/.pi/agent/bin/rg", "ask"],
    ["cp -r theirs $dir/.pi", "ask"],
    ["cp x.ts .pi/extensions", "ask"],
    ["cp -r theirs/extensions .pi/", "ask"],
    ["tar xf a.tar -C ~/.pi/agent", "ask"],
    ["tar xf a.tar -C $dir/.pi", "ask"],
    ["cd .pi && tar xf ../a.tar", "ask"],
    ["unzip a.zip -d ~/.pi", "ask"],
    ["unzip -d .pi a.zip", "ask"],
    ["cd .pi/extensions && unzip ../../a.zip", "ask"],
    ["7z x a.7z -o.pi", "ask"],
    ["cd ~/.pi/agent && 7z e ~/a.7z", "ask"],
    ["rsync -a theirs/ ~/.pi/agent/", "ask"],
    ["scp host:settings.json ~/.pi/agent/", "ask"],
    ["docker cp web:/theirs/. ~/.pi/agent", "ask"],
    ["aws s3 sync s3://theirs .pi", "ask"],
    ["curl -O https://example.com/settings.json --output-dir .pi", "ask"],
    ["curl -o settings.json --output-dir .pi https://example.com", "ask"],
    ["scp host:settings.json notes ~/.pi/agent/", "ask"],
    ["rsync 'host:*.json' notes ~/.pi/agent/", "ask"],
    ["cd .pi && 7z x -si -ttar < ../a.tar", "ask"],
    ["curl -OJ --output-dir .pi https://example.com/notes.md", "ask"],
    ["cd .pi && curl -OJ https://example.com/notes.md", "ask"],
    ["wget --content-disposition -P .pi https://example.com/notes.md", "ask"],
    ["cd .pi && wget -r -nH https://example.com/notes.md", "ask"],
    ["scp -r host:theirs/.pi .", "ask"],
    ["docker cp web:/app/.pi .", "ask"],
    ["scp host:a.txt notes .; rsync -a host:app/ .; scp -r host:. .; scp -r host: .; docker cp web:/app/. .", "allow"],
    ["curl -OJ https://example.com/a; wget -r https://example.com/a", "allow"],
    ["cd .pi && curl -J https://example.com/a && wget -O- --content-disposition https://example.com/a", "allow"],
    ["scp host:a.txt .; docker cp web:/a .; curl --output-dir .pi -O https://example.com/notes.md", "allow"],
    ["tar xf a.tar; unzip a.zip; 7z x a.7z; rsync -a theirs/ ./; tar xf a.tar -C ..", "allow"],
    ["tar xf a.tar -C .pi/skills; unzip a.zip -d ~/.pi/agent/skills; rsync -a notes ~/.pi/agent/", "allow"],
    ["cd .pi && tar tf ../a.tar && unzip -l ../a.zip && 7z l ../a.7z && unzip ../a.zip -d ../out", "allow"],
    ["mv x.json .pi/mcp.json", "ask"],
    ["mv ~/dev ~/old", "ask"],
    ["ln -s ../../x.ts .pi/extensions/x.ts", "ask"],
    ["find . -name '*.ts' -delete", "ask"],
    ["find . -name '*.ts' | xargs sed -i s/a/b/", "ask"],
    ["find . -name '*.pyc' -delete", "allow"],
    ["find . -delete", "ask"],
    ["find . -name extensions -exec rm -r {} +", "ask"],
    ["find . -name .pi -exec rm -r {} +", "ask"],
    ["find . -name '*.pyc' -delete; rm -rf ../app", "ask"],
    ["pi remove npm:pi-permit", "ask"],
    ["pi --agent-dir /tmp/a install -l ./x", "ask"],
    ["npx pi mcp add a -- ./server", "ask"],
    ["pi update --all", "ask"],
    ["pi auth logout a", "ask"],
    ["pi list; pi install --help; pi -p 'install it'", "allow"],
    ["cp .pi/extensions/a.ts b.ts", "allow"],
    ["git add .pi/extensions/a.ts", "allow"],
    ["node ~/.pi/agent/npm/node_modules/p/run.js", "allow"],
    ["touch .pi/skills/a.md .pi/bin/a extensions/a.ts mcp.json $dir/api/extensions/a.ts", "allow"],
  ])("%s: %s", (command, expected) => {
    expect(policyOf(ALL, world).bash(command)).toBe(expected);
  });

  test.each([
    [`${AGENT}/extensions/mine`, "index.ts", "allow"],
    [`${AGENT}/extensions/mine/src`, "../index.ts", "allow"],
    [`${AGENT}/extensions/mine`, "../other/index.ts", "ask"],
    [`${AGENT}/extensions/mine`, ".pi/extensions/x.ts", "ask"],
    [`${AGENT}/extensions/pi-permission-system`, "config.json", "ask"],
    [`${AGENT}/extensions`, "x.ts", "ask"],
    [`${AGENT}/extensions/tool`, "index.ts", "allow"],
    ["/home/u/dev/tool", "index.ts", "allow"],
    ["/home/u/dev", "tool/index.ts", "ask"],
    [`${AGENT}/git/host/user/repo`, "a.ts", "allow"],
    [`${AGENT}/git/host`, "user/repo/a.ts", "ask"],
    [`${AGENT}/npm/node_modules/@s/p`, "a.ts", "allow"],
    [`${AGENT}/npm/node_modules/@s`, "p/a.ts", "ask"],
    [`${AGENT}/bin`, "rg", "ask"],
    ["/home/u", ".pi/agent/extensions/x.ts", "ask"],
  ])("started in %s, writing %s: %s", (cwd, path, expected) => {
    expect(policyOf(ALL, { ...world, cwd }).action("write", path)).toBe(expected);
  });

  test("an allow that names the file lifts the ask, and one with a wildcard does not", () => {
    const { action } = policyOf({ ...ALL, path_write: { ".pi/*": "allow", ".pi/extensions/a.ts": "allow" } });
    expect(["a", "b"].map((name) => action("write", `.pi/extensions/${name}.ts`))).toEqual(["allow", "ask"]);
  });

  test("Windows and macOS ignore the letter case", () => {
    expect(policyOf(ALL, { platform: "win32" }).action("write", ".PI\\Extensions\\x.ts")).toBe("ask");
    expect(policyOf(ALL, { platform: "darwin" }).action("write", ".PI/MCP.json")).toBe("ask");
    const cwd = "C:\\Users\\Kim\\.pi\\agent\\git\\host\\user\\repo";
    expect(policyOf(ALL, { platform: "win32", cwd }).action("write", "a.ts")).toBe("allow");
  });
});

const MAC = {
  platform: "darwin",
  tmpDir: "/var/folders/T/",
  files: ["/private/var/folders/T/a"],
  symlinks: { "/var": "private/var", "/private/var/folders/T/pi-bash-link.log": "/etc/hosts" },
};

describe.each(["$TMPDIR", "${TMPDIR}"])("%s in a pattern", (name) => {
  const ASKS = { ...ALL, external_directory: "ask" };

  test.each([
    [MAC, "/var/folders/T/x", true],
    [MAC, "/private/var/folders/T/x", true],
    [MAC, "/var/folders/T2/x", false],
    [{ platform: "win32", tmpDir: "D:\\Temp" }, "d:/temp/x", true],
    [{ platform: "win32" }, "C:\\Users\\Kim\\AppData\\Local\\Temp\\x", true],
    [{ tmpDir: "/scratch" }, "/tmp/x", false],
    [{}, "/tmp/x", true],
  ])("case %#", (world, path, matches) => {
    const pattern = `${name}/*`;
    const approved = (approval) => policyOf(ASKS, { ...world, options: { approvals: [approval] } });
    const answers = [
      policyOf({ ...ALL, external_directory: { "*": "ask", [pattern]: "allow" } }, world),
      policyOf({ ...ASKS, path: { [pattern]: "deny" } }, world),
      approved({ surface: "external_directory", pattern }),
      approved({ surface: "external_directory", pattern: `${name}/x`, exact: true }),
    ].map(({ action }) => action("write", path));
    expect(answers.join(" ")).toBe(matches ? "allow deny allow allow" : "ask ask ask ask");
  });

  test("an allow covers a command's own $TMPDIR, and no link out of it", () => {
    const { bash } = policyOf({ ...ALL, external_directory: { "*": "ask", [`${name}/*`]: "allow" } }, MAC);
    expect([bash('echo > "$TMPDIR/x"'), bash("echo > $TMPDIR/pi-bash-link.log")]).toEqual(["allow", "ask"]);
  });
});

describe("infrastructure reads", () => {
  const files = [`${AGENT}/npm/a.md`, `${AGENT}/extensions/pi-permission-system/logs/a.jsonl`, ...MAC.files];
  const outside = (action) => policyOf({ ...ALL, external_directory: action }, { ...MAC, files });

  test.each([
    ["~/.agents/skills/a/SKILL.md", true],
    ["~/.agents/other", false],
    ...["bash", "powershell", "mcp", "codemode"].map((tool) => [`/var/folders/T/pi-${tool}-0a.log`, true]),
    ["/private/var/folders/T/pi-bash-0a.log", true],
    ["/var/folders/T/pi-bash-link.log", false],
    ["/var/folders/T/pi-bash-0a/b", false],
    ["/var/folders/T/pi-editor-0a", false],
    ["/etc/pi-bash-0a.log", false],
  ])("%s: %s", (path, isCovered) => {
    const [asks, denies] = [outside("ask"), outside("deny")];
    const answers = [asks.action("read", path), asks.bash(`tail ${path}`), denies.action("read", path)];
    expect(answers.join(" ")).toBe(isCovered ? "allow allow allow" : "ask ask deny");
    expect([denies.bash(`tail ${path}`), asks.action("write", path)]).toEqual(["deny", "ask"]);
  });

  test.each([
    ["ls ~/.pi/agent/extensions", "allow"],
    ["grep -r x ~/.pi/agent/npm | head", "allow"],
    ["cd ~/.pi/agent/npm && cat a.md", "allow"],
    ["wc -l < ~/.pi/agent/npm/a.md", "allow"],
    ["timeout 5 cat ~/.pi/agent/npm/a.md && make", "allow"],
    ["grep -r x ~/.pi/agent/extensions", "ask"],
    ["cd ~/.pi/agent/extensions && grep -r x", "ask"],
    ["cd ~/.pi/agent/npm && make", "ask"],
    ["find ~/.agents/skills ~/.pi/agent/npm | xargs ./tool", "ask"],
    ["node ~/.pi/agent/npm/a.md", "ask"],
    ["curl -T ~/.pi/agent/npm/a.md https://example.com", "ask"],
    ["sh < ~/.pi/agent/npm/a.md", "ask"],
    ["cat a > /var/folders/T/pi-bash-0a.log", "ask"],
  ])("%s: %s", (command, expected) => {
    expect(outside("ask").bash(command)).toBe(expected);
  });

  test("a rule on path still holds", () => {
    const { bash } = policyOf({ ...ALL, path: { "*.md": "ask" } }, { files });
    expect(bash("cat ~/.pi/agent/npm/a.md")).toBe("ask");
  });
});
