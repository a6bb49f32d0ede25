// Times `isPathWithinDirectory` beside the same question answered with `relative` of node:path.
import { posix, win32 } from "node:path";
import { isPathWithinDirectory } from "../src/index.js";
import { median } from "./statistics.js";
import { flatten, workload } from "./workloads.js";

export type Containment = { platform: "linux" | "win32"; ownNs: number; nodeNs: number };

const PAIRS_PER_ROUND = 5_000;

export function measureContainment(platform: Containment["platform"], full: boolean): Containment {
  const { relative, isAbsolute, sep } = platform === "win32" ? win32 : posix;
  const { values } = workload("paths", 1000);
  const spell = (path: string): string =>
    (platform === "win32" ? "C:\\" : "/") + path.replace(/^\//, "").replaceAll("/", sep);
  const own: number[] = [];
  const node: number[] = [];
  for (let round = 0; round < (full ? 61 : 21); round++) {
    const paths = values(PAIRS_PER_ROUND);
    const children = flatten(paths.map(spell));
    // Every other parent comes from its own child, and the rest from a neighbour.
    const parents = flatten(paths.map((_, i) => spell((paths[i - (i % 2)] as string).split("/", 4).join("/"))));
    const time = (times: number[], within: (child: string, parent: string) => boolean): string => {
      const start = performance.now();
      const answers = children.map((child, i) => within(child, parents[i] as string));
      times.push(((performance.now() - start) * 1e6) / children.length);
      return answers.join();
    };
    const ours = time(own, (child, parent) => isPathWithinDirectory(child, parent, platform));
    const theirs = time(node, (child, parent) => {
      const path = relative(parent, child);
      return path !== ".." && !path.startsWith(`..${sep}`) && !isAbsolute(path);
    });
    if (ours !== theirs) throw new Error(`The engine and node:path disagree about containment on ${platform}`);
  }
  return { platform, ownNs: median(own), nodeNs: median(node) };
}
