// Writes a copy of the playground that holds a policy.
import { mkdtempSync, readFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { PRESETS } from "../config/presets.js";
import type { PolicySource } from "../config/types.js";
import { describeMachine } from "../paths/disk.js";
import { ownerOf } from "../policy/rules/compose.js";
import { INSTALL_DIR } from "./environment.js";
import type { LoadedPolicy } from "./live-policy.js";
import { readTextFile } from "./read-file.js";
import { replaceFile } from "./write-file.js";

type Policy = Pick<LoadedPolicy, "sources" | "machine" | "options">;

const SLOT = /(?<=<script type="application\/json" id="embedded">)null/;
const SIGNATURE = '<meta name="generator" content="pi-permit playground">';
const OWNER_ONLY = 0o600;

/** Reading a config drops its UTF-8 byte order mark, which Copy and Download should give back. */
function withMark(source: PolicySource): PolicySource {
  const { name, text, unreadable } = source;
  const isOnDisk = name !== undefined && unreadable === undefined && text !== "" && readTextFile(name)?.text === text;
  return isOnDisk && readFileSync(name, "utf8").startsWith("\ufeff") ? { ...source, text: `\ufeff${text}` } : source;
}

/** The `Setup` of src/playground/setup.ts, less the call to try and the pretend disk. */
function setupOf({ sources, machine, options }: Policy): object {
  const { home, cwd, agentDir, tmpDir, uid, piPackageDir, nodeModulesRoot } = machine;
  const platform = machine.platform === "win32" || machine.platform === "darwin" ? machine.platform : "linux";
  // The starter is in force then, and a file to edit.
  const all: readonly PolicySource[] = sources.some((source) => ownerOf(source) === "trusted")
    ? sources
    : [{ scope: "global", ...PRESETS.starter }, ...sources];
  // The usual one is left out, so that it follows an edit of the home directory.
  const ownAgentDir = agentDir === describeMachine({ platform, home, cwd }).agentDir ? undefined : agentDir;
  const { policyFiles, approvals, mode, autoApprove, confined, mcpServers, skills } = options;
  return {
    title: all[0]?.name,
    sources: all.map(withMark),
    platform,
    machines: {
      [platform]: { home, cwd, agentDir: ownAgentDir, tmpDir, uid, piPackageDir, nodeModulesRoot, policyFiles },
    },
    options: {
      approvals: approvals?.map(({ surface, pattern, exact }) => ({ surface, pattern, exact })),
      mode,
      autoApprove,
      // Left unset, it follows the config as that is edited.
      confined: confined || undefined,
      mcpServers,
      skills: skills?.map(({ name, path }) => ({ name, path })),
    },
    personal: true,
  };
}

function pageFor(policy: Policy): string {
  // With no `<` left, nothing in a config can end the element.
  const json = JSON.stringify({ version: 2, setup: setupOf(policy) }).replaceAll("<", "\\u003c");
  return readFileSync(join(INSTALL_DIR, "dist", "playground.html"), "utf8").replace(SLOT, () => json);
}

/** `--out` is easily mistaken for `--config`. */
function claim(path: string): string {
  if (!/\.html?$/i.test(path)) throw new Error(`${path} was not written: the page's name must end in .html`);
  const existing = readTextFile(path);
  if (existing && !existing.text.includes(SIGNATURE))
    throw new Error(`${path} exists and is not a playground page, so it was left as it is`);
  return path;
}

/** Returns the page's path, by default in a new private folder. Only its owner can read it. */
export function writePlayground(policy: Policy, out?: string): string {
  const page = pageFor(policy);
  const path =
    out === undefined ? join(mkdtempSync(join(tmpdir(), "pi-permit-")), "playground.html") : claim(resolve(out));
  replaceFile(path, page, { mode: OWNER_ONLY });
  return path;
}
