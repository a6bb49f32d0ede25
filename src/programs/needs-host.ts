// The commands that cannot work in a sandbox, because they need the user's credentials or a daemon's socket.
import { type EffectOrUnknown, isAboutSettings } from "./effects.js";
import type { Line } from "./line.js";

type Test = (line: Line, effects: readonly EffectOrUnknown[]) => boolean;

const hasEffect =
  (...wanted: EffectOrUnknown[]): Test =>
  (_, effects) =>
    effects.some((effect) => wanted.includes(effect));

const beyondHelp: Test = ({ levels, operands, options }) =>
  levels.length > 1 || operands.length > 0 || !options.some(({ name }) => name === "--help" || name === "--version");

const usesService = hasEffect("remote-read", "remote-write", "secret");
const changesService = hasEffect("remote-write", "secret");

/** The sandbox keeps git's config read-only, and `git init` writes one. */
const forGit: Test = (line, effects) =>
  usesService(line, effects) ||
  (effects.includes("write") && (isAboutSettings(line) || /^(init|worktree)$/.test(line.levels[1]?.name ?? "")));

/** `curl` and the database clients are absent: they are mostly pointed at a server that runs in the sandbox. */
const GROUPS: [programs: string, test: Test][] = [
  ["docker docker-compose podman podman-compose nerdctl systemctl journalctl loginctl tmux screen", beyondHelp],
  ["ssh scp sftp ssh-add ssh-copy-id gpg crontab", beyondHelp],
  ["gh glab kubectl oc aws gcloud gsutil az ansible ansible-playbook", beyondHelp],
  ["helm terraform tofu packer pulumi jj hg svn rsync", usesService],
  ["npm pnpm yarn bun deno uv poetry twine cargo gem mvn gradle dotnet", changesService],
  ["brew apt apt-get dnf yum pacman apk nix nix-env snap", hasEffect("run", "write", "destructive")],
  ["git", forGit],
  ["pi", hasEffect("write", "secret")],
];

let tests: ReadonlyMap<string, Test> | undefined;

export function needsHost(line: Line, effects: readonly EffectOrUnknown[]): boolean {
  tests ??= new Map(GROUPS.flatMap(([names, test]) => names.split(" ").map((name) => [name, test] as const)));
  return tests.get(line.levels[0]?.name ?? "")?.(line, effects) ?? false;
}
