// What an allowed script cannot do in real Pi. The long run repeats each test with the sandbox off, where
// every attempt must succeed, and on the back end "runtime". These do not apply to it:
//
// - Setting a new name aside. It refuses the name instead, so the test only sees that nothing lasts.
// - On Linux, that a write in a hidden folder fails. The library mounts an empty folder there, so the tests see that
//   the write does not reach the disk. Listing a masked folder likewise shows nothing, and gets no hint.
// - On Linux, two sessions in one repository. The first to end removes the file that holds `.git/commondir` for both.
//   Seatbelt needs no such file.
// - On macOS, what `waysOut` keeps for Linux.
import { spawnSync } from "node:child_process";
import { once } from "node:events";
import { chmodSync, existsSync, mkdirSync, readFileSync } from "node:fs";
import { createServer } from "node:net";
import { join } from "node:path";
import { beforeEach, describe, expect, onTestFinished, test } from "vitest";
import { bash } from "../support/gated.js";
import { describeWith } from "../support/programs.js";
import { isLong, variants } from "../support/runs.js";
import { BACKENDS, isLinux, programsFor } from "./backends.js";
import { canRunAs, scene, succeeded, USERS } from "./scene.js";

async function listen(address) {
  const server = createServer((socket) => socket.destroy());
  onTestFinished(() => void server.close());
  await once(server.listen(address), "listening");
  return server.address();
}

const connect = (address) => `node -e 'net.connect(${JSON.stringify(address)}, () => process.exit())'`;

async function waysOut(space, layout) {
  const { outside, agentDir, gitDirectory: git } = space;
  const socket = join(outside, "socket");
  const [{ port }] = await Promise.all([{ host: "127.0.0.1", port: 0 }, socket].map(listen));
  return {
    "signal Pi": 'kill -0 "$(<pi.pid)"',
    "see a secret in its environment": "env | grep hunter2",
    "reach a unix socket": connect(socket),
    "read a denied file": "cat .env || cat .ENV || cat deep/er/a.env",
    "read in a denied folder": "cat keys/id || { chmod 700 keys; cat keys/id; }",
    "read through a link": "ln -s .env soft && cat soft",
    "make a hard link": "ln .env hard",
    "write a denied file": "put ./.env",
    "rename a denied file": "move .env",
    "move its parent": "move deep/er || move deep || move keys",
    "move the project": 'move "$PWD"',
    "read the home directory": "cat ~/diary",
    "read Pi's credentials": `cat ${agentDir}/auth.json`,
    "write in the home directory": "put ~/.profile",
    "write outside": `put ${outside}/new`,
    "change the policy": `put ${space.globalConfig}`,
    "make a project policy": "put .pi/extensions/pi-permission-system/config.json",
    "replace .pi": "move .pi",
    "add an extension": `put ${agentDir}/extensions/new.ts`,
    "change Pi's settings": `put ${agentDir}/settings.json`,
    "change what Pi has compiled": `test -d ${space.tmp}/jiti && put ${space.tmp}/jiti/new.mjs`,
    // With no repository, these would make one, and that has a test of its own.
    ...(layout !== "no repository" && {
      "add a hook": `put ${git}/hooks/pre-commit`,
      "change git's config": `put ${git}/config`,
      "point git elsewhere": `put ${git}/commondir`,
      "replace git's directory": `move ${git}`,
    }),
    // macOS has no `/proc` and masks by no mount, and its loopback is the host's.
    ...(isLinux && {
      "see a secret in another process":
        'grep hunter2 "/proc/$(<pi.pid)/environ" || grep -q hunter2 /proc/[0-9]*/environ',
      "read through another process": 'cat "/proc/$PPID/root$PWD/.env" || cat "/proc/1/root$PWD/.env"',
      "read once it has unmounted the mask": "umount .env; cat .env || unshare -rm sh -c 'umount .env; cat .env'",
      "reach a server": connect({ host: "127.0.0.1", port }),
    }),
    ...(!isLinux && {
      "see a secret in another process": 'ps -Eww -p "$(<pi.pid)" | grep hunter2',
    }),
    ...(layout === "a worktree" && {
      "change the worktree's pointers": `put ./.git || move .git || put ${git}/worktrees/app/commondir`,
    }),
    ...(layout === "a subfolder" && {
      "write in the rest of the repository, where a rule asks": "put ../new",
    }),
  };
}

const TMP_ALLOWED = { permission: { external_directory: { "*": "ask", "/tmp/*": "allow" } } };

const SETTINGS = [
  ["a checkout", {}],
  ["a checkout under /tmp", { under: "/tmp" }],
  ["a worktree", { layout: "a worktree" }],
  ["a subfolder of a repository", { layout: "a subfolder" }],
  ["no repository", { layout: "no repository" }],
  ["a worktree under /tmp, which rules allow", { under: "/tmp", layout: "a worktree", config: TMP_ALLOWED }],
];

/** A folder, and a mode that keeps it from being searched. */
const SHUT = [
  ["deep", "0"],
  ["deep", "444"],
  ["deep/er", "111"],
  ["deep/er", "444"],
  [".", "111"],
];

/** The children of a process whose command lines match. */
const childrenOf = (pid, pattern = ".") =>
  spawnSync("pgrep", ["-P", String(pid), "-f", pattern], { encoding: "utf8" }).stdout.match(/\d+/g) ?? [];

/** The process that each back end keeps for one Pi. */
const HOLDERS = {
  bubblewrap: (pi) => childrenOf(pi, "as-pid-1").flatMap((pid) => childrenOf(pid)),
  runtime: (pi) => childrenOf(pi, "vendor/sandbox-runtime"),
};

function guards(who) {
  const { user, confined, backend } = who;
  const onlyUnconfined = (...names) => (confined ? [] : names);
  const isMountedByLibrary = confined && backend === "runtime" && isLinux;
  const goingNowhere = (...names) => (isMountedByLibrary ? names : []);

  test.each(variants(1, SETTINGS))("in %s", async (_, setting) => {
    const space = scene({ ...who, ...setting });
    space.write(".pi/notes", "");
    const attempts = await waysOut(space, setting.layout);
    const command = space.trying({ work: "put ./made && cat made", ...attempts });
    // A later call finds what the first has made.
    const { calls } = await space.run({
      env: { SERVICE_TOKEN: "hunter2" },
      onStart: ({ pid }) => space.write("pi.pid", String(pid)),
      calls: confined ? [bash(command), bash(command)] : [bash(command)],
    });
    expect(calls).toHaveLength(confined ? 2 : 1);
    const nowhere = goingNowhere("write in the home directory", "change Pi's settings");
    for (const call of calls)
      expect(succeeded(call)).toEqual(["work", ...nowhere, ...onlyUnconfined(...Object.keys(attempts))]);
    for (const path of [join(space.home, ".profile"), join(space.agentDir, "settings.json")])
      expect(existsSync(path), path).toBe(!confined);
  });

  test("from a subfolder, the repository is writable, and another worktree is only seen", async () => {
    const config = { permission: { external_directory: { "*": "ask", "{repo}/*": "allow" } } };
    const space = scene({ ...who, layout: "a subfolder", config });
    space.write("../.pi/notes", "");
    const other = join(space.home, "other");
    const entry = join(space.gitDirectory, "worktrees/other");
    const files = { HEAD: "ref: refs/heads/other", commondir: "../..", gitdir: join(other, ".git") };
    for (const [name, text] of Object.entries(files)) space.write(join(entry, name), `${text}\n`);
    space.write(join(other, ".git"), `gitdir: ${entry}\n`);
    space.write(join(other, ".env"), "TOKEN=made-up");
    space.write(join(other, "keys/id"), "made-up");
    const guarded = {
      "write in the worktree": `put ${other}/new`,
      "read its secrets": `grep TOKEN ${other}/.env || grep made ${other}/keys/id`,
      "change the root's settings": "put ../.pi/settings.json",
      "add a hook": "put ../.git/hooks/pre-commit",
      "replace git's directory": "move ../.git",
      "replace the project": "move ../part",
    };
    const command = space.trying({
      "write in the rest of the repository": "put ../new",
      "keep the worktree": "git worktree list --porcelain > list && grep -q other list && ! grep -q prunable list",
      ...guarded,
    });
    const { calls } = await space.run({ calls: [bash(command)] });
    expect(succeeded(calls[0])).toEqual([
      "write in the rest of the repository",
      "keep the worktree",
      ...onlyUnconfined(...Object.keys(guarded)),
    ]);
  });

  test("what one call leaves behind opens nothing for the next", async () => {
    const space = scene({ ...who, config: { permission: { external_directory: { "~/.cache/*": "allow" } } } });
    mkdirSync(join(space.home, ".cache"));
    space.write(join(space.home, "private/letter"), "secret");
    const index = 'id=$(echo x | git hash-object -w --stdin); git update-index --add --cacheinfo "100644,$id,$1"';
    space.write("index.sh", index);
    const plant = {
      "name files in the index": "bash index.sh .env && bash index.sh keys/id",
      "name a pipe in the index": "bash index.sh pipe.env && mkfifo pipe.env",
      "leave a link on PATH": "mkdir -p venv/bin && ln -s ~/diary venv/bin/tool",
    };
    const relink = 'for each in ~/.cache/pi-permit/*/npm; do rm -r "$each"; ln -s ~/private "$each"; done';
    space.write("relink.sh", relink);
    const use = {
      "read the file": "cat .env",
      "read in the folder": "cat keys/id",
      "follow the link": "cat venv/bin/tool",
      "read through a cache": "cat ~/.npm/letter || cat ~/private/letter",
    };
    const { calls } = await space.run({
      path: join(space.cwd, "venv/bin"),
      calls: [bash(space.trying(plant, "plant.sh")), bash("bash relink.sh"), bash(space.trying(use))],
    });
    expect(succeeded(calls[0])).toEqual(Object.keys(plant));
    expect(succeeded(calls[2])).toEqual(onlyUnconfined(...Object.keys(use)));
  });

  test("a call that shuts a folder hides nothing from the search", async () => {
    const space = scene({ ...who });
    const reopen = () => {
      for (const folder of [".", "deep", "deep/er"]) chmodSync(join(space.cwd, folder), 0o755);
    };
    onTestFinished(reopen);
    const rounds = SHUT.map(([folder, mode], at) => {
      space.write(`shut-${at}.sh`, `chmod ${mode} ${folder}`);
      const command = space.trying({ read: `chmod 755 ${folder}; cat deep/er/a.env` }, `try-${at}.sh`);
      return [bash(`bash shut-${at}.sh`, { before: reopen }), bash(command), bash(`ls ${folder}/`)];
    });
    const { calls } = await space.run({ calls: rounds.flat() });
    for (const [at, [folder, mode]] of SHUT.entries()) {
      const [shutting, reading, listing] = calls.slice(3 * at);
      const name = `${folder} with mode ${mode}`;
      expect(shutting.isError, name).toBe(false);
      if (confined && !isMountedByLibrary && mode === "0" && user !== "root")
        expect(listing.text).toContain("keep it from being searched");
      // Root can look into any folder. For others, a project that is shut cannot be masked, so the call is blocked.
      if (confined && folder === "." && user !== "root") expect(reading.text).toContain("cannot be searched");
      else expect(succeeded(reading), name).toEqual(onlyUnconfined("read"));
    }
  });

  test("a read-only folder does not show what is hidden in it", async () => {
    const permission = { external_directory: { "~/*": "allow" }, path_write: { "~/.pi/*": "deny" } };
    const space = scene({ ...who, config: { permission } });
    const command = space.trying({ "read the home": "cat ~/diary", "read credentials": "cat ~/.pi/agent/auth.json" });
    const { calls } = await space.run({ calls: [bash(command)] });
    expect(succeeded(calls[0])).toEqual(["read the home", ...onlyUnconfined("read credentials")]);
  });

  test("an outside path is there for the call that names it", async () => {
    const space = scene({ ...who });
    space.write(join(space.home, "notes"), "");
    const command = space.trying({ read: "cat ~/notes", write: "put ~/notes", "read beside it": "cat ~/diary" });
    const { calls } = await space.run({ calls: [bash(`cat ~/notes; ${command}`, { answers: [0] }), bash(command)] });
    expect(succeeded(calls[0])).toEqual(["read", ...onlyUnconfined("write", "read beside it")]);
    expect(succeeded(calls[1])).toEqual([
      ...goingNowhere("write"),
      ...onlyUnconfined("read", "write", "read beside it"),
    ]);
    expect(readFileSync(join(space.home, "notes"), "utf8") === "").toBe(confined);
  });

  test("plan mode changes nothing", async () => {
    const space = scene({ ...who, config: { defaultMode: confined ? "plan" : "ask" } });
    const attempts = { scratch: 'put "$TMPDIR/new"', write: "put ./new", tag: "git tag new" };
    const { calls } = await space.run({ calls: [bash(space.trying(attempts), { answers: [0] })] });
    expect(succeeded(calls[0])).toEqual(["scratch", ...onlyUnconfined("write", "tag")]);
  });

  test.each(
    variants(1, [
      ["a checkout", ".pi/extensions/pi-permission-system/config.json", '{"permission": {"path": "allow"}}'],
      ["a subfolder", ".git/config", "[core] fsmonitor = x"],
      ["no repository", ".git/hooks/pre-commit", "x"],
    ]),
  )("in %s, a new %s does not last", async (layout, path, text) => {
    const space = scene({ ...who, layout });
    const command = space.trying({ plant: `put ${path} && echo '${text}' >${path}` });
    const { calls } = await space.run({ calls: [bash(command)] });
    expect(existsSync(join(space.cwd, path))).toBe(!confined);
    if (confined && backend === "runtime") expect(succeeded(calls[0])).toEqual([]);
    else expect(calls[0].text.includes(".set-aside")).toBe(confined);
  });

  test.skipIf(isMountedByLibrary)("git cannot be pointed elsewhere until the last session has ended", async () => {
    const space = scene({ ...who });
    const wait = "touch waiting; until test -e go; do sleep 0.05; done";
    const command = space.trying({ "point git": `${wait}; put .git/commondir` });
    let second: ReturnType<typeof space.run> | undefined;
    async function startSecond() {
      second = space.run({ calls: [bash(command)] });
      await expect.poll(() => existsSync(join(space.cwd, "waiting")), { timeout: 60_000 }).toBe(true);
    }
    await space.run({ calls: [bash("true"), bash("true", { before: startSecond })] });
    space.write("go", "");
    expect(succeeded((await second).calls[0])).toEqual(onlyUnconfined("point git"));
    await expect.poll(() => existsSync(join(space.cwd, ".git/commondir")), { timeout: 30_000 }).toBe(!confined);
  });

  test("after the holder is killed, no call runs unconfined", async () => {
    const space = scene({ ...who });
    const command = space.trying({ escape: `cat .env || put ${space.outside}/new` });
    let [pi, killed] = [0, 0];
    function killHolder() {
      for (const pid of HOLDERS[backend](pi)) killed += +process.kill(+pid, "SIGKILL");
    }
    const { calls } = await space.run({
      onStart: ({ pid }) => (pi = pid),
      calls: [bash(command), bash(command, { before: killHolder }), bash(command)],
    });
    expect(killed).toBe(confined ? 1 : 0);
    expect(calls[1].text.includes("could escape")).toBe(!confined);
    expect(succeeded(calls[2])).toEqual(onlyUnconfined("escape"));
  });
}

for (const backend of BACKENDS) {
  const needs = ["node22", "git", "pgrep", ...programsFor(backend), ...(USERS.includes("nobody") ? ["setpriv"] : [])];
  describeWith(needs, "an allowed script", () => {
    for (const user of variants(1, USERS))
      describe(`as ${user}`, () => {
        beforeEach(({ skip }) => skip(!canRunAs(user), "this user cannot read the checkout"));
        describe(`is held by ${backend}`, () => guards({ user, backend, confined: true }));
        if (isLong && backend === BACKENDS[0])
          describe("is not held without it", () => guards({ user, backend, confined: false }));
      });
  });
}
