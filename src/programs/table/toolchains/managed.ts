// Ruby, PHP, Java and .NET. A Gemfile, a Rakefile and a Gradle build are code, so what loads one is `run`.
import type { Command, Family, Option } from "../../spec.js";
import { INSTALLS, PUBLISHES, RUNS, strict, TESTS } from "../common.js";
import { all, list } from "../lists.js";
import { erasesWith } from "../migrations.js";

const tasks = (publishes: RegExp): Command => ({
  ...RUNS, approval: 1, help: list("-v, --version, -version, -h, --help"),
  refine: ({ operands }) => (operands.some((task) => publishes.test(task)) ? { effect: "remote-write" } : undefined),
});
const RUBY_TASKS: Command = {
  ...RUNS, approval: 1, help: [],
  refine: ({ operands }) =>
    erasesWith(/^db:(drop|reset|purge|schema:load|truncate_all|migrate:reset)/, operands) ??
    (operands.some((task) => /^credentials:(show|fetch)/.test(task)) ? { effect: "secret" } : undefined),
};
const GEM_QUERY: Command = {
  ...strict("read", `-l --local, -a --all, -d --details, -i --installed, -e --exact, --no-versions,
    --prerelease, --no-details, -q --quiet, -R --reverse-dependencies, --pipe, --yaml, --json, --ruby, -I`, "-v --version"),
  options: all<Option>("-r --remote, -b --both", { effect: "remote-read" }),
};

const COMPOSER_QUERY: Command = {
  ...strict("read", `-t --tree, -D --direct, -N --name-only --only-name, -i --installed, --locked, --no-dev, --strict, -p --platform,
    -s --self, -P --path, -r --recursive, -m --minor-only, -M --major-only, --patch-only, --no-check-all, --no-check-lock,
    --no-check-publish, --with-dependencies, --lock, --by-package, --by-suggestion`, "-f --format, --ignore, --type, --abandoned"),
  options: all<Option>("-l --latest, -o --outdated, -a --all --available", { effect: "remote-read" }),
};

export const MANAGED: Family = {
  gem: {
    help: list("-h, --help, -v, --version"), variables: /^(GEMRC|GEM_(HOME|PATH)|RUBYOPT|RUBYLIB)$/,
    subcommands: {
      ...all("list, info, contents, which, dependency, specification, help", GEM_QUERY), "environment env": strict("read"),
      ...all("search, outdated", { ...GEM_QUERY, effect: "remote-read" }),
      ...all("install i, uninstall, update, cleanup, pristine, build, exec", INSTALLS),
      ...all("push, yank, owner", PUBLISHES), stale: strict("read"), ...all("fetch, unpack", { effect: "write" }),
      sources: { ...strict("read", "-l --list"), options: {
        ...all<Option>("-a --add, -r --remove", { value: "url", effect: "write" }),
        ...all<Option>("-c --clear-all, -u --update", { effect: "write" }),
      } },
    },
    examples: { read: ["gem list"], run: ["gem install rake"], "remote-write": ["gem push a.gem"] },
  },
  "bundle bundler": {
    effect: "run", help: list("-h, --help, -v, --version"), variables: /^(BUNDLE_.*|RUBYOPT|RUBYLIB)$/,
    subcommands: {
      ...all("version, help", strict("read")), ...all("init, gem", { effect: "write" }),
      ...all(`install i, update, add, remove, check, list, show, info, outdated, lock, clean, open, platform, doctor,
        binstubs, cache package pack, console, pristine, fund, licenses, audit, plugin`, RUNS),
      env: { effect: ["run", "secret"] },
      "exec e ex exe": { role: "runner", optionsFirst: true, operands: ["command"], approval: 1,
        options: { "--gemfile": { value: "read" } } },
      config: { effect: "secret",
        subcommands: { ...all("list, get", { effect: "secret" }), ...all("set, unset", { effect: "write" }) } },
    },
    examples: { read: ["bundle --version"], run: ["bundle install"] },
  },
  rake: { ...RUBY_TASKS, help: ["--version"], examples: { run: ["rake -T"], "run+destructive": ["rake db:drop"] } },
  rails: { ...RUBY_TASKS, examples: { run: ["rails routes"], "run+secret": ["rails credentials:show"] } },
  rspec: { ...INSTALLS, help: [], examples: { run: ["rspec spec"] } },
  rubocop: {
    ...INSTALLS, options: all<Option>("-a --autocorrect, -A --autocorrect-all", { effect: "write" }),
    examples: { run: ["rubocop"], "write+run": ["rubocop -A"] },
  },
  composer: {
    help: list("-h, --help, -V, --version"), sharesOptions: true,
    options: { "-d --working-dir": { value: "directory" } },
    flags: list("-n --no-interaction, -q --quiet, --no-ansi, --no-plugins, --no-scripts, --ansi, -v --verbose, --no-cache"),
    subcommands: {
      ...all("show info, licenses, depends why, prohibits why-not, validate, check-platform-reqs",
        COMPOSER_QUERY),
      ...all("suggests, about, list, help", COMPOSER_QUERY),
      ...all("outdated, search, audit, fund", { ...COMPOSER_QUERY, effect: "remote-read" }),
      config: {
        ...strict("read", "-g --global, --absolute, --source"),
        options: { "-l --list": { effect: "secret" }, "--unset": { effect: "write" }, "-e --editor": { effect: "run" } },
        refine: ({ operands: [name = "", value] }) =>
          value !== undefined ? { effect: "write" } : /auth|token|basic|bearer|cert|header/i.test(name) ? { effect: "secret" } : undefined,
      },
      ...all("init, bump, archive, clear-cache clearcache cc", { effect: "write" }),
      ...all("reinstall, self-update selfupdate, browse home, diagnose, status", RUNS),
      ...all("install i, update u, require r, remove rm, dump-autoload dumpautoload, create-project, global", RUNS),
      "run-script run": { ...RUNS, approval: 1 }, exec: { role: "runner", optionsFirst: true, operands: ["command"] },
    },
    examples: { read: ["composer show"], run: ["composer install"] },
  },
  mvn: { ...tasks(/^(deploy|site-deploy|release:)|:deploy(-file)?$/), style: "words",
    values: list("-pl --projects, -P --activate-profiles, -D --define, -T --threads, -rf --resume-from"),
    options: { ...all<Option>("-f --file, -s --settings, -gs --global-settings", { value: "read" }), "-l --log-file": { value: "write" } },
    examples: { run: ["mvn test"], "run+remote-write": ["mvn deploy"] } },
  gradle: { ...tasks(/(^|:)(publish(?!.*ToMavenLocal)|uploadArchives$|jib$)/),
    values: list("-x --exclude-task, --tests, --configuration, --console, -P --project-prop, -D --system-prop"),
    options: { "-p --project-dir": { value: "directory" }, "-I --init-script": { value: "read" }, "--scan": { effect: "remote-write" } },
    examples: { run: ["gradle tasks"], read: ["gradle --version"] } },
  ...Object.fromEntries(list("sbt, ant").map((name) => [name, {
    ...tasks(/^publish(Signed)?$/), help: name === "ant" ? list("-version, -help, -h") : ["--script-version"],
    examples: { run: [`${name} test`] },
  }])),
  // Annotation processors and plugins run while it compiles.
  ...Object.fromEntries(list("javac, kotlinc, scalac").map((name) => [name, {
    ...INSTALLS, style: "words", help: list("-version, --version, -help, --help"), options: { "-d": { value: "write" } },
    variables: /JAVA.*OPT(ION)?S$/, examples: { run: [`${name} A`] },
  } satisfies Command])),
  javap: {
    ...strict("read", "-c, -p -private, -v -verbose, -l, -s, -public, -protected, -package, -constants, -sysinfo, -version"),
    style: "words", operands: ["peek"], options: { "-cp -classpath --class-path": { value: "peek" } },
    variables: /JAVA.*OPTIONS$/, examples: { read: ["javap -version"], unknown: ["javap -J-javaagent:a.jar A"] },
  },
  jps: { effect: "read", flags: list("-l, -m, -q, -v, -V"), operands: [() => ({ effect: "remote-read" })],
    variables: /JAVA.*OPTIONS$/, examples: { "remote-read": ["jps -l example.com"] } },
  dotnet: {
    help: list("-h, --help, --version, --info, --list-sdks, --list-runtimes"),
    variables: /^DOTNET_(STARTUP_HOOKS|ROOT)$/,
    subcommands: {
      test: TESTS,
      ...all("build, run, restore, publish, pack, clean, watch, format, msbuild, add, remove, list", RUNS),
      ...all("package, reference, exec, fsi, vstest, dev-certs, build-server", RUNS), sdk: { subcommands: { check: strict("remote-read") } },
      ef: { ...RUNS, refine: ({ operands }) =>
        operands.join(" ").includes("database drop") ? { effect: "destructive", harm: "erases the database" } : undefined },
      // The solution's file may come before the verb.
      "sln solution": { effect: "write", operands: ["peek"],
        refine: ({ operands }) => (/^([^ ]+\.slnx? )?list$/.test(operands.join(" ")) ? { instead: "read" } : undefined) },
      new: { ...RUNS, operands: ["text"],
        subcommands: { list: strict("read", "--columns-all", "--language, --tag, --type, --author"), search: strict("remote-read") } },
      ...all("tool, workload", { subcommands: {
        list: strict("read", "-g --global, --local", "--format"), search: strict("remote-read", "--detail, --prerelease", "--take, --skip"),
        ...all("install, update, uninstall, restore, run", RUNS),
      } }),
      nuget: { subcommands: {
        list: strict("read", undefined, "--format"), ...all("push, delete", PUBLISHES), ...all("add, remove, update", { effect: "write" }),
        locals: { ...strict("read", "-l --list"), options: { "-c --clear": { effect: "write" } } },
      } },
      "user-secrets": { subcommands: { list: { effect: "secret" }, ...all("set, remove, clear, init", { effect: "write" }) } },
    },
    examples: { read: ["dotnet --info"], run: ["dotnet test"] },
  },
};
