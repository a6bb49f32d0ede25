// A lock between processes: a folder, which holds one claim with a name of its own.
//
// Several waiters may find the same lock stale, and one may act on that only after another has locked again. That does
// no harm here: a claim is removed by its name, which is never used twice, and a folder only while it is empty.
import { createHash, randomUUID } from "node:crypto";
import {
  existsSync,
  lstatSync,
  mkdirSync,
  readdirSync,
  readlinkSync,
  rmdirSync,
  rmSync,
  utimes,
  writeFileSync,
} from "node:fs";
import { hostname } from "node:os";
import { dirname, join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { codeOf } from "../basics/errors.js";

const STALE_MS = 5000;
const PATIENCE_MS = 3 * STALE_MS;

/** What another process can cause by getting there first. Windows says `EPERM` of a folder that is being removed. */
const OVERTAKEN = ["EEXIST", "ENOENT", "ENOTEMPTY", "EPERM", "EBUSY"];

class LockLost extends Error {}

/** False if another process got in the way. */
function attempt(step: () => unknown): boolean {
  try {
    return step() !== false;
  } catch (error) {
    if (OVERTAKEN.includes(codeOf(error))) return false;
    throw error;
  }
}

/** A time in the future counts too, since the clock may have been set back. */
const isStale = (path: string): boolean => Math.abs(Date.now() - lstatSync(path).mtimeMs) > STALE_MS;

/** A process's number means something only on its own machine, and in its own container. */
function placeOfProcess(): string {
  const namespace = existsSync("/proc/self/ns/pid") ? readlinkSync("/proc/self/ns/pid") : "";
  return createHash("sha256").update(`${hostname()} ${namespace}`).digest("hex").slice(0, 16);
}

let place: string | undefined;
const here = (): string => (place ??= placeOfProcess());

/** Names a process of this machine and container, for `hasDied`. */
export const markOf = (pid: number): string => `${here()}_${pid}`;

/** Takes a mark, or a claim, which starts with one. False where it cannot be told. */
export function hasDied(mark: string): boolean {
  const [where, pid] = mark.split("_");
  try {
    return where === here() && !process.kill(Number(pid), 0);
  } catch (error) {
    return codeOf(error) === "ESRCH";
  }
}

function clearIfStale(folder: string): void {
  const claims = readdirSync(folder);
  if (!claims.some(hasDied) && !isStale(folder)) return;
  for (const claim of claims) if (hasDied(claim) || isStale(join(folder, claim))) rmSync(join(folder, claim));
  rmdirSync(folder);
}

function release(claim: string): void {
  rmSync(claim, { force: true });
  attempt(() => rmdirSync(dirname(claim)));
}

/** Gives the claim, or undefined if another process has the lock. */
function take(folder: string): string | undefined {
  const claim = join(folder, `${markOf(process.pid)}_${randomUUID()}`);
  attempt(() => clearIfStale(folder));
  if (!attempt(() => mkdirSync(folder))) return undefined;
  let isTaken = false;
  try {
    // While it was empty, the folder may have been removed and made anew. Of two claims, the later sees the earlier.
    isTaken = attempt(() => writeFileSync(claim, "")) && attempt(() => readdirSync(folder).length === 1);
  } finally {
    if (!isTaken) release(claim);
  }
  return isTaken ? claim : undefined;
}

/** Runs a short `work` under the lock on `path`, or not at all if another process holds that. */
export function ifUnlocked(path: string, work: () => void): void {
  const claim = take(`${path}.lock`);
  if (!claim) return;
  try {
    work();
  } finally {
    release(claim);
  }
}

/**
 * Runs `work` while no other process holds the lock on `path`. One that stalls, as on a laptop that sleeps, may lose
 * the lock, so `work` calls `confirm` just before it changes anything. If the lock is lost by then, it is run again.
 */
export async function withLock<Result>(
  path: string,
  work: (confirm: () => void) => Result | Promise<Result>,
): Promise<Result> {
  const folder = `${path}.lock`;
  for (let waited = 0; waited < PATIENCE_MS; ) {
    const claim = take(folder);
    if (claim) {
      // Work that takes long keeps its claim fresh. If that fails, `confirm` tells.
      const renewal = setInterval(() => utimes(claim, new Date(), new Date(), () => {}), STALE_MS / 5).unref();
      try {
        return await work(() => {
          if (!existsSync(claim)) throw new LockLost();
        });
      } catch (error) {
        if (!(error instanceof LockLost)) throw error;
      } finally {
        clearInterval(renewal);
        release(claim);
      }
    }
    const pause = 10 + Math.random() * 40;
    waited += pause;
    await sleep(pause);
  }
  throw new Error(`the lock ${folder} could not be taken`);
}
