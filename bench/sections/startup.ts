import { spawnSync } from "node:child_process";
import { join } from "node:path";
import { EXTENSIONS, findPi, readSpans, withStopwatch } from "../harness/pi.js";
import { environmentOf, inScratch, type Scratch, write } from "../harness/scratch.js";
import { atMost, type Section } from "../harness/section.js";
import { median } from "../harness/statistics.js";

const ROUNDS = 9;

/** Pi starts in RPC mode, lists its commands and exits. */
function timeStart(scratch: Scratch, extension: string): number {
  const { node, cli } = findPi();
  const args = [cli, "--mode", "rpc", "--no-session", ...withStopwatch(scratch, extension)];
  const { stdout, stderr } = spawnSync(node, args, {
    cwd: scratch.cwd,
    env: { ...environmentOf(scratch), NODE_COMPILE_CACHE: join(scratch.tmp, "v8") },
    input: '{"type":"get_commands"}\n',
    encoding: "utf8",
  });
  if (!stdout.includes('"permission-system"')) throw new Error(`Pi did not load ${extension}: ${stderr}`);
  const { load, session_start } = readSpans(stderr);
  return [...load, ...session_start].reduce((sum, span) => sum + span);
}

export const startup: Section = {
  name: "startup",
  method: "A real Pi's wait for the extension to load and to open its session, with warm caches",
  inReadme: true,
  measure: (quick) =>
    inScratch((scratch) => {
      write(scratch.config, '{"permission": {"*": "ask", "bash": {"git *": "allow"}}}');
      const round = (): Record<"own" | "incumbent", number> => ({
        own: timeStart(scratch, EXTENSIONS.own),
        incumbent: timeStart(scratch, EXTENSIONS.incumbent),
      });
      // The first start fills the caches.
      if (!quick) round();
      const rounds = Array.from({ length: quick ? 1 : ROUNDS }, round);
      const [ownMs, ms] = [median(rounds.map(({ own }) => own)), median(rounds.map(({ incumbent }) => incumbent))];
      return {
        figures: [{ what: "Added to Pi's start", ownMs, peer: { name: "incumbent", ms } }],
        targets: [atMost("Added to Pi's start, relative to the incumbent", 0.2, { warm: ownMs / ms })],
      };
    }),
};
