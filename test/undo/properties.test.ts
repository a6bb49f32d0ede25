// Random trees and random changes, in every kind of repository, are taken back to the byte.
import * as fs from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { describeWith } from "../support/programs.js";
import { runs, variants } from "../support/runs.js";
import { noise, seeded, treeOf, undoProject } from "../support/undo.js";

const ODD = ["new\nline", ":colon", ":(top)x", "-dash", "__proto__", "constructor", "*", "a b ", '"q\\', "git~1"];
const NOT_ASCII = process.platform === "linux" ? ["\xff\xfe", "caf\xc3\xa9"] : [];
const PARTS = ["a", "b", "c.txt", "d.up", "e.cut", "f.id", ...ODD, ...NOT_ASCII];
const TEXTS = ["", "one\n", "two\n", "one\r\ntwo\r\n", "mixed\r\nends\n", "$Id$\n", "\0\xff\r\n"];

/** Makes `count` changes. It stays out of `.git`, and follows no link. */
function change(root: string, random: (limit: number) => number, count: number, spared: RegExp) {
  const pick = (all) => all[random(all.length)];
  const at = (name) => Buffer.from(`${root}/${name}`, "latin1");
  const content = () => (random(4) ? Buffer.from(pick(TEXTS), "latin1") : noise(random(1e6), random(3000)));
  const remove = (name) => fs.rmSync(at(name), { recursive: true, force: true });
  const makers = [
    (name) => fs.writeFileSync(at(name), content()),
    (name) => fs.writeFileSync(at(name), content(), { mode: pick([0o755, 0o600, 0o664]) }),
    (name) => fs.symlinkSync(Buffer.from(pick(["a", "..", "../b", "nowhere", ...ODD]), "latin1"), at(name)),
    (name) => fs.mkdirSync(at(name), pick([0o755, 0o700])),
    (name) => {
      fs.mkdirSync(at(name));
      fs.writeFileSync(at(`${name}/${pick(PARTS)}`), content());
    },
  ];
  for (let done = 0; done < count; done++) {
    const all = Object.entries(treeOf(root));
    const folder = pick(["", ...all.flatMap(([name, is]) => (is.startsWith("folder") ? [`${name}/`] : []))]);
    const [old, is] = pick(all.filter(([name]) => !spared.test(name))) ?? [];
    const [fresh, kind] = [folder + pick(PARTS), old ? random(9) : 0];
    const isFile = /^\d/.test(is ?? "");
    if (kind < 3) {
      const name = kind === 2 ? old : fresh;
      remove(name);
      pick(makers)(name);
    } else if (kind === 3) remove(old);
    else if (kind === 4 && !is.startsWith("link"))
      fs.chmodSync(at(old), pick(isFile ? [0o600, 0o640, 0o644, 0o755, 0o700] : [0o700, 0o755, 0o775]));
    else if (kind === 5 && !`${fresh}/`.startsWith(`${old}/`) && !old.startsWith(`${fresh}/`)) {
      remove(fresh);
      fs.renameSync(at(old), at(fresh));
    } else if (isFile) {
      // The size stays, and half the time so does the time.
      const { size, atime, mtime } = fs.statSync(at(old));
      fs.writeFileSync(at(old), noise(random(1e6), size));
      if (random(2)) fs.utimesSync(at(old), atime, mtime);
    }
  }
}

const COMMIT = "git add -A; git commit -qm more --allow-empty";
const OTHER = `git init -q ../other; (cd ../other; mkdir in out; echo 1 >in/f; echo 2 >out/f; ${COMMIT}; echo 3 >a; ${COMMIT})`;
const FILTERS = `git config core.autocrlf true; git config core.safecrlf false
  git config filter.up.clean 'tr a-z A-Z'; git config filter.cut.clean 'head -c 2'
  printf '*.txt text eol=crlf\\n*.up filter=up\\n*.cut filter=cut\\n*.id ident\\n' >.gitattributes
  echo lower >x.up; echo longer >x.cut; printf 'a\\r\\n' >x.txt; touch -d 2020-01-01 x.*`;

/** What is run before the random files are made, and after. */
const KINDS: [string, string, string][] = [
  ["filters and line endings", `git init -q; ${FILTERS}`, COMMIT],
  ["no repository", "", ""],
  [
    "a nested repository, a submodule and a worktree",
    `${OTHER}; git init -q; git -c protocol.file.allow=always submodule -q add ../other repo1; ${COMMIT}
      git worktree add -q repo2; git clone -q ../other repo3; printf 'repo2\\nrepo3\\n' >.git/info/exclude`,
    COMMIT,
  ],
  [
    "files that git does not look at",
    "git init -q",
    `echo 1 | tee x y >z; ${COMMIT}; git update-index --assume-unchanged x; git update-index --skip-worktree y
      echo 2 | tee x >y; touch w; git add -N w`,
  ],
  [
    "a merge conflict",
    `git init -q; echo 0 >x; ${COMMIT}; git checkout -qb side; echo 1 >x; ${COMMIT}; git checkout -q main`,
    `echo 2 >z; rm -rf x; echo 2 >x; ${COMMIT}; git merge side || git ls-files -u | grep x`,
  ],
  [
    "SHA-256, with SHA-1 inside",
    `${OTHER}; git init -q --object-format=sha256`,
    `${COMMIT}; git clone -q ../other repo1; git -C repo1 gc -q`,
  ],
  ["a worktree as the project", `${OTHER}; git -C ../other worktree add -q ../app`, COMMIT],
  ["a split index", "git init -q", `${COMMIT}; git update-index --split-index`],
  ["a sparse index", `${OTHER}; git clone -q ../other .; git sparse-checkout set --sparse-index in`, ""],
  ["a shallow clone", `${OTHER}; git clone -q --depth 1 "file://$HOME/other" .`, COMMIT],
  ["an index of version 4", "git init -q; git config feature.manyFiles true", `${COMMIT}; git status; git gc -q`],
];

/** A repository that is moved or made leaves its `.git` behind, so these are changed only within. Git stores no link as `.gitmodules`. */
const SPARED = /(^|\/)(\.git|\.gitmodules|repo\d)$/;

describeWith(["git", "bash"], "undo, to the byte", () => {
  const seeds = Array.from({ length: runs(1, 12) }, (_, at) => at);
  const cases = variants(3, KINDS).flatMap((kind, at) =>
    seeds.map((seed) => [kind[0], 100 * seed + at, kind] as const),
  );
  test.each(cases)("%s, seed %i", async (_, seed, [, first, then]) => {
    const { space, sh, turn, takeBack, tree, open, undo, damage } = undoProject();
    const random = seeded(seed);
    sh(first);
    change(space.cwd, random, 25, /(^|\/)(\.git\w*|repo\d|x\.\w+)$/);
    sh(then);
    change(space.cwd, random, 4, SPARED);
    const gitFiles = () => fs.existsSync(join(space.cwd, ".git/HEAD")) && treeOf(join(space.cwd, ".git"));
    const untouched = gitFiles();

    const earlier = new Map<number, object>();
    for (let count = runs(2, 5); count >= 0; count--) {
      const before = tree();
      const wreck = "find . -name .git -prune -o ! -type d -print0 | xargs -0 rm -f";
      // Another session starts by checking the store, and must lose nothing by that.
      const entry = await turn(count ? () => change(space.cwd, random, 8, SPARED) : wreck, random(3) ? undo : open());
      if (entry) earlier.set(entry.number, before);
      else expect(tree()).toEqual(before);
    }
    const last = tree();
    for (const [number, before] of variants(2, [...earlier])) {
      const undone = await takeBack(number);
      expect([undone.failed, undone.edited, undone.unsaved]).toEqual([[], [], []]);
      expect(tree()).toEqual(before);
      if (undone.entry) await takeBack();
      expect(tree()).toEqual(last);
    }
    expect(gitFiles()).toEqual(untouched);
    expect(damage).toEqual([]);
  });

  test("does not take git's copy of a file that was filtered when it was added", async () => {
    const { sh, turn, takeBack } = undoProject();
    sh(`git init -q; ${FILTERS}; ${COMMIT}; sleep 0.02; git rm -q .gitattributes`);
    await turn("rm x.up");
    await takeBack();
    expect(sh("cat x.up")).toBe("lower\n");
  });

  test("names a link that git will not store", async () => {
    const { sh, turn, takeBack } = undoProject();
    sh("mkdir -p a/.gitmodules; ln -s x a/.gitmodules/link; ln -s x .gitmodules");
    await turn("rm -r a .gitmodules");
    expect((await takeBack()).unsaved.map(({ name }) => name)).toEqual([".gitmodules", "a/.gitmodules/link"]);
  });

  test("sees a rewrite that keeps the size and the time, in whichever session", async () => {
    const { sh, turn, takeBack, open, undo, policy } = undoProject();
    const write = (text) => `echo ${text} >f; touch -d 2020-01-01 f`;
    sh(`git init -q; ${write(0)}; ${COMMIT}; ${write(1)}`);
    for (const text of [2, 4, 6]) {
      await turn(write(text), text === 2 ? undo : open());
      sh(write(text + 1));
    }
    const { entries } = await undo.list(policy);
    const ids = entries.map(({ changes }) => `${changes[0].before.id}\n`);
    expect(ids).toEqual([1, 3, 5].map((text) => sh(`echo ${text} | git hash-object --stdin`)));
    expect((await takeBack()).edited).toHaveLength(1);
  });
});
