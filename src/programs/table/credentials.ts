// Password managers and credential helpers. A list of the user's accounts counts as a secret too.
import type { Command, Effects, Family, Option } from "../spec.js";
import { ATTACHED, destroys, INPUT, loses, OUTPUT, plain, RUNNER, SCRIPT, strict } from "./common.js";
import { all, spaced } from "./lists.js";

const FETCHED_SECRET: Effects = ["remote-read", "secret"];
const DELETES = "deletes passwords";

const CHANGES = plain("run");

const SHOWS_ENTRY: Command = { ...strict("secret"), options: all<Option>("-c --clip, -q --qrcode", ATTACHED) };

const GOPASS_ENTRY =
  strict("secret", "-o --password, -f --force, -u --unsafe, -n --noparsing, -c --clip, -y --yes, --qr");

const KEEPASS_DATABASE: Command = {
  operands: ["read", "text"], values: spaced("-y,--yubikey"), options: { "-k --key-file": INPUT },
};
const keepass = (effect: Effects, flags = "", more: Command = {}): Command =>
  ({ ...KEEPASS_DATABASE, effect, flags: spaced(`-q,--quiet --no-password ${flags}`), ...more });

const SOPS: Command = {
  operands: ["read"], flags: spaced("--ignore-mac --verbose"), values: spaced("--extract --input-type --output-type"),
  options: { "--config": INPUT, "--output": OUTPUT, "-i --in-place": { changes: { operands: ["both"] } } },
};

const MANAGERS: Family = {
  // Any word that is no subcommand names a password to print, and `ls` is another name for `show`.
  ...Object.fromEntries(["pass", "passage"].map((name): [string, Command] => [name, {
    ...SHOWS_ENTRY,
    subcommands: {
      "show ls list": SHOWS_ENTRY, ...all("grep, otp, find search", plain("secret")),
      ...all("help, version", strict("read")),
      ...all("init, insert add, edit, rename mv, copy cp", CHANGES),
      // The store's repository decrypts what it shows in a diff.
      ...all("generate, git", plain(["run", "secret"])), "rm remove delete": destroys(DELETES),
    },
    examples: {
      secret: [`${name} work/db`, `${name} ls work/db`, `${name} find work`],
      "run+secret": [`${name} git log -p`], "run+destructive": [`${name} rm -f work/db`],
    },
  }])),
  gopass: {
    ...GOPASS_ENTRY,
    subcommands: {
      // `find` shows the entry if there is only one.
      ...all("show, cat, grep, find search, otp totp hotp, process", GOPASS_ENTRY),
      "list ls": strict("secret", "-f --flat, -d --folders, -s --strip-prefix", "-l --limit"),
      ...all("help, version, history hist", strict("read")),
      ...all("init, setup, clone, insert set, edit, create new, move mv, copy cp, link ln, sync, fsck", CHANGES),
      ...all("config, mounts, recipients, templates, audit, update, completion, pwgen", { operands: ["text"] }),
      ...all("generate, git, env", plain(["run", "secret"])), "delete remove rm": destroys(DELETES),
    },
    examples: { secret: ["gopass ls -f", "gopass show -o work/db", "gopass work/db"], run: ["gopass sync"] },
  },
  bw: {
    help: ["-h", "--help", "-v", "--version"], sharesOptions: true,
    ahead: spaced("--raw --pretty --session --nointeraction"),
    flags: spaced("--raw --pretty --response --quiet --nointeraction --cleanexit"), values: ["--session"],
    subcommands: {
      ...all("status, encode", strict("read")), sync: strict("remote-read", "-f --force, --last"),
      generate: strict("read", "-u --uppercase, -l --lowercase, -n --number, -s --special, -p --passphrase",
        "--length, --words"),
      get: {
        ...strict("secret", "", "--itemid, --organizationid"), options: { "--output": OUTPUT },
        refine: ({ operands: [kind = ""] }) =>
          /^(template|folder|collection|organization|fingerprint)$/.test(kind) ? { instead: "read" } : undefined,
      },
      list: {
        ...strict("secret", "--trash", "--search, --url, --folderid, --collectionid, --organizationid"),
        refine: ({ operands: [kind = ""] }) =>
          /^(folders|collections|organizations)$/.test(kind) ? { instead: "read" } : undefined,
      },
      export: { ...strict(["write", "secret"], "", "--format, --password"), options: { "--output": OUTPUT } },
      // The first two print the key of the session, and `serve` hands the vault to whoever asks.
      ...all("login, unlock, serve", plain(["run", "secret"])), ...all("lock, logout, config", CHANGES),
      // These print the item that they have stored.
      ...all("create, edit", plain(["remote-write", "secret"])), ...all("restore, move, import", plain("remote-write")),
      delete: plain("remote-write", { options: { "-p --permanent": loses(DELETES) } }),
    },
    examples: {
      read: ["bw status", "bw list folders", "bw get template item"], "run+secret": ["bw unlock --raw"],
      secret: ["bw get password shop", "bw --session a list items --search shop"],
    },
  },
  bws: {
    sharesOptions: true, ahead: spaced("-o -t -p"), values: spaced("-o,--output -t,--access-token -p,--profile"),
    subcommands: {
      secret: {
        subcommands: {
          ...all("get, list", strict(FETCHED_SECRET)), ...all("create, edit", plain(["remote-write", "secret"])),
          delete: destroys(DELETES, "remote-write"),
        },
      },
      project: { subcommands: all("get, list", strict("remote-read")) },
      run: { ...RUNNER, operands: ["joined"], flags: ["--no-inherit-env"], values: ["--project-id"] },
    },
    examples: { "remote-read": ["bws project list"], "remote-read+secret": ["bws secret list -o env"] },
  },
  rbw: {
    subcommands: {
      ...all("get, code totp, history", strict("secret", "--full, --raw, -i --ignorecase", "-f --field, --folder")),
      ...all("list ls, search", strict("secret")), unlocked: strict("read"), sync: strict("remote-read"),
      ...all("login, unlock, lock, purge, stop-agent", CHANGES), ...all("add, edit", plain("remote-write")),
      "remove rm": destroys(DELETES, "remote-write"),
    },
    examples: { secret: ["rbw list", "rbw get --full shop"] },
  },
  lpass: {
    subcommands: {
      show: strict(FETCHED_SECRET, `--all, --username, --password, --url, --notes, --id, --name,
        -j --json, -c --clip, -q --quiet, -x --expand-multi,
        -G --basic-regexp, -F --fixed-strings`, "--field, --attach, --sync, --color"),
      export: strict(FETCHED_SECRET, "", "--fields, --sync, --color"),
      ls: strict(FETCHED_SECRET, "-l --long, -m, -u", "--sync, --color, -f --format"),
      status: strict("read", "-q --quiet"), sync: strict("remote-read"), ...all("login, logout", CHANGES),
      ...all("add, edit, mv, duplicate, import", plain("remote-write")), generate: plain(["remote-write", "secret"]),
      rm: destroys(DELETES, "remote-write"),
    },
    examples: {
      read: ["lpass status"],
      "remote-read+secret": ["lpass show --password shop", "lpass ls --format %ap"],
    },
  },
  dcli: {
    subcommands: {
      ...all("password p, note n, secret, otp o, read, inject", strict("secret", "--print", "-o --output, -f --field")),
      sync: strict("remote-read"), ...all("lock, logout", CHANGES),
    },
    examples: { secret: ["dcli password shop -o console"] },
  },
  "keepassxc-cli": {
    help: ["-h", "--help", "-v", "--version"],
    subcommands: {
      // Even without `-s` it prints the notes, and `clip` hands the password to the clipboard.
      ...all("show, clip, export, attachment-export", keepass("secret", "-s,--show-protected -t,--totp --all", {
        values: spaced("-y,--yubikey -a,--attributes,--attribute -f,--format"),
      })),
      ...all("ls, search", keepass("secret", "-R,--recursive -f,--flatten")), "db-info": keepass("read"),
      ...all("generate, diceware", strict("read", "-l --lower, -U --upper, -n --numeric, -s --special",
        "-L --length, -W --words")),
      ...all("add, edit, mkdir, mv, rm, rmdir, db-create, db-edit", { effect: "write", operands: ["both", "text"] }),
      open: keepass(["run", "secret"]),
    },
    examples: { read: ["keepassxc-cli db-info a.txt"], secret: ["keepassxc-cli show -sa Password a.kdbx shop"] },
  },
};

/** The stores that a desktop or the kernel keeps. */
const KEYRINGS: Family = {
  "secret-tool": {
    subcommands: {
      ...all("lookup, search", strict("secret", "--all, --unlock")), ...all("store, lock", CHANGES),
      clear: destroys(DELETES),
    },
    examples: { secret: ["secret-tool lookup service shop", "secret-tool search --all a b"] },
  },
  "kwallet-query": {
    operands: ["text"], values: ["-f --folder"],
    options: {
      "-r --read-password": { value: "text", instead: "secret" }, "-l --list-entries": { instead: "secret" },
      "-w --write-password": { value: "text", instead: "run" },
    },
    examples: { secret: ["kwallet-query -r shop kdewallet"] },
  },
  keyctl: {
    subcommands: all("print, pipe, read", strict("secret")), examples: { secret: ["keyctl print 1"] },
  },
  "systemd-creds": {
    subcommands: { cat: plain("secret"), decrypt: { effect: "secret", operands: ["read", "write"] } },
    examples: { secret: ["systemd-creds decrypt a.cred"] },
  },
};

/** Each protocol has many helpers, all named alike. */
const HELPERS: Family = {
  "docker-credential-desktop docker-credential-*": {
    subcommands: { ...all("get, list", strict("secret")), version: strict("read"), ...all("store, erase", CHANGES) },
    examples: {
      read: ["docker-credential-pass version"], secret: ["docker-credential-desktop get", "docker-credential-gcr get"],
    },
  },
  "git-credential-store git-credential-*": {
    values: spaced("--timeout --socket"), options: { "-f --file": { value: "guess" } },
    subcommands: { get: strict("secret"), ...all("store, erase, exit, configure, unconfigure", CHANGES) },
    examples: {
      secret: ["git-credential-store --file a get", "git-credential-manager get"], run: ["git-credential-cache exit"],
    },
  },
};

/** These keep the secrets of a project, in its own files or with a service. */
const PROJECT_SECRETS: Family = {
  sops: {
    ...SOPS, style: "go", optionsFirst: true, help: ["-h", "--help"], variables: /^SOPS_\w*(EXEC|CMD|EDITOR)$/,
    // With no mode it opens the file in an editor.
    effect: "run",
    options: {
      ...SOPS.options, "-d --decrypt": { instead: "secret" },
      // It looks up the newest release.
      "-v --version": { instead: "remote-read" },
    },
    subcommands: {
      decrypt: { ...SOPS, effect: "secret" }, filestatus: { effect: "read", operands: ["read"] },
      ...all("exec-env, exec-file", { effect: "run", operands: ["read", "script"], flags: ["--pristine"] }),
      ...all("edit, set, unset, updatekeys", { effect: "run", operands: ["both", "text"] }),
      ...all("encrypt, rotate", { ...SOPS, effect: "run" }),
    },
    examples: {
      read: ["sops filestatus a.txt"], secret: ["sops -d a.yaml", "sops decrypt --extract '[\"a\"]' a.yaml"],
      "write+secret": ["sops -d -i a.yaml"], run: ["sops a.yaml", "sops exec-env a.yaml ls"],
    },
  },
  // As with ssh, a key that is only used is not shown, so `-i` does not count as reading it.
  "age rage": {
    operands: ["read"], flags: ["-a --armor"], values: ["-i --identity"],
    options: { "-d --decrypt": { instead: "secret" }, "-o --output": OUTPUT },
    examples: { secret: ["age -d -i key a.age"] },
  },
  infisical: {
    sharesOptions: true, flags: spaced("--plain --silent --recursive"),
    values: spaced("-e,--env --path --projectId --token"),
    subcommands: {
      export: strict(FETCHED_SECRET, "", "-f --format"),
      secrets: {
        effect: FETCHED_SECRET,
        subcommands: {
          get: strict(FETCHED_SECRET), set: plain("remote-write"), delete: destroys(DELETES, "remote-write"),
        },
      },
      run: { ...RUNNER, options: { "-c --command": SCRIPT } },
    },
    examples: { "remote-read+secret": ["infisical secrets --env prod"], run: ["infisical run -- make"] },
  },
  chamber: {
    subcommands: {
      ...all("read, env, export", strict(FETCHED_SECRET, "-q --quiet", "-f --format")),
      list: { ...strict("remote-read"), options: { "-e --expand": { effect: "secret" } } },
      ...all("list-services, history", strict("remote-read")), write: plain("remote-write"),
      delete: destroys(DELETES, "remote-write"), exec: { ...RUNNER, operands: ["text"], afterDashes: "command" },
    },
    examples: { "remote-read": ["chamber list shop"], "remote-read+secret": ["chamber read shop key"] },
  },
};

export const CREDENTIALS: Family = { ...MANAGERS, ...KEYRINGS, ...HELPERS, ...PROJECT_SECRETS };
