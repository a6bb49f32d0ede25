// The managers of the system's packages. Their options for config, such as apt's `-o`, can run commands, so are unlisted.

import type { Command, Family, Option, Use } from "../spec.js";
import { wordAt } from "../word.js";
import { INSTALLS, ONLY_READS, RUNS, SHOWS_SETTING, strict, WHEN_INSTALLING, withGlobals } from "./common.js";
import { all, list } from "./lists.js";

const BREW_KINDS = "--formula --formulae, --cask --casks, -v --verbose, -q --quiet, --json, --installed";
/** Homebrew loads a formula that is named by its path or URL, and that is Ruby. */
const formula: Use = (name) => (/\.rb$|:|^[./]/.test(name) ? { effect: "run" } : undefined);
const brewQuery = (flags: string, effect: "read" | "remote-read" = "read"): Command => ({
  ...strict("read", `${BREW_KINDS}, ${flags}`), effect,
  operands: [formula],
});
const APT_QUERY = strict("read", `--installed, --upgradable --upgradeable, --manual-installed, -a --all-versions,
  -n --names-only,
  -f --full, --recurse, -i --important, --no-recommends, --no-suggests, --no-conflicts, --no-breaks, --no-replaces,
  --no-enhances, --no-all-versions, -v --verbose, --no-pre-depends, --no-depends, --implicit, --all-names`);
const SIMULATE = { "-s --simulate --dry-run --just-print --no-act --recon": ONLY_READS };
/** apt takes a yes or no after a flag as its value, so `-s no` does not simulate. */
const undoesSimulation: Command["refine"] = ({ operands }) =>
  operands.some((word) => /^(no|false|without|off|disable|[+-]?0[x0]*)$/i.test(word.trim())) ? { effect: "run" } : undefined;
const APT_CHANGES = all("install, reinstall, remove, purge, autoremove, autopurge, upgrade, full-upgrade, dist-upgrade, build-dep", {
  effect: "run", operands: ["maybe-read"], values: ["-t --target-release"],
  flags: list("-y --yes --assume-yes, -f --fix-broken, --purge, --no-install-recommends, --reinstall, --only-upgrade"),
  options: SIMULATE, refine: undoesSimulation,
});
const APT: Command = { help: ["-h", "--help", "-v", "--version"], sharesOptions: true, flags: list("-q --quiet, -y"),
  ahead: list("-q, -y, -s"), variables: /^APT_CONFIG$/ };
const APT_COMMON = {
  ...APT_CHANGES,
  // These are not simulated, whatever the options say.
  ...all("update, edit-sources, clean, autoclean", { ...RUNS, refine: () => ({ effect: "run" }) }),
  ...all("download, source", { effect: "write", refine: () => ({ effect: "write" }) }),
  changelog: strict("remote-read"), ...all("help, check, indextargets", strict("read")),
};
const DPKG_QUERIES = "-l --list, -L --listfiles, -s --status, -S --search, -p --print-avail";
const dnf = (name: string): Command => withGlobals({
  flags: list("-y --assumeyes, -q --quiet, -v --verbose, -C --cacheonly"), needsHost: WHEN_INSTALLING,
  values: list("--enablerepo, --disablerepo, --repo"),
  subcommands: {
    ...all("list ls, info, search, provides whatprovides, repolist, repoinfo, repoquery, check-update, deplist, updateinfo",
      strict("remote-read", `--installed, --available, --all, --upgrades, --updates, --showduplicates, --enabled, --disabled, -l --list,
        --requires, --provides, --extras, --obsoletes, --recent, --security, --userinstalled, --duplicates, --resolve,
        -i --info, -f --file, --tree, --recursive, --unneeded, --summary`, "--whatrequires, --whatprovides, --qf --queryformat")),
    ...all("group groups, module", { subcommands: {
      ...all("list, info, summary", strict("remote-read", "--installed, --available, --hidden, --enabled")),
      ...all("install, remove, upgrade, enable, disable, reset", RUNS),
    } }),
    ...all("grouplist, groupinfo, check-upgrade", strict("remote-read")), ...all("check, help", strict("read")),
    history: { effect: "read", subcommands: { ...all("list, info, userinstalled", strict("read")), ...all("undo, redo, rollback", RUNS) } },
    ...all("install in, reinstall, remove rm erase, upgrade update up, downgrade, autoremove, clean, makecache",
      INSTALLS),
  },
  examples: { "remote-read": [`${name} search jq`], run: [`${name} -y install jq`] },
});
/** Anything but a path in the store is a flake or an expression, which is evaluated and may be built. */
const NIX_STORE_QUERY: Command = {
  ...strict("read", "--json, -r -R --recursive, -s --size, -S --closure-size, -h --human-readable, -l --long"),
  operands: [(name) => (/^\/nix\/store\/[^#]*$/.test(name) ? { files: [{ name, use: "read" }] } : { effect: "run" })],
  // With no operand, most of them take the project's flake.
  refine: ({ operands }) => (operands.length === 0 ? { effect: "run" } : undefined),
};
/** rpm downloads a package that is named by its URL. */
const rpmPackage: Use = (name) =>
  /^(https?|ftp):/i.test(name) ? { effect: "remote-read", hosts: [name] } : { files: [{ name, use: "maybe-read" }] };
const NIX_RUNNER: Command = {
  role: "runner", operands: ["text"], flags: list("--impure, -i --ignore-environment, -L --print-build-logs"),
  options: { "-c --command": { value: "command" }, "-f --file": { value: "read" } },
};

export const SYSTEM_PACKAGES: Family = {
  brew: {
    needsHost: WHEN_INSTALLING,
    help: list("-h, --help, -v, --version"), variables: /^HOMEBREW_.*(PATH|EDITOR|BROWSER|REMOTE|DOMAIN)$/,
    // An option after an unknown subcommand is that subcommand's own.
    optionsFirst: true,
    operands: [formula], flags: list("--installed, --cask, --formula"),
    options: all<Option>("--prefix, --cellar, --repository --repo, --cache, --caskroom, --config", ONLY_READS),
    subcommands: {
      "list ls": brewQuery(`--versions, --pinned, --full-name, --multiple, -1, -l, -r, -t, --installed-on-request,
        --installed-as-dependency, --poured-from-bottle, --built-from-source`),
      "info abv": { ...brewQuery("--analytics, --variations, --sizes"), values: list("--days, --category") }, desc: brewQuery("-s --search, -n --name, -d --description"),
      ...all("deps, uses", brewQuery(`--tree, --recursive, --include-build, --include-optional, --direct -1, --for-each,
        --annotate, --include-test, --skip-recommended, --union, --full-name, -n --topological, --missing, --include-requirements`)),
      leaves: strict("read", "-r --installed-on-request, -p --installed-as-dependency"),
      outdated: brewQuery("-g --greedy, --greedy-latest, --greedy-auto-updates"),
      ...all("missing, options, cat, tap-info, formula, command, linkage", brewQuery("--compact")),
      search: { ...brewQuery("--desc", "remote-read"), operands: ["text"] },
      log: { ...brewQuery("--oneline, -p --patch, --stat, -1"), values: ["-n --max-count"] },
      livecheck: brewQuery("--newer-only", "remote-read"),
      cask: { subcommands: all("list, info, outdated", brewQuery("--versions")) },
      ...all("config, doctor dr, commands, help, shellenv, formulae, casks", strict("read", "-v --verbose, -q --quiet, --list-checks")),
      tap: { effect: "read", operands: [() => ({ effect: "run" })] },
      ...all("cleanup, autoremove",
        { effect: "run", flags: ["-s"], values: ["--prune"], options: { "-n --dry-run": ONLY_READS } }),
      ...all("install, reinstall, upgrade, update up, uninstall remove rm, link ln, unlink, pin, unpin, untap, edit, home, fetch",
        { ...INSTALLS, flags: ["-f --force"] }),
      services: { effect: "read", subcommands: {
        ...all("list ls, info", strict("read", "--json, --all")), ...all("start, stop, restart, run, kill, cleanup", RUNS),
      } },
      // A Brewfile is Ruby, so even `check` runs the project's code.
      bundle: { ...RUNS, subcommands: { exec: { role: "runner", optionsFirst: true, operands: ["command"] } },
        operands: ["text"] },
      analytics: { effect: "read", subcommands: { state: strict("read"), ...all("on, off", RUNS) } },
    },
    examples: { read: ["brew list --versions", "brew --prefix go", "brew tap"],
      run: ["brew tap a/b", "brew info ./x.rb"] },
  },
  apt: {
    ...APT, options: SIMULATE, needsHost: WHEN_INSTALLING,
    subcommands: { ...APT_COMMON, ...all("list, search, show info, showsrc, policy, depends, rdepends, why, why-not", APT_QUERY) },
    examples: { read: ["apt list --installed"], run: ["apt install -y jq"], unknown: ["apt list -o A=b"] },
  },
  "apt-get": {
    ...APT, options: SIMULATE, subcommands: APT_COMMON, needsHost: WHEN_INSTALLING,
    examples: { read: ["apt-get -s install jq"], run: ["apt-get update", "apt-get -s update", "apt-get install -s no jq"] },
  },
  "apt-cache": {
    ...APT, examples: { read: ["apt-cache policy jq"] },
    subcommands: all("search, show, showpkg, showsrc, policy, depends, rdepends, madison, pkgnames, stats, unmet, dump, dumpavail, dotty", APT_QUERY),
  },
  "apt-mark": {
    subcommands: { ...all("showauto, showmanual, showhold, showinstall, showremove, showpurge", strict("read")),
      ...all("auto, manual, hold, unhold", RUNS) },
    examples: { read: ["apt-mark showhold"], run: ["apt-mark hold jq"] },
  },
  "apt-config": { subcommands: { dump: { effect: "secret", operands: ["text"] } }, examples: { secret: ["apt-config dump"] } },
  "apt-file": {
    subcommands: { ...all("search find, list show", strict("read", "-x --regexp, -i --ignore-case, -l --package-only, -F")), update: RUNS },
    examples: { run: ["apt-file update"] },
  },
  dpkg: {
    operands: ["maybe-read"], flags: ["--no-pager"], examples: { read: ["dpkg -l"], run: ["dpkg -i a.deb"] },
    options: {
      ...all<Option>(`${DPKG_QUERIES}, --get-selections, --print-architecture, --print-foreign-architectures,
        -C --audit, --yet-to-unpack, -V --verify, --compare-versions, -c --contents, -I --info, -f --field`, ONLY_READS),
      ...all<Option>("-i --install, -r --remove, -P --purge, --configure, --unpack, --set-selections",
        { instead: "run" }),
    },
  },
  "dpkg-query": { ...strict("read", `${DPKG_QUERIES}, -W --show, --no-pager, --control-list, --control-show, -c --control-path`, "-f --showformat"),
    examples: { read: ["dpkg-query -W"] } },
  "dpkg-deb": {
    operands: ["read"], values: ["--showformat"],
    options: all<Option>("-c --contents, -I --info, -f --field, -W --show, --fsys-tarfile, --ctrl-tarfile", ONLY_READS),
    examples: { unknown: ["dpkg-deb -x a.deb out"] },
  },
  pacman: {
    operands: ["maybe-read"], help: list("-h, --help, -V, --version"), needsHost: WHEN_INSTALLING,
    flags: list(`-S --sync, -s --search, -i --info, -l --list, -q --quiet, -e --explicit, -d --deps, -t --unrequired,
      -m --foreign, -x --regex, -v --verbose,
      -n --native, -o --owns, -k --check, -g --groups, -u --upgrades --sysupgrade, -p --file, --noconfirm, --needed`),
    options: {
      ...all<Option>("-Q --query, -F --files, -T --deptest", ONLY_READS),
      ...all<Option>("-R --remove, -U --upgrade, -D --database, -y --refresh, -w --downloadonly", { instead: "run" }),
      "-c --clean --changelog": {}, "-h --help": {},
    },
    refine: ({ has }) =>
      has("-S") ? { instead: has("-s", "-i", "-l", "-g", "-h") && !has("-c") ? "read" : "run" } : undefined,
    examples: { read: ["pacman -Qi jq", "pacman -Ss jq"], run: ["pacman -Syu", "pacman -Rns jq", "pacman -Sys jq"] },
  },
  dnf: dnf("dnf"), yum: dnf("yum"),
  rpm: {
    // A macro such as `%(…)` in a name runs a shell.
    operands: [rpmPackage], values: list("--qf --queryformat"),
    flags: list(`-a --all, -i --info, -l --list, -f --file, -p --package, -R --requires, -c --configfiles,
      -d --docfiles, -v, -h,
      --provides, --whatprovides, --whatrequires, --scripts, --changelog, --last, --conflicts, --obsoletes, --recommends,
      --suggests, --triggers, --dump, -s --state, -L --licensefiles, -g --group, --filesbypkg, --quiet`),
    options: { "-q --query": ONLY_READS,
      ...all<Option>("--install, -U --upgrade, -F --freshen, -e --erase", { instead: "run" }) },
    refine: ({ operands, values }) =>
      [...operands, ...values("--qf")].some((text) => /%[([]|%\{lua|:expand/.test(text)) ? { effect: "unknown" } : undefined,
    examples: { read: ["rpm -qa"], run: ["rpm -e jq"], "remote-read": ["rpm -qpi https://example.com/a.rpm"] },
  },
  apk: withGlobals({
    needsHost: WHEN_INSTALLING,
    flags: list("-q --quiet, -v --verbose"), examples: { read: ["apk info"], run: ["apk add jq"] },
    subcommands: {
      ...all("info, list, search, policy, stats, version",
        strict("read", `-a --all, -e, -L, -R, -r, -d, -s, -W --who-owns, -I --installed, -u --upgradable, --depends, --rdepends, --contents,
          --size, --description, -P --provides, -x --exact, -w --webpage, -O --orphaned, --available`, "-l --limit")),
      ...all("add, del, update, upgrade, fix, cache", INSTALLS),
    },
  }),
  zypper: {
    flags: list("-n --non-interactive, -q --quiet, --no-refresh"),
    subcommands: {
      ...all("search se, info if, list-updates lu, list-patches lp, patches, packages pa, patterns pt, what-provides wp",
        strict("remote-read", "-i --installed-only, -s --details, -d --search-descriptions, -x --match-exact, --requires, --provides", "-t --type")),
      ...all("repos lr, locks ll, ps, help", strict("read", "-d --details, -u --uri, -p --priority, -s --short")),
      ...all("install in, remove rm, update up, dist-upgrade dup, patch, refresh ref, addrepo ar, removerepo rr, clean", INSTALLS),
    },
    examples: { "remote-read": ["zypper se jq"], run: ["zypper -n in jq"] },
  },
  winget: {
    help: list("--help, -v, --version, --info"),
    subcommands: {
      ...all("list ls, search find, show view", strict("remote-read", "-e --exact, --versions, --upgrade-available", "--id, --name, -s --source")),
      ...all("install add, upgrade update, uninstall remove rm, import, configure", RUNS),
    },
    examples: { "remote-read": ["winget search jq"], run: ["winget install jq"] },
  },
  choco: {
    subcommands: {
      list: strict("read", "-r --limit-output, -e --exact, --local-only"),
      ...all("search find, info, outdated", strict("remote-read", "-r --limit-output, -e --exact")),
      ...all("install, upgrade, uninstall", RUNS), push: { effect: "remote-write" },
    },
    examples: { "remote-read": ["choco outdated"], run: ["choco install jq"] },
  },
  snap: {
    needsHost: WHEN_INSTALLING,
    subcommands: {
      ...all("list, version, services, connections, changes, aliases, logs, tasks change, warnings, saved, model, help",
        strict("read", "--all", "-n")),
      ...all("find search, info", strict("remote-read", "--verbose")),
      ...all("install, remove, refresh, revert, enable, disable, start, stop, restart, set, connect, run", RUNS),
    },
    examples: { read: ["snap list"], run: ["snap install jq"] },
  },
  flatpak: {
    subcommands: {
      ...all("list, info, remotes, ps, history, permissions, permission-show, documents",
        strict("read", "--app, --runtime, --user, --system, -d --show-details, -a --all, -M --show-permissions, -m --show-metadata", "--columns")),
      ...all("search, remote-ls, remote-info", strict("remote-read", "--app, --updates")),
      ...all("install, uninstall, update, run, kill, override, remote-add, remote-delete", RUNS),
    },
    examples: { read: ["flatpak list"], run: ["flatpak update"] },
  },
  nix: withGlobals({
    values: list("--extra-experimental-features, --experimental-features"), needsHost: WHEN_INSTALLING,
    subcommands: {
      ...all("develop, shell", NIX_RUNNER),
      // It evaluates the flake that it searches.
      search: { ...strict("remote-read", "--json"),
        first: (flake) => (/^nixpkgs([#/]|$)/.test(flake) ? undefined : { instead: "run" }) },
      // `nix run nixpkgs#jq -- .` starts `jq .`.
      run: { ...RUNS, role: "runner", approval: 1, starts: ({ operands: [name, ...rest] }) =>
        name && { role: "runner", commands: [[wordAt(name, name.text.replace(/^.*#(.*\.)?/, "")), ...rest]] } },
      ...all("build, eval, repl, fmt, copy", RUNS),
      ...all("path-info, log, why-depends", NIX_STORE_QUERY), derivation: { subcommands: { show: NIX_STORE_QUERY } },
      store: { subcommands: { ...all("ls, diff-closures", NIX_STORE_QUERY), "info ping": strict("read", "--json"),
        ...all("gc, delete, optimise", RUNS) } },
      hash: { subcommands: all("file, path", { ...strict("read", "--base16, --base32, --base64, --sri", "--type"), operands: ["read"] }) },
      // The settings hold `access-tokens`.
      "show-config": SHOWS_SETTING, config: { subcommands: { show: SHOWS_SETTING } }, help: strict("read"),
      flake: { subcommands: { ...all("update, lock, init, new", { effect: "write" }), ...all("check, show", RUNS) } },
      ...all("profile, registry",
        { subcommands: { ...all("list, history", strict("read", "--json")), ...all("install add, remove, upgrade", RUNS) } }),
    },
    examples: { read: ["nix profile list", "nix path-info -S /nix/store/a"],
      run: ["nix develop -c make", "nix log .#a", "nix search . a"] },
  }),
  "nix-channel": {
    operands: ["text"],
    options: { ...all<Option>("--list, --list-generations", ONLY_READS),
      ...all<Option>("--add, --remove, --update, --rollback", { instead: "run" }) },
    examples: { read: ["nix-channel --list"], run: ["nix-channel --update"] },
  },
  "nix-shell": {
    role: "runner", operands: ["maybe-read"], flags: list("-p --packages, --pure"), values: list("-A --attr, -I"),
    options: all<Option>("--run, --command", { value: "script" }), examples: { run: ["nix-shell -p jq --run make"] },
  },
  "nix-env": {
    needsHost: WHEN_INSTALLING,
    operands: ["text"], flags: list("-a --available, -P --attr-path, --installed, --json, --description"),
    options: { ...all<Option>("-q --query, --list-generations", ONLY_READS),
      ...all<Option>("-i --install, -e --uninstall, -u --upgrade", { instead: "run" }) },
    examples: { read: ["nix-env -q"], run: ["nix-env -e jq"] },
  },
  "nix-store": {
    operands: ["maybe-read"],
    flags: list("-R --requisites, --references, --referrers, --tree, --roots, --deriver, --size"),
    options: { "-q --query": ONLY_READS, ...all<Option>("--gc, --delete, -r --realise, --optimise", { instead: "run" }) },
    examples: { read: ["nix-store -qR result"], run: ["nix-store --gc"] },
  },
};
