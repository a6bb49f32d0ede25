// The programs that come with Windows.
import { type Command, each, type Family, type Given, type Meaning, type Option } from "../../spec.js";
import { byWildcard, findstrWalk, robocopyWalk, xcopyWalk } from "../../walks/windows.js";
import type { Word } from "../../word.js";
import { loses } from "../common.js";
import { rewriting, SWITCHED, switches, withColon } from "./shared.js";

/** `/XD a b` takes every word up to the next switch. Each becomes `/XD:a`. */
function withListsAttached(words: readonly Word[]): Word[] {
  let list: string | undefined;
  return words.map((word) => {
    if (!/^(\/\/?|-)[^/\\:]+(:|$)/.test(word.text)) return list && !word.loose ? { ...word, text: `/${list}:${word.text}` } : word;
    list = /^[/-]+(XD|XF|IF)$/i.exec(word.text)?.[1];
    return word;
  });
}

function robocopyLoses({ has, operands }: Given): Meaning | undefined {
  // To Git Bash, `/e` is also the root of a drive.
  if (operands.length === 1) return { doubt: "one of its folders looks like a switch" };
  if (has("/L")) return undefined;
  if (has("/MIR", "/PURGE")) return loses("deletes the files that the source lacks");
  return has("/MOV", "/MOVE") ? loses("deletes the files that it has copied") : undefined;
}

const ONLY_LISTS: Option = { instead: "read", changes: { operands: ["read", "read", "text"] } };

const ROBOCOPY: Command = {
  ...SWITCHED, effect: "write", operands: ["read", "fill", "text"], approval: "exact",
  prepare: withListsAttached, refine: robocopyLoses, walks: robocopyWalk,
  flags: switches(`S E Z B ZB J EFSRAW SEC COPYALL NOCOPY SECFIX TIMFIX PURGE MOV MOVE CREATE FAT 256 PF SJ SL NODCOPY NOOFFLOAD
    COMPRESS A M XC XN XO XX XL IS IT IM FFT DST XJ XJD XJF TBD X V TS FP BYTES NS NC NFL NDL NP ETA TEE NJH NJS UNICODE`),
  options: {
    ...withColon("LEV COPY DCOPY A+ A- MON MOT RH IPG MT IA XA XF XD IF MAX MIN MAXAGE MINAGE MAXLAD MINLAD R W LFSM SPARSE"),
    "/MIR": { implies: ["/E", "/PURGE"] },
    "/L": ONLY_LISTS,
    ...each<Option>(switches("LOG LOG+ UNILOG UNILOG+ SAVE"), { value: "write", attached: true }),
    "/JOB": { value: "read", attached: true, doubt: "its folders and switches come from a job file" },
  },
  examples: {
    read: ["robocopy src out /MIR /L"],
    write: ["robocopy src out /e /XD node_modules .git /R:1", "robocopy src out /L /LOG:a.txt"],
    "write+destructive": ["robocopy src out /MIR", "robocopy src out //purge", "robocopy src out -Move"],
  },
};

/** Where Windows keeps password hashes, and where programs keep tokens. */
const SECRET_KEY = /\\(sam|security|environment|winlogon)(\\|$)|^hk\w+\\?$|pass|token|secret|credential/i;

const registry = (effect: Command["effect"], more: Command = {}): Command => ({
  effect, operands: ["text"], flags: switches("VE VA S F Y K C E Z OA OD OS ON"), values: switches("V T D SE"),
  options: withColon("REG"), ...more,
});

const showsKeys = ({ operands, values }: Given): Meaning => ({
  effect: [...operands, ...values("/V", "/F")].some((name) => SECRET_KEY.test(name)) ? "secret" : undefined,
  ...(operands.some((key) => key.startsWith("\\\\")) && { instead: "remote-read" }),
});

const REG: Command = {
  ...SWITCHED, effect: "read", prepare: (words) => words.map((word, at) => (at === 1 ? { ...word, text: word.text.toLowerCase() } : word)),
  subcommands: {
    query: registry("read", { flags: switches("VE S K D C E Z"), values: switches("V T F SE"), refine: showsKeys }),
    compare: registry("read", { refine: showsKeys }),
    ...each(["export", "save"], registry("write", { operands: ["text", "write"], refine: showsKeys })),
    add: registry("run", { flags: switches("VE F"), values: switches("V T D S"), approval: "exact" }),
    ...each(["copy", "unload"], registry("run")),
    import: registry("run", { operands: ["read"] }),
    load: registry("run", { operands: ["text", "both"] }),
    delete: registry(["run", "destructive"], { harm: "deletes from the registry" }),
    restore: registry(["run", "destructive"], { operands: ["text", "read"], harm: "overwrites a part of the registry" }),
  },
  examples: {
    read: ["reg query HKCU/Console /v FaceName", "reg QUERY HKCU/Console //s"], secret: ["reg query 'HKCU\\Environment'"],
    write: ["reg export HKCU/Console a.reg /y"], run: ["reg add HKCU/Console /v A /d 1 /f"],
    "run+destructive": ["reg delete HKCU/Console /f"],
  },
};

const CHANGES_RIGHTS: Option = { effect: "write", changes: { first: "write" } };
const RIGHTS = switches("GRANT DENY REMOVE SETOWNER SETINTEGRITYLEVEL INHERITANCE INHERITANCELEVEL RESET SUBSTITUTE");
const ATTRIBUTES = [..."RASHOIXPUB"];
const FINDSTR_FLAGS = "B E L R S I X V N M O P";

const setsAttribute = ({ has }: Given): boolean => has(...ATTRIBUTES.flatMap((letter) => [`/+${letter}`, `/-${letter}`]));

const ERASES: Command = { ...SWITCHED, effect: ["run", "destructive"], operands: ["text"], otherOptions: "harmless", approval: "exact" };
const OTHER_MACHINE: Record<string, Option> = { "/U": { value: "text" }, "/P": { value: "text" } };

export const WINDOWS: Family = {
  robocopy: ROBOCOPY,
  xcopy: {
    ...SWITCHED, effect: "write", operands: ["read", "fill"], defaults: [".", "."], walks: xcopyWalk,
    flags: switches("A M P S E V W C I -I Q F G H R T U K N O X Y -Y Z B J COMPRESS SPARSE NOCLONE"),
    options: { ...withColon("D"), "/L": ONLY_LISTS, "/EXCLUDE": { value: "read", attached: true } },
    examples: { write: ["xcopy src out /E /I /Y", "xcopy src out /s/y"], read: ["xcopy src out /l"] },
  },
  reg: REG,
  setx: {
    ...SWITCHED, effect: "run", operands: ["text"], approval: "exact", otherOptions: "harmless",
    // It also cuts the value at 1,024 characters, so even adding to the old one can lose its end.
    refine: ({ operands }) => (/^path$/i.test(operands[0] ?? "") ? loses("replaces the stored PATH") : undefined),
    examples: { run: ["setx NODE_ENV test"], "run+destructive": ["setx PATH 'C:\\tools' /M"] },
  },
  icacls: {
    ...SWITCHED, effect: "read", first: "read", operands: ["text"], approval: "exact", keepsContents: ({ has }) => !has("/SAVE"),
    flags: switches("T C L Q VERIFY"), values: ["/FINDSID"],
    options: {
      ...each<Option>(RIGHTS, { ...CHANGES_RIGHTS, value: "text", attached: true }),
      "/SAVE": { value: "write" },
      "/RESTORE": { ...CHANGES_RIGHTS, value: "read" },
    },
    walks: (line) => line.has(...RIGHTS, "/RESTORE") ? byWildcard("change", "/T", line.has("/T", "/RESTORE"))(line) : undefined,
    examples: { read: ["icacls src /T"], write: ["icacls src /grant:r Users:F /t", "icacls a.txt /reset"] },
  },
  takeown: {
    ...SWITCHED, effect: "write", operands: ["text"], approval: "exact", keepsContents: true, flags: switches("A R SKIPSL"), values: ["/D"],
    options: { ...OTHER_MACHINE, "/F": { value: "write" }, "/S": { value: "host", effect: "remote-write" } },
    walks: (line) => byWildcard("change", "/R", line.has("/R"))({ ...line, files: line.values("/F") }),
    examples: { write: ["takeown /f src /r /d y"] },
  },
  attrib: {
    ...SWITCHED, effect: "read", operands: ["read"], defaults: ["*"], keepsContents: setsAttribute, onlyLooks: "describes",
    // `-S` clears an attribute, and `/S` goes into folders.
    prepare: rewriting((text) => text.replace(/^[+-][a-z]$/i, "/$&")),
    flags: switches("S D L"),
    options: each<Option>(ATTRIBUTES.flatMap((letter) => [`/+${letter}`, `/-${letter}`]), { changes: { operands: ["write"] } }),
    walks: (line) => (setsAttribute(line) ? byWildcard("change", "/S")(line) : { does: "list", roots: [] }),
    examples: { read: ["attrib a.txt", "attrib /s"], write: ["attrib -r +h a.txt"] },
  },
  taskkill: {
    ...SWITCHED, effect: "run", operands: ["text"], approval: "exact", flags: switches("F T"), values: switches("PID IM FI"),
    options: { ...OTHER_MACHINE, "/S": { value: "host", effect: "remote-write" } },
    examples: { run: ["taskkill /F /IM node.exe", "taskkill //pid 123 //t"] },
  },
  tasklist: {
    ...SWITCHED, effect: "read", operands: ["text"], flags: switches("SVC APPS V NH M"), values: switches("FI FO"),
    options: { ...OTHER_MACHINE, "/S": { value: "host", instead: "remote-read" } },
    examples: { read: ["tasklist", "tasklist //FI 'IMAGENAME eq node.exe' //fo csv"] },
  },
  chcp: { ...SWITCHED, effect: "read", operands: ["text"], examples: { read: ["chcp 65001"] } },
  where: {
    ...SWITCHED, effect: "read", operands: ["text"], flags: switches("Q F T"), options: { "/R": { value: "read" } },
    onlyPrints: true, walks: ({ values }) => ({ does: "list", roots: values("/R") }),
    examples: { read: ["where node", "where /r src a.txt"] },
  },
  findstr: {
    ...SWITCHED, effect: "read", first: "text", operands: ["read"], walks: findstrWalk,
    // Its switches may be run together, as in `/sin` and `/ic:text`.
    prepare: rewriting((text) => text.replace(/^(?:\/\/?|-)([belrsixvnmop]+[cgfda]?)(?=:|$)/i,
      (_, letters: string) => letters.replace(/./g, "/$&"))),
    flags: [...switches(FINDSTR_FLAGS), "/OFF /OFFLINE"],
    options: {
      ...withColon("A D"),
      "/C": { value: "text", attached: true, changes: { first: null } },
      "/G": { value: "read", attached: true, changes: { first: null } },
      "/F": { value: "read", attached: true, effect: "unknown" },
    },
    examples: { read: ["findstr /sin TODO a.txt", "findstr /I /C:'a b' a.txt"] },
  },
  format: { ...ERASES, harm: "erases a volume", examples: { "run+destructive": ["format D: /FS:NTFS /Q"], read: ["format '/?'"] } },
  diskpart: { ...ERASES, harm: "can erase disks and partitions", options: { "/S": { value: "read" } },
    examples: { "run+destructive": ["diskpart", "diskpart /s a.txt"] } },
  cipher: {
    ...SWITCHED, effect: "read", operands: ["read"], approval: "exact", flags: switches("B C H Y"),
    options: {
      ...each<Option>(switches("E D REKEY"), { effect: "write", changes: { operands: ["write"], uses: { "/S": "write" } } }),
      "/S": { value: "read", attached: true },
      "/W": { value: "text", attached: true, effect: ["run", "destructive"], harm: "overwrites what is left of deleted files" },
      ...each<Option>(switches("X R"), { value: "write", attached: true, effect: "secret" }),
      ...each<Option>(switches("K U"), { effect: "run" }),
    },
    walks: (line) => line.has("/E", "/D", "/REKEY")
      ? { ...byWildcard("change", "/S")(line), also: { does: "change", roots: line.values("/S") } } : undefined,
    examples: { read: ["cipher /c a.txt"], write: ["cipher /e /s:src"], "run+destructive": ["cipher /w:C:"] },
  },
};
