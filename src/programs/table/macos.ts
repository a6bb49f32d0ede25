// The programs that come with macOS.
import { webAddresses } from "../languages/address.js";
import type { Command, Family, Option } from "../spec.js";
import {
  destroys, group, INPUT, plain, READS, RUNS, reporter, reporters, setsBeyond, taking, withoutHelp,
} from "./common.js";
import { all, list } from "./lists.js";

const READS_FILES: Command = { effect: "read", operands: ["read"], otherOptions: "harmless" };
const WORDS: Command = { style: "words", operands: ["text"] };
/** Options that each pick something to print, in a program that otherwise changes things. */
const queries = (names: string) => all<Option>(names, { instead: "read" });
const changes = (names: string) => all<Option>(names, { effect: "run" });
const DISKS = taking(READS, "-plist -all");
const LISTS = group({ list: DISKS });

export const MACOS: Family = {
  ...reporters("hostinfo, machine"),
  sw_vers: reporter("sw_vers -productVersion", `-productName,--productName -productVersion,--productVersion
    -productVersionExtra,--productVersionExtra -buildVersion,--buildVersion`),
  system_profiler: reporter("system_profiler SPHardwareDataType", "-json -xml -listDataTypes", "-detailLevel -timeout"),
  ioreg: reporter("ioreg -l", "-a -b -f -i -l -r -S -t -x", "-c -d -k -n -p -w"),
  vm_stat: reporter("vm_stat", "", "-c"),
  pbpaste: reporter("pbpaste", "", "-pboard -Prefer"), kextstat: reporter("kextstat -l", "-a -k -l", "-b"),
  mdls: { ...READS_FILES, style: "words", flags: ["-raw"], values: ["-name -attr", "-nullMarker"],
    options: { "-plist": { value: "write" } },
    examples: { read: ["mdls -name kMDItemKind a.txt"], write: ["mdls -plist b.txt a.txt"] } },
  mdfind: { ...WORDS, effect: "read", flags: list("-0, -count, -literal, -interpret, -live"), values: list("-name, -attr, -s"),
    options: { "-onlyin": { value: "read" } }, examples: { read: ["mdfind -name a.txt"] } },
  "xcode-select": {
    effect: "run", help: list("-h, --help, -v, --version"),
    options: { ...queries("-p --print-path"), ...changes("-s --switch, -r --reset, --install") },
    examples: { read: ["xcode-select -p"], run: ["xcode-select -p --install"] },
  },
  afinfo: { ...READS_FILES, flags: list("-b --brief, -r --real, -x --xml"), examples: { read: ["afinfo a.txt"] } },
  ipconfig: {
    subcommands: { ...all("getifaddr, getoption, getpacket, getsummary, getiflist, ifcount", READS),
      ...withoutHelp({ set: RUNS }) },
    examples: { read: ["ipconfig getifaddr en0"] },
  },
  mdutil: {
    ...WORDS, effect: "run", style: "clusters", flags: ["-a", "-v"],
    options: { ...queries("-s"), ...changes("-E, -i, -d, -X") },
    examples: { read: ["mdutil -sa"], run: ["mdutil -sE /"] },
  },
  nvram: {
    effect: "read", flags: ["-p", "-x"], options: changes("-c, -d, -f"),
    operands: [(name) => (name.includes("=") ? { effect: "run" } : undefined)],
    examples: { read: ["nvram -p"], run: ["nvram boot-args=-v"] },
  },
  fdesetup: { subcommands: all("status, list, isactive", READS), examples: { read: ["fdesetup status"] } },
  profiles: { subcommands: all("status, list, version", { effect: "read", style: "words", values: ["-type"] }),
    examples: { read: ["profiles status -type enrollment"] } },
  systemextensionsctl: { subcommands: { list: READS }, examples: { read: ["systemextensionsctl list"] } },
  systemsetup: {
    style: "words", effect: "run", refine: setsBeyond(0),
    options: queries(`-gettimezone, -listtimezones, -getdate, -gettime, -getcomputername, -getremotelogin, -getsleep,
      -getusingnetworktime, -getnetworktimeserver, -getstartupdisk`),
    examples: { read: ["systemsetup -gettimezone"] },
  },
  dscacheutil: {
    ...WORDS, effect: "run", flags: ["-a"],
    options: { ...queries("-q, -statistics, -configuration"), ...changes("-flushcache") },
    examples: { read: ["dscacheutil -q user -a name web"], run: ["dscacheutil -flushcache"] },
  },
  textutil: {
    style: "words", effect: "write", values: list("-convert, -cat, -format, -encoding"),
    options: { ...all<Option>("-info, -stdout", { instead: "read", changes: { operands: ["read"] } }),
      "-output": { value: "write" } },
    // Of several commands, the last one counts.
    refine: ({ has }) => (has("-convert", "-cat") && !has("-stdout") ? { effect: "write" } : undefined),
    examples: { read: ["textutil -convert txt -stdout a.rtf"], write: ["textutil -info -convert txt a.rtf"] },
  },
  pbcopy: { ...RUNS, help: [], examples: { run: ["pbcopy"] } },
  open: { ...RUNS, values: ["-a", "-b"], approval: "exact", refine: webAddresses, examples: { run: ["open -a Safari a.txt"] } },
  say: {
    ...plain("run", { values: list("-v --voice, -r --rate") }),
    options: { "-f --input-file": { value: "read" }, "-o --output-file": { value: "write" } },
    examples: { run: ["say done"] },
  },
  defaults: {
    style: "words", flags: ["-currentHost"], values: ["-host"],
    subcommands: {
      ...all("read, read-type", { ...READS, operands: ["maybe-read", "text"], flags: list("-g -globalDomain, -app") }),
      ...all("domains, find, help", READS),
      export: { effect: "read", operands: ["maybe-read", "write"] },
      ...withoutHelp(all("write, delete, rename, import", RUNS)),
    },
    examples: { read: ["defaults read -g"], run: ["defaults write com.apple.dock autohide -bool true"] },
  },
  launchctl: {
    subcommands: {
      ...all("list, print, print-cache, print-disabled, blame, version, help, error, managername, manageruid", READS),
      ...all("managerpid, hostinfo, variant, resolveport", READS), plist: READS_FILES,
      ...all("getenv, export, procinfo, dumpstate", plain("secret")), limit: { ...READS, refine: setsBeyond(1) },
      ...withoutHelp(all(`load, unload, start, stop, bootstrap, bootout, enable, disable, kickstart, kill, remove,
        submit, setenv, unsetenv, reboot`, RUNS)),
    },
    examples: { read: ["launchctl list"], run: ["launchctl limit maxfiles 1 2"] },
  },
  diskutil: {
    style: "words",
    subcommands: withoutHelp({
      ...all("list, info information, activity, listFilesystems, help", DISKS),
      "cs coreStorage": group(all("list, info information", DISKS)), "appleRAID ar": LISTS,
      apfs: group({
        ...all("list, listSnapshots, listUsers listCryptoUsers listKeys, listVolumeGroups", DISKS),
        ...all("deleteVolume, deleteContainer, eraseVolume, deleteSnapshot", destroys("erases what is on the volume")),
      }),
      ...all("mount, mountDisk, unmount, unmountDisk, eject, rename, repairVolume, repairDisk", RUNS),
      ...all("eraseDisk, eraseVolume, reformat, partitionDisk, zeroDisk, randomDisk, secureErase",
        destroys("erases what is on the disk")),
    }),
    examples: { read: ["diskutil apfs list"], "run+destructive": ["diskutil eraseDisk APFS x disk2"] },
  },
  security: {
    help: ["-h"], flags: ["-q", "-v"],
    subcommands: {
      ...all("list-smartcards, get-identity-preference, find-key", READS),
      // Decoding is how a provisioning profile is read.
      cms: { options: { "-D": { instead: "read" }, "-i": { value: "read" }, "-o": { value: "write" } } },
      ...all("find-generic-password, find-internet-password",
        { ...plain("read", { values: list("-a, -s, -l, -c, -C, -D, -j") }), options: all<Option>("-w, -g", { effect: "secret" }) }),
      ...all("dump-keychain, export",
        { effect: "secret", otherOptions: "harmless", options: { "-o": { value: "write" } } }),
      ...all("show-keychain-info, dump-trust-settings, help, error", taking(READS, "-d -s")),
      "find-identity": taking(READS, "-v", "-p -s"), "find-certificate": taking(READS, "-a -m -p -Z", "-c -e"),
      "verify-cert": taking(READS, "-l -L -q -v", "-p -n", { "-c": INPUT, "-r": INPUT }),
      ...all("list-keychains, default-keychain, login-keychain", taking(READS, "", "-d", changes("-s"))),
      ...all("add-*, set-*, create-*, import, lock-keychain, unlock-keychain", RUNS),
      "delete-*": destroys("deletes from the keychain"),
    },
    examples: { read: ["security find-identity -v", "security cms -D -i a.txt"], secret: ["security find-generic-password -s db -w"] },
  },
  networksetup: {
    ...WORDS, effect: "run",
    options: queries(`-listallnetworkservices, -listallhardwareports, -listnetworkserviceorder, -getinfo, -getdnsservers,
      -getsearchdomains, -getmacaddress, -getcomputername, -getairportnetwork, -getairportpower, -getwebproxy, -getMTU,
      -getsecurewebproxy, -getsocksfirewallproxy, -getautoproxyurl, -getproxybypassdomains, -listlocations,
      -getcurrentlocation, -listpreferredwirelessnetworks, -getnetworkserviceenabled, -version, -help,
      -listvlans -listVLANs, -listBonds, -getmedia, -listvalidmedia, -listvalidMTUrange, -getadditionalroutes,
      -getproxyautodiscovery, -getftpproxy, -printcommands, -getpassiveftp, -getstreamingproxy, -getgopherproxy,
      -listpppoeservices, -showpppoestatus, -showBondStatus, -isBondSupported, -listdevicesthatsupportVLAN`),
    // It also takes its verbs without the dash.
    refine: ({ operands }) =>
      operands.some((text) => /^(set|create|remove|delete|add)/i.test(text)) ? { effect: "run" } : undefined,
    examples: { read: ["networksetup -getinfo Wi-Fi"] },
  },
  plutil: {
    style: "words", effect: "read", operands: ["read"], flags: list("-p, -lint, -s, -r, -n, -help"),
    values: list("-type, -expect, -convert"),
    options: { "-extract": { value: "text", pair: true }, "-o": { value: "write" },
      ...all<Option>("-insert, -replace, -remove, -create",
        { value: "text", effect: "write", changes: { operands: ["guess"] } }) },
    // Without `-o`, the result takes the place of the file, unless it is a raw value.
    refine: ({ has, values, operands }) =>
      !has("-o") && (has("-convert") || (has("-extract") && !values("-extract").includes("raw")))
        ? { files: operands.map((name) => ({ name, use: "both" })) } : undefined,
    examples: { read: ["plutil -p data.json", "plutil -convert xml1 -o - data.json"],
      write: ["plutil -convert xml1 a.txt"] },
  },
  xattr: {
    effect: "read", operands: ["maybe-read"], flags: list("-l, -p, -r, -s, -v, -x, -h"),
    options: all<Option>("-w, -d, -c", { effect: "write", changes: { operands: ["maybe-write"] } }),
    examples: { read: ["xattr -l a.txt"], write: ["xattr -cr src"] },
  },
  pmset: { ...WORDS, effect: "run", options: queries("-g"),
    examples: { read: ["pmset -g batt"], run: ["pmset sleepnow"] } },
  scutil: {
    ...WORDS, effect: "run", options: { ...queries("--get, --dns, --proxy, --nwi, -r"), ...changes("--set"),
      "--nc": { value: (verb) => (/^(list|status|show|statistics)$/.test(verb) ? { instead: "read" } : { effect: "run" }) } },
    examples: { read: ["scutil --dns"], run: ["scutil --set HostName web"] },
  },
  dscl: {
    ...WORDS, effect: "run", flags: ["-plist", "-q"],
    options: { ...queries("-read, -readall, -list, -ls, -search"), ...changes("-create, -delete, -append, -passwd") },
    refine: ({ operands }) => {
      if (operands.some((text) => /ShadowHash|Password|KerberosKeys/i.test(text))) return { effect: "secret" };
      if (/^(read|readall|list|ls|search)$/.test(operands[1] ?? "")) return { instead: "read" };
      // A verb needs no dash, so anything but a path after the data source may be one.
      return operands[1]?.startsWith("/") === false ? { effect: "run" } : undefined;
    },
    examples: { read: ["dscl . -list /Users", "dscl . read /Users/web"], run: ["dscl . -delete /Users/web"] },
  },
  codesign: {
    effect: "unknown", operands: ["read"], flags: list("--deep, --strict, -f --force, --xml"),
    options: {
      ...queries("-d --display, -v --verify"), "--verbose": { value: "text", attached: true },
      "-s --sign": { value: "text", instead: "write", changes: { operands: ["both"] } },
      "--remove-signature": { instead: "write", changes: { operands: ["both"] } },
      ...all<Option>("--entitlements, -r --requirements",
        { value: (name) => (/^:?-$/.test(name) ? undefined : { effect: "write", files: [{ name, use: "guess" }] }) }),
    },
    examples: { read: ["codesign -dvv a.txt"], write: ["codesign -v -s - a.txt"] },
  },
  spctl: {
    effect: "run", operands: ["read"], flags: ["-v --verbose", "--raw"], values: ["-t --type", "--context"],
    options: { ...queries("-a --assess, --status, --list"),
      ...changes("--add, --remove, --master-disable, --disable") },
    examples: { read: ["spctl --status"], run: ["spctl --master-disable"] },
  },
  csrutil: { subcommands: { status: READS, ...withoutHelp(all("enable, disable, clear", RUNS)),
    "authenticated-root": { subcommands: { status: READS } } }, examples: { read: ["csrutil status"] } },
  pkgutil: {
    effect: "run", operands: ["maybe-read"], flags: list("--only-files, --only-dirs, -v --verbose"),
    values: ["--volume"],
    options: {
      ...queries(`--packages, --pkgs-plist, --files, --pkg-info, --pkg-info-plist, --file-info, --groups,
        --check-signature, --payload-files`),
      "--pkgs": { value: "text", attached: true, instead: "read" }, ...changes("--forget, --expand, --flatten"),
    },
    examples: { read: ["pkgutil --pkgs"], run: ["pkgutil --forget x"] },
  },
  hdiutil: {
    style: "words",
    subcommands: {
      ...all("info, imageinfo, isencrypted, plugins, help", taking(READS_FILES, "-plist -format")),
      ...all("attach mount, detach eject, create, convert, resize, burn", RUNS),
    },
    examples: { read: ["hdiutil info"], run: ["hdiutil attach a.dmg"] },
  },
  tmutil: {
    subcommands: withoutHelp({
      ...all(`status, version, listbackups, latestbackup, listlocalsnapshots, listlocalsnapshotdates, destinationinfo,
        isexcluded, machinedirectory, compare`, taking(READS, "-m -t -X", "-d")),
      ...all("enable, disable, startbackup, stopbackup, localsnapshot, addexclusion, removeexclusion, restore", RUNS),
      ...all("delete, deletelocalsnapshots, thinlocalsnapshots", destroys("deletes backups")),
    }),
    examples: { read: ["tmutil status"], "run+destructive": ["tmutil deletelocalsnapshots /"] },
  },
  sips: {
    effect: "write", style: "words", flags: ["-1 --oneLine"],
    options: {
      "-g --getProperty": { value: "text", instead: "read", changes: { operands: ["read"] } },
      "-o --out": { value: "write" }, "-Z": { value: "text", effect: "write", changes: { operands: ["both"] } },
      ...all<Option>("-s --setProperty, -z", { value: "text", pair: true, effect: "write", changes: { operands: ["both"] } }),
    },
    examples: { read: ["sips -g pixelWidth a.txt"], write: ["sips -Z 64 a.png"] },
  },
  lipo: {
    effect: "write", style: "words", operands: ["read"], flags: ["-create"], values: list("-thin, -extract, -remove"),
    options: { ...queries("-info, -detailed_info, -archs, -verify_arch"), "-output -o": { value: "write" } },
    examples: { read: ["lipo -info a.txt"], write: ["lipo -create a b -output c"] },
  },
  log: {
    subcommands: {
      ...all("show, stream, stats, help",
        taking(READS, "--info --debug --signpost --source --backtrace --no-pager --overview",
          "--predicate --process --last --start --end --style --color --level --type --timeout --timezone")),
      ...all("collect, config", RUNS), erase: destroys("deletes logs"),
    },
    examples: { read: ["log show --last 1m"] },
  },
  softwareupdate: {
    effect: "run", flags: ["-a --all"],
    options: { ...all<Option>("-l --list, --list-full-installers", { instead: "remote-read" }),
      ...queries("--history"), ...changes("-i --install") },
    examples: { "remote-read": ["softwareupdate -l"], run: ["softwareupdate -ia"] },
  },
};
