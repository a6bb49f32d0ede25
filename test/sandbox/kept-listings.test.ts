// A listing that is kept under a watch must be the one that the disk would give. For more cases: CASES=500 SEED=7.
import { execFileSync } from "node:child_process";
import {
  chmodSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { nodeFileSystem } from "../../src/node/file-system.js";
import { accessOf, namesOf } from "../../src/paths/environment.js";
import { watchListings } from "../../src/sandbox/reuse/listings.js";
import { workspace } from "../support/workspace.js";

const { CASES = "25", SEED = "1" } = process.env;

function watching(root: string, folder: string) {
  const real = accessOf(nodeFileSystem);
  let looked: string[] = [];
  const listByKind = (path: string) => {
    looked.push(path);
    return real.listByKind(path);
  };
  const listings = watchListings({ ...real, listByKind }, folder, 1);
  onTestFinished(listings.close);

  /** Every path below the root, and the folders for which the disk was asked. */
  function walk() {
    looked = [];
    const disk = listings.diskNow(root);
    const below = (path: string): string[] => {
      const listing = disk.listByKind(path);
      const names = namesOf(listing).map((name) => `${path}/${name}`);
      return [...names, ...listing.directories.flatMap((name) => below(`${path}/${name}`))];
    };
    const paths = below(root).sort();
    listings.watchMore();
    return { paths, looked };
  }
  const untilWatched = () => vi.waitFor(() => expect(walk().looked).toEqual([]), { timeout: 30_000, interval: 2 });
  return { walk, untilWatched, close: listings.close };
}

const onDisk = (path: string): string[] =>
  readdirSync(path, { withFileTypes: true })
    .flatMap((entry) => [join(path, entry.name), ...(entry.isDirectory() ? onDisk(join(path, entry.name)) : [])])
    .sort();

async function project() {
  const space = workspace();
  for (const path of ["a/b/c/file", "a/file", "d/file"]) space.write(path, "");
  const watch = watching(space.cwd, space.root);
  await watch.untilWatched();
  return { ...space, ...watch };
}

const STEPS = {
  write: (path) => writeFileSync(path, "x"),
  mkdir: (path) => mkdirSync(path, { recursive: true }),
  remove: (path) => rmSync(path, { recursive: true }),
  move: renameSync,
  link: symlinkSync,
  chmod: (path) => chmodSync(path, 0o775),
  swap(path, other) {
    renameSync(path, `${path}.aside`);
    renameSync(other, path);
    renameSync(`${path}.aside`, other);
  },
  remake(path) {
    rmSync(path, { recursive: true });
    mkdirSync(join(path, "a"), { recursive: true });
  },
};

describe.runIf(process.platform === "linux")("watched listings", () => {
  test("are those of the disk at once, after any changes", async () => {
    const path = fc.array(fc.constantFrom("a", "b"), { minLength: 1, maxLength: 3 });
    const step = fc.tuple(fc.constantFrom(...Object.keys(STEPS)), path, path);
    const round = fc.record({ steps: fc.array(step, { maxLength: 4 }), waits: fc.boolean() });
    const { root } = workspace();
    let made = 0;
    async function check(rounds) {
      const tree = join(root, String(made++));
      for (const each of ["a/a/a", "a/b/a", "b/a/b", "b/b"]) mkdirSync(join(tree, each), { recursive: true });
      const { walk, untilWatched, close } = watching(tree, root);
      await untilWatched();
      for (const { steps, waits } of rounds) {
        for (const [name, ...paths] of steps)
          try {
            STEPS[name](...paths.map((names) => join(tree, ...names)));
          } catch {
            // Many random steps name what is not there.
          }
        expect(walk().paths).toEqual(onDisk(tree));
        if (waits) await untilWatched();
      }
      close();
    }
    const rounds = fc.array(round, { minLength: 8, maxLength: 16 });
    await fc.assert(fc.asyncProperty(rounds, check), { numRuns: Number(CASES), seed: Number(SEED) });
  }, 3_000_000);

  test("an edit costs no look, and a new file one", async () => {
    const { walk, write, cwd } = await project();
    // A watcher that is slow to answer costs a look at every folder, so each change is tried until it answers in time.
    const after = (change, looked) =>
      vi.waitFor(() => {
        change();
        expect(walk().looked).toEqual(looked);
      }, 30_000);
    let made = 0;
    await after(() => write("a/b/c/file", "changed"), []);
    await after(() => write(`a/b/${made++}`, ""), [join(cwd, "a/b")]);
  });

  test("follow a project whose parent is replaced", async () => {
    const { walk, write, cwd, home } = await project();
    renameSync(home, `${home}.old`);
    write("a/b/.env", "");
    expect(walk().paths).toEqual(onDisk(cwd));
  });

  test("miss no change in a flood of events, and are watched again after it", async () => {
    const { walk, cwd, untilWatched } = await project();
    const room = Number(readFileSync("/proc/sys/fs/inotify/max_queued_events", "utf8"));
    // While this process is stopped, its queue fills up. The kernel would merge equal events that follow each other.
    const flood = `for ((at = 0; at < ${room}; at++)); do echo >>a/file; echo >>d/file; done`;
    execFileSync("bash", ["-c", `kill -STOP $PPID; ${flood}; touch a/b/c/.env; kill -CONT $PPID; sleep 0.5`], { cwd });
    expect(walk().paths).toEqual(onDisk(cwd));
    await untilWatched();
  });

  test("are not kept on a file system that may change without an event", async () => {
    const { walk } = watching("/proc/sys/fs/inotify", workspace().root);
    for (let round = 0; round < 50; round++) {
      expect(walk().looked).toEqual(["/proc/sys/fs/inotify"]);
      await new Promise((resolve) => setTimeout(resolve, 10));
    }
  });
});
