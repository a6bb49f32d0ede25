// Processes, services, disks and the system's packages.
import { type Command, each, type Family } from "../spec.js";

export const SYSTEM: Family = {
  ...each<Command>(["ps", "pgrep"], { operands: ["text"] }),
  ...each<Command>(["kill", "pkill"], { operands: ["text"], approval: "exact" }),
  ...each<Command>(["killall", "mkfs mkfs.*"], { approval: "exact" }),
  ...each<Command>(["systemctl", "service"], { approval: 1 }),
};
