// A confined command sees only an error such as "Permission denied". This tells the model when the sandbox was the cause.
import { resolve } from "node:path";
import { isSecretName } from "../../basics/secret-name.js";
import { quoteForShell } from "../../basics/shell-quote.js";
import type { SandboxSettings } from "../../config/settings.js";
import { UNCONFINED_TOOL } from "../../config/surfaces.js";
import { openDisk } from "../../paths/disk.js";
import type { Access } from "../../policy/access/accesses.js";
import { lendableAs, maskedSettings, REGISTRY_FILES } from "../../policy/advice/to-lend.js";
import type { CompiledPolicy } from "../../policy/policy.js";
import { areaAt, isAtOrBelow, isShown } from "../../policy/profile/layout.js";
import type { Profile } from "../../policy/profile/types.js";
import { oneLine } from "../../report/printable.js";
import { commandsOf, ownLines, smallText } from "./own-output.js";

export type Ran = {
  command: string;
  output: string;
  isError: boolean;
  policy: CompiledPolicy;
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

/** On macOS every refusal reads alike, and only the path tells which it was. */
const BY_SEATBELT = /Operation not permitted|EPERM/i;
const isMac = ({ policy }: Ran): boolean => policy.machine.platform === "darwin";

/** The words that could be paths, in the last lines that show this symptom. */
const wordsNear = ({ output, accesses }: Ran, symptom: RegExp): string[] =>
  ownLines(output, symptom, accesses)
    .slice(-MOST_LINES)
    .flatMap((line) => [
      ...(line.match(/(?<=['‘"])[^'’"]+(?=['’"])|(?<=: )[^:]+(?=: )/g) ?? []),
      ...line.split(/[\s:,'‘’"]+/),
    ]);

const shows = ({ output, accesses }: Ran, symptom: RegExp): boolean => ownLines(output, symptom, accesses).length > 0;

/** As in `npm test | tail`, a later command may hide a failure. */
const mayHaveFailed = ({ isError, command }: Ran): boolean => isError || /[|;\n]/.test(command);

function masked(ran: Ran): string | undefined {
  const { cwd, profile, told } = ran;
  const words = wordsNear(ran, /Permission denied|EACCES|Operation not permitted|EPERM/i);
  // The command may have changed its directory, so the end of a path is enough.
  const mask = profile.masks.find(({ path }) =>
    words.some((word) => isAtOrBelow(resolve(cwd, word), path) || path.endsWith(`/${word.replace(/^\.\//, "")}`)),
  );
  if (mask?.isShut)
    return `${oneLine(mask.path)} is masked, since its permissions keep it from being searched. To change them, ${LEAVE}.`;
  if (!mask) return undefined;
  told.add(mask.path);
  const denied = `The policy denies reading ${oneLine(mask.path)}. Do without it, or`;
  return mask.lendAs === undefined
    ? `${denied} tell the user why it is needed.`
    : `${denied} if a program has to load it, ask the user to run: /permissions lend ${oneLine(mask.lendAs)}`;
}

function readOnly(ran: Ran): string | undefined {
  const { cwd, profile, isPlanning } = ran;
  const isKept = (path: string): boolean =>
    ["read", "hidden"].includes(areaAt(profile.areas, path).access) ||
    profile.readOnly.some((each) => isAtOrBelow(path, each));
  const pathsNear = (symptom: RegExp): string[] => wordsNear(ran, symptom).map((word) => resolve(cwd, word));
  const paths = [
    ...pathsNear(/Read-only file system|EROFS/i),
    ...pathsNear(BY_SEATBELT).filter((path) => isMac(ran) && isKept(path)),
  ];
  // A test that passes may have the error in its name, so after a success the line has to name a read-only place.
  if (paths.length === 0 || !(mayHaveFailed(ran) || paths.some(isKept))) return undefined;
  const lent = profile.lent.find((path) => paths.includes(path));
  if (lent) return `${oneLine(lent)} is lent only to be read. Tell the user what to change in it.`;
  const unseen = paths.find((path) => isMac(ran) && areaAt(profile.areas, path).access === "hidden");
  if (unseen)
    return `${oneLine(unseen)} is in a hidden folder. Keep temporary files in $TMPDIR. Name any other path in the command, so that it can be allowed, or ${LEAVE}.`;
  if (isPlanning) return "The project is read-only in plan mode. Write to $TMPDIR, or leave the change to the plan.";
  if (paths.some((path) => /\/\.git\/hooks(\/|$)/.test(path)))
    return `Git's hooks are read-only, so no hook was installed or changed. To do that, ${LEAVE}.`;
  return `That place is read-only. Write to the project or $TMPDIR, or ${LEAVE}.`;
}

/** It does not look whether the path exists, or a command could learn that by printing an error of its own. */
function hidden(ran: Ran): string | undefined {
  const { profile, named } = ran;
  for (const word of wordsNear(ran, /No such file|ENOENT|not found|Cannot find/i)) {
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

function hostSocket(ran: Ran): string | undefined {
  if (ran.settings.allowUnixSockets) return undefined;
  const symptom =
    /^(?=.*(?:sock|connect))(?=.*(?:No such file|refused|denied|ENOENT|EACCES|not permitted|EPERM|(?:not|n't|failed to) connect))/im;
  // A command's own sockets lie where it can write.
  const isHosts = (path: string): boolean =>
    /^(\/var)?\/run\//.test(path) ||
    (/^\/.*(\.sock(et)?|\/\.s\.PGSQL\.\d+)$/.test(path) && areaAt(ran.profile.areas, path).access !== "write");
  const socket = wordsNear(ran, symptom)
    .map((word) => word.replace(/^unix:\/*(?=\/)|^\/+(?=\/)|\.$/g, ""))
    .find(isHosts);
  return (
    socket &&
    `The host's sockets, such as ${oneLine(socket)}, are out of reach. The user can share the service's port in "sandbox.ports". Or ${LEAVE}.`
  );
}

const DEVICES = [
  { pattern: "/dev/kvm", symptom: /\/dev\/kvm|Could not access KVM|failed to initialize kvm/i },
  {
    pattern: "/dev/nvidia*",
    symptom:
      /\/dev\/nvidia|NVIDIA-SMI has failed|no NVIDIA driver|no CUDA(-capable device| GPUs)|CUDA_ERROR_NO_DEVICE|Failed to initialize NVML/i,
  },
  { pattern: "/dev/kfd", symptom: /\/dev\/kfd|No HIP GPUs|hipErrorNoDevice/i },
  { pattern: "/dev/dri", symptom: /\/dev\/dri\b/ },
];

function missingDevice(ran: Ran): string | undefined {
  const isShared = (pattern: string): boolean =>
    ran.settings.devices.some((device) => device.startsWith(pattern.replace("*", "")));
  const device = DEVICES.find(({ pattern, symptom }) => !isShared(pattern) && shows(ran, symptom));
  return (
    device &&
    `The sandbox has no GPU or KVM device of its own. If the machine has one, the user can add "${device.pattern}" to "sandbox.devices". Or ${LEAVE}.`
  );
}

function noNetwork(ran: Ran): string | undefined {
  const symptom =
    /Could not resolve host|EAI_AGAIN|ENOTFOUND|failure in name resolution|ENETUNREACH|Network is unreachable|connect EPERM|nodename nor servname/i;
  if (!shows(ran, symptom)) return undefined;
  return `There is no DNS or direct connection. Make the program use $HTTPS_PROXY, or ${LEAVE}.`;
}

/** On a 401, pip asks for a user's name. */
const REFUSED_LOGIN =
  /\bE40[13]\b|ERR_PNPM_FETCH_40[13]|\b40[13]\b.{0,20}(Unauthorized|Forbidden)|(status|code|error|HTTP|got)\W{1,3}40[13]\b|^User for \S+:/im;

function hiddenLogin(ran: Ran): string | undefined {
  const { policy, profile, accesses, refusals, output } = ran;
  // The proxy answers 403 too.
  if (refusals.length > 0 || !shows(ran, REFUSED_LOGIN)) return undefined;
  const disk = openDisk(policy.machine);
  // A script may have started it, but npm signs its errors.
  const clients = [...commandsOf(accesses).map(({ program }) => program), ...(output.match(/^npm(?= err)/im) ?? [])];
  const isHidden = (path: string): boolean =>
    !isShown(areaAt(profile.areas, path)) || profile.masks.some((mask) => isAtOrBelow(path, mask.path));
  const file = REGISTRY_FILES.filter(({ programs }) => clients.some((program) => programs.test(program)))
    .flatMap(({ names }) => names)
    .find((name) => {
      const { path, kind } = disk.resolve(`${disk.home}/${name}`);
      return kind === "file" && isHidden(path);
    });
  if (file === undefined) return undefined;
  const pattern = lendableAs(policy, disk, `${disk.home}/${file}`);
  const cure = pattern === undefined ? `${LEAVE}.` : `ask the user to run: /permissions lend ${oneLine(pattern)}`;
  return `~/${file} is hidden, and may hold the login for this registry. If so, ${cure}`;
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

/** The command that installs husky's hooks, by the project's own script. */
function huskyInstall({ cwd, profile }: Ran): string | undefined {
  for (const folder of new Set([cwd, profile.repository?.root ?? cwd])) {
    const manifest = smallText(`${folder}/package.json`);
    const [, name, script = ""] = /"(prepare|postinstall)"\s*:\s*"([^"]*\bhusky\b[^"]*)"/.exec(manifest) ?? [];
    if (name === undefined) continue;
    const command = /^husky( [\w./-]+)*$/.test(script) ? `npx ${script}` : `npm run ${name}`;
    return folder === cwd ? command : `cd ${quoteForShell(folder)} && ${command}`;
  }
  return undefined;
}

function gitSettings(ran: Ran): string | undefined {
  // Only bubblewrap sees the attempt itself.
  const isRefused = isMac(ran) && shows(ran, /could not (lock|write) config file.*Operation not permitted/i);
  const keys = ran.refusedSettings ?? (isRefused ? [] : undefined);
  if (!keys) return undefined;
  const isForHooks = keys.length === 0 ? /husky/.test(ran.output) : keys.some((key) => /^core\.hookspath$/i.test(key));
  const install = isForHooks ? huskyInstall(ran) : undefined;
  if (install)
    return `husky could not change git's settings, so its hooks will not run. To install them, run this with ${UNCONFINED_TOOL}: ${oneLine(install)}`;
  const which = keys.length > 0 ? ` (${oneLine(keys.join(", "))})` : "";
  return `A change to git's settings${which} was not made. If it is needed, as for husky's hooks, ${LEAVE}.`;
}

const MOST_NAMED = 3;

/** Most loaders pass over a file that they cannot open, and the app then runs on its defaults. */
function besideMaskedSettings({ profile, accesses, told }: Ran): string | undefined {
  const runsProgram = commandsOf(accesses).some(
    ({ program, effects }) => program !== "git" && effects.some((effect) => effect === "run" || effect === "unknown"),
  );
  const masks = runsProgram ? maskedSettings(profile).filter(({ path }) => !told.has(path)) : [];
  if (masks.length === 0) return undefined;
  for (const { path } of masks) told.add(path);
  const names = masks.slice(0, MOST_NAMED).map(({ path, lendAs }) => oneLine(lendAs ?? path));
  const more = masks.length > MOST_NAMED ? ` and ${masks.length - MOST_NAMED} more` : "";
  const lendAs = masks.find((mask) => mask.lendAs !== undefined)?.lendAs;
  const cure = lendAs === undefined ? "tell the user." : `ask the user to run: /permissions lend ${oneLine(lendAs)}`;
  return `Programs cannot open ${names.join(", ")}${more}, and may run on their defaults without a word. If one needs its settings, ${cure}`;
}

/** In order. Some are a cause only of a failure, since a program that succeeds may well have met them in passing. */
const CAUSES: [cause: (ran: Ran) => string | undefined, applies?: (ran: Ran) => boolean][] = [
  [gitSettings],
  [refusedHost, mayHaveFailed],
  [hostSocket, mayHaveFailed],
  [masked],
  [readOnly],
  [hiddenLogin],
  [missingDevice, mayHaveFailed],
  [noNetwork, mayHaveFailed],
  [hidden, mayHaveFailed],
  // An unset variable is often no failure at all.
  [missingSecret, (ran) => mayHaveFailed(ran) || ran.command.includes("$")],
  [besideMaskedSettings],
];

/** One line, or nothing if the result does not look like the sandbox's doing. */
export function hintFor(ran: Ran): string | undefined {
  for (const [cause, applies] of CAUSES) {
    const hint = (applies?.(ran) ?? true) && cause(ran);
    if (hint) return `[sandbox] ${hint}`;
  }
  return undefined;
}
