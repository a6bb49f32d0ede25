import { chmodSync, existsSync, readdirSync, readFileSync, statSync } from "node:fs";
import { dirname, join } from "node:path";
import { afterAll, beforeAll, beforeEach, describe, expect, test } from "vitest";
import { bash } from "../support/gated.js";
import { describeWith } from "../support/programs.js";
import type { CallResult } from "../support/report.js";
import { PI_DIR } from "../support/root.js";
import type { Call } from "../support/script.js";
import { fresh, freshToken, leaksIn } from "../support/secrets.js";
import { buildGit, GIT } from "./git.js";
import { type Machine, setUpMachine } from "./machine.js";
import { createWine, describeWine, onDriveZ, type Wine } from "./wine.js";

const read = (path: string) => ({ tool: "read", input: { path } });
const write = (path: string, content = "overwritten") => ({ tool: "write", input: { path, content } });

const ran = (text: string) => ({ outcome: "ran", text: expect.stringContaining(text) });
const blocked = (why: RegExp) => ({ outcome: "blocked", text: expect.stringMatching(why) });
const results = (calls: CallResult[]) => calls.map(({ outcome, text }) => ({ outcome, text }));

describeWine("Windows Node under Wine", () => {
  let wine: Wine | undefined;
  let machine: Machine;
  beforeAll(async () => {
    wine = createWine();
    machine = await setUpMachine(wine);
  });
  afterAll(() => wine?.dispose());
  beforeEach(() => machine.reset());

  const setRules = (permission: object) => machine.write(machine.config, { permission });

  test("is win32, on a disk that ignores case", async () => {
    machine.write("MixedCase.txt", "found");
    const { stdout } = await machine.node(["-p", "[process.platform, fs.readFileSync('mIXEDcASE.TXT')].join()"]);
    expect(stdout.trim()).toBe("win32,found");
  });

  describe("real Pi", () => {
    test("masks secrets, and a file that holds one survives an edit and a rewrite", async () => {
      const [key, login, rotated, token] = [fresh(), fresh(), fresh(), freshToken()];
      machine.write(".env", Buffer.from(`\ufeffAPI_KEY=${key}\r\nPORT=3000\r\n`, "utf16le"));
      machine.write(`${machine.home}\\.aws\\credentials`, `[default]\r\naws_secret_access_key = ${login}\r\n`);
      const log = `port 3000\r\n${key} ${login} ${token}\r\n`;
      machine.write("Server.log", log);
      machine.write("later.log", `${key} ${rotated}`);
      machine.write(machine.config, { extends: ["secrets"], permission: { "*": "allow" } });
      const calls = await machine.pi([
        read("SERVER.LOG"),
        { tool: "edit", input: { path: "Server.log", edits: [{ oldText: "port 3000", newText: "port 4000" }] } },
        write("Server.log", "[secret:API_KEY]"),
        { ...read("later.log"), before: () => machine.write(".env", `API_KEY=${rotated}\r\n`) },
      ]);
      expect(results(calls)).toEqual([
        ran("port 3000\r\n[secret:API_KEY] [secret:aws_secret_access_key] [secret:"),
        ran("Server.log"),
        blocked(/leave the mask out/),
        ran("[secret:API_KEY] [secret:API_KEY]"),
      ]);
      expect(leaksIn(JSON.stringify(calls), { key, login, rotated, token })).toEqual([]);
      expect(machine.read("Server.log")).toBe(log.replace("3000", "4000"));
      const piped = await machine.cli(["mask"], { input: `a ${login}\r\n` });
      expect(piped.stdout).toBe("a [secret:aws_secret_access_key]\r\n");
    });

    test("with the outside denied, reads Pi's docs and an allowed folder in any case", async () => {
      const { home, piDir } = machine;
      const doc = `${piDir}\\docs\\sdk.md`;
      const docText = readFileSync(join(PI_DIR, "docs", "sdk.md"), "utf8");
      machine.write(`${home}\\AppData\\Local\\MyTool\\Notes.txt`, "my notes");
      machine.write(`${home}\\AppData\\Local\\Other\\Notes.txt`, "other notes");
      const allowMyTool = () =>
        setRules({ "*": "allow", external_directory: { "*": "deny", "~/appDATA/local/MYTOOL/*": "allow" } });
      setRules({ "*": "allow", external_directory: "deny" });
      const calls = await machine.pi([
        read(doc.toUpperCase()),
        read(doc.toLowerCase().replaceAll("\\", "/")),
        write(doc.toUpperCase()),
        read("~/AppData/Local/MyTool/Notes.txt"),
        { ...read("~/AppData/Local/MyTool/Notes.txt"), before: allowMyTool },
        read(`${home}\\APPDATA\\LOCAL\\mytool\\notes.txt`),
        read("~/AppData/Local/Other/Notes.txt"),
      ]);
      const outside = blocked(/denied.*external_directory/);
      const docs = ran(docText.slice(0, 200));
      expect(results(calls)).toEqual([docs, docs, outside, outside, ran("my notes"), ran("my notes"), outside]);
      expect(machine.read(doc)).toBe(docText);
    });

    test("blocks a denied file under each name that opens it", async () => {
      const { cwd } = machine;
      for (const file of ["Secrets\\Key.pem", "Übung\\Ключ.txt"]) machine.write(file, "the secret");
      const names = [
        "Secrets\\Key.pem",
        "SECRETS\\KEY.PEM",
        "secrets/key.pem",
        `${cwd.toUpperCase()}/secrets\\Key.pem`,
        `/c${cwd.slice(2).replaceAll("\\", "/")}/Secrets/Key.pem`,
        `\\\\?\\${cwd}\\Secrets\\Key.pem`,
        "üBUNG/кЛЮЧ.txt",
      ];
      // Node takes these literally, but cmd.exe opens the file by them.
      const padded = ["Secrets\\Key.pem.", "Secrets\\Key.pem "];
      for (const name of padded) expect((await machine.cmd(["type", name])).stdout).toBe("the secret");
      const denied = [...names, ...padded];
      setRules({ "*": "allow", path: { "secrets/KEY.pem": "deny", "ÜBUNG\\ключ.txt": "deny" } });
      // The same reads without the rules show that each name really opens the file.
      const controls = names.map((name) => ({ ...read(name), before: () => setRules({ "*": "allow" }) }));
      const calls = await machine.pi([...denied.map(read), ...controls]);
      expect(results(calls)).toEqual([
        ...denied.map(() => blocked(/denied.*path rule/)),
        ...names.map(() => ran("the secret")),
      ]);
    });

    test("fills in {cwd}, and writes to the folder that an @ or a drive mount names", async () => {
      const mount = `/c${machine.cwd.slice(2).replaceAll("\\", "/")}`;
      machine.write("@Corp\\Key.txt", "the secret");
      setRules({ "*": "allow", external_directory: "deny", path: { "{cwd}/@corp/*": "deny" } });
      const calls = await machine.pi([read("@CORP\\key.txt"), write("@types/a.ts"), write(`${mount}/b.ts`)]);
      expect(calls.map(({ outcome }) => outcome)).toEqual(["blocked", "ran", "ran"]);
      expect(machine.read("@types\\a.ts")).toBe(machine.read("b.ts"));
    });

    test("lets /dev/null pass by its path rule, and asks before a write to the policy", async () => {
      const rules = { "*": "allow", bash: "allow", external_directory: "deny" };
      const command = bash("echo hi > /dev/null");
      setRules({ ...rules, path: { "*": "ask", "/dev/null": "allow" } });
      const calls = await machine.pi([
        command,
        { ...command, before: () => setRules({ ...rules, path: { "*": "ask" } }) },
        { ...write(`${machine.agentDir}\\notes.txt`.toUpperCase()), before: () => setRules({ "*": "allow" }) },
        write(machine.config.toUpperCase()),
      ]);
      expect(results(calls)).toEqual([
        // There is no Git Bash, so past the gate the tool itself fails.
        ran("No bash shell found"),
        blocked(/needs approval.*\/dev\/null/s),
        ran("wrote"),
        blocked(/needs approval.*policy/s),
      ]);
      expect(JSON.parse(machine.read(machine.config))).toEqual({ permission: { "*": "allow" } });
    });
  });

  describe("undo with no git on PATH", () => {
    test("says so once, and runs what a rule allows", async () => {
      machine.write("a.txt", "old");
      setRules({ "*": "allow" });
      const { calls, stderr } = await machine.runPi([write("a.txt"), write("b.txt"), read("a.txt")]);
      expect(results(calls)).toEqual([ran("wrote"), ran("wrote"), ran("overwritten")]);
      expect(stderr.trim().split("\n")).toEqual([
        expect.stringContaining("Changes cannot be undone, because git is not installed, or is not on PATH."),
      ]);
    });
  });

  describeWith(existsSync(GIT) ? [] : ["mingw", "make"], "undo", () => {
    const env = { WINEPATH: onDriveZ(dirname(GIT)) };
    const script = (code: string) => ({ tool: "script", input: { code } });
    // Wine does nothing when asked to change only the case.
    const respell = (from: string, to: string) => `fs.renameSync('${from}', 'x'); fs.renameSync('x', '${to}');`;
    const undo = (...args: string[]) => machine.cli(["undo", ...args], { env });
    const OK = { status: 0, stderr: "" };
    beforeAll(buildGit, 1_800_000);

    async function git(...args: string[]): Promise<string> {
      const { status, stdout, stderr } = await machine.git([
        "-c",
        "user.name=Ada",
        "-c",
        "user.email=a@b.test",
        ...args,
      ]);
      expect(status, stderr).toBe(0);
      return stdout;
    }

    /** As Linux sees the project, so each name is in the case that it really has. */
    function contents(): Record<string, string> {
      const names = readdirSync(machine.fileAt("."), { recursive: true, encoding: "utf8" });
      function describeFile(path: string): string {
        const stats = statSync(path);
        return stats.isFile() ? `${stats.mode & 0o200 ? "" : "read-only "}${readFileSync(path, "latin1")}` : "folder";
      }
      const own = names.filter((name) => !/^\.git(\/|$)/.test(name));
      return Object.fromEntries(own.map((name) => [name, describeFile(machine.fileAt(name))]));
    }

    /** Runs a turn, takes it back, and takes that back. Gives what the list showed. */
    async function roundTrip(turn: Call[]): Promise<string> {
      setRules({ "*": "allow" });
      const before = contents();
      const { calls, stderr } = await machine.runPi(turn, env);
      expect(calls.filter(({ ran, isError }) => !ran || isError)).toEqual([]);
      expect(stderr).not.toContain("cannot be undone");
      const after = contents();
      expect(after).not.toEqual(before);
      const listed = await undo("--list");
      expect(listed).toMatchObject(OK);
      for (const expected of [before, after]) {
        const undone = await undo("--yes");
        expect(contents(), undone.stdout).toEqual(expected);
        expect(undone, undone.stdout).toMatchObject(OK);
      }
      return listed.stdout;
    }

    test("takes a turn back to the byte in a repository with core.autocrlf, and then that undo", async () => {
      const files = {
        "crlf.txt": "one\r\ntwo\r\n",
        "lf.txt": "one\ntwo\n",
        "src\\deep\\mixed.txt": "one\r\ntwo\n",
        "Übung\\Ключ.txt": "grüß\r\n",
        "locked.txt": "locked\r\n",
        "gone.txt": "locked too\r\n",
        "run.cmd": "@echo off\r\n",
        ".gitignore": "data/\n",
        "data\\app.db": Buffer.from([0, 255, 13, 10, 26, 10]),
      };
      for (const [name, content] of Object.entries(files)) machine.write(name, content);
      for (const name of ["locked.txt", "gone.txt"]) chmodSync(machine.fileAt(name), 0o444);
      await git("init", "-q");
      await git("config", "core.autocrlf", "true");
      await git("add", ".");
      await git("commit", "-qm", "first");
      machine.write("src\\untracked.txt", "new work\n");
      const index = readFileSync(machine.fileAt(".git\\index"));
      const listed = await roundTrip([
        { tool: "edit", input: { path: "CRLF.TXT", edits: [{ oldText: "two", newText: "three" }] } },
        write("lf.txt", "one\r\ntwo\r\n"),
        write("übung/ключ.txt"),
        write("new\\日本語.txt"),
        script(
          "fs.chmodSync('locked.txt', 0o666); fs.writeFileSync('locked.txt', 'x'); fs.chmodSync('locked.txt', 0o444)",
        ),
        script("fs.chmodSync('gone.txt', 0o666)"),
        script("for (const name of ['src', 'data', 'gone.txt', 'run.cmd']) fs.rmSync(name, { recursive: true })"),
      ]);
      for (const name of ["crlf.txt", "Übung/Ключ.txt", "日本語.txt", "locked.txt"]) expect(listed).toContain(name);
      expect(readFileSync(machine.fileAt(".git\\index"))).toEqual(index);
    }, 400_000);

    test("takes back changes of letter case, in a project with no repository", async () => {
      for (const name of ["Readme.md", "Notes.md", "Ärger.md", "Docs\\Deep\\Guide.md"]) machine.write(name, name);
      const renames = [respell("Readme.md", "README.md"), respell("Ärger.md", "ärger.md"), respell("Docs", "docs")];
      await roundTrip([script(`${renames.join("")} fs.rmSync('Notes.md'); fs.writeFileSync('notes.md', 'other')`)]);
    });

    test("keeps a later edit of a file whose letter case has changed", async () => {
      machine.write("Readme.md", "read me");
      setRules({ "*": "allow" });
      await machine.runPi([script(respell("Readme.md", "README.md"))], env);
      machine.write("README.md", "my edit");
      expect(await undo("--yes")).toMatchObject({ status: 1, stdout: expect.stringContaining("README.md") });
      expect(contents()).toEqual({ "README.md": "my edit" });
      expect(await undo("1", "--yes", "--overwrite")).toMatchObject(OK);
      expect(contents()).toEqual({ "Readme.md": "read me" });
    });
  });

  describe("the CLI", () => {
    const check = (...args: string[]) => machine.cli(["check", ...args]);
    const ALLOW = { status: 0, stdout: "allow\n" };
    const DENY = { status: 1, stdout: "deny\n" };
    const ASK = { status: 3, stdout: "ask\n" };

    test("init writes the starter policy once, and explain cites it", async () => {
      expect(await machine.cli(["init", "--expanded"])).toMatchObject({ status: 0 });
      expect(machine.read(machine.config)).toContain('"permission"');
      expect(await machine.cli(["init"])).toMatchObject({ status: 1 });
      const { stdout, stderr } = await machine.cli(["explain", "read", "Config\\.ENV"]);
      expect(stdout).toContain("(~\\.pi\\agent\\extensions\\pi-permission-system\\config.json:");
      expect(stdout).toContain("Decision: deny");
      expect(stderr).toBe("");
    });

    test("check folds paths, but not commands, MCP names or skills", async () => {
      setRules({
        read: { "src/*": "allow" },
        bash: { "git *": "allow" },
        mcp: { exa: "allow" },
        skill: { pdf: "allow" },
      });
      const cases = [
        ["read", "SRC\\a.ts", "allow"],
        ["read", "lib\\a.ts", "ask"],
        ["bash", "git status", "allow"],
        ["bash", "GIT status", "ask"],
        ["mcp", "exa:search", "allow"],
        ["mcp", "EXA:search", "ask"],
        ["skill", "pdf", "allow"],
        ["skill", "PDF", "ask"],
      ];
      const input = cases.map(([tool, value]) => `${JSON.stringify({ tool, value })}\r\n`).join("");
      const { stdout } = await machine.cli(["check", "-"], { input });
      expect(stdout.trim().split("\n")).toEqual(cases.map(([, , action]) => action));
    });

    test("reads a config as Windows PowerShell writes it, in UTF-16 with CRLF", async () => {
      const text = '\ufeff{\r\n  "permission": { "*": "allow", "path": { "Übung\\\\*": "deny" } }\r\n}\r\n';
      machine.write(machine.config, Buffer.from(text, "utf16le"));
      expect(await check("read", "übung/a.txt")).toEqual({ ...DENY, stderr: "" });
    });

    test("finds Pi's docs through npm's script on PATH", async () => {
      const bin = `${machine.home}\\AppData\\Roaming\\npm`;
      const args = ["check", "read", `${machine.piDir}\\docs\\sdk.md`];
      setRules({ "*": "allow", external_directory: "deny" });
      machine.write(`${bin}\\pi`, "#!/bin/sh\n");
      expect(await machine.cli(args)).toMatchObject(DENY);
      expect(await machine.cli(args, { env: { WINEPATH: bin } })).toMatchObject(ALLOW);
    });

    test("takes the project's name with a trailing dot for another folder, as Node does", async () => {
      setRules({ "*": "allow", external_directory: "deny" });
      expect(await check("write", "..\\Shop\\a.txt")).toMatchObject(ALLOW);
      expect(await check("write", "..\\Shop.\\a.txt")).toMatchObject(DENY);
    });

    test("follows a trust decision saved for the folder in another case", async () => {
      setRules({ "*": "ask" });
      machine.write(".pi\\extensions\\pi-permission-system\\config.json", { permission: { bash: { make: "allow" } } });
      expect(await check("bash", "make")).toMatchObject(ASK);
      machine.write(`${machine.agentDir}\\trust.json`, { [machine.cwd.toUpperCase()]: true });
      expect(await check("bash", "make")).toMatchObject(ALLOW);
    });

    test("follows an approval saved for the folder in another case", async () => {
      const saveFor = (folder: string) =>
        machine.write(`${machine.policyDir}\\approvals.json`, {
          version: 1,
          projects: { [folder.toLowerCase()]: [{ surface: "bash", pattern: "make" }] },
        });
      setRules({ "*": "ask" });
      saveFor(`${machine.cwd}2`);
      expect(await check("bash", "make")).toMatchObject(ASK);
      saveFor(machine.cwd);
      expect(await check("bash", "make")).toMatchObject(ALLOW);
    });
  });
});
