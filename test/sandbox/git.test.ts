// A confined git command does what it does in plain bash, or is refused before anything changes.
import { execFileSync, spawnSync } from "node:child_process";
import { join } from "node:path";
import { expect, test } from "vitest";
import { drivePi } from "../support/drive-pi.js";
import { bash } from "../support/gated.js";
import { describeWith } from "../support/programs.js";
import { variants } from "../support/runs.js";
import { ROOT, workspace } from "../support/workspace.js";
import { BACKEND, isLinux, programsFor } from "./backends.js";
import { REPOSITORY, WORKFLOWS } from "./git-workflows.js";

const SETTINGS = `[user]\nname = U\nemail = u@example.com\n[core]\neditor = true\n[protocol "file"]\nallow = always\n`;
const DATES = { GIT_AUTHOR_DATE: "2020-01-01T00:00:00Z", GIT_COMMITTER_DATE: "2020-01-01T00:00:00Z" };

const STATE = `find . -name .git -prune -o -type f -exec cksum {} + -o -print | sort
  git for-each-ref; git rev-parse HEAD --symbolic-full-name HEAD; git ls-files --stage; git stash list
  git config --local --list | sort; git worktree list --porcelain; ls .git | grep -E '^(rebase|MERGE_HEAD|BISECT_START)' || true`;

/** In Linux's words, or in Seatbelt's. */
const DENIED = "(Permission denied|Operation not permitted)";

const APPLYING = Object.entries(WORKFLOWS).filter(
  ([, { meetsPlaceholders }]) => !(meetsPlaceholders && isLinux && BACKEND === "runtime"),
);

const PLACES = {
  "the root": { folder: ".", api: "api", top: "." },
  "a subfolder": { folder: "api", api: ".", top: "..", isAlone: true },
  "a subfolder with {repo}": { folder: "api", api: ".", top: "..", outside: { "{repo}/*": "allow" } },
};

function repository({ folder = ".", outside = {} }) {
  const space = workspace("/var/tmp");
  const [cwd, template] = [join(space.cwd, folder), join(space.root, "template")];
  const env = { PATH: process.env.PATH, HOME: space.home, ...DATES };
  const atTop = (script: string) =>
    execFileSync("bash", ["-ec", script], { cwd: space.cwd, env, encoding: "utf8", stdio: "pipe" });
  space.write(join(space.home, ".gitconfig"), SETTINGS);
  space.write(space.globalConfig, {
    sandbox: { required: true, backend: BACKEND, keepEnv: Object.keys(DATES) },
    permission: {
      "*": "allow",
      path: { "*.env": "deny", "*.env.test": "deny" },
      path_write: { [`${space.cwd}/vendor/*`]: "deny" },
      external_directory: { "*": "ask", ...outside },
    },
  });
  atTop(`mkdir ~/.ssh; ssh-keygen -qt ed25519 -N "" -f ~/.ssh/key; ${REPOSITORY}; cp -a . ${template}`);
  // Pi stands in `api`, so that folder stays.
  const reset = (given = "") =>
    atTop(
      `find . -mindepth 1 -depth ! -path ./api -delete; rm -rf ../other; cp -a ${template}/. .; git status -s; ${given}`,
    );
  const inPi = (calls) =>
    drivePi({ ...space, cwd, extensions: [ROOT], calls, env: DATES, defaultAnswer: 0, timeoutMs: 500_000 });
  return { cwd, env, atTop, reset, inPi };
}

describeWith(["node22", "git", "sshKeygen", ...programsFor(BACKEND)], `git, confined by ${BACKEND}`, () => {
  test.each(variants(2, Object.entries(PLACES)))("does all of its job or none, from %s", async (_, place) => {
    const { cwd, env, atTop, reset, inPi } = repository(place);
    const cases = variants(8, APPLYING).map(([name, workflow]) => {
      const command = workflow.run.replaceAll("$api", place.api).replaceAll("$top", place.top);
      reset(workflow.given);
      const { status } = spawnSync("bash", ["-c", command], { cwd, env });
      expect.soft(status, name).toBe(workflow.status ?? 0);
      return { name, ...workflow, command, plain: atTop(STATE), before: "", after: "" };
    });

    reset();
    const turnTo = (at: number) => () => {
      if (at > 0) cases[at - 1].after = atTop(STATE);
      if (at === cases.length) return;
      reset(cases[at].given);
      cases[at].before = atTop(STATE);
    };
    const commands = [...cases.map(({ command }) => command), "true"];
    const { calls } = await inPi([bash("true"), ...commands.map((each, at) => bash(each, { before: turnTo(at) }))]);

    for (const [at, { name, refused, onHost, status = 0, plain, before, after }] of cases.entries()) {
      const { ran, text = "", ranInput } = calls[at + 1];
      const isRefused =
        refused === "everywhere" || refused === BACKEND || (refused === "subfolder" && "isAlone" in place);
      const why = `${name}: ${text}`;
      expect.soft(ran, why).toBe(!isRefused);
      expect.soft(after, why).toBe(ran ? plain : before);
      if (!ran) expect.soft(text, why).toMatch(/did not run: git .*bash_unconfined/);
      else {
        expect.soft(Number(/exited with code (\d+)/.exec(text)?.[1] ?? 0), why).toBe(status);
        expect.soft(/^export TMPDIR/.test(ranInput.command), why).toBe(onHost ?? false);
        expect.soft(text, why).not.toContain("[sandbox]");
      }
    }
  });

  test("unmasks no secret whose name a command has committed", async () => {
    const { atTop, inPi } = repository({});
    atTop(`echo 'git update-index --add --cacheinfo "100644,$(echo x | git hash-object -w --stdin),.env"' >plant.sh
      echo 'wc -c <.env; echo >>.env.test && echo wrote' >use.sh`);
    const { calls } = await inPi(
      ["bash plant.sh && git commit -qm x", "git checkout -q HEAD; bash use.sh", "git stash", "bash use.sh"].map(
        (each) => bash(each),
      ),
    );
    expect(calls.map(({ ran }) => ran)).toEqual([true, true, false, true]);
    expect(calls[1].text).toMatch(new RegExp(`\\.env: ${DENIED}\nwrote`));
    expect(calls[3].text).toMatch(new RegExp(`\\.env: ${DENIED}\n.*\\.env\\.test: ${DENIED}`));
  });
});
