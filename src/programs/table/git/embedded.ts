// A clone never brings a `.git`, so the settings in one are the user's own. But it can bring a bare repository under
// any other name, and git obeys that one's settings and hooks when it starts in there.
import type { Loaded, Project, ProjectFile } from "../../spec.js";

const USERS_OWN = /[\\/]\.git[\\/]((modules[\\/].+|worktrees[\\/][^\\/]+)[\\/])?HEAD$/;

/** The lines that `git init --bare` and `git clone --mirror` write. */
const USUAL_LINE = new RegExp(`^\\s*(${[
  '\\[(core|remote "[\\w.-]+")\\]',
  "bare = true",
  "(repositoryformatversion|filemode|ignorecase|precomposeunicode|symlinks|logallrefupdates|mirror) = \\w+",
  "(url|fetch|tagopt) = (?!.*::)[\\w@:/.+*~-]+",
].join("|")}|)$`, "i");

/** The file through which the repository that has this `HEAD` could run code. */
function actingFile(project: Project, head: ProjectFile): ProjectFile | undefined {
  const at = (name: string): ProjectFile[] => project.at(name, head);
  const isUsual = (config: ProjectFile): boolean =>
    config.text()?.split("\n").every((line) => USUAL_LINE.test(line.trim())) ?? false;
  return (
    at("commondir")[0] ??
    at("config").find((config) => !isUsual(config)) ??
    at("hooks/*").find(({ path }) => !path.endsWith(".sample"))
  );
}

const isRepository = (project: Project, head: ProjectFile): boolean =>
  ["objects", "commondir"].some((name) => project.at(name, head).length > 0);

/** Git passes over a folder named `.git` that holds no repository. */
const isNearerThan = (project: Project, head: ProjectFile): boolean =>
  [...project.nearby(".git/HEAD"), ...project.nearby(".git")].some(
    (file) => file.text() !== undefined && file.path.lastIndexOf(".git") >= head.path.length - "HEAD".length,
  );

export const EMBEDDED_REPOSITORY: Loaded = {
  effect: "run",
  find(project, { values }) {
    const named = values("--git-dir").at(-1);
    const heads = named === undefined ? project.nearby("HEAD") : project.at(`${named}/HEAD`);
    return heads
      .filter((head) => !USERS_OWN.test(head.path) && isRepository(project, head))
      .filter((head) => named !== undefined || !isNearerThan(project, head))
      .map((head) => actingFile(project, head))
      .find(Boolean);
  },
};
