// The machine itself: its processes, services, devices and network settings.
import type { Family } from "../../spec.js";
import { DEVICES } from "./devices.js";
import { INTERFACES } from "./interfaces.js";
import { PROCESSES } from "./processes.js";
import { SERVICES } from "./services.js";

export const SYSTEM: Family = { ...PROCESSES, ...SERVICES, ...DEVICES, ...INTERFACES };
