// Edits mode lifts the default ask on changes to files, inside the project and the directories that were added to it.

import { UNKNOWN } from "../../basics/unknown.js";
import type { Disk } from "../../paths/disk.js";
import { isDevice, type Place, relativeToReal } from "../../paths/place.js";
import { partBelow } from "../../paths/syntax.js";
import type { FullCheck } from "../check.js";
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

export function isOrdinaryPlace(disk: Disk, place: Place, checks: readonly FullCheck[], approvals: Approvals): boolean {
  if (isDevice(place)) return true;
  return (
    !place.path.includes(UNKNOWN) && !runsLater(disk, place) && (!place.outside || isAdded(place, checks, approvals))
  );
}

/** One file that is out of the ordinary leaves the whole call to a person. */
export function byEdits(
  { mode, accesses, disk, approvals }: Situation,
  checks: readonly FullCheck[],
): Lift | undefined {
  if (mode !== "edits") return undefined;
  const written = accesses.filter((access) => access.kind === "file").filter(({ direction }) => direction !== "read");
  if (!written.every(({ place }) => isOrdinaryPlace(disk, place, checks, approvals))) return undefined;
  // Another extension's tool may do anything with its path.
  const edited = new Set(written.flatMap(({ place, tool, span }) => (tool || span ? [place] : [])));
  const isEdit = ({ command, place, surface }: FullCheck): boolean =>
    command
      ? command.effects.join() === "write" && !command.isAboutSettings
      : surface !== "external_directory" && edited.has(place as Place);
  return (check) => (isEdit(check) ? { kind: "edits" } : undefined);
}
