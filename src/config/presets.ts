// The policies that a file can name in `extends`.
import type { ConfigText } from "./types.js";

const SECRET_RULES = `// Files that no tool or command may touch.
    "path": {
      "*.env": "deny",
      ".env.*": "deny",
      "*/.env.*": "deny",
      "*.env.local": "deny",
      "*.env.dev": "deny",
      "*.env.development": "deny",
      "*.env.test": "deny",
      "*.env.staging": "deny",
      "*.env.prod": "deny",
      "*.env.production": "deny",
      "*.env.bak": "deny",
      "*.env.backup": "deny",
      "*.env.old": "deny",
      "*.envrc": "deny",
      "*.dev.vars": "deny",
      "*/.dev.vars.*": "deny",
      "*.pem": "deny",
      "*.key": "deny",
      "*.p12": "deny",
      "*.pfx": "deny",
      "*/id_rsa": "deny",
      "*/id_ed25519": "deny",
      "*/.netrc": "deny",
      "*/.git-credentials": "deny",
      "*.tfstate": "deny",
      "*.tfstate.backup": "deny",
      "~/.npmrc": "deny",
      "~/.yarnrc.yml": "deny",
      "~/.bunfig.toml": "deny",
      "~/.pypirc": "deny",
      "~/.config/pip/pip.conf": "deny",
      "~/.pip/pip.conf": "deny",
      "~/.config/uv/uv.toml": "deny",
      "~/.m2/settings.xml": "deny",
      "~/.pgpass": "deny",
      "~/.my.cnf": "deny",
      "~/.mylogin.cnf": "deny",
      "~/_netrc": "deny",
      "~/.s3cfg": "deny",
      "~/.boto": "deny",
      "~/.vault-token": "deny",
      "~/.gem/credentials": "deny",
      "~/.cargo/credentials*": "deny",
      "~/.terraform.d/credentials*": "deny",
      "~/.composer/auth.json": "deny",
      "~/.cache/huggingface/token": "deny",
      "~/.cache/huggingface/stored_tokens": "deny",
      "~/.password-store/*": "deny",
      "~/.azure/*": "deny",
      "~/.ssh/*": "deny",
      "~/.aws/*": "deny",
      "~/.gnupg/*": "deny",
      "~/.kube/config": "deny",
      "~/.docker/config.json": "deny",
      "~/.config/gh/hosts.yml": "deny",
      "~/.config/git/credentials": "deny",
      "~/.config/glab-cli/config.yml": "deny",
      "~/.config/gcloud/*": "deny",
      "~/.config/rclone/rclone.conf": "deny",
      "~/.rclone.conf": "deny",
      "~/.config/containers/auth.json": "deny",
      "~/.config/composer/auth.json": "deny",
      "~/.config/sops/age/keys.txt": "deny",
      // Where Windows keeps the same.
      "~/AppData/Roaming/GitHub CLI/hosts.yml": "deny",
      "~/AppData/Roaming/gcloud/*": "deny",
      "~/AppData/Roaming/rclone/rclone.conf": "deny",
      "~/AppData/Roaming/postgresql/pgpass.conf": "deny",
      // Other agents' logins, and their MCP settings, which hold the servers' tokens.
      "~/.claude.json*": "deny",
      "~/.codex/config.toml": "deny",
      "~/.cursor/mcp.json": "deny",
      "~/.gemini/settings.json": "deny",
      "~/.copilot/mcp-config.json": "deny",
      "~/.codeium/windsurf/mcp_config.json": "deny",
      "~/.local/share/opencode/mcp-auth.json": "deny",
      "*/claude_desktop_config.json": "deny",
      "~/.claude/.credentials.json": "deny",
      "~/.codex/auth.json": "deny",
      "~/.gemini/oauth_creds.json": "deny",
      "~/.local/share/opencode/auth.json": "deny",
      "/proc/*/environ": "deny",
      "*/.pi/agent/auth.json": "deny",
      "$PI_CODING_AGENT_DIR/auth.json": "deny",
      "$PI_CODING_AGENT_DIR/mcp-auth.json": "deny",
      "$PI_CODING_AGENT_DIR/models.json": "deny",
      // Templates hold no secrets.
      "*.env.example": "ask",
      "*.env.sample": "ask",
      "*.env.template": "ask",
      "*.dev.vars.example": "ask"
    },
    "path_read": {
      "*.env.example": "allow",
      "*.env.sample": "allow",
      "*.env.template": "allow",
      "*.dev.vars.example": "allow"
    }`;

const HEADER = `// pi-permit policy. Within a surface the LAST matching rule wins, so put general
// rules first. Across surfaces the strictest answer wins. "*" is any text, "?" is
// one character, and a final " *" is optional. Try it: pi-permit explain bash "git push"`;

const TESTS = `// Run these with: pi-permit test
  "tests": [
    { "tool": "bash", "value": "git status && git diff | head", "expect": "allow" },
    { "tool": "bash", "value": "git push", "expect": "ask" },
    { "tool": "bash", "value": "cat .env", "expect": "deny" }
  ]`;

/** Applies until the user has a policy of their own, and is what `init --expanded` writes. */
export const STARTER_POLICY = `${HEADER}
{
  "permission": {
    // Whatever no rule covers.
    "*": "ask",

    // Reading and searching. Outside the repository and its worktrees, "external_directory" still asks.
    "read": "allow",
    "grep": "allow",
    "find": "allow",
    "ls": "allow",
    "external_directory": { "*": "ask", "{repo}/*": "allow" },

    // These only find and call other tools, and each of those calls is checked.
    "codemode": "allow",
    "tool_search": "allow",

    ${SECRET_RULES},

    // "@read" is any command that is known only to read and print, on this machine.
    // Add "@remote-read": "allow" for the likes of "gh pr view" and "curl URL". Each
    // command of a chain is checked on its own, and so is each file that it names.
    "bash": {
      "*": "ask",
      "@read": "allow"
    }
  },

  ${TESTS}
}
`;

/** What `init` writes. */
export const SHORT_POLICY = `${HEADER}
{
  // The starter allows reading in the repository, denies common secret files, and asks
  // about the rest. To see its rules, run /permissions show in Pi.
  "extends": ["starter"],

  // Your own rules come after those, and so win.
  "permission": {
    "bash": {
      // "npm test *": "allow",
      // "@remote-read": "allow",
      // "git push --force *": "deny"
    }
  },

  ${TESTS}
}
`;

const GUARDRAILS = `{
  "permission": {
    "bash": {
      "@destructive": { "action": "ask", "locked": true },
      "@secret": { "action": "ask", "locked": true }
    }
  }
}
`;

const EVERYDAY = `// The starter, for a working day: edits in the project and the temporary directory need no
// prompt, and nor do commands in the sandbox, where that can run.
{
  "extends": ["starter"],
  "defaultMode": "edits",
  "sandbox": { "enabled": "auto" },
  "permission": {
    "external_directory": {
      "$TMPDIR/*": "allow",
      "/tmp/*": "allow",
      "/private/tmp/*": "allow"
    },
    // The directory itself may be entered and listed, but not removed.
    "external_directory_read": { "$TMPDIR": "allow", "/tmp": "allow", "/private/tmp": "allow" },
    // Reads from the project's remotes and forge, such as "git pull" and "gh pr view".
    "bash": { "@fetch": "allow" }
  }
}
`;

const BUILDS = `// This trusts the project's code, and the model's edits to it: a test or a script can do
// whatever you can. It allows the project's own tests, builds, linters, formatters and
// scripts, but not what downloads and runs a package, nor a script with a name like "deploy".
{
  "permission": {
    "bash": { "@build": "allow" }
  }
}
`;

export const PRESETS = {
  starter: { name: "starter policy", text: STARTER_POLICY },
  secrets: { name: "secrets preset", text: `{\n  "permission": {\n    ${SECRET_RULES}\n  }\n}\n` },
  guardrails: { name: "guardrails preset", text: GUARDRAILS },
  everyday: { name: "everyday preset", text: EVERYDAY },
  builds: { name: "builds preset", text: BUILDS },
} as const satisfies Record<string, ConfigText>;

export type PresetName = keyof typeof PRESETS;

export const isPresetName = (name: string): name is PresetName => Object.hasOwn(PRESETS, name);

/** Whether a rule's `source` is a preset, which nobody can edit. */
export const isFromPreset = ({ source }: { source: string }): boolean =>
  Object.values(PRESETS).some(({ name }) => name === source);
