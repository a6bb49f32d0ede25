// A line on each of the config's own words, for completions and explanations.
import type { Mode } from "../config/modes.js";
import type { PresetName } from "../config/presets.js";
import type { Effect, Group } from "../programs/spec.js";

export const MODE_WORDS: Record<Mode, string> = {
  ask: "The rules alone decide.",
  edits: "Changes to files in the project need no prompt.",
  plan: "What changes something is denied, and what might is asked about.",
  auto: "Asks are allowed, but for the locked ones.",
};

export const PRESET_WORDS: Record<PresetName, string> = {
  starter: "Allows reading in the project, denies common secret files, and asks about the rest.",
  secrets: "Denies .env files, private keys and the usual credential files.",
  guardrails: "A locked ask on commands that lose data or print credentials.",
  everyday:
    "The starter, with edits accepted, the sandbox where it can run, the temporary directory, and reads from the project's remotes and forge.",
  builds:
    "Allows the project's tests, builds, linters and scripts. It trusts the project's code, and the model's edits to it.",
};

export const EFFECT_SAMPLES: Record<Effect | Group, string> = {
  read: "Commands that only read, such as git log.",
  "remote-read": "Commands that read from a service, such as gh pr view.",
  write: "Commands that change files, such as git commit.",
  run: "Commands that run code, such as npm test.",
  "remote-write": "Commands that change a service, such as git push.",
  secret: "Commands that print credentials, such as gh auth token.",
  destructive: "Commands that lose what cannot be got back, such as git reset --hard.",
  build: "The project's own tests, builds, linters and scripts, such as make test.",
  fetch: "Reads from the project's remotes and forge, such as git pull.",
};
