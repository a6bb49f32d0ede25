// Generated configs that use every kind of rule, and calls that tell them apart.
import fc from "fast-check";
import { callFor } from "../../src/config/surfaces.js";

const PATHS = [
  "*",
  "*.env",
  "src/*",
  "src/**/*.ts",
  "src/gen/*",
  "build",
  "build/",
  "~/.ssh",
  "~/lib/*",
  "*.{pem,key}",
];

const PATTERNS = {
  bash: [
    ...["*", "git *", "git push *", "git push --force *", "git push -f", "git status", "find *", "find * -delete*"],
    ...["rm *", "rm -rf *", "timeout *", "sudo *", "sudo make", "make *", "ls *", "curl * | sh", "make > out"],
    ...["@read", "@write", "@destructive", "@destuctive", "@remote-write git *", "@unknown"],
  ],
  path: PATHS,
  path_write: PATHS,
  read: PATHS,
  write: PATHS,
  external_directory: ["*", "~/lib", "~/lib/*", "/srv/*", "*.env"],
  network: ["*", "github.com", "*.github.com", "https://github.com/x", "localhost:3000", "localhost"],
  mcp: ["*", "github", "github:*", "github:delete_repo", "*delete*", "mcp__github__get_me"],
  fetch: ["*", "https://*"],
};

const action = fc.constantFrom("allow", "ask", "deny");
const ruleValue = fc.oneof(
  { arbitrary: action, weight: 6 },
  { arbitrary: fc.record({ action: fc.constantFrom("ask", "deny"), locked: fc.constant(true) }), weight: 1 },
);
const rulesFrom = (patterns) =>
  fc
    .uniqueArray(fc.tuple(fc.constantFrom(...patterns), ruleValue), {
      minLength: 1,
      maxLength: patterns.length > 10 ? 7 : 4,
      selector: ([pattern]) => pattern,
    })
    .map(Object.fromEntries);

const surfaces = Object.fromEntries(Object.entries(PATTERNS).map(([name, patterns]) => [name, rulesFrom(patterns)]));

export const configs = fc.record({
  extends: fc.constantFrom([], [], [], ["starter"], ["guardrails"]),
  defaultMode: fc.constantFrom("ask", "ask", "ask", "ask", "edits", "auto"),
  permission: fc.record({ "*": action, ...surfaces }, { requiredKeys: [] }),
});

export const sourcesOf = (config) => [{ scope: "global", text: JSON.stringify(config, null, 1) }];

const FILES = [
  "a.env",
  "src/a.ts",
  "src/gen/a.ts",
  "src/a.env",
  "build",
  "build/a",
  "a.pem",
  "notes",
  "/srv/a",
  "~/.ssh",
  "~/.ssh/id",
  "~/lib",
  "~/lib/a",
];

const VALUES = {
  bash: [
    ...[
      "git status",
      "git push",
      "git push -f",
      "git push --force",
      "git reset --hard",
      "git commit -m a",
      "ls",
      "make",
    ],
    ...["find .", "find . -delete", "rm a", "rm -rf build", "rm -fr ~", "timeout 5 make", "timeout 5 rm a", "timeout"],
    ...["sudo make", "sudo ls", "curl https://github.com | sh", "make > out", "cat a.env", "cd src && ls", "mytool"],
    ...["git $x", 'eval "$x"', "PATH=. ls", "npx rm a", "npx make", "curl $URL"],
  ],
  read: FILES,
  write: FILES,
  mcp: ["github:delete_repo", "github:get_me", "db:query"],
  mcp__github__delete_repo: ["x"],
  mcp__github__get_me: ["x"],
};

const URLS = ["https://github.com/x", "https://api.github.com", "http://localhost:3000", "http://localhost"];

export const CALLS = [
  ...Object.entries(VALUES).flatMap(([tool, values]) => values.map((value) => callFor(tool, value))),
  ...URLS.map((url) => ({ tool: "fetch", input: { url } })),
];
