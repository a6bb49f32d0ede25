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

    // Read-only commands. Each command of a chain is checked on its own, and so is
    // each file that it names or redirects to.
    "bash": {
      "*": "ask",
${[
  "basename, cat, cd, cmp, column, comm, cut, df, diff, dirname, du, echo, fd, file, find, grep, head, jq, ls, nl",
  "od, paste, printf, pwd, readlink, realpath, rg, sed, seq, sleep, sort, stat, tac, tail, test, tr, tree, true, uname, wc, which",
  "command -v, git blame, git describe, git diff, git grep, git log, git ls-files, git ls-tree, git merge-base",
  "git rev-list, git rev-parse, git shortlog, git show, git stash list, git status",
]
  .flatMap((line) => line.split(", "))
  .map((command) => `      "${command} *": "allow",`)
  .join("\n")}
${[
  "date",
  "date +*",
  "whoami",
  "uniq",
  "uniq -c",
  "uniq -d",
  "git branch",
  "git branch -a",
  "git branch -r",
  "git branch -v",
  "git branch -vv",
  "git branch --show-current",
  "git remote -v",
  "git tag",
]
  .map((command) => `      "${command}": "allow",`)
  .join("\n")}
      // The forms of those that write, or run another program.
      "sed -i *": "ask",
      "sed -f *": "ask",
      "sort -o *": "ask",
      "tree -o *": "ask",
      "tree -R *": "ask",
      "file *-C*": "ask",
      "find *-delete*": "ask",
      "find *-fprint*": "ask",
      "find *-fls*": "ask",
      "git * --output*": "ask"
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
