// What every part of a Pi session may need: where it is, and a way to tell the user.
import type { ExtensionContext } from "@earendil-works/pi-coding-agent";
import type { PiFiles } from "../../agents/pi/files.js";
import type { Machine } from "../../paths/disk.js";
import type { Host } from "../host.js";
import type { Notices } from "./notices.js";

export type SessionBase = {
  id: string;
  host: Host;
  machine: Machine;
  files: PiFiles;
  /** Pi makes a new context for each event. This is the latest. */
  ctx: ExtensionContext;
  /** Aborted when the session ends. */
  ended: AbortSignal;
  notices: Notices;
  /** A path as it is shown to people, such as `~/.pi/agent`. */
  shortPath(path: string): string;
};
