import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { bash } from "../../support/gated.js";
import { describeSandbox, fates, sandboxed } from "../../support/sandboxed.js";
import { workspace } from "../../support/workspace.js";

describeSandbox("what shows no secret, in the sandbox", () => {
  test("a file is made from its template once, is seen as it is, and cannot be read", async () => {
    const { space, run } = sandboxed();
    space.write(".env.example", "PORT=1\n");
    space.write("show.sh", "cat .env 2> /dev/null || echo masked");
    const looks = "test -f .env && [[ -s .env ]] && stat -c '%F %s' .env || echo none";
    const copies = "test -f .env || cp .env.example .env; echo made";
    const calls = [looks, copies, looks, "sh show.sh", copies].map((command, at) =>
      bash(command, at === 1 ? { answers: ["Allow once"] } : {}),
    );
    const result = await run({ calls });
    expect(fates(result)).toEqual([
      "none",
      "asked, made",
      "regular file 7",
      expect.stringMatching(/^masked/),
      "asked, blocked",
    ]);
    expect(readFileSync(join(space.cwd, ".env"), "utf8")).toBe("PORT=1\n");
  });

  test("plan mode can write to the temporary directory, and not to the project", async () => {
    const { space, run } = sandboxed({
      defaultMode: "plan",
      permission: { external_directory: "allow", write: "allow" },
    });
    const { root } = workspace("/var/tmp");
    space.write("put.sh", "touch made 2> /dev/null || echo refused");
    const calls = [`echo a > ${root}/a; echo done`, `mkdir ${root}/b && sh put.sh`].map((command) => bash(command));
    expect(fates(await run({ calls }))).toEqual(["done", "refused"]);
    expect([readFileSync(join(root, "a"), "utf8"), existsSync(join(root, "b"))]).toEqual(["a\n", true]);
  });
});
