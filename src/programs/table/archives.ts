// Programs that pack, unpack and copy trees.

import { hostBeforePath, remotePlace } from "../languages/address.js";
import { type Command, each, type Family, type Given, type Meaning, type Option } from "../spec.js";
import { RSYNC_DELETES, recursively, rsyncWalk, tarWalk, zipWalk } from "../walks/copies.js";
import { type Word, wordAt } from "../word.js";
import { ATTACHED, INPUT, OUTPUT, SCRIPT, WHEN_USING_SERVICE } from "./common.js";
import { byName, letters, spaced } from "./lists.js";
import { GREP } from "./search.js";

const INSPECTS: Option = { instead: "read", changes: { operands: ["read"] } };

/** `tar cfz a b` as `tar -c -f a -z b`. */
function unbundle(words: readonly Word[]): readonly Word[] {
  const [program, bundle, ...rest] = words;
  if (!program || !bundle || !/^[a-z]{1,32}$/i.test(bundle.text)) return words;
  const options = [...bundle.text].flatMap((letter) => [
    { ...bundle, text: `-${letter}` },
    ...("bfgCFHIKLNTVX".includes(letter) ? rest.splice(0, 1) : []),
  ]);
  return [program, ...options, ...rest];
}

/** zip's `-x a b` as `-x a -x b`. The list ends at `@`, or at a word that may be an option. */
function repeatListOptions(words: readonly Word[]): readonly Word[] {
  const end = words.findIndex(({ text }) => text === "--");
  let option: Word | undefined;
  return words.flatMap((word, at) => {
    const { text } = word;
    if (end >= 0 && at >= end) return word;
    if (option && !/^(-|\0|@$)/.test(text)) return words[at - 1] === option ? word : [wordAt(word, nameOf(option)), word];
    option = /^(-[rqjy\d]*[xi]|--exclude|--include)$/.test(text) ? word : undefined;
    return word;
  });
}

const nameOf = ({ text }: Word): string => (text.includes("x") ? "-x" : "-i");

/** `host::module` goes to rsync's own daemon, and `host:path` over ssh, on a port that `-e` may change. */
function hostIn(text: string): string | undefined {
  if (/^rsync:\/\//i.test(text)) return text;
  const host = hostBeforePath(text);
  return host && (text.includes(`${host}::`) ? `rsync://${host}` : host);
}

function rsyncPlace(use: "read" | "guess" | "destination"): (name: string) => Meaning {
  return (name) => {
    const host = hostIn(name);
    return host ? remotePlace(name, host, use !== "destination") : { files: [{ name, use }] };
  };
}

const compressor = (name: string, flags: readonly string[], options: Command["options"] = {}): Command => ({
  effect: "write",
  style: "gnu",
  operands: ["both"],
  help: ["-h", "--help", "-V", "--version"],
  variables: /^(GZIP|PIGZ|BZIP2?|XZ_(OPT|DEFAULTS))$/,
  // For gzip alone, `-t` and `-l` hold whatever else is given.
  modes: /^g/.test(name) ? [] : ["-t", "-l", "-d", "-z"],
  flags: ["-d --decompress --uncompress", "-k --keep", "-f --force", "-q --quiet", "-v --verbose", "--fast", "--best", "-NUM", ...flags],
  options: { ...each(["-c --stdout --to-stdout", "-t --test"], INSPECTS), ...options },
  walks: (line) => recursively(line.has("-c") ? "read" : line.has("-t", "-l") ? "list" : "move", ["-r"])(line),
  examples: { read: [`${name} -t a.txt`, `${name} -h`], write: [`${name} a`] },
});

const LISTS = { "-l --list": INSPECTS };
const GZIP_FLAGS = spaced("-r,--recursive -n,--no-name -N,--name --rsyncable");
const GZIP_OPTIONS: Command["options"] = { ...LISTS, "-S --suffix": { value: "text" } };
const OUTPUT_ONLY: Option = { value: "write", changes: { operands: ["read"] } };

const fills = (folders: readonly string[]): Meaning => ({ files: folders.map((name) => ({ name, use: "fill" })) });

const UNZIP_READS = letters("ltpcvzZ");

/** After the archive, `-d` is among the operands. With no `-d` at all, unzip unpacks into the working directory. */
function unzipFolders({ has, operands }: Given): string[] {
  const named = operands.flatMap((text, at) => (text.startsWith("-d") ? text.slice(2) || (operands[at + 1] ?? ".") : []));
  if (named.length > 0 || has("-d")) return named;
  const unpacks = operands.length > 0 && !has(...UNZIP_READS);
  return unpacks ? ["."] : [];
}

/** 7z's `-oDIR` as `-o DIR`. */
const detachFolder = (words: readonly Word[]): readonly Word[] =>
  words.flatMap((word) => (/^-o./.test(word.text) ? [wordAt(word, "-o"), { ...word, text: word.text.slice(2) }] : word));

const SEVEN_ZIP_READER: Command = {
  effect: "read", style: "words", operands: ["read", "text"], flags: ["-slt", "-ba", "-bd", "-r", "-y"],
};

const SEVEN_ZIP_WRITER: Command = { effect: "write", style: "words", flags: ["-r", "-y"] };

const SEVEN_ZIP_UNPACKER: Command = {
  ...SEVEN_ZIP_WRITER, options: { "-o": { value: "fill" }, "-si": ATTACHED },
  refine: ({ has, operands }) => (!has("-o") && (operands.length > 0 || has("-si")) ? fills(["."]) : undefined),
};

export const ARCHIVES: Family = {
  "tar gtar bsdtar": {
    effect: "write", inherited: { code: "TAR_OPTIONS" },
    style: "gnu",
    prepare: unbundle,
    help: ["--help", "-?", "--usage", "--version", "--show-defaults"],
    variables: /^(TAR_OPTIONS|TAPE)$/,
    flags: [
      "--checkpoint", "-v --verbose", "-z --gzip --gunzip", "-j --bzip2", "-J --xz", "--zstd", "--lzma", "-a --auto-compress",
      "-p --preserve-permissions", "-P --absolute-names", "-h --dereference", "-k --keep-old-files", "-m --touch",
      "--wildcards", "--no-anchored", "--ignore-case", "--numeric-owner", "--full-time", "--utc", "--totals", "--null",
      "--exclude-vcs", "--exclude-vcs-ignores", "--no-recursion", "--no-same-owner", "--overwrite", "--force-local",
      "-Z --compress --uncompress", "--lzip", "--lzop", "-i --ignore-zeros", "-R --block-number", "--anchored", "--no-wildcards",
      ...spaced(`
        --occurrence --show-transformed-names --wildcards-match-slash --no-wildcards-match-slash --exclude-backups
        --exclude-caches --ignore-failed-read --one-file-system --acls --xattrs --no-xattrs --no-mac-metadata
        --no-same-permissions --skip-old-files --lz4 -S,--sparse -q,--fast-read`),
    ],
    values: [
      "--exclude", "--include", "--transform --xform", "--strip-components", "-b --blocking-factor", "-H --format",
      "--owner", "--group", "--mode", "--mtime", "--sort", "--warning", "--quoting-style",
    ],
    options: {
      "-f --file": { value: "both" },
      ...each(["-T --files-from", "-X --exclude-from"], INPUT),
      ...each(["--index-file", "--volno-file", "-g --listed-incremental"], OUTPUT),
      "-C --directory": { value: "directory" },
      ...each(["-I --use-compress-program", "--to-command", "-F --info-script --new-volume-script", "--rsh-command"], SCRIPT),
      "--checkpoint-action": { value: (text) => (text.startsWith("exec=") ? { scripts: [text.slice(5)] } : undefined) },
      ...each<Option>(["-c --create", "-r --append", "-u --update"], { changes: { operands: ["read"], uses: { "-f": "write" } } }),
      "-x --extract --get": { changes: { operands: ["fill"], defaults: ["."], uses: { "-f": "read" } } },
      "-O --to-stdout": { changes: { operands: ["read"], defaults: [] } },
      "-t --list": { changes: { operands: ["text"], uses: { "-f": "read" } } },
      "-d --diff --compare": { changes: { operands: ["read"], uses: { "-f": "read" } } },
      "--remove-files": { effect: "write", changes: { operands: ["move"] } },
    },
    refine({ has, values }) {
      // GNU's tar reaches `host:file` through a remote shell, and takes options from a list of files.
      if (values("-f").some((name) => /^[^/:]{2,}:/.test(name)) || has("-T")) return { effect: "unknown" };
      const reads = !has("-c", "-r", "-u") && (has("-x") ? has("-O") : has("-t", "-d"));
      if (reads) return { instead: "read" };
      // With `-P` the archive says where its files go, which may be anywhere.
      return has("-x") && has("-P") ? { effect: "unknown" } : undefined;
    },
    walks: tarWalk,
    examples: {
      read: ["tar tzvf a.txt", "tar -xOf a.txt b"],
      write: ["tar czf a.tgz src", "tar xf a.tar", "tar tf a.tar --index-file=b"],
      "write+unknown": ["tar tf host:a.tar", "tar xPf a.tar"],
    },
  },
  zip: {
    effect: "write",
    first: "write",
    operands: ["read"],
    prepare: repeatListOptions,
    help: ["-h", "--help", "-v", "--version", "-L"],
    flags: ["-r --recurse-paths", "-q --quiet", "-j --junk-paths", "-y --symlinks", "-NUM", ...letters("uvfXD")],
    values: ["-x --exclude", "-i --include"],
    options: {
      "-m --move": { changes: { operands: ["move"] } },
      "-TT --unzip-command": SCRIPT,
      "-sf --show-files": { instead: "read", changes: { first: "read" } },
    },
    walks: zipWalk,
    examples: { read: ["zip -sf a.txt"], write: ["zip -r a.zip src"] },
  },
  unzip: {
    effect: "write",
    operands: ["read", "text"],
    variables: /^UNZIP(OPT)?$/,
    // After the archive, `-l` is the name of a member, and the others are unpacked.
    optionsFirst: true,
    help: ["-h", "--help"],
    flags: letters("qonjaCLUb1"),
    values: ["-P"],
    options: { ...each<Option>(UNZIP_READS, { instead: "read" }), "-d": { value: "fill" } },
    refine: (given) => fills(unzipFolders(given)),
    examples: { read: ["unzip -l a.txt"], write: ["unzip a.zip -l", "unzip -o a.zip -d out"] },
  },
  zipinfo: {
    effect: "read", operands: ["read", "text"], otherOptions: "harmless", flags: letters("12ChlmstTvxz"),
    examples: { read: ["zipinfo -1 a.txt"] },
  },
  "7z 7za 7zz 7zr": {
    effect: "read", help: ["-h", "--help"], prepare: detachFolder, responseFiles: true,
    subcommands: {
      ...each(["l", "t", "i"], SEVEN_ZIP_READER),
      h: { ...SEVEN_ZIP_READER, operands: ["read"] },
      ...each<Command>(["a", "u"], { ...SEVEN_ZIP_WRITER, walks: recursively("read", [], "always") }),
      ...each<Command>(["d", "rn"], SEVEN_ZIP_WRITER),
      ...each<Command>(["x", "e"], SEVEN_ZIP_UNPACKER),
    },
    examples: { read: ["7z l a.txt"], write: ["7z x a.7z", "7z x a.7z -oout"] },
  },
  ...byName(spaced("gzip gunzip"), (name) => compressor(name, GZIP_FLAGS, GZIP_OPTIONS)),
  pigz: compressor("pigz", GZIP_FLAGS, { ...GZIP_OPTIONS, "-p --processes": { value: "text" } }),
  ...byName(spaced("bzip2 bunzip2"), (name) => compressor(name, ["-z --compress", "-s --small"])),
  ...byName(spaced("xz unxz lzma unlzma"), (name) => compressor(name, ["-z --compress", "-e --extreme", "--robot"],
    { ...LISTS, ...each<Option>(["-T --threads", "-F --format", "-C --check"], { value: "text" }) })),
  // In `-T0d` the digits end the value, and `d` is another option.
  ...byName(spaced("zstd unzstd"), (name) => compressor(name, spaced("-z,--compress -r -T --ultra --no-progress"),
    { ...LISTS, "-o": OUTPUT_ONLY, "--threads": ATTACHED, "--long": ATTACHED })),
  brotli: compressor("brotli", ["-Z"], { "-o --output": OUTPUT_ONLY, "--quality": ATTACHED }),
  // Its second operand is written even with `-c`.
  lz4: {
    ...compressor("lz4", ["-z"], each<Option>(["-c --stdout --to-stdout", "-t --test", "--list"],
      { instead: "read", changes: { operands: ["read", "write"] } })),
    modes: ["-t", "--list", "-d", "-z"],
  },
  ...byName(spaced("zcat gzcat bzcat xzcat lzcat zstdcat lz4cat"), (name) => ({
    effect: "read", operands: ["read"], flags: spaced("-f,--force -q,--quiet -v,--verbose -c -d"),
    examples: { read: [`${name} a.txt`] },
  })),
  ...byName(spaced("zcmp zdiff bzcmp bzdiff xzcmp xzdiff"), (name) => ({
    effect: "read", operands: ["read"], flags: letters("bBciqsuwy"), examples: { read: [`${name} -s a.txt a.txt`] },
  })),
  ...byName(spaced("zgrep zegrep zfgrep bzgrep xzgrep zstdgrep"), (name) => ({
    ...GREP, variables: /^GREP/, examples: { read: [`${name} -i a a.txt`] },
  })),
  rsync: {
    effect: "read", needsHost: WHEN_USING_SERVICE, inherited: { commands: "RSYNC_RSH" },
    operands: [rsyncPlace("read")],
    last: rsyncPlace("destination"),
    variables: /^RSYNC_/,
    help: ["--help", "-h", "--version", "-V"],
    flags: [
      "-a --archive", "-r --recursive", "-v --verbose", "-z --compress", "-h --human-readable", "-u --update", "-q --quiet",
      "-c --checksum", "-i --itemize-changes", "-R --relative", "-L --copy-links", "-C --cvs-exclude",
      "--progress", "--partial", "--stats", "--list-only", "--ignore-existing", "--size-only",
      ...spaced(`
        -P -D -l,--links -p,--perms -t,--times -g,--group -o,--owner -H,--hard-links -A,--acls -X,--xattrs -S,--sparse
        -x,--one-file-system -m,--prune-empty-dirs -d,--dirs -E -I,--ignore-times -O,--omit-dir-times -W,--whole-file
        -4,--ipv4 -6,--ipv6 --existing --inplace --numeric-ids --safe-links --no-perms --no-owner --no-group --no-times
        --no-motd`),
      "--delete --del", ...RSYNC_DELETES.slice(1),
    ],
    values: spaced(`
      --exclude --include -f,--filter --info --bwlimit --timeout --chmod --max-size --min-size --out-format
      --modify-window`),
    options: {
      ...each(["-e --rsh", "--rsync-path"], SCRIPT),
      ...each(["--exclude-from", "--include-from", "--files-from", "--password-file"], INPUT),
      ...each(["--log-file", "--write-batch", "--only-write-batch"], OUTPUT),
      "--remove-source-files": { effect: "destructive", harm: "removes the files that it has sent" },
      // A guess counts as written once the line is no plain read, as when an unlisted option takes `-n` for its value.
      "-n --dry-run": { changes: { last: rsyncPlace("guess") } },
    },
    refine: ({ has }) =>
      has(...RSYNC_DELETES) && !has("-n")
        ? { effect: "destructive", harm: "deletes the files that only the destination has" }
        : undefined,
    walks: rsyncWalk,
    examples: {
      read: ["rsync -an --delete src/ out"], "remote-read": ["rsync -an src host:out"],
      write: ["rsync -a src/ out", "rsync -n --log-file log src out"], "remote-write": ["rsync -a src host:out"],
      "write+destructive": ["rsync -a --delete a/ b"],
    },
  },
};
