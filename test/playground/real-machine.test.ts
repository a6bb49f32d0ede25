// The page's answers against what really happens, on a real copy of the pretend disk.
import { execFile, spawnSync } from "node:child_process";
import { once } from "node:events";
import { lstatSync, mkdirSync, readdirSync, readFileSync, readlinkSync, symlinkSync } from "node:fs";
import { createServer } from "node:http";
import { dirname, join, resolve } from "node:path";
import { promisify } from "node:util";
import { expect, onTestFinished, test } from "vitest";
import { cli } from "../support/cli.js";
import { madeUp } from "../support/made-up.js";
import { describeWith } from "../support/programs.js";
import { ROOT, type Workspace, workspace } from "../support/workspace.js";
import { eventually, useChromium } from "./browser.js";

const DISK = [
  "a.txt",
  ".hidden",
  "src/b.txt",
  "~/notes.txt",
  "~/lib/c.txt",
  "note -> ~/notes.txt",
  "again -> note",
  "lib -> ~/lib",
  "src/up -> ../a.txt",
];

/** Each file holds its own name, as the page shows it, between marks. */
function realCopy(lines: readonly string[]) {
  const space = workspace();
  const expand = (path: string) => path.replace(/^~/, space.home);
  const short = (path: string) => resolve(space.cwd, expand(path)).replace(space.home, "~");
  const files = lines.filter((line) => !line.includes(" -> "));
  for (const file of files) space.write(expand(file), `<<${short(file)}>>\n`);
  for (const [link, target] of lines.map((line) => line.split(" -> ")).filter((parts) => parts.length === 2)) {
    mkdirSync(dirname(join(space.cwd, link)), { recursive: true });
    symlinkSync(expand(target), join(space.cwd, link));
  }
  return { space, expand, files: files.map(short) };
}

const namesIn = (output: string) => [...new Set([...output.matchAll(/<<(.+?)>>/g)].map(([, name]) => name))].sort();

const envOf = ({ home }: Workspace) => ({ PATH: process.env.PATH, HOME: home });

const bash = (space: Workspace, command: string) =>
  spawnSync("bash", ["-c", command], { cwd: space.cwd, env: envOf(space), encoding: "utf8", stdio: ["ignore"] }).stdout;

async function confined(space: Workspace, script: string) {
  const words = [join(ROOT, "dist", "cli.js"), "sandbox", "run", "--", "bash", "-c", `${script}; true`];
  return (await promisify(execFile)(process.execPath, words, { cwd: space.cwd, env: envOf(space) })).stdout;
}

/** What each file holds, and where each link leads. */
function stateOf(home: string, folder = home): [string, string][] {
  return readdirSync(folder).flatMap((name) => {
    const path = join(folder, name);
    const stats = lstatSync(path);
    if (stats.isDirectory()) return stateOf(home, path);
    return [[path.replace(home, "~"), stats.isFile() ? readFileSync(path, "utf8") : `-> ${readlinkSync(path)}`]];
  });
}

describeWith(["chromium", "bash", "rg", "bwrap", "curl"], "the page and a real machine", () => {
  const { revisit } = useChromium();

  async function pageLike(space: Workspace, disk: readonly string[], config: object) {
    const tab = await revisit();
    const { page, unfold, write } = tab;
    space.write(space.globalConfig, config);
    await write(config);
    await unfold("machine");
    await page.getByLabel("Home").fill(space.home);
    await page.getByLabel("Working directory").fill(space.cwd);
    await page.getByLabel("Pretend files").fill(disk.join("\n"));
    async function reached(command: string, how: RegExp) {
      await tab.decide(command);
      const rows = await page
        .locator("#reached li")
        .evaluateAll((items) => items.map((item) => [...item.children].map((part) => part.textContent)));
      return [...new Set(rows.filter(([, said]) => how.test(said)).map(([name]) => name))].sort();
    }
    /** The entries under a heading of the Sandbox card. */
    async function listed(heading: string) {
      await eventually(() => tab.text("#profile")).toContain("The network:");
      const lines = await page
        .locator("#profile p")
        .evaluateAll((all) => all.map((each) => [each.className, each.textContent]));
      const start = lines.findIndex(([kind, text]) => kind === "heading" && text.startsWith(heading));
      const end = lines.findIndex(([kind], at) => at > start && kind === "heading");
      return start < 0 ? [] : lines.slice(start + 1, end).flatMap(([, text]) => text.replace(/ \(.*/, "").split(", "));
    }
    return { ...tab, reached, listed };
  }

  test("Reaches lists the files that a program reads, and no others", async () => {
    const { space, expand } = realCopy(DISK);
    const { reached } = await pageLike(space, DISK, { permission: { "*": "allow" } });
    const isDirectory = (name: string) => lstatSync(expand(name)).isDirectory();
    for (const command of [
      "cat note",
      "cat again src/up",
      "head lib/c.txt",
      "cat < again",
      "cat src/*",
      "ls -l note; test -f again; cat a.txt",
      "grep -r . .",
      "grep -R . .",
      "grep -r . lib note",
      "rg . .",
      "rg -L --hidden . .",
      "find . -type f -exec cat {} +",
      "find src | xargs cat",
      "find -L . -type f -exec cat {} +",
      "tar cf - .",
      "tar chf - .",
    ]) {
      const said = (await reached(command, /^reads/)).filter((name) => name !== "…" && !isDirectory(name));
      expect.soft(said, command).toEqual(namesIn(bash(space, command)));
    }
  });

  test("Reaches lists the files and links that a program changes, and no others", async () => {
    const { reached } = await pageLike(realCopy(DISK).space, DISK, { permission: { "*": "allow" } });
    for (const command of [
      "echo x > note",
      "echo x >> again",
      "echo x | tee lib/new.txt",
      "cp a.txt note",
      "rm note",
      "rm lib/c.txt",
      "rm -r src",
      "rm -r lib",
      "mv note moved",
      "mv a.txt note",
      "ln -sf a.txt note",
      "sed -i s/notes/x/ note",
    ]) {
      const { space, expand } = realCopy(DISK);
      const isNoFolder = (name: string) => !lstatSync(expand(name), { throwIfNoEntry: false })?.isDirectory();
      const said = (await reached(command, /^(writes|removes|changes)/)).filter(isNoFolder);
      const possible = await reached(command, /may change/);
      const before = new Map(stateOf(space.home));
      bash(space, command);
      const after = new Map(stateOf(space.home));
      const names = new Set([...before.keys(), ...after.keys()]);
      const changed = [...names].filter((name) => before.get(name) !== after.get(name)).sort();
      expect.soft([...said, ...possible.filter((name) => changed.includes(name))].sort(), command).toEqual(changed);
    }
  });

  test("the Sandbox card and Reaches tell which files a confined command can read and write", async () => {
    const disk = [...DISK, ".env", "lent.env", "vault/key.txt", "fixed.txt", "~/out/d.txt", "~/.ssh/id_rsa"];
    const { space, expand, files } = realCopy(disk);
    const { listed, reached, unfold } = await pageLike(space, disk, {
      extends: ["starter"],
      sandbox: { enabled: true },
      secrets: { lend: ["lent.env"] },
      permission: {
        path: { "vault/*": "deny" },
        path_write: { "fixed.txt": "deny" },
        external_directory: { "~/out/*": "allow" },
        external_directory_read: { "~/lib/*": "allow" },
      },
    });
    const search = "grep -r --exclude=lent.env . .";
    const said = (await reached(search, /^reads/)).filter((name) => name !== "~/app");
    expect(said).toEqual(namesIn(await confined(space, search)));
    expect(await reached(search, /^cannot open/)).toEqual(["~/app/.env", "~/app/vault/key.txt"]);

    await unfold("sandbox");
    const places: [string, string][] = [];
    const headings = { Writable: "rw", Shown: "r", Hidden: "", "Kept read-only": "r", Lent: "r", Masked: "" };
    for (const [heading, access] of Object.entries(headings))
      for (const place of await listed(heading)) places.push([place, access]);
    const innermostLast = places.toSorted(([a], [b]) => a.length - b.length);
    const byCard = files.map((file) => innermostLast.findLast(([place]) => `${file}/`.startsWith(`${place}/`))?.[1]);
    const before = new Map(stateOf(space.home));
    const read = namesIn(await confined(space, files.map((file) => `cat ${file}; echo x >> ${file}`).join("; ")));
    const isWritten = (file: string) => readFileSync(expand(file), "utf8") !== before.get(file);
    const real = files.map((file) => (read.includes(file) ? "r" : "") + (isWritten(file) ? "w" : ""));
    expect(files.map((file, at) => `${file} ${byCard[at]}`)).toEqual(files.map((file, at) => `${file} ${real[at]}`));
    expect(new Set(real)).toEqual(new Set(["", "r", "rw"]));
  });

  test("the notes and the Sandbox card tell what becomes of a confined command's connections", async () => {
    // The proxy is not used for 127.0.0.1, which is the sandbox's own, but is for the rest of the loopback.
    const hosts = [];
    for (const last of [2, 3, 4, 1, 1]) {
      const server = createServer((_, response) => response.end("served"));
      onTestFinished(() => void server.close());
      await once(server.listen(0, `127.0.0.${last}`), "listening");
      hosts.push(`127.0.0.${last}:${server.address().port}`);
    }
    const sandbox = { enabled: true, ports: [Number(hosts[3].split(":")[1])] };
    const kindOf = (text: string, kinds: Record<string, RegExp>) =>
      Object.keys(kinds).find((kind) => kinds[kind].test(text));
    const { space } = realCopy([]);
    const { write, use, decide, text, listed, unfold } = await pageLike(space, [], {});
    await unfold("sandbox");
    for (const [network, expected, card] of [
      [
        { [hosts[0]]: "allow", "127.0.0.3": "deny" },
        "served refused asks served own",
        [[hosts[0]], ["every other host"], ["127.0.0.3"]],
      ],
      [
        { "*": "allow", "127.0.0.3": "ask" },
        "refused asks refused served own",
        [["every other host"], ["127.0.0.3"], []],
      ],
      [
        { "127.0.0.2": "deny", "127.0.0.*": "allow" },
        "served served served served own",
        [["127.0.0.2", "127.0.0.*"], ["every other host"], []],
      ],
    ] as const) {
      const config = { sandbox, permission: { "*": "allow", network } };
      space.write(space.globalConfig, config);
      await write(config);
      const output = await confined(space, hosts.map((host) => `curl -sS http://${host}/ 2>&1; echo @@`).join("; "));
      const real = output
        .split("@@", hosts.length)
        .map((each) =>
          kindOf(each, { served: /served/, asks: /needs approval/, refused: /sandbox refused/, own: /\(7\)/ }),
        );
      expect(real.join(" ")).toBe(expected);
      for (const [tool, start] of [
        ["network", ""],
        ["bash", "curl "],
      ]) {
        await use(tool);
        const said = [];
        for (const host of hosts) {
          const answer = `${await decide(`${start}http://${host}/`)} ${await text("#notes")}`;
          said.push(
            kindOf(answer, { refused: /^Deny|refuses/, asks: /sandbox asks/, own: /of its own/, served: /^Allow/ }),
          );
        }
        expect(said).toEqual(real);
      }
      expect([
        await listed("Hosts that it may"),
        await listed("Hosts that ask"),
        await listed("Hosts that are"),
      ]).toEqual(card);
      const status = cli(space, ["sandbox", "status"]).stdout;
      const networkPart = (all: string) => all.slice(all.indexOf("Hosts that")).replace(/\s+/g, " ").trim();
      expect(networkPart(await text("#profile"))).toBe(networkPart(status));
    }
  });

  test("pasted output is masked as `pi-permit mask` masks it", async () => {
    const make = madeUp(7);
    const [key, shown, open, yaml, toml, json, plain, variable, far] = Array.from({ length: 9 }, () => make("{24}"));
    const contents = {
      ".env": `PAY_KEY=${key}\nDEMO_KEY=${shown}\nPUBLIC_KEY=${open}\nPORT=3000\n`,
      ".env.example": `DEMO_KEY=${shown}\n`,
      "vault/a.yml": `db:\n  password: >-\n    ${yaml}\n`,
      "vault/b.toml": `[x]\ntoken = """\n${toml}"""\n`,
      "~/.aws/c.json": JSON.stringify({ keys: [{ name: "cloud_secret", value: json }] }),
      "plain.txt": `API_KEY=${plain}\n`,
      "~/elsewhere/.env": `FAR_KEY=${far}\n`,
    };
    const { space, expand } = realCopy([]);
    const config = {
      extends: ["starter"],
      permission: { path: { "vault/*": "deny" } },
      secrets: { public: ["PUBLIC_*"] },
    };
    const { page, unfold, text } = await pageLike(space, Object.keys(contents), config);
    await unfold("masks");
    for (const [name, content] of [...Object.entries(contents), ["", `CI_TOKEN=${variable}`]]) {
      if (name) space.write(expand(name), content);
      await page.getByLabel("Secrets in").selectOption({ value: name });
      await page.getByLabel("What it holds").fill(content);
    }
    const output = [
      ...[key, shown, open, yaml, toml, json, plain, variable, far].map((value) => `got\t${value}.`),
      `${btoa(key)} ${key.slice(3, 17)}`,
      ".env:4:PORT=3000",
      make("ghp_{36} https://kim:{14}@example.com/"),
    ].join("\n");
    await page.getByLabel("Paste some output").fill(output);
    const real = cli(space, ["mask"], { input: output, env: { CI_TOKEN: variable } }).stdout;
    expect(await page.locator("#masked").textContent()).toBe(real);
    const left = [key, shown, open, yaml, toml, json, plain, variable, far].filter((value) => real.includes(value));
    expect([left, await text("#masks-summary")]).toEqual([[shown, open, plain, far], "10 masks"]);
  });
});
