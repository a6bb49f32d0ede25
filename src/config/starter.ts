/** Applies until the user has a policy of their own, and is what `init` writes. */
export const STARTER_POLICY = `// pi-permit policy. Within a surface the LAST matching rule wins, so put general
// rules first. Across surfaces the strictest answer wins. "*" is any text, "?" is
// one character, and a final " *" is optional. Try it: pi-permit explain bash "git push"
{
  "permission": {
    // Whatever no rule covers.
    "*": "ask",

    // Reading and searching. Outside the project, "external_directory" still asks.
    "read": "allow",
    "grep": "allow",
    "find": "allow",
    "ls": "allow",
    "external_directory": "ask",

    // Files that no tool or command may touch.
    "path": {
      "*.env": "deny",
      "*.env.*": "deny",
      "*.pem": "deny",
      "*.key": "deny",
      "*.p12": "deny",
      "*.pfx": "deny",
      "*/id_rsa": "deny",
      "*/id_ed25519": "deny",
      "*/.netrc": "deny",
      "*/.git-credentials": "deny",
      "~/.npmrc": "deny",
      "~/.ssh/*": "deny",
      "~/.aws/*": "deny",
      "~/.gnupg/*": "deny",
      "~/.kube/config": "deny",
      "~/.docker/config.json": "deny",
      "~/.config/gh/hosts.yml": "deny",
      "~/.pi/agent/auth.json": "deny",
      // Templates hold no secrets.
      "*.env.example": "ask",
      "*.env.sample": "ask",
      "*.env.template": "ask"
    },
    "path_read": {
      "*.env.example": "allow",
      "*.env.sample": "allow",
      "*.env.template": "allow"
    },

    // "@read" is any command that is known only to read and print, on this machine.
    // Add "@remote-read": "allow" for the likes of "gh pr view" and "curl URL". Each
    // command of a chain is checked on its own, and so is each file that it names.
    "bash": {
      "*": "ask",
      "@read": "allow"
    }
  },

  // Run these with: pi-permit test
  "tests": [
    { "tool": "bash", "value": "git status && git diff | head", "expect": "allow" },
    { "tool": "bash", "value": "git push", "expect": "ask" },
    { "tool": "bash", "value": "cat .env", "expect": "deny" }
  ]
}
`;
