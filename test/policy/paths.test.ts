import { describe, expect, test } from "vitest";
import { policyOf } from "../support/policy.js";

const PI = "C:\\Users\\Kim\\AppData\\Roaming\\npm\\node_modules\\@earendil-works\\pi-coding-agent";
const DOC = `${PI}\\docs\\sdk.md`;
const FORMS = [
  DOC,
  DOC.toLowerCase(),
  DOC.toUpperCase().replaceAll("\\", "/"),
  `\\\\?\\${DOC}`,
  DOC.replace("C:\\", "/c/").replaceAll("\\", "/"),
];

describe("win32", () => {
  const world = { platform: "win32", files: [DOC, "C:\\Work\\App\\.env"] };

  test.each(FORMS)("a mixed-case allow covers %s", (path) => {
    const rule = "~/AppData/Roaming/npm/node_modules/@earendil-works/pi-coding-agent/*";
    expect(
      policyOf({ "*": "allow", external_directory: { "*": "deny", [rule]: "allow" } }, world).action("read", path),
    ).toBe("allow");
    expect(policyOf({ "*": "allow", external_directory: "deny" }, world).action("read", path)).toBe("deny");
  });

  test.each(FORMS)("Pi's own %s is readable with no rule, but not writable", (path) => {
    const { action } = policyOf({ "*": "allow", external_directory: "deny" }, { ...world, piPackageDir: PI });
    expect(["read", "grep", "find", "ls"].map((tool) => action(tool, path))).toEqual(Array(4).fill("allow"));
    expect([action("write", path), action("edit", path)]).toEqual(["deny", "deny"]);
  });

  test.each([
    ".ENV",
    ".env.",
    ".env  ",
    ".env::$DATA",
    "sub.\\..\\.env",
    "C:.env",
    "\\Work\\App\\.env",
    "/mnt/c/work/app/.env",
    "file:///C:/Work/App/%2Eenv",
  ])("%j is the denied file", (path) => {
    expect(policyOf({ "*": "allow", path: { ".env": "deny" } }, world).action("read", path)).toBe("deny");
  });

  test("a Git Bash token stays as typed", () => {
    const { decide, bash } = policyOf({ "*": "allow", external_directory: { "*": "deny", "/tmp*": "allow" } }, world);
    expect(decide("bash", "cat /tmp/foo").checks[1]).toMatchObject({ value: "/tmp/foo", action: "allow" });
    expect([bash("cd /tmp && cat foo"), bash("cat /tmp/../etc/x"), bash("cat C:/tmp/foo")]).toEqual([
      "allow",
      "deny",
      "deny",
    ]);
  });

  test("a rule written as a drive mount names the drive", () => {
    expect(policyOf({ "*": "allow", path: { "/d/vault/*": "deny" } }, world).action("read", "D:\\Vault\\a")).toBe(
      "deny",
    );
  });

  test("a folder with a trailing dot is neither the project nor an allowed folder", () => {
    const { action } = policyOf({ "*": "allow", external_directory: { "*": "deny", "~/lib/*": "allow" } }, world);
    expect(["..\\App.\\x", "~/lib./x", "~/lib/x", "~/lib/a./x"].map((path) => action("write", path))).toEqual([
      "deny",
      "deny",
      "allow",
      "allow",
    ]);
  });

  test("a share is outside", () => {
    expect(policyOf({ "*": "allow", external_directory: "ask" }, world).action("read", "\\\\host\\share\\a")).toBe(
      "ask",
    );
  });
});

describe("links", () => {
  const outside = { "*": "allow", external_directory: { "*": "deny", "/tmp/*": "allow" } };
  const mac = {
    platform: "darwin",
    files: ["/private/tmp/a", "/etc/hosts"],
    symlinks: { "/tmp": "private/tmp", "/private/tmp/h": "/etc/hosts" },
  };

  test.each([
    ["/tmp/a", "allow"],
    ["/tmp/new/file", "allow"],
    ["/tmp", "allow"],
    ["/tmp/h", "deny"],
    ["/tmp/../etc/hosts", "deny"],
  ])("where /tmp is a link, %s is %s", (path, expected) => {
    expect(policyOf(outside, mac).action("read", path)).toBe(expected);
  });

  test("`..` after a link is lexical for Pi's tools and physical for the shell", () => {
    const world = { files: ["/srv/deep/a", "/srv/secret"], symlinks: { "/home/u/app/link": "/srv/deep" } };
    const { action, bash } = policyOf({ "*": "allow", path: { "/srv/secret": "deny" } }, world);
    expect([action("read", "link/../secret"), bash("cat link/../secret"), bash("cd link && cat ../secret")]).toEqual([
      "allow",
      "deny",
      "deny",
    ]);
  });

  test("a rule on ~ holds where the home directory is a link", () => {
    const world = { cwd: "/data/u/app", files: ["/data/u/.ssh/id"], symlinks: { "/home/u": "/data/u" } };
    expect(policyOf({ "*": "allow", path: { "~/.ssh/*": "deny" } }, world).action("read", "../.ssh/id")).toBe("deny");
  });

  test("a circle of links ends", () => {
    const symlinks = { "/home/u/app/a": "b", "/home/u/app/b": "a" };
    expect(policyOf({ "*": "allow" }, { symlinks }).action("read", "a")).toBe("allow");
  });

  test("macOS gives an existing file's true case", () => {
    const { action } = policyOf(
      { "*": "allow", path: { "*.env": "deny" } },
      { platform: "darwin", files: ["/home/u/app/.env"] },
    );
    expect(action("read", ".ENV")).toBe("deny");
  });
});

describe("patterns", () => {
  test.each(["~/app/s/*", "$HOME/app/s/*", "${HOME}/app/s/*", "./s/*", "../app/s/*", "s/*"])(
    "%s covers s/a",
    (pattern) => {
      const { action } = policyOf({ "*": "allow", path: { [pattern]: "deny" } });
      expect([action("read", "s/a"), action("read", "t/s2/a")]).toEqual(["deny", "allow"]);
    },
  );

  test("a relative allow does not follow a cd", () => {
    const { bash } = policyOf(
      { "*": "allow", path: { "*": "ask", "/etc": "allow", "src/*": "allow" } },
      { files: ["/etc/src/a"] },
    );
    expect([bash("cat src/a"), bash("cd /etc && cat src/a")]).toEqual(["allow", "ask"]);
  });
});

describe("infrastructure reads", () => {
  const { action } = policyOf(
    { "*": "allow", external_directory: "deny" },
    {
      nodeModulesRoot: "/usr/lib/node_modules",
      settings: { piInfrastructureReadPaths: ["~/notes"] },
      files: ["/etc/hosts"],
      symlinks: { "/home/u/.pi/agent/skills/out": "/etc", "/home/u/app/.pi/npm": "/etc" },
    },
  );

  test.each([
    ["read", "~/.pi/agent/settings.json", "allow"],
    ["read", "/usr/lib/node_modules/x/README.md", "allow"],
    ["read", "~/notes/a", "allow"],
    ["ls", "~/.pi/agent/extensions", "allow"],
    ["read", "~/notes2/a", "deny"],
    ["read", "~/.pi/agent/auth.json", "deny"],
    ["read", "~/.pi/agent/sessions/a.jsonl", "deny"],
    ["read", "~/.pi/agent/extensions/pi-permission-system/logs/a.jsonl", "deny"],
    ["grep", "~/.pi/agent/extensions", "deny"],
    ["read", "~/.pi/agent/skills/out/hosts", "deny"],
    ["read", ".pi/npm/hosts", "deny"],
  ])("%s %s is %s", (tool, path, expected) => {
    expect(action(tool, path)).toBe(expected);
  });
});

test.each([
  ["scp host:app/.env .", "deny"],
  ["scp 'u@[::1]:.env' notes .", "deny"],
  ["scp scp://host:2/app/.env ./", "deny"],
  ["rsync -a host::app/.env .", "deny"],
  ["rsync -a rsync://host/app/.env .", "deny"],
  ["docker cp web:/app/.env .", "deny"],
  ["docker compose cp web:/app/.env .", "deny"],
  ["kubectl cp team/web:.env .", "deny"],
  ["aws s3 cp s3://bucket/.env .", "deny"],
  ["gsutil cp gs://bucket/a gs://bucket/.env .", "deny"],
  ["scp host:.env copy.txt; docker cp web:/app/.env copy.txt; aws s3 cp s3://bucket/.env copy.txt", "allow"],
  ["scp host:.env other:; aws s3 cp s3://a/.env s3://b/; rsync -an host:.env .", "allow"],
])("a copy from elsewhere writes its source's name in a folder, so %s: %s", (command, expected) => {
  expect(
    policyOf({ "*": "allow", path_write: { "*.env": "deny" } }, { files: ["/home/u/app/.env"] }).bash(command),
  ).toBe(expected);
});
