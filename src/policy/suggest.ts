// The narrowest approvals that would let a call through next time.

import { UNKNOWN } from "../basics/unknown.js";
import { CONFIG_LIMITS } from "../config/limits.js";
import { directed, undirected } from "../config/surfaces.js";
import { isPathWithinDirectory } from "../engine/path.js";
import { type Machine, openDisk } from "../paths/disk.js";
import { type Place, relativeToReal, shortenPath } from "../paths/place.js";
import { joinPath, parentPath } from "../paths/syntax.js";
import { isListed } from "../shell/options.js";
import { SHELLS } from "../shell/programs.js";
import type { ShellCommand } from "../shell/types.js";
import type { FullCheck, FullDecision } from "./check.js";
import { isApprovable, needsWholeCommand } from "./lifts.js";
import { hasWildcard } from "./patterns.js";
import { isDefault } from "./rule-set.js";
import type { Approval } from "./types.js";

/** Their arguments are the whole risk, or are code. */
const EXACT_ONLY = `rm rmdir shred dd mkfs chmod chown kill pkill killall ssh eval source . find fd xargs env sed awk gawk
  ${SHELLS} mksh fish pwsh powershell cmd node nodejs tsx ts-node python perl ruby php lua Rscript
  java osascript pypy luajit julia tclsh nu csh tcsh su pkexec chroot unlink truncate Stop-Process`;

/** Their first argument says what they do. */
const TWO_WORDS = `git hg svn jj npm npx pnpm pnpx yarn bun bunx deno pip pip3 pipx uv uvx poetry conda cargo rustup go gem
  bundle composer dotnet mvn gradle make just docker podman kubectl helm gh fly vercel wrangler bazel terraform tofu pulumi
  systemctl service brew apt apt-get yum dnf`;

const THREE_WORDS = new RegExp(
  `^(${[
    "aws|az|gcloud|gh",
    "(npm|pnpm|yarn|bun) (run|run-script|exec|dlx|x)|deno (run|task|compile)|uv (run|pip|tool)|(go|poetry|pipx|conda) run",
    "bundle exec|(docker|podman) (compose|container|image|network|volume|system)|git (stash|remote|worktree|submodule)",
  ].join("|")})( |$)`,
);

function commandPattern({ words, program, role, text }: ShellCommand): Pick<Approval, "pattern" | "exact"> {
  const runsModule = /^python[\d.]*$/.test(program) && words[1] === "-m";
  const count = runsModule || THREE_WORDS.test(`${program} ${words[1]}`) ? 3 : isListed(program, TWO_WORDS) ? 2 : 1;
  const prefix = words.slice(0, count);
  const isPlain = (word: string, index: number): boolean =>
    /^[^\s*?\0-][^\s*?\0]*$/.test(word) || (runsModule && index === 1);
  const isRisky = (name: string): boolean => isListed(name.replace(/(?<=^mkfs)\..*|(?<![\d.])[\d.]+$/, ""), EXACT_ONLY);
  // `uv run python` is as bare as `python`.
  const endsRisky = !runsModule && (isRisky(program) || isRisky(prefix.at(-1) ?? ""));
  const isGeneral = role === "command" && prefix.length === count && prefix.every(isPlain) && !endsRisky;
  return isGeneral ? { pattern: `${prefix.join(" ")} *` } : { pattern: text, exact: true };
}

function pathPattern({ path, real, isDirectory }: Place, machine: Machine): Pick<Approval, "pattern" | "exact"> {
  const { platform, home, cwd } = machine;
  if (real === undefined) return { pattern: path, exact: true };
  const directory = isDirectory ? real : parentPath(real, platform);
  // A root, the home directory, and whatever holds the project are too much to give for one file.
  const isWide = [home, parentPath(cwd, platform)].some((wide) => isPathWithinDirectory(wide, directory, platform));
  if (isWide || parentPath(directory, platform) === directory || hasWildcard(directory)) {
    return { pattern: shortenPath(real, machine), exact: true };
  }
  const isProjectRoot = relativeToReal(openDisk(machine), directory, cwd) === "";
  return isProjectRoot
    ? { pattern: shortenPath(real, machine), exact: true }
    : { pattern: joinPath(shortenPath(directory, machine), "*", platform) };
}

function suggest(check: FullCheck, whole: string | undefined, machine: Machine): Approval | undefined {
  const { surface, value, direction, place, command } = check;
  if (!isApprovable(check)) return undefined;
  if (needsWholeCommand(check)) return whole === undefined ? undefined : { surface, pattern: whole, exact: true };
  if (place?.path.includes(UNKNOWN)) return undefined;
  // If a rule asks about `git push --force *` in particular, an approval for all of `git push *` would undo it.
  const isSingledOut = !isDefault(check);
  if (place) {
    const exact = { pattern: shortenPath(place.real ?? place.path, machine), exact: true };
    return {
      surface: directed(surface, direction),
      ...(isSingledOut && hasWildcard(check.rule?.pattern.slice(0, -1) ?? "") ? exact : pathPattern(place, machine)),
    };
  }
  if (!command) return value === "*" ? { surface, pattern: value } : { surface, pattern: value, exact: true };
  let elevated: ShellCommand | undefined;
  for (let outer = command.parent; outer; outer = outer.parent) if (outer.role === "privileged") elevated = outer;
  const general = elevated ? { pattern: elevated.text, exact: true } : commandPattern(command);
  const isWider = isSingledOut && !general.exact && (check.rule?.pattern.length ?? 0) > general.pattern.length;
  if (!isWider && !general.exact) return { surface, ...general };
  // `rm $f` or xargs's `rm {}` would stand for every rm, so they are approved with what fills them in.
  const { text, words } = elevated ?? command;
  const isOpen = /\$(?!\{?HOME\b)/.test(text.replace(/'[^']*'/g, "")) || words.some((word) => word.includes(UNKNOWN));
  return { surface, pattern: (isOpen && whole) || text, exact: true };
}

/** One for each asking part. Empty if some part can only ever be allowed once. */
export function suggestApprovals({ checks, command }: FullDecision, machine: Machine): Approval[] {
  const approvals = checks.filter(({ action }) => action === "ask").map((check) => suggest(check, command, machine));
  const usable = approvals.filter(
    (each): each is Approval =>
      Boolean(each?.pattern) && (each?.pattern.length ?? 0) <= CONFIG_LIMITS.patternLength * 16,
  );
  if (usable.length < approvals.length) return [];
  return [...new Map(usable.map((approval) => [JSON.stringify(approval), approval])).values()];
}

/** The same approval for reading and writing, if it is for one of them. */
export function bothDirections(approval: Approval): Approval {
  return { ...approval, surface: undirected(approval.surface) };
}
