// Tools that build infrastructure from a description of it.
import { type Command, each, type Family, type Option } from "../../spec.js";
import { all, CHANGE, DELETE, DEPLOY, FETCH, INPUT, list, OUTPUT, open, READ, REVEALS, RUN, SECRET,
  WRITE } from "./rows.js";

const DESTROY: Command = { ...DELETE, effect: ["run", "remote-write", "destructive"] };
const reveals = (names: string): Record<string, Option> => each(list(names), REVEALS);

const FORMAT: Command = {
  effect: "write", operands: ["peek"], flags: list("-diff -recursive -no-color -list -check"),
  options: { "-write": { value: "text", attached: true } },
  refine(given) {
    const checks = given.has("-check") && given.values("-check").every((value) => value === "true");
    const isFilter = given.operands.length === 1 && given.operands[0] === "-";
    if (checks || isFilter || given.values("-write").at(-1) === "false") return { instead: "read" };
    return { files: given.operands.map((name) => ({ name, use: "write" })) };
  },
};

const VARIABLES: Command = { values: ["-var"], options: { "-var-file": INPUT } };

const WORKSPACE: Command = { subcommands: { ...all("list show", READ), select: WRITE, new: CHANGE, delete: DELETE } };

const TERRAFORM: Family = {
  version: READ, metadata: { subcommands: { functions: READ } }, fmt: FORMAT,
  ...all("validate graph modules", open("read", {
    values: VARIABLES.values, options: { ...VARIABLES.options, "-plan": INPUT, "-json-into": OUTPUT },
  })),
  plan: open("remote-read", {
    values: list("-var -target -replace -parallelism -lock-timeout"),
    options: {
      ...each(list("-out -generate-config-out -json-into -state-out -backup"), OUTPUT),
      "-var-file": INPUT, "-state": INPUT, "-show-sensitive": REVEALS,
    },
  }),
  // Sensitive values are hidden in the listings for people, and shown in those for programs.
  show: open("read", { operands: ["read"], options: { ...reveals("-json -show-sensitive"), "-json-into": OUTPUT } }),
  output: open("read", {
    operands: [() => ({ effect: "secret" })],
    options: { ...reveals("-json -raw -show-sensitive"), "-state": INPUT, "-json-into": OUTPUT },
  }),
  state: {
    subcommands: {
      ...all("list show identities", open("read", { options: { "-state": INPUT, "-show-sensitive": REVEALS } })),
      pull: SECRET, ...all("mv replace-provider", CHANGE), ...all("rm push", DELETE),
    },
  },
  providers: {
    effect: "read", flags: ["-no-color"], values: ["-test-directory"],
    subcommands: { schema: READ, ...all("lock mirror", WRITE) },
  },
  ...all("workspace env", WORKSPACE),
  ...all("init get console login logout", RUN), ...all("import refresh taint untaint force-unlock", CHANGE),
  apply: {
    ...DEPLOY, ...VARIABLES, flags: ["-auto-approve"],
    options: { ...VARIABLES.options, "-destroy": { effect: "destructive", harm: DELETE.harm } },
  },
  test: DEPLOY, destroy: { ...DESTROY, ...VARIABLES, flags: ["-auto-approve"] },
};

const GO_HELP = list("-help --help -h -version --version -v");

const PULUMI_READ = open("remote-read", { options: { "--show-secrets": REVEALS, "--file": OUTPUT } });

export const PROVISIONING: Family = {
  ...each<Command>(["terraform", "tofu"], {
    style: "go", help: GO_HELP, subcommands: TERRAFORM,
    options: { "-chdir": { value: "directory" }, "-h -help": { instead: "read" } },
    variables: /^TF_(CLI_ARGS\w*|CLI_CONFIG_FILE|LOG_PATH|DATA_DIR|PLUGIN_CACHE_DIR|REATTACH_PROVIDERS)$/,
    examples: {
      read: ["terraform fmt -check -recursive", "tofu version"], write: ["terraform fmt -check=false"],
      "remote-read": ["terraform plan -var a=b"], "remote-read+write": ["tofu plan -out=a"],
      secret: ["terraform output -json"], "run+remote-write+destructive": ["terraform apply -destroy"],
    },
  }),
  // Its config has hooks and `run_cmd`, so whatever loads it runs the project's code.
  terragrunt: {
    style: "go", help: GO_HELP,
    subcommands: {
      ...all("plan validate output show init", RUN), ...all("apply run run-all", DEPLOY), destroy: DESTROY,
    },
    examples: { run: ["terragrunt plan"] },
  },
  packer: {
    style: "go", help: GO_HELP, flags: ["-machine-readable"], variables: /^PACKER_(CONFIG\w*|PLUGIN_PATH|LOG_PATH)$/,
    subcommands: {
      version: READ, ...all("init console", RUN), hcl2_upgrade: WRITE, fmt: FORMAT, build: { ...DEPLOY, ...VARIABLES },
      inspect: { ...VARIABLES, effect: "read", operands: ["read"], flags: ["-machine-readable"] },
      fix: { effect: "read", operands: ["read"], flags: ["-validate"] },
      validate: {
        ...VARIABLES, effect: "run", operands: ["read"], values: list("-var -only -except"),
        flags: list("-machine-readable -no-warn-undeclared-var"),
        options: { ...VARIABLES.options, "-syntax-only": { instead: "read" } },
      },
      plugins: { subcommands: { ...all("installed required", READ), ...all("install remove", RUN) } },
    },
    examples: { read: ["packer version"], "run+remote-write": ["packer build ."] },
  },
  pulumi: {
    sharesOptions: true, flags: ["--non-interactive"], values: ["-s --stack", "--color"],
    options: { "-C --cwd": { value: "directory" } },
    subcommands: {
      ...all("version help", READ), ...all("whoami about logs", FETCH), ...all("preview new install login logout", RUN),
      ...all("up refresh import watch", DEPLOY), "destroy down": DESTROY, cancel: CHANGE,
      plugin: { subcommands: { ls: READ, ...all("install rm", RUN) } },
      stack: {
        effect: "remote-read", flags: ["-i --show-ids", "-u --show-urls", "--show-name"],
        subcommands: {
          ...all("ls output history export", PULUMI_READ), tag: { subcommands: all("ls get", FETCH) },
          ...all("init import rename", CHANGE), select: WRITE, rm: DELETE,
        },
      },
      config: { effect: "remote-read", flags: ["-j --json"], subcommands: { get: SECRET, ...all("set rm", WRITE) } },
    },
    examples: {
      "remote-read": ["pulumi stack ls"], "remote-read+secret": ["pulumi stack output --show-secrets"],
      run: ["pulumi preview"],
    },
  },
  cdk: {
    sharesOptions: true, values: ["--profile", "-c --context"],
    subcommands: {
      ...all("synth synthesize ls list diff init", RUN), ...all("deploy bootstrap watch import", DEPLOY),
      destroy: DESTROY, doctor: READ,
    },
    examples: { run: ["cdk diff"] },
  },
};
