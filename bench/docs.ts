// Writes the figures that matter, and the targets, between their markers in the manual.
import { readFileSync, writeFileSync } from "node:fs";
import { chart } from "./chart.js";
import { type Cell, duration, format, table } from "./markdown.js";
import { commandsOf, preamble, targetTable } from "./report.js";
import { costOf, type Results, startOf } from "./results.js";

function row(what: string, ownMs: number | undefined, peer: string, peerMs: number | undefined): Cell[][] {
  return ownMs && peerMs ? [[what, duration(ownMs), `${peer}: ${duration(peerMs)}`]] : [];
}

/** What a user of Pi waits for. */
function inPi(results: Results): Cell[][] {
  const start = (extension: "own" | "incumbent"): number => startOf(results, "warm", extension, "waitMs");
  return [
    ...(results.pi ?? []).flatMap(({ rules, ownMs, incumbentMs }) =>
      row(`A chain of four commands in Pi, ${format(rules)} rules`, ownMs, "incumbent", incumbentMs),
    ),
    ...(results.pi ?? [])
      .slice(0, 1)
      .flatMap(({ rules, firstMs, incumbentFirstMs }) =>
        row(`A session's first such call, ${format(rules)} rules`, firstMs, "incumbent", incumbentFirstMs),
      ),
    ...row("Added to Pi's start", start("own"), "incumbent", start("incumbent")),
    ...(results.sandbox ?? []).flatMap(({ project, ownMs, peerMs }) =>
      row(
        `A sandboxed \`true\`, ${project === "small" ? "small project" : "100,000 files"}`,
        ownMs,
        "`sandbox-runtime`",
        peerMs,
      ),
    ),
  ];
}

const afterChange = ({ sandbox = [] }: Results): Cell[][] =>
  sandbox.flatMap(({ project, changedMs, peerMs }) =>
    row(
      `A sandboxed \`true\` after a new file and a saved \`.env\`, ${project}`,
      changedMs,
      "`sandbox-runtime`",
      peerMs,
    ),
  );

function inLibrary(results: Results): Cell[][] {
  const { decide, load, walk, git = [], match } = results;
  const lookup = (name: "engine" | "hyperscan", rules: number): number => costOf(match, "paths", rules, name) / 1e6;
  return [
    ...row(
      `\`decide\`, mean of ${commandsOf(results)}`,
      decide?.own?.meanMs,
      "`cc-safety-net`",
      decide?.safetyNet?.meanMs,
    ),
    ...(load?.sizes ?? [])
      .slice(0, 1)
      .flatMap(({ rules, ownMs, parseMs }) =>
        row(`Loading ${format(rules)} rules and deciding once`, ownMs, "`JSON.parse`", parseMs),
      ),
    ...row("Finding the denied files among 100,000, CPU", walk?.ownMs, "`fd -HI`", walk?.fdMs),
    ...row("The same, as the first walk of a process", walk?.coldMs, "`fd -HI`", walk?.fdMs),
    ...git.flatMap(({ files, asked, real }) =>
      row(`Deciding \`git grep x\`, ${format(files)} files, CPU`, asked.cpuMs, "running it", real.cpuMs),
    ),
    ...[100, 10_000].flatMap((rules) =>
      row(
        `Looking a path up in ${format(rules)} rules`,
        lookup("engine", rules),
        "Hyperscan",
        lookup("hyperscan", rules),
      ),
    ),
  ];
}

function fill(file: string, marker: string, content: string): void {
  const between = new RegExp(`(?<=<!-- ${marker} -->\n).*(?=<!-- end of ${marker} -->)`, "s");
  const page = readFileSync(file, "utf8");
  if (!between.test(page)) throw new Error(`${file} lacks the markers for its ${marker}`);
  writeFileSync(
    file,
    page.replace(between, () => `\n${content}\n\n`),
  );
}

export function updateDocs(results: Results): void {
  const headings = ["What", "pi-permit", "Beside it"];
  const figures = table(headings, [...inPi(results), ...afterChange(results), ...inLibrary(results)]);
  fill("README.md", "figures", table(headings, inPi(results)));
  fill("docs/performance.md", "figures", [figures, ...preamble(results)].join("\n\n"));
  fill("docs/performance.md", "targets", targetTable(results));
  writeFileSync("docs/performance.svg", chart(results.match ?? []));
}
