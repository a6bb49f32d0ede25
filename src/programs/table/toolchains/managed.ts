// Ruby, PHP, Java and .NET. A Gemfile, a Rakefile and a Gradle build are code, so what loads one is `run`.
import type { Command, Family, Option } from "../../spec.js";
import { all, fetches, INSTALLS, list, PRINTS, PUBLISHES, prints, RUNS, WRITES } from "../shorthand.js";

const tasks = (publishes: RegExp): Command => ({
  ...RUNS, approval: 1, help: list("-v, --version, -version, -h, --help"),
  refine: ({ operands }) => (operands.some((task) => publishes.test(task)) ? { effect: "remote-write" } : undefined),
});
const RUBY_TASKS: Command = {
  ...RUNS, approval: 1, help: [],
  refine: ({ operands }) =>
    operands.some((task) => /^db:(drop|reset|purge|schema:load|truncate_all|migrate:reset)/.test(task))
      ? { effect: "destructive", harm: "erases the database's data" }
      : operands.some((task) => /^credentials:(show|fetch)/.test(task)) ? { effect: "secret" } : undefined,
};
const GEM_QUERY: Command = {
  ...prints("-l --local, -a --all, -d --details, -i --installed, -e --exact, --no-versions", "-v --version"),
  options: all<Option>("-r --remote, -b --both", { effect: "remote-read" }),
};

export const MANAGED: Family = {
  gem: {
    help: list("-h, --help, -v, --version"), variables: /^(GEMRC|GEM_(HOME|PATH)|RUBYOPT|RUBYLIB)$/,
    subcommands: {
      ...all("list, info, contents, which, dependency, specification, help", GEM_QUERY), "environment env": PRINTS,
      ...all("search, outdated", { ...GEM_QUERY, effect: "remote-read" }),
      ...all("install i, uninstall, update, cleanup, pristine, build, exec", INSTALLS),
      ...all("push, yank, owner", PUBLISHES),
    },
    examples: { read: ["gem list"], run: ["gem install rake"], "remote-write": ["gem push a.gem"] },
  },
  "bundle bundler": {
    effect: "run", help: list("-h, --help, -v, --version"), variables: /^(BUNDLE_.*|RUBYOPT|RUBYLIB)$/,
    subcommands: {
      version: PRINTS, ...all("install, update, add, remove, check, list, show, info, outdated, lock, clean, open",
        RUNS),
      "exec e": { role: "runner", optionsFirst: true, operands: ["command"], approval: 1,
        options: { "--gemfile": { value: "read" } } },
      config: { effect: "secret",
        subcommands: { ...all("list, get", { effect: "secret" }), ...all("set, unset", WRITES) } },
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
    flags: list("-n --no-interaction, -q --quiet, --no-ansi, --no-plugins, --no-scripts"),
    subcommands: {
      ...all("show info, licenses, depends why, prohibits why-not, validate, check-platform-reqs",
        prints("-t --tree, -D --direct, -N --name-only, -i --installed, --locked, --no-dev, --strict", "-f --format")),
      ...all("outdated, search, audit", fetches("-D --direct, --locked, --no-dev", "-f --format")),
      ...all("install i, update u, require r, remove rm, dump-autoload dumpautoload, create-project, global", RUNS),
      "run-script run": { ...RUNS, approval: 1 }, exec: { role: "runner", optionsFirst: true, operands: ["command"] },
    },
    examples: { read: ["composer show"], run: ["composer install"] },
  },
  mvn: { ...tasks(/^(deploy|release:)/), examples: { run: ["mvn test"], "run+remote-write": ["mvn deploy"] } },
  gradle: { ...tasks(/(^|:)publish(?!.*ToMavenLocal)/),
    examples: { run: ["gradle tasks"], read: ["gradle --version"] } },
  dotnet: {
    help: list("-h, --help, --version, --info, --list-sdks, --list-runtimes"),
    variables: /^DOTNET_(STARTUP_HOOKS|ROOT)$/,
    subcommands: {
      ...all("build, test, run, restore, publish, pack, clean, watch, format, msbuild, add, remove, list, ef", RUNS),
      new: { ...RUNS, operands: ["text"], subcommands: { list: PRINTS, search: fetches() } },
      ...all("tool, workload", { subcommands: {
        list: prints("-g --global, --local"), search: fetches(),
        ...all("install, update, uninstall, restore, run", RUNS),
      } }),
      nuget: { subcommands: { list: PRINTS, ...all("push, delete", PUBLISHES) } },
      "user-secrets": { subcommands: { list: { effect: "secret" }, ...all("set, remove, clear, init", WRITES) } },
    },
    examples: { read: ["dotnet --info"], run: ["dotnet test"] },
  },
};
