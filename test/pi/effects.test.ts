import { execFileSync } from "node:child_process";
import { expect, test } from "vitest";
import { bash, gated, outcomes } from "../support/gated.js";
import { describeWith } from "../support/programs.js";

describeWith(["node22", "bash", "git"], "effects in real Pi", () => {
  test("reads run unasked, the prompt says what a command does, and an approval is as narrow as it looks", async () => {
    const { space, run } = gated({});
    const git = (...args) =>
      execFileSync("git", ["-c", "user.name=a", "-c", "user.email=a@example.com", ...args], { cwd: space.cwd });
    git("init", "-q", "-b", "main");
    git("commit", "-q", "--allow-empty", "-m", "First");
    git("init", "-q", "--bare", "remote.git");
    git("remote", "add", "origin", "./remote.git");
    const script = (text) => `sh -n <<'E' && node - <<'F'\nE\nconsole.log(${text})\nF`;
    const result = await run({
      calls: [
        bash("git config --get remote.origin.url && git --version"),
        bash("git push origin main", { answers: [/session/] }),
        bash("git push -u origin main"),
        bash("git push origin +main", { answers: [/^Deny$/] }),
        bash(script(1), { answers: [/session/] }),
        bash(script(1)),
        bash(script(2), { answers: [/^Deny$/] }),
      ],
    });
    expect(outcomes(result)).toEqual(["ran", "ran", "ran", "blocked", "ran", "ran", "blocked"]);
    expect(result.calls.map(({ dialogs }) => dialogs.length)).toEqual([0, 1, 0, 1, 1, 0, 1]);
    expect(result.dialogs[0].options[1]).toContain("bash: @remote-write git push *");
    expect(result.dialogs[1].title).toContain("`git push origin +main` changes a service and rewrites remote history");
  });
});
