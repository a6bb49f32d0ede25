// The fields that hold the pretend machine.
import type { Machine } from "../paths/disk.js";
import { oneLine } from "../report/printable.js";
import type { Desk } from "./desk.js";
import { readDisk } from "./disk.js";
import { byId, counted, field, fill, setValue, showSummary } from "./dom.js";
import { machineOf } from "./machine.js";
import { PLATFORMS, type Setup } from "./setup.js";

const DIRECTORIES = ["home", "cwd"] as const;

export function bindMachine({ draft, change }: Desk): void {
  for (const platform of PLATFORMS) byId(platform).onchange = () => change({ platform });
  byId("disk").oninput = () => change({ disk: field("disk").value });
  for (const name of DIRECTORIES) {
    byId(name).oninput = () => {
      const { setup } = draft();
      change({ machines: { ...setup.machines, [setup.platform]: { ...machineOf(setup), [name]: field(name).value } } });
    };
  }
}

/** `machine` is missing while a directory is not absolute. */
export function showMachine(setup: Setup, machine: Machine | undefined): void {
  const { platform, disk, options } = setup;
  const directories = machineOf(setup);
  field(platform).checked = true;
  for (const name of DIRECTORIES) setValue(name, directories[name]);
  setValue("disk", disk);
  const faults = machine ? readDisk(disk, machine).faults : [];
  fill(byId("disk-faults"), faults.slice(0, 5).join(" "));
  if (faults.length > 0) showSummary("machine", `${counted(faults.length, "line")} left out`, "ask");
  else showSummary("machine", oneLine(directories.cwd));
  const carried = [
    options.approvals?.length && counted(options.approvals.length, "approval"),
    options.skills?.length && counted(options.skills.length, "skill"),
  ].filter(Boolean);
  fill(byId("carried"), carried.length > 0 && `From Pi, and in force here: ${carried.join(", ")}.`);
}
