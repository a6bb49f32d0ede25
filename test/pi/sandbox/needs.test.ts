import { execFileSync } from "node:child_process";
import { randomBytes } from "node:crypto";
import { mkdirSync, readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { bash, gated } from "../../support/gated.js";
import { programPath } from "../../support/programs.js";
import { describeSandbox, fates, sandboxed, told } from "../../support/sandboxed.js";

const hints = ({ calls }) => calls.map(({ text }) => /\[sandbox\] (.*)/.exec(text)?.[1]);
const matching = (...patterns: (RegExp | undefined)[]) => patterns.map((each) => each && expect.stringMatching(each));

/** A registry that knows one token. It runs in the sandbox, on that one's own loopback. */
const REGISTRY = `
const token = require("node:fs").readFileSync("expected", "utf8");
require("node:http").createServer((request, response) => {
  response.writeHead(request.headers.authorization === "Bearer " + token ? 200 : 401, { "content-type": "application/json" });
  response.end("{}");
}).listen(4873, "127.0.0.1");
`;
const START =
  "node registry.cjs >/dev/null 2>&1 & curl -s --retry 9 --retry-connrefused --retry-delay 1 127.0.0.1:4873";
const PING = "npm ping --registry http://127.0.0.1:4873 --no-update-notifier";

describeSandbox("what programs need", () => {
  test("a command that was let out for good does not ask again", async () => {
    const { space, run } = sandboxed();
    space.write("where.cjs", 'console.log(process.env.PI_PERMIT_SANDBOX ? "inside" : "outside")');
    const unconfined = { tool: "bash_unconfined", input: { command: "node where.cjs" } };
    const always = "Always allow in this project (sandbox.outside: node where.cjs, bash: node where.cjs (exact))";
    const calls = [bash("node where.cjs"), { ...unconfined, answers: [always] }];
    expect(fates(await run({ calls }))).toEqual(["inside", "asked, outside"]);
    const later = [bash("node where.cjs"), unconfined, bash("node where.cjs && make", { answers: ["Deny"] })];
    expect(fates(await run({ calls: later }))).toEqual(["outside", "outside", "asked, blocked"]);
  });

  test("turning it on offers to lend, and what is lent is there with its secrets masked", async () => {
    const { space, run } = gated({ extends: ["starter"] });
    const [npm, maven, pip] = [0, 1, 2].map(() => randomBytes(16).toString("hex"));
    const files = {
      ".npmrc": `@corp:registry=http://127.0.0.1:4873/\n//127.0.0.1:4873/:_authToken=${npm}\n`,
      ".config/pip/pip.conf": `[global]\nindex-url = https://kim:${pip}@pypi.corp.example/simple\n`,
      ".m2/settings.xml": `<settings><servers><server><id>corp</id><password>${maven}</password></server></servers></settings>`,
    };
    for (const [name, text] of Object.entries(files)) space.write(join(space.home, name), text);
    space.write(join(space.home, ".yarnrc.yml"), "enableTelemetry: false\n");
    for (const name of [".env", "api/.env.local", ".env.production"]) space.write(name, "A=1\n");
    space.write("registry.cjs", REGISTRY);
    space.write("expected", npm);
    space.write(space.projectConfig, {});
    space.write("show.sh", "cd; cat .npmrc .config/pip/pip.conf .m2/settings.xml");

    const calls = [bash(START), bash(PING), bash("sh show.sh")];
    const options = { args: ["--approve"], before: ["/permissions sandbox on"], calls };
    const refused = await run({ ...options, answers: [false, "Not now", "Not now"] });
    expect(told(refused, /Programs cannot read \S*\.env, .*\nPrograms cannot read ~\/\.npmrc/)).toHaveLength(1);
    expect(hints(refused).slice(0, 2)).toEqual(matching(/lend \.env$/, /^~\/\.npmrc is hidden.*lend ~\/\.npmrc$/));

    const agreed = await run({ ...options, answers: [false, "Lend", "Lend"] });
    const { lend } = JSON.parse(readFileSync(space.projectConfig, "utf8")).secrets;
    expect(lend).toEqual([".env", "api/.env.local", ...Object.keys(files).map((name) => `~/${name}`)]);
    expect(agreed.calls[1].text).toContain("PONG");
    expect(agreed.calls[2].text).toMatch(/_authToken=.*pypi\.corp\.example.*<id>corp/s);
    expect([npm, pip, maven].filter((secret) => agreed.calls[2].text.includes(secret))).toEqual([]);
    expect(hints(agreed)).toEqual([undefined, undefined, undefined]);
  });

  test("a hint comes when the sandbox was in the way, whatever the exit code, and only then", async () => {
    const { space, run } = sandboxed();
    execFileSync("git", ["init", "-q"], { cwd: space.cwd });
    space.write(".env", "A=1\n");
    space.write("old.log", "touch: cannot touch '/usr/a': Read-only file system\ncat: .env: Permission denied\n");
    const scripts = {
      passes: "echo 'ok: copes with EROFS'",
      reads: "cat .env",
      writes: "touch .pi/a .git/config",
      hooks: "touch .git/hooks/pre-commit",
      socket: "echo 'Cannot connect to the daemon at unix:///var/run/made-up.sock.'; exit 1",
      own: 'echo "connect ECONNREFUSED $TMPDIR/a.sock"; exit 1',
      kvm: "echo 'Could not access KVM kernel module: No such file or directory'; exit 1",
    };
    for (const [name, text] of Object.entries(scripts)) space.write(`${name}.sh`, `${text}\nexit 0\n`);
    space.write("run.sh", 'sh "$1.sh"');
    const printing = ["cat old.log", "grep -n : old.log | tail", "sh passes.sh", "sh passes.sh && cat old.log"];
    const commands = [...printing, ...Object.keys(scripts).map((name) => `sh run.sh ${name}`)];
    expect(hints(await run({ calls: commands.map((command) => bash(command)) }))).toEqual(
      matching(
        ...[undefined, undefined, /^Programs cannot open \.env,.*lend \.env$/, undefined, undefined],
        ...[/denies reading.*\.env/, /is read-only/, /no hook was installed/, /such as \/var\/run\/made-up\.sock,/],
        ...[undefined, /"\/dev\/kvm" to "sandbox\.devices"/],
      ),
    );
  });
});

describeSandbox("programs that start others", () => {
  test("a downloaded browser starts and cannot be changed, and Python's forkserver works", async () => {
    const { space, run } = sandboxed();
    const cache = join(space.home, ".cache/ms-playwright");
    mkdirSync(join(cache, "chromium-1200"), { recursive: true });
    symlinkSync(programPath("headlessShell"), join(cache, "chromium-1200/chrome"));
    space.write(join(cache, "mcp-chrome-1234567/Cookies"), "login");
    space.write("page.html", "<script>document.write(6 * 7)</script>");
    space.write(
      "browse.sh",
      "~/.cache/ms-playwright/chromium-1200/chrome --no-sandbox --dump-dom page.html 2>/dev/null",
    );
    space.write("pry.sh", "cd ~/.cache; touch own ms-playwright/a; cat ms-playwright/mcp*/Cookies; ls");
    space.write(
      "pool.py",
      'import multiprocessing as m\nif __name__ == "__main__":\n  with m.get_context("forkserver").Pool(1) as p: print(p.map(abs, [-7]))\n',
    );
    const [page, pried, pool] = fates(
      await run({ calls: ["sh browse.sh", "sh pry.sh", "python3 pool.py"].map((command) => bash(command)) }),
    );
    expect(page).toContain("42");
    expect(pried).toMatch(/ms-playwright\/a.: Read-only.*Cookies.*No such file.*^own$/ms);
    expect(pool).toBe("[7]");
  });
}, ["headlessShell", "python"]);
