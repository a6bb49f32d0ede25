// What a way of confining commands has to offer. `sandbox.ts` chooses one.
import type { SandboxSettings } from "../config/settings.js";
import type { Machine } from "../paths/disk.js";
import type { Access } from "../policy/access/accesses.js";
import type { Profile } from "../policy/profile/types.js";
import type { NetworkOptions } from "./network/network.js";

/** What to run: a script, or a program with its arguments and more variables, as bytes. */
export type Job = { script: string; shell?: string } | { words: readonly Buffer[]; variables?: readonly Buffer[] };

/** What a command has to be held to. If this throws, it does not run, and prints the message. */
export type Terms = () => { profile: Profile; settings: SandboxSettings };

export type Launch = {
  /** A line for any POSIX shell. It replaces that shell with the confined command. */
  command: string;
  /** To be called once, when it has run. `refusedSettings` is there if a change to git's settings was not made. */
  finish(): Promise<{ refusedSettings?: string[] }>;
};

export type GuardOptions = {
  /** Whether we made this path ourselves, as for a rule that the user saves. */
  isOurs(path: string): boolean;
  /** Is told why the commands were stopped. */
  onStop(message: string): void;
};

/** Where one sandbox runs. Both folders are to go when it ends, even if our own process is killed. */
export type Site = GuardOptions &
  NetworkOptions & {
    machine: Machine;
    settings: SandboxSettings;
    /** The project's real path. */
    cwd: string;
    /** For the back end's own files. No confined command can write there. */
    folder: string;
    scratch: string;
  };

export type Running = {
  /** One that has died runs nothing more. Close it, and open another. */
  isAlive(): boolean;
  /** `terms` is called when the command starts. */
  launch(job: Job, terms: Terms): Launch;
  /** Acts now on what the running commands may not do. Says whether it had to stop them. */
  checkGuards(): boolean;
  /** Until the result is called, what commands have left running cannot be blamed for a change to the project. */
  pause(): () => void;
  /** One line for each host that was refused since this `Date.now()`, with the rule that would allow it. */
  refusalsSince(time: number): string[];
  close(): Promise<void>;
};

/** Adds to a call's profile what the back end does not enforce, and why it cannot confine or run the call. */
export type Fit = (profile: Profile, accesses: readonly Access[]) => Profile;

/** Making one throws `Unavailable` where it cannot run. */
export type Backend = {
  bash: string;
  /** Whether programs of its own stay between the caller and a command, and have to outlast a signal. */
  staysBetween: boolean;
  /** Whether a command's `localhost` is the host's. */
  sharesLoopback: boolean;
  fit: Fit;
  start(site: Site): Promise<Running>;
};
