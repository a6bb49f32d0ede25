// Edits mode lifts the default ask on changes to files, inside the project and the directories that were added to it.

import { UNKNOWN } from "../../basics/unknown.js";
import type { Disk } from "../../paths/disk.js";
import { isDevice, type Place, relativeToReal, showPath } from "../../paths/place.js";
import { partBelow } from "../../paths/syntax.js";
import type { FullCheck, Held } from "../check.js";
import { isDefault } from "../rules/rule-set.js";
import type { Situation } from "../situation.js";
import type { Approvals } from "./approvals.js";
import type { Lift } from "./lifts.js";

const FOLDERS = [
  ...["git", "githooks", "husky", "pi", "claude", "codex", "cursor", "vscode", "idea", "devcontainer"],
  ...["github(/(workflows|actions)|$)", "gitea", "forgejo", "gitlab", "circleci", "buildkite", "woodpecker"],
].map((name) => `\\.${name}`);

const FILES = [
  "\\.(gitlab-ci|travis|drone|woodpecker|pre-commit-config)\\.ya?ml",
  "(azure|bitbucket)-pipelines\\.ya?ml",
  "\\.?lefthook\\.ya?ml",
  "Jenkinsfile",
  "\\.(bashrc|bash_(profile|login|logout|aliases)|profile|z(shrc|shenv|profile|login|logout)|envrc|gitconfig|mcp\\.json)",
  "config\\.fish",
  "([^/]*_)?profile\\.ps1",
];

/** Git, an editor, an agent, CI or a shell runs these later, with nobody asked. */
const RUNS_LATER = new RegExp(`(^|/)(${[...FOLDERS, ...FILES].join("|")})(/|$)`, "i");

function runsLater(disk: Disk, { path, real = path }: Place): boolean {
  // The project itself may lie in such a folder, as a worktree in `.claude/worktrees` does.
  const bases = [disk.cwd, disk.worktrees?.[0] ?? disk.cwd];
  const below = (find: (base: string) => string | undefined): string | undefined =>
    bases.map(find).find((rest) => rest !== undefined);
  const named = below((base) => partBelow(path, base, disk.platform)) ?? path;
  return [named, below((base) => relativeToReal(disk, real, base)) ?? real].some((each) =>
    RUNS_LATER.test(each.replaceAll("\\", "/")),
  );
}

/** A directory is added by an approval, or by a rule that names it. */
function isAdded(place: Place, checks: readonly FullCheck[], approvals: Approvals): boolean {
  const own = checks.filter((check) => check.place === place && check.surface === "external_directory");
  // Under `"external_directory": "allow"` no approval was needed, but it still adds the directory.
  const isNamed = (check: FullCheck): boolean =>
    check.action === "allow" &&
    (check.cause.kind === "approval" || !isDefault(check) || approvals.covering(check, undefined) !== undefined);
  return own.length > 0 && own.every(isNamed);
}

/** Undefined for an ordinary place, where a change needs no prompt. */
export function heldForPlace(
  by: Held["by"],
  { disk, approvals }: Situation,
  place: Place,
  checks: readonly FullCheck[],
): Held | undefined {
  const held = (why: "runs-later" | "outside" | "unknown-file"): Held => ({
    kind: "held",
    by,
    why,
    path: showPath(place.path),
  });
  if (isDevice(place)) return undefined;
  if (place.path.includes(UNKNOWN)) return held("unknown-file");
  if (runsLater(disk, place)) return held("runs-later");
  return place.outside && !isAdded(place, checks, approvals) ? held("outside") : undefined;
}

/** One file that is out of the ordinary leaves the whole call to a person. */
export function byEdits(situation: Situation, checks: readonly FullCheck[]): Lift | undefined {
  if (situation.mode !== "edits") return undefined;
  const written = situation.accesses
    .filter((access) => access.kind === "file")
    .filter(({ direction }) => direction !== "read");
  const forFile = written.map(({ place }) => heldForPlace("edits", situation, place, checks)).find(Boolean);
  // Another extension's tool may do anything with its path.
  const edited = new Set(written.flatMap(({ place, tool, span }) => (tool || span ? [place] : [])));
  return ({ command, place, surface }) => {
    const isEdit = command
      ? command.effects.includes("write")
      : surface !== "external_directory" && edited.has(place as Place);
    if (!isEdit) return undefined;
    const effects = command?.effects.filter((effect) => effect !== "write") ?? [];
    if (effects.length > 0) return { kind: "held", by: "edits", why: "effects", effects };
    if (command?.isAboutSettings) return { kind: "held", by: "edits", why: "settings" };
    return forFile ?? { kind: "edits" };
  };
}
