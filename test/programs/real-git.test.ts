// Each option that the table lists for git's diffs, put to real git in a scratch repository. The commands only read.
import { spawnSync } from "node:child_process";
import { existsSync, rmSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { optionsOf } from "../../src/programs/option-index.js";
import { GIT } from "../../src/programs/table/git/index.js";
import { onDisk } from "../support/on-disk.js";
import { variants } from "../support/runs.js";

// A merge that changes the file, so that the options for merges have something to print. `--check` prints bad blanks.
const SETUP = `git checkout -qb side; echo CANARY_SIDE > .env; git add -f .env; git commit -qm side
  git checkout -q main; echo 'CANARY_MAIN ' > .env; git add -f .env; git commit -qm main
  git merge -q side; echo 'CANARY_BOTH ' > .env; git commit -qam both; echo 'CANARY_NOW ' > .env`;
const { action, cwd, home } = onDisk()(SETUP, { permission: { "*": "allow", path: { "*.env": "deny" } } });

const env = { PATH: process.env.PATH, HOME: home, GIT_CONFIG_NOSYSTEM: "1" };
const git = (line) => spawnSync("git", line.split(" "), { cwd, env, encoding: "utf8", input: "" });

const VALUES = { "--diff-merges": "on", "--diff-filter": "M", "--diff-algorithm": "myers", "-S": "CANARY" };

/** The options of a subcommand that do not write or run anything. */
const listed = (subcommand) =>
  [...optionsOf(GIT.git.subcommands[subcommand])].filter(
    ([name, { effect, value }]) => name !== "-NUM" && !effect && value !== "write",
  );
const takesNext = ({ value, attached }) => value !== undefined && !attached;

test.each(
  variants(1, [
    "diff --stat OPTION .",
    "diff --no-index -s OPTION src .",
    "log OPTION .",
    "show --stat OPTION .",
    "grep -l OPTION CANARY",
    "status OPTION .",
  ]),
)("`git %s` is denied with each option that makes it print the text", (form) => {
  const lines = listed(form.split(" ")[0]).map(([name, option]) =>
    form.replace("OPTION", takesNext(option) ? `${name} ${VALUES[name] ?? "1"}` : name),
  );
  const quoted = (line) => `git ${line.replace(/[()]/, "'$&'")}`;
  const allowed = lines.filter((line) => action(quoted(line)) !== "deny");
  expect(allowed.filter((line) => /CANARY_/.test(git(line).stdout))).toEqual([]);
  expect(allowed.length / lines.length).toBeGreaterThan(0.8);
});

// Where git takes the next word for the option's value, no file is written.
test.each(variants(1, ["log", "shortlog"]))(
  "each option of `git %s` takes the next word just where its row says so",
  (subcommand) => {
    const output = join(cwd, "output");
    const wrong = listed(subcommand).filter(([name, option]) => {
      rmSync(output, { force: true });
      const { status } = git(`${subcommand} ${name} --output=output HEAD`);
      // An option that this version of git lacks makes it fail.
      return !option.endsOptions && status === 0 && existsSync(output) === takesNext(option);
    });
    expect(wrong.map(([name]) => name)).toEqual([]);
  },
);
