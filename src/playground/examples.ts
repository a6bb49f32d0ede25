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

export const STARTER_SETUP: Setup = setupOf("Starter policy", STARTER_POLICY);

export const EXAMPLES: readonly Setup[] = [
  STARTER_SETUP,
  setupOf("Read-only agent", READ_ONLY, { value: "git log | head > notes.txt" }),
  setupOf("Windows: Pi's docs", PI_DOCS, {
    platform: "win32",
    tool: "read",
    value: "c:\\users\\user\\appdata\\roaming\\npm\\node_modules\\@earendil-works\\pi-coding-agent\\docs\\sdk.md",
  }),
  setupOf("Windows: /dev/null", DEV_NULL, { platform: "win32", value: "echo hi > /dev/null" }),
];
