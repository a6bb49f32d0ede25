// What git needs where no file can be shown in another's place.
import { realpathSync } from "node:fs";
import { UNKNOWN } from "../../basics/unknown.js";
import { UNCONFINED_TOOL } from "../../config/surfaces.js";
import { openGit } from "../../node/git/run.js";
import type { Machine } from "../../paths/disk.js";
import type { Access } from "../../policy/access/accesses.js";
import { areaAt, isAtOrBelow, isShown } from "../../policy/profile/layout.js";
import type { Profile } from "../../policy/profile/types.js";
import { readPlainFile } from "../git-settings.js";
import { ignoreLines, settingsOf } from "../mounts.js";

/** The options that write a branch's settings whatever it is. Git takes the start of a long one for the whole. */
const TRACKS = /^(-[a-zA-Z]*t|--t)/;
const EDITS = /^(-[a-zA-Z]*[umMcC]|--(se|u|mov|cop|e))/;
const DELETES = /^(-[a-zA-Z]*[dD]|--d)/;
const LISTS = /^(-l$|--((no-)?(contains|merged)|points-at|list))/;
const CREATES = /^(-[a-zA-Z]*[bBcC]|--(cr|force-c))/;

/** Git's settings are read-only, and git would make or move a branch before it finds that out. */
export function trackingRefusal(profile: Profile, accesses: readonly Access[], project: string): string | undefined {
  const [settings, { repository }] = [settingsOf(profile), profile];
  const commands = accesses.flatMap((access) => {
    if (access.kind !== "command") return [];
    const git = access.command.git?.();
    return git?.editsBranches ? [{ name: git.name, words: access.command.words }] : [];
  });
  if (!settings || !repository || commands.length === 0) return undefined;
  const git = openGit(repository.root, [project]);
  const refs = git?.run(["for-each-ref", "--format=%(refname)", "refs/heads", "refs/remotes"])?.split("\n");
  const keys = git?.run(["config", "--list"])?.split("\n");

  function mayWrite({ name, words }: (typeof commands)[number]): boolean {
    // An alias may bring options of its own.
    if (!refs || !keys || !words.includes(name) || words.some((word) => word.includes(UNKNOWN))) return true;
    const all = words.slice(words.indexOf(name) + 1);
    const own = all.includes("--") ? all.slice(0, all.indexOf("--")) : all;
    const has = (option: RegExp): boolean => own.some((word) => option.test(word));
    const operands = own.filter((word) => !word.startsWith("-"));
    const isBranch = name === "branch";
    if (has(TRACKS) || (isBranch && has(EDITS))) return true;
    if (isBranch && has(DELETES)) return operands.some((word) => keys.some((key) => key.startsWith(`branch.${word}.`)));
    if (own.includes("--no-track") || (isBranch && has(LISTS))) return false;
    const creates = isBranch || has(CREATES);
    if (creates && operands.length > 0 && keys.some((key) => /^branch\.autosetupmerge=(always|inherit)$/.test(key)))
      return true;
    const remote = refs.filter((ref) => ref.startsWith("refs/remotes/"));
    // A new branch tracks the remote one that it starts from. A name that only a remote has makes such a branch.
    return operands.some((word) =>
      creates
        ? word.includes("@{") ||
          remote.some((ref) =>
            [word, `refs/${word}`, `refs/remotes/${word}`, `refs/remotes/${word}/HEAD`].includes(ref),
          )
        : !refs.includes(`refs/heads/${word}`) &&
          word !== "HEAD" &&
          remote.some((ref) => ref.split("/").slice(3).join("/") === word),
    );
  }

  return commands.some(mayWrite)
    ? `git may have to write a branch's tracking to its settings, which this sandbox keeps as they are, so git would do only half its job. For a new branch pass --no-track, or ask the user with ${UNCONFINED_TOOL}.`
    : undefined;
}

/** The text for git's `core.excludesFile`: the user's own, if a command may read it, and then the masked and lent files. */
export function ignoreText(profile: Profile, { home, cwd, platform }: Machine): string | undefined {
  // On Linux the library puts a device in place of a kept name that is not there, and `git add -A` fails on that too.
  const absent = platform === "linux" ? profile.absent.filter(({ isExpected }) => !isExpected) : [];
  const placeholders = absent.map(({ path }) => path).filter((path) => profile.readOnly.includes(path));
  const lines = ignoreLines({ ...profile, lent: [...profile.lent, ...placeholders] });
  if (!profile.repository || lines.length === 0) return undefined;
  const named = openGit(profile.repository.root, [cwd])?.run(["config", "--path", "core.excludesFile"])?.trim();
  let own: string | undefined;
  try {
    const path = realpathSync(named || `${process.env.XDG_CONFIG_HOME || `${home}/.config`}/git/ignore`);
    const isMasked = profile.masks.some((mask) => isAtOrBelow(path, mask.path));
    if (isShown(areaAt(profile.areas, path)) && !isMasked) own = readPlainFile(path);
  } catch {
    // Most users have none.
  }
  return [own ?? "", ...lines, ""].join("\n");
}
