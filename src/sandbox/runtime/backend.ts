// The way into this folder: the back end for macOS. On Linux the library leaves placeholder files, so there it is for tests.
import { existsSync } from "node:fs";
import { createRequire } from "node:module";
import { delimiter, dirname } from "node:path";
import type { SandboxRuntimeConfig } from "@anthropic-ai/sandbox-runtime";
import { messageOf } from "../../basics/errors.js";
import type { SandboxSettings } from "../../config/settings.js";
import type { Machine } from "../../paths/disk.js";
import type { Gap, Profile } from "../../policy/profile/types.js";
import type { Backend, Fit, Running, Site } from "../backend.js";
import { ownVariables, safeFolders } from "../commands.js";
import { openHostProxy } from "../network/network.js";
import { variablesFor } from "../network/variables.js";
import { Unavailable } from "../unavailable.js";
import { runtimeConfigFor } from "./config.js";
import { trackingRefusal } from "./git.js";
import { type Launcher, prepareLaunch } from "./launch.js";
import { findKeeper, startLibrary } from "./library.js";
import { listenForStarts } from "./starts.js";

type Tools = {
  bash: string;
  path: string;
  keeper: string /** On Linux, it shuts off unix sockets. */;
  filter?: string;
};

const OLDEST_NODE = "22.12";

/** On Linux the library relays this port of the sandbox's loopback to the proxy. */
const RELAY_PORT = 3128;

const NOTHING: Profile = {
  areas: [{ path: "/", access: "read", why: "the system" }],
  ...{ links: [], masks: [], readOnly: [], lent: [], absent: [], notEnforced: [] },
  ...{ repository: undefined, problem: undefined },
};

const OUTLIVES: Gap = {
  why: "a process that leaves its process group stays confined, but is not ended with the sandbox",
  rules: [],
  paths: ["macOS"],
};

function findFilter(keeper: string): string {
  try {
    const manifest = createRequire(keeper).resolve("@anthropic-ai/sandbox-runtime/package.json");
    return `${dirname(manifest)}/vendor/seccomp/${process.arch}/apply-seccomp`;
  } catch {
    throw new Unavailable(
      'On Linux the back end "runtime" is only for tests, and needs @anthropic-ai/sandbox-runtime in node_modules. Set "sandbox.backend" to "auto".',
    );
  }
}

function findTools({ platform, cwd }: Machine): Tools {
  if (platform === "win32") throw new Unavailable("It needs Linux, WSL 2 or macOS.");
  if (process.versions.bun)
    throw new Unavailable("It needs Node, and this program runs on Bun. Install Pi with npm instead.");
  const keeper = findKeeper();
  if (platform === "darwin") {
    if (!existsSync("/usr/bin/sandbox-exec")) throw new Unavailable("/usr/bin/sandbox-exec is missing.");
    return { bash: "/bin/bash", path: "/usr/bin:/bin", keeper };
  }
  const folders = safeFolders(cwd);
  const bash = folders.map((folder) => `${folder}/bash`).find(existsSync);
  if (!bash) throw new Unavailable("bash is not on PATH.");
  return { bash, path: folders.join(delimiter), keeper, filter: findFilter(keeper) };
}

async function start({ bash, path, keeper, filter }: Tools, site: Site): Promise<Running> {
  const { machine, folder, scratch } = site;
  const { platform, home } = machine;
  const [proxy, starts] = await Promise.all([openHostProxy(site), listenForStarts()]);
  const library = startLibrary(keeper, folder, scratch, { PATH: path, HOME: home, TMPDIR: scratch });

  function configFor(profile: Profile, settings: SandboxSettings): SandboxRuntimeConfig {
    const { config } = runtimeConfigFor(profile, { platform, proxyPort: proxy.port, settings, scratch });
    // We give the JVM its proxy ourselves. Without a file that exists here, the library would run npm to look for its agent.
    const common = { ...config, javaAgentJarPath: bash };
    if (!filter) return common;
    const allowRead = [...(config.filesystem.allowRead ?? []), filter];
    return { ...common, filesystem: { ...config.filesystem, allowRead }, seccomp: { applyPath: filter } };
  }

  async function close(): Promise<void> {
    starts.close();
    proxy.close();
    await library.close();
  }

  await library.ask({ kind: "start", config: configFor(NOTHING, site.settings) }).catch(async (error) => {
    await close();
    const isOld = process.versions.node.localeCompare(OLDEST_NODE, "en", { numeric: true }) < 0;
    const cure = isOld ? ` It asks for Node ${OLDEST_NODE} or later.` : "";
    throw new Unavailable(`sandbox-runtime could not start (${messageOf(error)}).${cure}`);
  });
  const isMac = platform === "darwin";
  const env = {
    ...ownVariables(scratch),
    ...variablesFor(isMac ? proxy.port : RELAY_PORT, { home, scratch }, process.env),
  };
  // As the library does: Seatbelt does not take the JVM's IPv6 spelling of 127.0.0.1 for loopback.
  if (isMac) env.JAVA_TOOL_OPTIONS += " -Djava.net.preferIPv4Stack=true";
  const launcher: Launcher = { site, bash, path, library, starts, env, configFor };
  return {
    isAlive: library.isAlive,
    launch: (job, terms) => prepareLaunch(launcher, job, terms),
    // Seatbelt's rules are on names. None lapses when a file is replaced, and no name has to be watched.
    checkGuards: () => false,
    pause: () => () => {},
    refusalsSince: proxy.refusalsSince,
    close,
  };
}

const fitOn =
  ({ platform, cwd }: Machine, settings: SandboxSettings): Fit =>
  (profile, accesses) => {
    const { notEnforced, problem } = runtimeConfigFor(profile, { platform, proxyPort: RELAY_PORT, settings });
    return {
      ...profile,
      notEnforced: [...profile.notEnforced, ...notEnforced, ...(platform === "darwin" ? [OUTLIVES] : [])],
      problem: profile.problem ?? problem,
      refusal: trackingRefusal(profile, accesses, cwd),
    };
  };

export function runtimeOn(machine: Machine, settings: SandboxSettings): Backend {
  const tools = findTools(machine);
  return {
    bash: tools.bash,
    staysBetween: false,
    sharesLoopback: machine.platform === "darwin",
    fit: fitOn(machine, settings),
    start: (site) => start(tools, site),
  };
}
