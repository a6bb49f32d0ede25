import { readFileSync } from "node:fs";
import { type Workspace, workspace } from "../support/workspace.js";

export const RELEASES = ["release-1", "release-2"];

export const stored = (release: string, name: string): string =>
  readFileSync(new URL(`./${release}/${name}`, import.meta.url), "utf8");

/** The approvals, with their project moved to the scratch folder. */
export const storedApprovals = (release: string, { cwd }: Workspace): string =>
  stored(release, "approvals.json").replace('"/home/u/app"', JSON.stringify(cwd));

/** A scratch project whose global config is the one that `pi-permit init` wrote. */
export function withStoredConfig(release: string): Workspace {
  const space = workspace();
  space.write(space.globalConfig, stored(release, "config.json"));
  return space;
}
