import { STARTER_POLICY } from "../config/presets.js";
import { type Setup, setupOf } from "./setup.js";

const READ_ONLY = `// An agent that may look at the project, and change nothing.
{
  "permission": {
    "*": { "action": "deny", "reason": "This agent is read-only." },
    "read": "allow",
    "grep": "allow",
    "find": "allow",
    "ls": "allow",
    "path": { "*.env": "deny" },
    "path_write": { "*": "deny", "/dev/null": "allow" },
    "bash": {
      "cat *": "allow",
      "head *": "allow",
      "ls *": "allow",
      "git diff *": "allow",
      "git log *": "allow",
      "git status *": "allow",
      "git * --output*": "deny"
    }
  },
  "tests": [
    { "tool": "bash", "value": "git log | head", "expect": "allow" },
    { "tool": "bash", "value": "git log > notes.txt", "expect": "deny" },
    { "tool": "edit", "value": "README.md", "expect": "deny" }
  ]
}
`;

const PI_DOCS = `// On Windows, letter case and / or \\ matter neither in a pattern nor in a path,
// so this allow reaches Pi's docs however the agent spells them.
{
  "permission": {
    "read": "allow",
    "external_directory": {
      "*": "deny",
      "~/AppData/Roaming/npm/node_modules/@earendil-works/pi-coding-agent/*": "allow"
    }
  },
  "tests": [
    { "tool": "read", "value": "~/appdata/roaming/NPM/node_modules/@earendil-works/pi-coding-agent/README.md", "expect": "allow" },
    { "tool": "read", "value": "~/Documents/taxes.xlsx", "expect": "deny" }
  ]
}
`;

const DEV_NULL = `// Git Bash has /dev/null on Windows too, and a rule names it as it is typed.
// Remove that rule, and "path" asks.
{
  "permission": {
    "bash": { "echo *": "allow" },
    "write": "allow",
    "path": {
      "*": "ask",
      "/dev/null": "allow"
    }
  },
  "tests": [
    { "tool": "bash", "value": "echo hi > /dev/null", "expect": "allow" },
    { "tool": "bash", "value": "echo hi > out.txt", "expect": "ask" }
  ]
}
`;

const CAREFUL_YOLO = `// Nothing asks, but for what the two presets hold back. Their asks are locked,
// so they hold in every mode: set Mode to auto and see.
{
  "extends": ["secrets", "guardrails"],
  "permission": {
    "*": "allow",
    "bash": {
      "npm publish *": { "action": "ask", "locked": true }
    }
  },
  "tests": [
    { "tool": "bash", "value": "npm test && git commit -am wip", "expect": "allow" },
    { "tool": "bash", "value": "git push origin +main", "expect": "ask" },
    { "tool": "read", "value": ".env", "expect": "deny" }
  ]
}
`;

const EFFECTS_AND_HOSTS = `// A rule that starts with @ names what a command does, whatever the program.
// "network" applies to every host that a command or a tool names.
{
  "extends": ["starter"],
  "permission": {
    "bash": {
      "@remote-read": "allow",
      "@destructive": { "action": "deny", "reason": "Ask me to run it." }
    },
    "network": {
      "*": "ask",
      "github.com": "allow",
      "*.github.com": "allow",
      "*.corp.example": "deny"
    }
  },
  "tests": [
    { "tool": "bash", "value": "curl https://api.github.com/zen", "expect": "allow" },
    { "tool": "bash", "value": "curl https://wiki.corp.example", "expect": "deny" },
    { "tool": "bash", "value": "git reset --hard", "expect": "deny" }
  ]
}
`;

const MCP_AND_SKILLS = `// An "mcp" rule may name a server, a tool, or both as server:tool.
{
  "extends": ["starter"],
  "permission": {
    "mcp": {
      "github": "allow",
      "github:delete_*": "deny"
    },
    "skill": { "*": "allow", "deploy": "ask" },
    "web_fetch": "allow"
  },
  "tests": [
    { "tool": "mcp__github__list_issues", "input": {}, "expect": "allow" },
    { "tool": "mcp", "value": "github:delete_repo", "expect": "deny" },
    { "tool": "skill", "value": "deploy", "expect": "ask" }
  ]
}
`;

const SANDBOX = `// On Linux the kernel holds each command to the path and network rules, so builds
// and tests need no prompt. The Sandbox card lists what it enforces.
{
  "extends": ["starter"],
  "sandbox": { "enabled": true },
  "permission": {
    "network": { "github.com": "allow" }
  },
  "tests": [
    { "tool": "bash", "value": "cat .env", "expect": "deny" }
  ]
}
`;

const EVERYDAY = `// For a working day: edits in the project need no prompt, and on Linux nor do
// commands, which the sandbox holds. Switch to macOS, where "auto" leaves it off.
{
  "extends": ["everyday"],
  "tests": [
    { "tool": "edit", "value": "src/main.ts", "expect": "allow" },
    { "tool": "bash", "value": "git push", "expect": "ask" },
    { "tool": "bash", "value": "cat .env", "expect": "deny" }
  ]
}
`;

const BUILDS = `// Where there is no sandbox, "builds" allows the project's tests, builds and linters.
// It trusts the project's code, and the model's edits to it.
{
  "extends": ["everyday", "builds"],
  "tests": [
    { "tool": "bash", "value": "npm test && cargo build", "expect": "allow" },
    { "tool": "bash", "value": "npm run deploy", "expect": "ask" }
  ]
}
`;

/** Enough for a search to have something to walk into. */
const PROJECT = "README.md\nsrc/main.ts\n.env";

export const STARTER_SETUP: Setup = setupOf("Starter policy", STARTER_POLICY, { disk: PROJECT });

export const EXAMPLES: readonly Setup[] = [
  STARTER_SETUP,
  setupOf("Everyday", EVERYDAY, { value: "mkdir -p out && npm test > out/log.txt", disk: PROJECT }),
  setupOf("Builds, with no sandbox", BUILDS, {
    platform: "darwin",
    value: "npm test && npm run deploy",
    disk: PROJECT,
  }),
  setupOf("Read-only agent", READ_ONLY, { value: "git log | head > notes.txt" }),
  setupOf("Careful yolo", CAREFUL_YOLO, { value: "npm test && git push --force", disk: PROJECT }),
  setupOf("Effects and hosts", EFFECTS_AND_HOSTS, { value: "gh pr view 7 && curl https://example.com", disk: PROJECT }),
  setupOf("MCP and skills", MCP_AND_SKILLS, {
    tool: "mcp",
    value: "mcp__github__delete_repo",
    options: { mcpServers: ["github"] },
  }),
  setupOf("In the sandbox", SANDBOX, { value: "npm test && grep -r TODO .", disk: PROJECT }),
  setupOf("Windows: Pi's docs", PI_DOCS, {
    platform: "win32",
    tool: "read",
    value: "c:\\users\\user\\appdata\\roaming\\npm\\node_modules\\@earendil-works\\pi-coding-agent\\docs\\sdk.md",
  }),
  setupOf("Windows: /dev/null", DEV_NULL, { platform: "win32", value: "echo hi > /dev/null" }),
];
