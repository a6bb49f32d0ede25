// All that we ask of git, as the real disk offers it.
import type { GitAccess } from "../../paths/environment.js";
import { currentBranch, push } from "./push.js";
import { type GitRunner, isOn, openGit } from "./run.js";
import { hasContent, tracked } from "./tracked.js";

/** A file may go while it is looked at. Then git cannot say. */
function orUnknown<Answer>(ask: () => Answer): Answer | undefined {
  try {
    return ask();
  } catch {
    return undefined;
  }
}

const askIn = <Answer>(
  directory: string,
  project: readonly string[],
  ask: (git: GitRunner) => Answer,
): Answer | undefined =>
  orUnknown(() => {
    const git = openGit(directory, project);
    return git && ask(git);
  });

const entersSubmodules = (git: GitRunner): boolean =>
  isOn(git, "submodule.recurse") || git.setting("diff.submodule").at(-1) === "diff";

export const realGit: GitAccess = {
  tracked: (repository, project) => orUnknown(() => tracked(repository, project)),
  hasContent: (path, id) => orUnknown(() => hasContent(path, id)),
  entersSubmodules: (directory, project) => askIn(directory, project, entersSubmodules),
  settings: (directory, project) => askIn(directory, project, (git) => git.setting),
  currentBranch: (directory, project) => askIn(directory, project, currentBranch),
  push: (directory, project, remote, isAll) => askIn(directory, project, (git) => push(git, remote, isAll)),
};
