// The first decisions of a process load the table of programs, compile the rules, and run code that V8 has not yet
// compiled. Making some while the model thinks takes that off the user's first calls. Their results are dropped.
import { setTimeout } from "node:timers/promises";
import { callFor } from "../config/surfaces.js";
import type { Snapshots } from "../gate/snapshots.js";
import type { Session } from "./session/session.js";

/** None walks a directory, which could take long in a large project. */
const CALLS = [
  callFor("bash", "git log --oneline -5 && git diff HEAD -- README.md | head -40"),
  callFor("read", "README.md"),
  callFor("bash", "cd src && ls -la; cat ../package.json | grep -i name"),
  callFor("bash", 'npm test 2>&1 | tail -n 20 > "$TMPDIR/test.log"'),
  callFor("edit", "src/index.ts"),
  callFor("bash", "sed -n '1,20p' README.md | wc -l || echo 'not found'"),
];

const ROUNDS = 3;
/** Lets the request to the model go out first. */
const DELAY_MS = 20;
/** Rules can make a decision slow, and then it is not worth repeating. */
const MOST_MS = 1000;

export async function warmUp(session: Session, snapshots: Snapshots): Promise<void> {
  const pause = { ref: false, signal: session.ended };
  await setTimeout(DELAY_MS, undefined, pause);
  snapshots.warmUp(session.policy.current());
  // The first search for secrets lists the whole project.
  session.masks.now(session.policy.current())("");
  const end = performance.now() + MOST_MS;
  for (let round = 0; round < ROUNDS && performance.now() < end; round++) {
    for (const call of CALLS) session.policy.current().decide(call);
    await setTimeout(1, undefined, pause);
  }
}
