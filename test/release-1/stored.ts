import { readFileSync } from "node:fs";
import { type Workspace, workspace } from "../support/workspace.js";

export const stored = (name: string): string => readFileSync(new URL(`./stored/${name}`, import.meta.url), "utf8");

/** The approvals, with their project moved to the scratch folder. */
export const storedApprovals = ({ cwd }: Workspace): string =>
  stored("approvals.json").replace('"/home/u/app"', JSON.stringify(cwd));

/** A scratch project whose global config is the one that `pi-permit init` wrote. */
export function withStoredConfig(): Workspace {
  const space = workspace();
  space.write(space.globalConfig, stored("config.json"));
  return space;
}
