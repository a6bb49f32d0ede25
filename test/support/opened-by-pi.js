// Runs one Pi's own file tools, and prints the path that each call opened, or null if the call failed.
// Its arguments are Pi's folder and a JSON file of calls. Each file and folder tells its own number: see path-readings.ts.
import { lstatSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";

const [piDir, file] = process.argv.slice(2);
const pi = await import(pathToFileURL(join(piDir, "dist/index.js")));
const { calls, numbered } = JSON.parse(readFileSync(file, "utf8"));
const cwd = process.cwd();

const run = (tool, input) => tool.execute("id", input);
const toldBy = ({ content }, pattern) => numbered[pattern.exec(content[0].text)?.[1]];

const TOOLS = {
  read: async (path) => toldBy(await run(pi.createReadTool(cwd), { path }), /^file-(\d+)/),
  grep: async (path) => toldBy(await run(pi.createGrepTool(cwd), { path, pattern: "file-" }), /file-(\d+)/),
  ls: async (path) => toldBy(await run(pi.createLsTool(cwd), { path }), /^folder-(\d+)$/m),
  async find(path) {
    // Without fd, since old Pi gives it an option that Debian 12's rejects.
    const exists = (absolute) => lstatSync(absolute, { throwIfNoEntry: false }) !== undefined;
    const glob = (_, folder) => readdirSync(folder).map((name) => join(folder, name));
    const tool = pi.createFindTool(cwd, { operations: { exists, glob } });
    return toldBy(await run(tool, { path, pattern: "*" }), /^folder-(\d+)$/m);
  },
  async edit(path) {
    const { details } = await run(pi.createEditTool(cwd), { path, edits: [{ oldText: "old", newText: "new" }] });
    const [, number] = /file-(\d+)/.exec(details.diff);
    writeFileSync(numbered[number], `file-${number} old\n`);
    return numbered[number];
  },
  async write(path) {
    let written;
    const writeFile = async (absolute) => {
      written = absolute;
    };
    await run(pi.createWriteTool(cwd, { operations: { mkdir: async () => {}, writeFile } }), { path, content: "" });
    return written;
  },
};

const opened = [];
for (const { tool, path } of calls) opened.push(await TOOLS[tool](path).catch(() => null));
console.log(JSON.stringify({ version: pi.VERSION, opened }));
