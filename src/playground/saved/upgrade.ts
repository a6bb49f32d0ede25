// Reads a setup that this or an earlier version of the page has stored.
import { isRecord } from "../../basics/records.js";
import { isSetup, type Setup, VERSION } from "../setup.js";

/**
 * Version 1 had a pretend disk for each platform. The one in use becomes the disk, so the call gets the same answer,
 * and the lines of the others follow as comments.
 */
function fromVersion1(setup: unknown): unknown {
  if (!isRecord(setup) || !isRecord(setup.machines)) return undefined;
  const machines: Record<string, unknown> = {};
  const lines: string[] = [];
  for (const [platform, machine] of Object.entries(setup.machines)) {
    if (!isRecord(machine) || typeof machine.disk !== "string") return undefined;
    const { disk, ...directories } = machine;
    machines[platform] = directories;
    if (platform === setup.platform) lines.unshift(disk);
    else lines.push(...disk.split("\n").map((line) => line && `# ${platform}: ${line}`));
  }
  return { ...setup, machines, disk: lines.filter(Boolean).join("\n") };
}

/** Undefined if it is damaged, or of a version that is not known. */
export function upgraded(version: unknown, stored: unknown): Setup | undefined {
  const setup = version === 1 ? fromVersion1(stored) : version === VERSION && stored;
  return isSetup(setup) ? setup : undefined;
}
