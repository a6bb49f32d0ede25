// The small languages in git's arguments.
import { UNKNOWN } from "../../basics/unknown.js";
import type { Circumstances, Equivalent, Given, Meaning } from "../spec.js";
import { hostBeforePath } from "./address.js";

/** `HEAD:path` and `:(top)path` name a file. Anything else may be a revision or a file. */
export function revision(text: string): Meaning {
  const path = /^(?::\([^)]*\)|:\d:|(?:[^:]{2,}|@|):(?![(/!^]))(.+)/s.exec(text)?.[1];
  const isExcluded = /^:\([^)]*exclude/.test(text);
  return { files: [path && !isExcluded ? { name: path, use: "read" } : { name: text, use: "maybe-read" }] };
}

/** As in `-L 1,5:path`. */
export const lineRange = (text: string): Meaning => ({
  files: text.includes(":") ? [{ name: text.slice(text.lastIndexOf(":") + 1), use: "read" }] : [],
});

/** A remote's name, a URL, `host:path` or a directory. */
export function repository(text: string): Meaning | undefined {
  if (text.startsWith("ext::")) return { scripts: [text.slice("ext::".length).replaceAll("% ", " ")] };
  if (/^file:\/\//i.test(text)) return { files: [{ name: text.replace(/^file:\/\/[^/]*/i, ""), use: "read" }] };
  if (/^(https?|ftps?|ssh|git|git\+ssh|ssh\+git):\/\//.test(text)) return { hosts: [text] };
  // For any other scheme, git starts the program `git-remote-SCHEME`.
  if (/^[\w+.-]+:(:|\/\/)/.test(text)) return { effect: "run" };
  const host = hostBeforePath(text);
  // One letter is a drive.
  if (host && !/^[a-z]:/i.test(text)) return { hosts: [`ssh://${host}`] };
  if (text.startsWith(UNKNOWN))
    return { hosts: [text], files: text.includes("/") ? [{ name: text, use: "maybe-read" }] : [] };
  return /^[.~]|\//.test(text) ? { files: [{ name: text, use: "maybe-read" }] } : undefined;
}

/** In a push, `+main` forces and `:main` deletes. A lone `:` pushes the matching branches. */
export function pushedRef(text: string): Meaning | undefined {
  if (/^\+?:./.test(text)) return { implies: text[0] === "+" ? ["--delete", "--force"] : ["--delete"] };
  return text[0] === "+" ? { implies: ["--force"] } : undefined;
}

/** A push by each branch that it would change, so that a rule on `main` meets `HEAD:main` and a bare `git push` too. */
export function pushedBranches({ operands, has, values }: Given, { currentBranch, push }: Circumstances): Equivalent {
  const [remote = values("--repo").at(-1), ...refspecs] = operands;
  const targets = refspecs.map((refspec) => refspec.replace(/^\+/, "").split(":").at(-1) ?? "");
  const named = targets.flatMap((target) =>
    target === "HEAD" || target === "@" ? (currentBranch() ?? []) : target.replace(/^(refs\/)?heads\//, ""),
  );
  const isAll = has("--all", "--mirror") || targets.some((target) => /^((refs\/heads\/)?\*)?$/.test(target));
  const found = isAll || (refspecs.length === 0 && !has("--tags")) ? push(remote, isAll) : undefined;
  const to = found?.remote ?? remote;
  return { operands: to === undefined ? [] : [...named, ...(found?.branches ?? [])].map((branch) => [to, branch]) };
}

/** The values with which each manager of hooks runs none. */
const HOOKS_OFF = {
  HUSKY: /^0$/,
  HUSKY_SKIP_HOOKS: /^(1|true)$/,
  LEFTHOOK: /^(0|false)$/,
  SKIP_SIMPLE_GIT_HOOKS: /^1$/,
  OVERCOMMIT_DISABLE: /^1$/,
};

export function skippedHooks({ values }: Given, { variable }: Circumstances): Equivalent | undefined {
  const isOff = Object.entries(HOOKS_OFF).some(([name, off]) => variable(name).some((value) => off.test(value)));
  const isMoved = values("-c").some((text) => /^core\.hookspath=/i.test(text));
  return isOff || isMoved ? { implies: ["--no-verify"] } : undefined;
}

const anyOf = (...patterns: string[]): RegExp => new RegExp(`^(${patterns.join("|")})$`, "is");

/** The settings whose value is a command. */
const COMMAND_KEYS = anyOf(
  "pager\\..+|imap\\.tunnel|interactive\\.difffilter|uploadpack\\.packobjectshook|instaweb\\.httpd",
  "core\\.(gitproxy|alternaterefscommand)|(diff|merge)tool\\..+\\.path|(browser|man|lfs\\.customtransfer)\\..+\\.path",
  ".+\\.(pager|editor|sshcommand|fsmonitor|askpass|external|textconv|command|cmd|clean|smudge|process|program)",
  ".+\\.(driver|uploadpack|receivepack|defaultkeycommand|tocmd|cccmd|headercmd|sendmailcmd|recentobjectshook)",
);

/** The settings that choose code in some other way: by a directory, a file of settings, or a tool's name. */
const CODE_KEYS = anyOf(
  "core\\.hookspath|init\\.templatedir|include(if\\..+)?\\.path|credential\\.(.+\\.)?helper|protocol\\.(.+\\.)?allow",
  "(diff|merge)\\.(gui)?tool|(web|help)\\.browser|man\\.viewer|remote\\..+\\.vcs|sendemail\\.smtpserver",
);

/** The settings that change only what is shown, or the details of what the command does anyway. */
const HARMLESS_KEYS = anyOf(
  "(color|advice|column|i18n|grep|status|pretty|versionsort|author|committer|pack|index|feature)\\..+",
  "user\\.(name|email|useconfigonly)|init\\.defaultbranch|(commit|tag)\\.gpgsign|(branch|tag)\\.sort|format\\.pretty",
  "core\\.(quotepath|abbrev|autocrlf|safecrlf|eol|filemode|ignorecase|longpaths|whitespace|precomposeunicode)",
  "core\\.(preloadindex|untrackedcache|symlinks|commentchar|commitgraph|fscache|trustctime|checkstat)",
  "log\\.(date|decorate|abbrevcommit|follow|mailmap|showroot|showsignature|diffmerges|graphcolors|excludedecoration)",
  "diff\\.(algorithm|renames|renamelimit|context|interhunkcontext|noprefix|mnemonicprefix|srcprefix|dstprefix)",
  "diff\\.(relative|colormoved|colormovedws|indentheuristic|submodule|ignoresubmodules|wordregex|wserrorhighlight)",
  "diff\\.(statgraphwidth|statnamewidth|suppressblankempty|dirstat)|blame\\.(date|coloring|showemail|showroot)",
  "merge\\.(conflictstyle|ff|renamelimit)|pull\\.(rebase|ff)|rebase\\.(autostash|autosquash)|rerere\\.enabled",
  "merge\\.(stat|log|verbosity)|fetch\\.(prune|prunetags|parallel)|push\\.autosetupremote",
  "gc\\.auto|maintenance\\.auto|protocol\\.version|http\\.(version|postbuffer|lowspeedlimit|lowspeedtime)",
);

/** The values that switch such a command off. */
export const RUNS_NOTHING = /^(|cat|true|false|:)$/;

/** What git may run once a key has this value. Undefined if the key is not known to choose code. */
export function codeInSetting(key: string, value: string): Meaning | undefined {
  if (HARMLESS_KEYS.test(key)) return undefined;
  if (value.startsWith("!")) return { scripts: [value.slice(1)] };
  if (/^alias\./i.test(key)) return { scripts: [`git ${value}`] };
  if (COMMAND_KEYS.test(key)) return RUNS_NOTHING.test(value) ? {} : { scripts: [value] };
  if (CODE_KEYS.test(key)) return /^(|\/dev\/null|never)$/.test(value) ? {} : { effect: "run" };
  return undefined;
}

/** The machines that a setting sends git to: a remote's URL, a proxy, or the stand-in of `url.BASE.insteadOf`. */
export function hostsInSetting(key: string, value: string): readonly string[] | undefined {
  if (/^(http|remote)\.(.+\.)?proxy$/i.test(key)) return [value];
  const address = /^remote\..+\.(push)?url$/i.test(key) ? value : /^url\.(.+)\.(push)?insteadof$/i.exec(key)?.[1];
  return address === undefined ? undefined : repository(address)?.hosts;
}

/** As in `-c key=value`. */
export function setting(text: string): Meaning | undefined {
  const [key = ""] = text.split("=", 1);
  const value = text.slice(key.length + 1);
  const code = codeInSetting(key, value);
  if (key.includes(UNKNOWN)) return { ...code, doubt: "a setting that it gives to git is computed" };
  return code ?? (HARMLESS_KEYS.test(key) ? undefined : { effect: "unknown", hosts: hostsInSetting(key, value) });
}
