// The way into this folder: the back end for Linux.
import type { Machine } from "../../paths/disk.js";
import type { Backend, Running, Site } from "../backend.js";
import { ownVariables } from "../commands.js";
import { mountable } from "../mounts.js";
import { type Network, openNetwork } from "../network/network.js";
import { variablesFor } from "../network/variables.js";
import { type Guards, keepGuards } from "./guards.js";
import { startHolder } from "./holder.js";
import { type Launcher, prepareLaunch } from "./launch.js";
import { findPrograms, type Programs } from "./programs.js";
import { listenForStarts, type Starts } from "./starts.js";

async function start(programs: Programs, site: Site): Promise<Running> {
  const { machine, folder, scratch, cwd } = site;
  const holder = await startHolder(programs, [folder, scratch]);
  let network: Network | undefined;
  let starts: Starts | undefined;
  let guards: Guards | undefined;

  async function close(): Promise<void> {
    await Promise.all([holder.close(), network?.close()]);
    guards?.close();
    starts?.close();
  }

  try {
    starts = listenForStarts(programs, folder);
    guards = keepGuards(holder, programs, site);
    network = await openNetwork(holder, site);
    const { port, sharePorts, refusalsSince, isAlive } = network;
    const env = { ...ownVariables(scratch), ...variablesFor(port, { home: machine.home, scratch }, process.env) };
    const launcher: Launcher = { machine, programs, holder, starts, guards, folder, cwd, env };
    await sharePorts(site.settings.ports);
    return {
      isAlive: () => holder.isAlive() && isAlive(),
      launch: (job, terms) =>
        prepareLaunch(launcher, job, () => {
          const now = terms();
          void sharePorts(now.settings.ports);
          return now;
        }),
      checkGuards: guards.check,
      pause: guards.pause,
      refusalsSince,
      close,
    };
  } catch (error) {
    await close();
    throw error;
  }
}

export function bubblewrapOn(machine: Machine): Backend {
  const programs = findPrograms(machine);
  return {
    bash: programs.bash,
    staysBetween: true,
    sharesLoopback: false,
    fit: mountable,
    start: (site) => start(programs, site),
  };
}
