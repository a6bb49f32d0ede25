import { execFileSync, spawnSync } from "node:child_process";
import { join, resolve } from "node:path";
import { environmentOf, inScratch, plantTree, type Scratch, write } from "../harness/scratch.js";
import { atMost, type Ratios, type Section, Skipped } from "../harness/section.js";
import { median, millisecondsOf } from "../harness/statistics.js";

const [FILES, WARM_UP, ROUNDS] = [2000, 10, 41];

const CLI = resolve("dist/cli.js");
const CONTENDERS = {
  own: [CLI, "hook", "claude"],
  peer: [resolve("bench/node_modules/cc-safety-net/dist/bin/cc-safety-net.js"), "hook", "--coding-cli"],
  bare: ["-e", "0"],
};
type Contender = keyof typeof CONTENDERS;

type Case = {
  name: string;
  event(cwd: string): object;
  /** What a contender's answer must hold, which shows that it did the work. Without one, it must say nothing. */
  answers: Partial<Record<Contender, string>>;
  /** The peer has no masks and no undo, so it has no hook after a call and takes no snapshot. */
  peerDoes: "the same" | "less" | "nothing";
};

const bash = (command: string): object => ({ tool_name: "Bash", tool_input: { command } });
const [ALLOW, DENY] = ['"permissionDecision":"allow"', '"permissionDecision":"deny"'];
const SECRET = "made-up-8Zq4Lw7Xv2Nc9Rt5";

const CASES: Case[] = [
  { name: "a read-only command", event: () => bash("git status && ls"), answers: { own: ALLOW }, peerDoes: "the same" },
  {
    name: "a Read",
    event: (cwd) => ({ tool_name: "Read", tool_input: { file_path: join(cwd, "README.md") } }),
    answers: {},
    peerDoes: "the same",
  },
  { name: "a denied command", event: () => bash("cat .env"), answers: { own: DENY, peer: DENY }, peerDoes: "the same" },
  { name: "a changing command", event: () => bash("touch notes.txt"), answers: {}, peerDoes: "less" },
  {
    name: "a result with a secret",
    event: () => ({
      ...bash("git log"),
      hook_event_name: "PostToolUse",
      tool_response: { stdout: `${"An ordinary line of output\n".repeat(100)}${SECRET}`, stderr: "" },
    }),
    answers: { own: "[secret:API_KEY]" },
    peerDoes: "nothing",
  },
];

function plantProject(scratch: Scratch, files: number): void {
  const { cwd } = scratch;
  const options = { cwd, env: environmentOf(scratch), stdio: "ignore" } as const;
  plantTree(cwd, files);
  write(join(cwd, "README.md"), "An app\n");
  const commit = ["-c", "user.name=bench", "-c", "user.email=bench@example.com", "commit", "-m", "Begin"];
  for (const args of [["init"], ["add", "."], commit]) execFileSync("git", args, options);
  write(join(cwd, ".env"), `API_KEY=${SECRET}\n`);
  execFileSync(process.execPath, [CLI, "init"], options);
}

function timeProcess(scratch: Scratch, contender: Contender, { name, event, answers }: Case, round: number): number {
  const { cwd, home } = scratch;
  const input = JSON.stringify({
    session_id: "bench",
    transcript_path: join(home, "transcript.jsonl"),
    cwd,
    permission_mode: "default",
    hook_event_name: "PreToolUse",
    tool_use_id: `${name} ${round}`,
    ...event(cwd),
  });
  const env = { ...environmentOf(scratch), CLAUDE_PROJECT_DIR: cwd };
  return millisecondsOf(() => {
    const { status, stdout, stderr } = spawnSync(process.execPath, CONTENDERS[contender], { cwd, env, input });
    const answer = answers[contender];
    if (status !== 0 || (answer ? !stdout.includes(answer) : stdout.length > 0) || stdout.includes("systemMessage"))
      throw new Error(`The ${contender} hook gave a wrong answer to ${name}: ${stdout}${stderr}`);
  });
}

export const hook: Section = {
  name: "hook",
  method: "Claude Code's hook as a whole process, under the starter policy, among 2,000 files",
  inReadme: true,
  async measure(quick) {
    if (spawnSync("git", ["--version"]).status !== 0) throw new Skipped("git is not installed.");
    const [files, warmUp, rounds] = quick ? [20, 0, 1] : [FILES, WARM_UP, ROUNDS];
    const runs = CASES.map((each) => ({ ...each, own: [] as number[], peer: [] as number[], bare: [] as number[] }));
    await inScratch((scratch) => {
      plantProject(scratch, files);
      for (let round = -warmUp; round < rounds; round++) {
        // So that each snapshot has something to save.
        write(join(scratch.cwd, "README.md"), `Round ${round}\n`);
        for (const run of runs) {
          for (const contender of ["own", "peer", "bare"] as const) {
            if (contender === "peer" && run.peerDoes === "nothing") continue;
            const ms = timeProcess(scratch, contender, run, round);
            if (round >= 0) run[contender].push(ms);
          }
        }
      }
    });
    const ratios: Ratios = Object.fromEntries(
      runs.filter((run) => run.peerDoes === "the same").map((run) => [run.name, median(run.own) / median(run.peer)]),
    );
    return {
      figures: runs.map(({ name, own, peer, bare, peerDoes }) => ({
        what: `A hook process for ${name}`,
        ownMs: median(own),
        peer:
          peerDoes === "nothing"
            ? { name: "`node -e 0`", ms: median(bare) }
            : { name: "`cc-safety-net`", ms: median(peer) },
      })),
      targets: [atMost("A hook process, relative to `cc-safety-net`'s", 1, ratios)],
    };
  },
};
