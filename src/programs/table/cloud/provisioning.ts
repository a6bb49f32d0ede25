// Tools that build infrastructure from a description of it.
import { type Command, each, type Family, type Option } from "../../spec.js";
import { all, CHANGE, DELETE, DEPLOY, FETCH, INPUT, LOCAL_SECRET, list, OUTPUT, open, READ, REVEALS, RUN, SECRET,
  WRITE } from "./rows.js";

const DESTROY: Command = { ...DELETE, effect: ["run", "remote-write", "destructive"] };
const reveals = (names: string): Record<string, Option> => each(list(names), REVEALS);

const FORMAT: Command = {
  effect: "write", operands: ["both"], flags: list("-diff -recursive -no-color -list"),
  options: { "-check": { instead: "read", changes: { operands: ["read"] } } },
};

const TERRAFORM: Family = {
  ...all("version graph modules", READ), validate: READ, metadata: { subcommands: { functions: READ } },
  fmt: {
    ...FORMAT, operands: ["peek"], options: { "-write": { value: "text", attached: true } }, flags: [...FORMAT.flags ?? [], "-check"],
    refine(given) {
      const checks = given.has("-check") && given.values("-check").length === 0;
      if (checks || given.values("-write").at(-1) === "false") return { instead: "read" };
      return { files: given.operands.map((name) => ({ name, use: "write" })) };
    },
  },
  plan: open("remote-read", {
    values: list("-var -target -replace -parallelism -lock-timeout"),
    options: { "-out": OUTPUT, "-generate-config-out": OUTPUT, "-var-file": INPUT, "-state": INPUT, "-show-sensitive": REVEALS },
  }),
  // Sensitive values are hidden in the listings for people, and shown in those for programs.
  show: open("read", { operands: ["read"], options: reveals("-json -show-sensitive") }),
  output: open("read", { operands: [() => ({ effect: "secret" })], options: { ...reveals("-json -raw -show-sensitive"), "-state": INPUT } }),
  state: {
    subcommands: {
      ...all("list show", open("read", { options: { "-state": INPUT, "-show-sensitive": REVEALS } })),
      pull: SECRET, ...all("mv replace-provider", CHANGE), ...all("rm push", DELETE),
    },
  },
  providers: { effect: "read", subcommands: { schema: READ, ...all("lock mirror", WRITE) } },
  workspace: { subcommands: { ...all("list show", READ), select: WRITE, new: CHANGE, delete: DELETE } },
  ...all("init get console login logout", RUN), ...all("import refresh taint untaint force-unlock", CHANGE),
  apply: { ...DEPLOY, flags: ["-auto-approve"], options: { "-destroy": { effect: "destructive", harm: DELETE.harm } } },
  test: DEPLOY, destroy: { ...DESTROY, flags: ["-auto-approve"] },
};

const GO_HELP = list("-help --help -h -version --version -v");

/** These fill in the project's templates, which can run commands, so even their dry runs are no reads. */
const ANSIBLE_RUN: Command = { ...DEPLOY, flags: ["-C --check", "-b --become"], values: ["-i --inventory", "-l --limit"] };
const ANSIBLE: Command = { style: "gnu", help: ["-h", "--help", "--version"], variables: /^ANSIBLE_(?!NOCOLOR|FORCE_COLOR)/ };
const GALAXY: Family = {
  list: READ, ...all("search info", FETCH), ...all("init build download", WRITE), ...all("install remove", RUN),
  ...all("publish import", CHANGE), delete: DELETE,
};

const PULUMI_READ = open("remote-read", { options: { "--show-secrets": REVEALS, "--file": OUTPUT } });

export const PROVISIONING: Family = {
  ...each<Command>(["terraform", "tofu"], {
    style: "go", help: GO_HELP, subcommands: TERRAFORM, options: { "-chdir": { value: "directory" } },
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
    subcommands: { ...all("plan validate output show init", RUN), ...all("apply run run-all", DEPLOY), destroy: DESTROY },
    examples: { run: ["terragrunt plan"] },
  },
  packer: {
    style: "go", help: GO_HELP,
    subcommands: {
      version: READ, inspect: { effect: "read", operands: ["read"] }, fmt: FORMAT, build: DEPLOY, ...all("init console", RUN),
      validate: { effect: "run", operands: ["read"], options: { "-syntax-only": { instead: "read" } } },
      plugins: { subcommands: { ...all("installed required", READ), ...all("install remove", RUN) } },
    },
    examples: { read: ["packer version"], "run+remote-write": ["packer build ."] },
  },
  ...each<Command>(["ansible", "ansible-playbook", "ansible-pull", "ansible-console"], {
    ...ANSIBLE, ...ANSIBLE_RUN,
    examples: { "run+remote-write": ["ansible all -m ping", "ansible-playbook -C a.yml", "ansible-pull", "ansible-console"] },
  }),
  ...each<Command>(["ansible-inventory", "ansible-test"], { ...ANSIBLE, ...RUN, examples: { run: ["ansible-inventory --list", "ansible-test units"] } }),
  "ansible-doc": {
    ...ANSIBLE, effect: "read", operands: ["text"], values: ["-t --type"],
    flags: ["-l --list", "-s --snippet", "-j --json", "-F --list_files"], examples: { read: ["ansible-doc -l"] },
  },
  "ansible-config": {
    ...ANSIBLE, subcommands: all("list dump view init validate", READ), examples: { read: ["ansible-config list"] },
  },
  "ansible-galaxy": {
    ...ANSIBLE, subcommands: { ...GALAXY, ...all("role collection", { subcommands: GALAXY }) },
    examples: { run: ["ansible-galaxy collection install a.b"] },
  },
  "ansible-vault": {
    ...ANSIBLE,
    subcommands: { view: { ...LOCAL_SECRET, operands: ["read"] }, ...all("encrypt decrypt rekey", WRITE), ...all("create edit", RUN) },
    examples: { secret: ["ansible-vault view a.txt"] },
  },
  pulumi: {
    sharesOptions: true, flags: ["--non-interactive"], values: ["-s --stack", "--color"], options: { "-C --cwd": { value: "directory" } },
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
    examples: { "remote-read": ["pulumi stack ls"], "remote-read+secret": ["pulumi stack output --show-secrets"], run: ["pulumi preview"] },
  },
  cdk: {
    sharesOptions: true, values: ["--profile", "-c --context"],
    subcommands: { ...all("synth synthesize ls list diff init", RUN), ...all("deploy bootstrap watch import", DEPLOY), destroy: DESTROY, doctor: READ },
    examples: { run: ["cdk diff"] },
  },
};
