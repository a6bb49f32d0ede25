// A confined command sees only an error such as "Permission denied". This tells the model when the sandbox was the cause.
import { resolve } from "node:path";
import { isSecretName } from "../../basics/secret-name.js";
import type { SandboxSettings } from "../../config/settings.js";
import { UNCONFINED_TOOL } from "../../config/surfaces.js";
import type { Access } from "../../policy/access/accesses.js";
import { areaAt, isAtOrBelow } from "../../policy/profile/layout.js";
import type { Profile } from "../../policy/profile/types.js";
import { oneLine } from "../../report/printable.js";

export type Ran = {
  command: string;
  output: string;
  isError: boolean;
  cwd: string;
  /** The paths that the command's text names. These were shown to it, if they exist. */
  named: readonly string[];
  profile: Profile;
  settings: SandboxSettings;
  isPlanning: boolean;
  /** What the proxy said of each host that it refused while the command ran. */
  refusals: readonly string[];
  /** It tried in vain to change git's settings: these keys, or some that are not known. */
  refusedSettings: readonly string[] | undefined;
  accesses: readonly Access[];
  /** For what is said only once in a session. */
  told: Set<string>;
};

const LEAVE = `ask the user with ${UNCONFINED_TOOL}`;
const MOST_LINES = 20;

/** The words that could be paths, in the last lines that show this symptom. */
const wordsNear = (output: string, symptom: RegExp): string[] =>
  output
    .split("\n")
    .filter((line) => symptom.test(line))
    .slice(-MOST_LINES)
    .flatMap((line) => [
      ...(line.match(/(?<=['‘"])[^'’"]+(?=['’"])|(?<=: )[^:]+(?=: )/g) ?? []),
      ...line.split(/[\s:,'‘’"]+/),
    ]);

function masked({ output, cwd, profile }: Ran): string | undefined {
  const words = wordsNear(output, /Permission denied|EACCES/i);
  // The command may have changed its directory, so the end of a path is enough.
  const mask = profile.masks.find(({ path }) =>
    words.some((word) => isAtOrBelow(resolve(cwd, word), path) || path.endsWith(`/${word.replace(/^\.\//, "")}`)),
  );
  if (mask?.isShut)
    return `${oneLine(mask.path)} is masked, since its permissions keep it from being searched. To change them, ${LEAVE}.`;
  if (!mask) return undefined;
  const denied = `The policy denies reading ${oneLine(mask.path)}. Do without it, or`;
  return mask.lendAs === undefined
    ? `${denied} tell the user why it is needed.`
    : `${denied} if a program has to load it, ask the user to run: /permissions lend ${oneLine(mask.lendAs)}`;
}

function readOnly({ output, cwd, profile, isPlanning }: Ran): string | undefined {
  const symptom = /Read-only file system|EROFS/i;
  if (!symptom.test(output)) return undefined;
  const lent = profile.lent.find((path) => wordsNear(output, symptom).some((word) => resolve(cwd, word) === path));
  if (lent) return `${oneLine(lent)} is lent only to be read. Tell the user what to change in it.`;
  if (isPlanning) return "The project is read-only in plan mode. Write to $TMPDIR, or leave the change to the plan.";
  return `That place is read-only. Write to the project or $TMPDIR, or ${LEAVE}.`;
}

/** It does not look whether the path exists, or a command could learn that by printing an error of its own. */
function hidden({ output, profile, named }: Ran): string | undefined {
  for (const word of wordsNear(output, /No such file|ENOENT|not found|Cannot find/i)) {
    if (!word.startsWith("/")) continue;
    const path = resolve(word);
    const { access, path: area } = areaAt(profile.areas, path);
    if (access === "private")
      return `${area} is private, and is not kept between calls. Keep temporary files in $TMPDIR.`;
    if (access === "hidden" && !named.includes(path))
      return `${oneLine(path)} is in a hidden folder. Name it in the command, so that it can be allowed, or ${LEAVE}.`;
  }
  return undefined;
}

function unixSocket({ output, settings }: Ran): string | undefined {
  const isRefused =
    /EPERM|Operation not permitted/i.test(output) && /socket|\.sock\b|(listen|connect) EPERM/i.test(output);
  if (!isRefused || settings.allowUnixSockets) return undefined;
  return `Unix sockets are refused. Use a loopback port, or ${LEAVE}. The user can set "sandbox.allowUnixSockets".`;
}

function noNetwork({ output }: Ran): string | undefined {
  const symptom =
    /Could not resolve host|EAI_AGAIN|ENOTFOUND|failure in name resolution|ENETUNREACH|Network is unreachable/i;
  if (!symptom.test(output)) return undefined;
  return `There is no DNS or direct connection. Make the program use $HTTPS_PROXY, or ${LEAVE}.`;
}

function missingSecret({ command, settings }: Ran): string | undefined {
  const isWithheld = (name: string): boolean =>
    Object.hasOwn(process.env, name) && isSecretName(name) && !settings.keepEnv.includes(name);
  const name = command.match(/\b[A-Za-z_]\w*\b(?!=)/g)?.find(isWithheld);
  return name && `${name} is withheld, as a secret. The user can list it in "sandbox.keepEnv", or ${LEAVE}.`;
}

/** Over HTTPS a program shows only the status 403, and not the reason that came with it. */
const refusedHost = ({ refusals, output }: Ran): string | undefined =>
  refusals.find((refusal) => !output.includes(refusal));

function gitSettings({ refusedSettings: keys }: Ran): string | undefined {
  const which = keys?.length ? ` (${oneLine(keys.join(", "))})` : "";
  return keys && `A change to git's settings${which} was not made. If it is needed, as for husky's hooks, ${LEAVE}.`;
}

const CAUSES = [refusedHost, masked, readOnly, unixSocket, noNetwork, hidden, missingSecret];

/** One line, or nothing if the result does not look like the sandbox's doing. */
export function hintFor(ran: Ran): string | undefined {
  // As in `npm test | tail`, a later command may hide a failure. An unset variable is often no failure at all.
  const mayHaveFailed = ran.isError || /[|;\n]/.test(ran.command);
  const causes = mayHaveFailed ? CAUSES : ran.command.includes("$") ? [missingSecret] : [];
  const hint = [gitSettings, ...causes].map((cause) => cause(ran)).find(Boolean);
  return hint && `[sandbox] ${hint}`;
}
