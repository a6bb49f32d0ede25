// Ruby, PHP, Java and .NET. A Gemfile, a Rakefile and a Gradle build are code, so what loads one is `run`.

import type { Command, Family, Option } from "../../spec.js";
import { anyTask, building, oneScript } from "../builds.js";
import { ADDRESS, FOLDER, INSTALLS, optionNames, PUBLISHES, RUNS, strict, TESTS, WHEN_PUBLISHING } from "../common.js";
import { all, byName, list } from "../lists.js";
import { mentions, through } from "../loads.js";
import { ENTITY_FRAMEWORK, JVM_PLUGINS, RAILS } from "../migrations.js";
import { COMPOSER_LOADS, DOTNET_LOADS, MAVEN_LOADS } from "./loads.js";

const tasks = (publishes: RegExp): Command => ({
  ...RUNS, builds: anyTask, approval: 1, help: list("-v, --version, -version, -h, --help"),
  refine(given) {
    const erases = JVM_PLUGINS(given);
    if (!given.operands.some((task) => publishes.test(task))) return erases;
    return { ...erases, effect: erases ? ["remote-write", "destructive"] : "remote-write" };
  },
});
const MAVEN: Command = {
  ...tasks(/^(deploy|site-deploy|release:)|:deploy(-file)?$/), style: "words",
  // A goal with a colon downloads its plugin. `install` only copies the build into the local repository.
  builds: ({ operands }) => operands.every((goal) =>
    /^(clean|validate|(test-)?compile|test|package|integration-test|verify|install|(spotless|checkstyle|surefire):\w+)$/.test(goal)),
  values: list("-pl --projects, -P --activate-profiles, -D --define, -T --threads, -rf --resume-from"),
  options: { ...all<Option>("-f --file, -s --settings, -gs --global-settings", { value: "read" }),
    "-l --log-file": { value: "write" } },
};
const GRADLE: Command = {
  ...tasks(/(^|:)(publish(?!.*ToMavenLocal)|uploadArchives$|jib$)/),
  // `properties` prints those of the user's `gradle.properties`, where tokens are kept. A test's name says nothing.
  builds: (line) => !line.operands.some((task) => /(^|:)properties$/.test(task)) &&
    anyTask({ ...line, words: line.words.filter((_, at) => line.words[at - 1] !== "--tests") }),
  values: list("-x --exclude-task, --tests, --configuration, --console, -P --project-prop, -D --system-prop"),
  options: { "-p --project-dir": { value: "directory" }, "-I --init-script": { value: "read" },
    "--scan": { effect: "remote-write" } },
};
const RUBY_TASKS: Command = {
  ...RUNS, approval: 1, help: [], builds: anyTask,
  refine: (given) =>
    RAILS(given) ??
      (given.operands.some((task) => /^credentials:(show|fetch)/.test(task)) ? { effect: "secret" } : undefined),
};
const GEM_QUERY: Command = {
  ...strict("read", `-l --local, -a --all, -d --details, -i --installed, -e --exact, --no-versions,
    --prerelease, --no-details, -q --quiet, -R --reverse-dependencies, --pipe, --yaml, --json, --ruby, -I,
    --no-installed, --versions, --lib-only, --no-prefix, --show-install-dir, -g --gems-first, -V --verbose, --norc`,
  "-v --version, --platform"),
  options: { ...all<Option>("-r --remote, -b --both", { effect: "remote-read" }),
    "--source": { ...ADDRESS, effect: "remote-read" } },
};

const COMPOSER_QUERY: Command = {
  ...strict("read", `-t --tree, -D --direct, -N --name-only --only-name, -i --installed, --locked, --no-dev, --strict,
    -p --platform, -s --self, -P --path, -r --recursive, -m --minor-only, -M --major-only, --patch-only,
    --no-check-all, --no-check-lock, --no-check-publish, --with-dependencies, --lock, --by-package, --by-suggestion,
    --list, --check-lock, --no-check-version, -A --sort-by-age, -O --only-vendor`,
    "-f --format, --ignore, --type, --abandoned, --ignore-severity"),
  options: all<Option>("-l --latest, -o --outdated, -a --all --available", { effect: "remote-read" }),
};

const COMPOSER_OPTIONS: Command = {
  flags: list(`-n --no-interaction, -q --quiet, --no-ansi, --no-plugins, --no-scripts, --ansi, -v --verbose,
    --no-cache`),
  options: { "-d --working-dir": { value: "directory" } },
};

export const MANAGED: Family = {
  gem: {
    needsHost: WHEN_PUBLISHING,
    help: list("-h, --help, -v, --version"), variables: /^(GEMRC|GEM_(HOME|PATH)|RUBYOPT|RUBYLIB)$/,
    subcommands: {
      ...all("list, info, contents, which, dependency, specification, help", GEM_QUERY),
      "environment env": strict("read"),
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
    // It starts again as the version that the lock file names, from wherever the project keeps its gems.
    loads: [through("run", ".bundle/plugin"),
      through("run", ".bundle/config", mentions("BUNDLE_(PATH|DEPLOYMENT|AUTO_INSTALL)"))],
    subcommands: {
      ...all("version, help", strict("read")), ...all("init, gem", { effect: "write" }),
      ...all(`install i, update, add, remove, check, list, show, info, outdated, lock, clean, open, platform, doctor,
        binstubs, cache package pack, console, pristine, fund, licenses, audit, plugin`, RUNS),
      env: { effect: ["run", "secret"] },
      "exec e ex exe": { role: "runner", builds: "inner", optionsFirst: true, operands: ["command"], approval: 1,
        options: { "--gemfile": { value: "read" } } },
      config: { effect: "secret",
        subcommands: { ...all("list, get", { effect: "secret" }), ...all("set, unset", { effect: "write" }) } },
    },
    examples: { read: ["bundle --version"], run: ["bundle install"] },
  },
  rake: { ...RUBY_TASKS, help: ["--version"],
    examples: { run: ["rake -T"], "run+destructive": ["rake db:drop", "bundle exec rake db:drop:all"] } },
  rails: { ...RUBY_TASKS, builds: ({ operands: [task = ""] }) => /^(test(:\w+)?|t|spec|routes|assets:precompile)$/.test(task),
    examples: { run: ["rails routes"], "run+secret": ["rails credentials:show"] } },
  rspec: { ...INSTALLS, builds: true, help: [], examples: { run: ["rspec spec"] } },
  rubocop: {
    ...INSTALLS, builds: true, options: all<Option>("-a --autocorrect, -A --autocorrect-all", { effect: "write" }),
    loads: [through("run", ".rubocop"), through("run", ".rubocop.yml", /<%/)],
    examples: { run: ["rubocop"], "write+run": ["rubocop -A"] },
  },
  composer: {
    ...COMPOSER_OPTIONS, help: list("-h, --help, -V, --version"), sharesOptions: true,
    ahead: optionNames(COMPOSER_OPTIONS),
    loads: COMPOSER_LOADS, variables: /^COMPOSER(_HOME|_VENDOR_DIR)?$/,
    subcommands: {
      ...all("show info, licenses, depends why, prohibits why-not, validate, check-platform-reqs",
        COMPOSER_QUERY),
      ...all("suggests, about, list, help", COMPOSER_QUERY),
      ...all("outdated, search, audit, fund", { ...COMPOSER_QUERY, effect: "remote-read" }),
      config: {
        ...strict("read", "-g --global, --absolute, --source"),
        options: { "-l --list": { effect: "secret" }, "--unset": { effect: "write" },
          "-e --editor": { effect: "run" } },
        refine({ operands: [name = "", value] }) {
          if (value !== undefined) return { effect: "write" };
          return /auth|token|basic|bearer|cert|header/i.test(name) ? { effect: "secret" } : undefined;
        },
      },
      ...all("init, bump, archive, clear-cache clearcache cc", { effect: "write" }),
      ...all("reinstall, self-update selfupdate, browse home, diagnose, status", RUNS),
      ...all("install i, update u, require r, remove rm, dump-autoload dumpautoload, create-project, global", RUNS),
      "run-script run": { ...RUNS, approval: 1, builds: oneScript },
      exec: { role: "runner", builds: "inner", optionsFirst: true, operands: ["command"] },
    },
    examples: { read: ["composer show"], run: ["composer install"] },
  },
  mvn: { needsHost: WHEN_PUBLISHING,
    ...MAVEN, loads: MAVEN_LOADS, variables: /^(MAVEN_(OPTS|ARGS|BASEDIR|CONFIG)|JAVA_HOME|.*JAVA.*OPTIONS)$/,
    examples: { run: ["mvn test"], "run+remote-write": ["mvn deploy"], "run+destructive": ["mvn flyway:clean"] } },
  gradle: { needsHost: WHEN_PUBLISHING,
    ...GRADLE, loads: [through("run", "gradle.properties", mentions("org\\.gradle\\.java\\.home"))],
    examples: { run: ["gradle tasks"], read: ["gradle --version"], "run+destructive": ["gradle :app:flywayClean"] } },
  // These two are scripts of the project.
  mvnw: { ...MAVEN, help: [], examples: { run: ["mvnw -v"], "run+destructive+unknown": ["./mvnw flyway:clean"] } },
  gradlew: { ...GRADLE, help: [], examples: { run: ["gradlew -v"], "run+destructive+unknown": ["./gradlew dropAll"] } },
  ...Object.fromEntries(list("sbt, ant").map((name) => [name, {
    ...tasks(/^publish(Signed)?$/), help: name === "ant" ? list("-version, -help, -h") : ["--script-version"],
    loads: name === "sbt" ? [through("run", ".sbtopts, .jvmopts")] : [], examples: { run: [`${name} test`] },
  }])),
  // Annotation processors and plugins run while it compiles.
  ...byName(list("javac, kotlinc, scalac"), (name) => ({
    ...INSTALLS, builds: true, style: "words", help: list("-version, --version, -help, --help"),
    options: { "-d": { value: "write" } },
    variables: /JAVA.*OPT(ION)?S$/, responseFiles: true, examples: { run: [`${name} A`] },
  })),
  javap: {
    ...strict("read",
      "-c, -p -private, -v -verbose, -l, -s, -public, -protected, -package, -constants, -sysinfo, -version"),
    style: "words", operands: ["maybe-read"], values: list("-m --module, --multi-release"),
    options: all<Option>("-cp -classpath --class-path, --module-path", FOLDER),
    variables: /JAVA.*OPTIONS$/, examples: { read: ["javap -version"], unknown: ["javap -J-javaagent:a.jar A"] },
  },
  jps: { effect: "read", flags: list("-l, -m, -q, -v, -V"), operands: [() => ({ effect: "remote-read" })],
    variables: /JAVA.*OPTIONS$/, examples: { "remote-read": ["jps -l example.com"] } },
  dotnet: {
    help: list("-h, --help, --version, --info, --list-sdks, --list-runtimes"), needsHost: WHEN_PUBLISHING,
    variables: /^DOTNET_(STARTUP_HOOKS|ROOT)$/, loads: DOTNET_LOADS, responseFiles: true,
    subcommands: {
      // To list the options of the project's test programs, it builds and starts them.
      test: { ...TESTS, help: [], builds: true }, ...all("build, clean, format, vstest", building(RUNS)),
      ...all("run, msbuild", building(RUNS, anyTask)),
      ...all("restore, publish, pack, watch, add, remove, list", RUNS),
      ...all("package, reference, exec, fsi, dev-certs, build-server", RUNS),
      sdk: { subcommands: { check: strict("remote-read") } },
      ef: { ...RUNS, help: [], refine: ENTITY_FRAMEWORK },
      // The solution's file may come before the verb.
      "sln solution": { effect: "write", operands: ["maybe-read"],
        refine: ({ operands }) =>
          (/^([^ ]+\.slnx? )?list$/.test(operands.join(" ")) ? { instead: "read" } : undefined) },
      new: { ...RUNS, operands: ["text"],
        subcommands: { list: strict("read", "--columns-all", "--language, --tag, --type, --author, --columns"),
          search: strict("remote-read") } },
      ...all("tool, workload", { subcommands: {
        list: strict("read", "-g --global, --local", "--format"),
        search: strict("remote-read", "--detail, --prerelease", "--take, --skip"),
        ...all("install, update, uninstall, restore, run", RUNS),
      } }),
      nuget: { subcommands: {
        list: strict("read", undefined, "--format"), ...all("push, delete", PUBLISHES),
        ...all("add, remove, update", { effect: "write" }),
        locals: { ...strict("read", "-l --list"), options: { "-c --clear": { effect: "write" } } },
      } },
      "user-secrets": { subcommands: { list: { effect: "secret" },
        ...all("set, remove, clear, init", { effect: "write" }) } },
    },
    examples: { read: ["dotnet --info"], run: ["dotnet test"] },
  },
};
