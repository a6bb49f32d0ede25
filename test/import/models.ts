// What Claude Code and OpenCode answer, written from their manuals and from test/clients/import.test.ts.
// A call is [tool, value], with an absolute path.
export const HOME = "/home/u";
export const PROJECT = "/home/u/app";

const escaped = (text) => text.replace(/[.+^${}()|[\]\\]/g, "\\$&");
const matches = (pattern, value) =>
  new RegExp(`^${escaped(pattern).replaceAll("*", ".*").replaceAll("?", ".")}$`, "s").test(value);
const within = (path, folder) => path.startsWith(`${folder}/`);

function matchesCommand(spec, command) {
  const pattern = spec.replace(/:\*$/, " *");
  return matches(pattern, command) || (/^[^*]* \*$/.test(pattern) && pattern.slice(0, -2) === command);
}

function matchesPath(spec, path, isAllow, added) {
  const [, start, written] = /^(\/\/|~\/|\.?\/|)(.*)$/.exec(spec);
  const isRelative = start === "" || start === "./";
  const bases = [{ "//": "", "~/": HOME }[start] ?? PROJECT, ...(isRelative && !isAllow ? added : [])];
  const rest = written.replace(/\/\*\*$/, "");
  const anyDepth = isRelative && !(isAllow ? written : rest).includes("/");
  const body = escaped(rest).replace(
    /\*\*\/|\*\*|\*|\?/g,
    (each) => ({ "**/": "(.*/)?", "**": ".*", "*": "[^/]*", "?": "[^/]" })[each],
  );
  return new RegExp(`^(${bases.join("|")})/${anyDepth ? "(.*/)?" : ""}${body}(/.*)?$`).test(path);
}

function ruleApplies(rule, list, [tool, value], added) {
  const [, name, spec] = /^([^(]+)(?:\((.*)\))?$/.exec(rule);
  const isAllow = list === "allow";
  if (tool === "mcp" && name.startsWith("mcp__"))
    return !(isAllow && /^mcp__[^_]*\*/.test(name)) && (matches(name, value) || value.startsWith(`${name}__`));
  const names = {
    bash: ["Bash"],
    read: ["Read"],
    write: ["Write"],
    edit: ["Edit"],
    skill: ["Skill"],
    mcp: [value],
  }[tool];
  if (spec === "*" && isAllow && value.startsWith("/") && !within(value, PROJECT)) return false;
  if (spec === undefined || spec === "*") return names.some((each) => (isAllow ? each === name : matches(name, each)));
  if (name === "Bash") return tool === "bash" && matchesCommand(spec, value);
  if (name === "Skill")
    return tool === "skill" && matches((isAllow ? spec : spec.replace(/^skill:/, "")).replace(/ \*$/, "*"), value);
  const tools = { Read: list === "deny" ? ["read", "write", "edit"] : ["read"], Edit: ["write", "edit"] }[name] ?? [];
  return tools.includes(tool) && matchesPath(spec, value, isAllow, added);
}

export function claudeAnswer(permissions, call) {
  const [tool, value] = call;
  const has = (list) => permissions[list].some((rule) => ruleApplies(rule, list, call, added));
  // These are a project's settings.
  const mode = permissions.defaultMode === "bypassPermissions" ? "default" : permissions.defaultMode;
  const asking = mode === "dontAsk" ? "deny" : "ask";
  const isEdit = tool === "write" || tool === "edit";
  const added = permissions.additionalDirectories.map((each) => each.replace(/^(~|\.\.)/, HOME));
  const isInside = [PROJECT, ...added].some((folder) => within(value, folder));
  if (has("deny") || (mode === "plan" && isEdit)) return "deny";
  if (has("ask")) return asking;
  if (isEdit && /\/(\.git|\.claude|\.cargo)\/|\/\.(npmrc|zshrc)$/.test(value)) return asking;
  if (tool === "bash" && /^find .*-(exec|delete)/.test(value))
    return permissions.allow.some((rule) => ["Bash", "Bash(*)", `Bash(${value})`].includes(rule)) ? "allow" : asking;
  const isEditable = permissions.allow.some(
    (rule) => /^Edit\(.{2,}\)/.test(rule) && ruleApplies(rule, "allow", ["edit", value], added),
  );
  if (has("allow") || (tool === "read" && (isInside || isEditable))) return "allow";
  if (tool === "bash" && /^(ls|cat|find|git (log|status))\b/.test(value)) return "allow";
  const isAccepted = isEdit ? isInside : tool === "bash" && /^(mkdir|touch|rm|cp) /.test(value);
  return mode === "acceptEdits" && isAccepted ? "allow" : asking;
}

function matchesResource(pattern, value) {
  const filled = pattern.replace(/(^|:)(~|\{env:HOME\})/, `$1${HOME}`).replace("{env:DATA}", "/srv");
  return matches(filled, value) || (filled.endsWith(" *") && matches(filled.slice(0, -2), value));
}

/** For the second format. `rules` are those of the file, and then those of the agent. */
export function openCodeAnswer(rules, policies, [tool, value]) {
  const all = [
    { action: "*", resource: "*", effect: "allow" },
    { action: "read", resource: "*.env", effect: "ask" },
    ...rules,
  ];
  const isFile = ["read", "write", "edit"].includes(tool);
  const isOutside = isFile && !within(value, PROJECT);
  const action = { bash: "shell", write: "edit", mcp: value.replace("mcp__", "").replace("__", "_") }[tool] ?? tool;
  const resource =
    tool === "mcp" || tool === "mine" ? "*" : isFile && !isOutside ? value.slice(PROJECT.length + 1) : value;
  const checks = [[action, resource], ...(isOutside ? [["external_directory", value.replace(/[^/]*$/, "*")]] : [])];
  const answers = checks.map(([name, text]) =>
    policies.findLast((each) => matchesResource(each.resource, `${name}:${text}`))?.effect === "deny"
      ? "deny"
      : all.findLast((each) => matches(each.action, name) && matchesResource(each.resource, text)).effect,
  );
  return ["deny", "ask", "allow"].find((each) => answers.includes(each));
}
