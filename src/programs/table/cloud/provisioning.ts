// Tools that build infrastructure from a description of it.
import { type Command, each, type Family, type Option } from "../../spec.js";
import { FETCHES, INPUT, OUTPUT, plain, READS, RUNS, WRITES } from "../common.js";
import { all, spaced } from "../lists.js";
import { CHANGE, DELETE, DEPLOY, SECRET, SHOWS_SECRETS } from "./shared.js";

const DESTROY: Command = { ...DELETE, effect: ["run", "remote-write", "destructive"] };
const reveals = (names: string): Record<string, Option> => each(spaced(names), SHOWS_SECRETS);

const FORMAT: Command = {
  effect: "write", operands: ["peek"], flags: spaced("-diff -recursive -no-color -list -check"),
  options: { "-write": { value: "text", attached: true } },
  refine(given) {
    const checks = given.has("-check") && given.values("-check").every((value) => value === "true");
    const isFilter = given.operands.length === 1 && given.operands[0] === "-";
    if (checks || isFilter || given.values("-write").at(-1) === "false") return { instead: "read" };
    return { files: given.operands.map((name) => ({ name, use: "write" })) };
  },
};

const VARIABLES: Command = { values: ["-var"], options: { "-var-file": INPUT } };

const WORKSPACE: Command = { subcommands: { ...all("list, show", READS), select: WRITES, new: CHANGE, delete: DELETE } };

const TERRAFORM: Family = {
  version: READS, metadata: { subcommands: { functions: READS } }, fmt: FORMAT,
  ...all("validate, graph, modules", plain("read", {
    values: VARIABLES.values, options: { ...VARIABLES.options, "-plan": INPUT, "-json-into": OUTPUT },
  })),
  // An `external` data source makes it run any program.
  plan: plain(["remote-read", "run"], {
    values: spaced("-var -target -replace -parallelism -lock-timeout"),
    options: {
      ...each(spaced("-out -generate-config-out -json-into -state-out -backup"), OUTPUT),
      "-var-file": INPUT, "-state": INPUT, "-show-sensitive": SHOWS_SECRETS,
    },
  }),
  // Sensitive values are hidden in the listings for people, and shown in those for programs.
  show: plain("read", { operands: ["read"], options: { ...reveals("-json -show-sensitive"), "-json-into": OUTPUT } }),
  output: plain("read", {
    operands: [() => ({ effect: "secret" })],
    options: { ...reveals("-json -raw -show-sensitive"), "-state": INPUT, "-json-into": OUTPUT },
  }),
  state: {
    subcommands: {
      ...all("list, show, identities", plain("read", { options: { "-state": INPUT, "-show-sensitive": SHOWS_SECRETS } })),
      pull: SECRET, ...all("mv, replace-provider", CHANGE), ...all("rm, push", DELETE),
    },
  },
  providers: {
    effect: "read", flags: ["-no-color"], values: ["-test-directory"],
    subcommands: { schema: READS, ...all("lock, mirror", WRITES) },
  },
  ...all("workspace, env", WORKSPACE),
  ...all("init, get, console, login, logout", RUNS), ...all("import, refresh, taint, untaint, force-unlock", CHANGE),
  apply: {
    ...DEPLOY, ...VARIABLES, flags: ["-auto-approve"],
    options: { ...VARIABLES.options, "-destroy": { effect: "destructive", harm: DELETE.harm, makes: "destroy" } },
  },
  test: DEPLOY, destroy: { ...DESTROY, ...VARIABLES, flags: ["-auto-approve"] },
};

const GO_HELP = spaced("-help --help -h -version --version -v");

const PULUMI_READ = plain("remote-read", { options: { "--show-secrets": SHOWS_SECRETS, "--file": OUTPUT } });

export const PROVISIONING: Family = {
  ...each<Command>(["terraform", "tofu"], {
    effect: "read", style: "go", help: GO_HELP, subcommands: TERRAFORM,
    options: { "-chdir": { value: "directory" }, "-h -help": { instead: "read" } },
    variables: /^TF_(CLI_ARGS\w*|CLI_CONFIG_FILE|LOG_PATH|DATA_DIR|PLUGIN_CACHE_DIR|REATTACH_PROVIDERS)$/,
    examples: {
      read: ["terraform fmt -check -recursive", "tofu version"], write: ["terraform fmt -check=false"],
      "remote-read+run": ["terraform plan -var a=b"], "remote-read+write+run": ["tofu plan -out=a"],
      secret: ["terraform output -json"], "run+remote-write+destructive": ["terraform apply -destroy"],
    },
  }),
  // Its config has hooks and `run_cmd`, so whatever loads it runs the project's code.
  terragrunt: {
    style: "go", help: GO_HELP,
    subcommands: {
      ...all("plan, validate, output, show, init", RUNS), ...all("apply, run, run-all", DEPLOY), destroy: DESTROY,
    },
    examples: { run: ["terragrunt plan"] },
  },
  packer: {
    style: "go", help: GO_HELP, flags: ["-machine-readable"], variables: /^PACKER_(CONFIG\w*|PLUGIN_PATH|LOG_PATH)$/,
    subcommands: {
      version: READS, ...all("init, console", RUNS), hcl2_upgrade: WRITES, fmt: FORMAT, build: { ...DEPLOY, ...VARIABLES },
      inspect: { ...VARIABLES, effect: "read", operands: ["read"], flags: ["-machine-readable"] },
      fix: { effect: "read", operands: ["read"], flags: ["-validate"] },
      validate: {
        ...VARIABLES, effect: "run", operands: ["read"], values: spaced("-var -only -except"),
        flags: spaced("-machine-readable -no-warn-undeclared-var"),
        options: { ...VARIABLES.options, "-syntax-only": { instead: "read" } },
      },
      plugins: { subcommands: { ...all("installed, required", READS), ...all("install, remove", RUNS) } },
    },
    examples: { read: ["packer version"], "run+remote-write": ["packer build ."] },
  },
  pulumi: {
    sharesOptions: true, flags: ["--non-interactive"], values: ["-s --stack", "--color"],
    options: { "-C --cwd": { value: "directory" } },
    subcommands: {
      ...all("version, help", READS), ...all("whoami, about, logs", FETCHES), ...all("preview, new, install, login, logout", RUNS),
      ...all("up, refresh, import, watch", DEPLOY), "destroy down": DESTROY, cancel: CHANGE,
      plugin: { subcommands: { ls: READS, ...all("install, rm", RUNS) } },
      stack: {
        effect: "remote-read", flags: ["-i --show-ids", "-u --show-urls", "--show-name"],
        subcommands: {
          ...all("ls, output, history, export", PULUMI_READ), tag: { subcommands: all("ls, get", FETCHES) },
          ...all("init, import, rename", CHANGE), select: WRITES, rm: DELETE,
        },
      },
      config: { effect: "remote-read", flags: ["-j --json"], subcommands: { get: SECRET, ...all("set, rm", WRITES) } },
    },
    examples: {
      "remote-read": ["pulumi stack ls"], "remote-read+secret": ["pulumi stack output --show-secrets"],
      run: ["pulumi preview"],
    },
  },
  cdk: {
    sharesOptions: true, values: ["--profile", "-c --context"],
    subcommands: {
      ...all("synth, synthesize, ls, list, diff, init", RUNS), ...all("deploy, bootstrap, watch, import", DEPLOY),
      destroy: DESTROY, doctor: READS,
    },
    examples: { run: ["cdk diff"] },
  },
};
