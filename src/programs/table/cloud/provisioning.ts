// Tools that build infrastructure from a description of it.

import { type Command, each, type Family, type Loaded, type Option } from "../../spec.js";
import {
  FETCHES, INPUT, OUTPUT, plain, READS, RUNS, taking, WHEN_USING_SERVICE, WRITES, withGlobals,
} from "../common.js";
import { all, spaced } from "../lists.js";
import { through } from "../loads.js";
import { CHANGE, DELETE, DEPLOY, SECRET, SHOWS_SECRETS } from "./shared.js";

const DESTROY: Command = { ...DELETE, effect: ["run", "remote-write", "destructive"] };
const reveals = (names: string): Record<string, Option> => each(spaced(names), SHOWS_SECRETS);

const FORMAT: Command = {
  effect: "write", operands: ["maybe-read"], flags: spaced("-diff -recursive -no-color -list -check"),
  options: { "-write": { value: "text", attached: true } },
  refine(given) {
    const checks = given.has("-check") && given.values("-check").every((value) => value === "true");
    const isFilter = given.operands.length === 1 && given.operands[0] === "-";
    if (checks || isFilter || given.values("-write").at(-1) === "false") return { instead: "read" };
    return { files: given.operands.map((name) => ({ name, use: "write" })) };
  },
};

const VARIABLES: Command = { values: ["-var"], options: { "-var-file": INPUT } };

/** As `through`, for a program that looks in its working directory and no higher. */
const runsWith = (names: string, acts?: RegExp): Loaded => ({
  effect: "run",
  find: (project) => spaced(names).flatMap((name) => project.at(name)).find((file) => {
    const text = acts && file.text();
    return text === undefined || acts?.test(text);
  }),
});

/** A provider is a program, which is started to give its schema. */
const PROVIDERS = runsWith(".terraform/providers .terraform/plugins");
/** OpenTofu gets the key to its state from a program or a service, unless that comes from a passphrase. */
const ENCRYPTION = runsWith("*.tf *.tofu *.tf.json *.tofu.json",
  /\bkey_provider[\s":{[]+(?!pbkdf2)\w|\bmethod[\s":{[]+external/);
/** A backend on a server is reached with the project's settings, which may name a program for the credentials. */
const BACKEND = runsWith(".terraform/terraform.tfstate", /"type"\s*:\s*"(?!local")/);

const LOADS_CONFIG: Command = { ...taking(READS, "-no-color", "-var", { "-var-file": INPUT }), loads: [ENCRYPTION] };
const LOADS_STATE: Command = { ...LOADS_CONFIG, loads: [ENCRYPTION, BACKEND] };
const withSchemas = (row: Command): Command => ({ ...row, loads: [PROVIDERS, ...row.loads ?? []] });
const STATE = taking(LOADS_STATE, "", "-id", { "-state": INPUT, "-show-sensitive": SHOWS_SECRETS });

const WORKSPACE: Command = {
  subcommands: { list: LOADS_STATE, show: READS, select: WRITES, new: CHANGE, delete: DELETE },
};

const TERRAFORM: Family = {
  version: taking(READS, "-json"), metadata: { subcommands: { functions: taking(READS, "-json") } }, fmt: FORMAT,
  validate: withSchemas(taking(LOADS_CONFIG,
    "-json -no-tests -compact-warnings -consolidate-warnings -consolidate-errors",
    "-test-directory", { "-json-into": OUTPUT })),
  graph: withSchemas(taking(LOADS_STATE, "-draw-cycles", "-type -module-depth", { "-plan": INPUT })),
  modules: taking(LOADS_CONFIG, "-json"),
  // An `external` data source makes it run any program.
  plan: plain(["remote-read", "run"], {
    values: spaced("-var -target -replace -parallelism -lock-timeout"),
    options: {
      ...each(spaced("-out -generate-config-out -json-into -state-out -backup"), OUTPUT),
      "-var-file": INPUT, "-state": INPUT, "-show-sensitive": SHOWS_SECRETS,
    },
  }),
  // Sensitive values are hidden in the listings for people, and shown in those for programs.
  show: withSchemas(taking({ ...LOADS_STATE, operands: ["read"] }, "-state -config", "", {
    ...reveals("-json -show-sensitive"), "-plan": INPUT, "-json-into": OUTPUT,
  })),
  output: taking({ ...LOADS_STATE, operands: [() => ({ effect: "secret" })] }, "", "", {
    ...reveals("-json -raw -show-sensitive"), "-state": INPUT, "-json-into": OUTPUT,
  }),
  state: {
    subcommands: {
      list: STATE, ...all("show, identities", withSchemas(taking(STATE, "", "", reveals("-json")))),
      pull: { ...LOADS_STATE, effect: SECRET.effect }, ...all("mv, replace-provider", CHANGE),
      ...all("rm, push", DELETE),
    },
  },
  providers: {
    effect: "read", flags: ["-no-color"], values: ["-test-directory"], loads: LOADS_STATE.loads,
    subcommands: { schema: withSchemas(taking(READS, "-json")), ...all("lock, mirror", WRITES) },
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

const PULUMI_LOOKS = taking(FETCHES, "-j,--json -a,--all -v,--verbose -f,--follow --full-dates --shell",
  "-o,--organization -p,--project -t,--tag -r,--resource --since --page --page-size --version");
const PULUMI_READ = taking(PULUMI_LOOKS, "", "", { "--show-secrets": SHOWS_SECRETS, "--file": OUTPUT });

export const PROVISIONING: Family = {
  ...each<Command>(["terraform", "tofu"], {
    effect: "read", style: "go", help: GO_HELP, subcommands: TERRAFORM, needsHost: WHEN_USING_SERVICE,
    options: { "-chdir": { value: "directory" }, "-h -help": { instead: "read" } },
    variables: /^TF_(CLI_ARGS\w*|CLI_CONFIG_FILE|LOG_PATH|DATA_DIR|PLUGIN_CACHE_DIR|REATTACH_PROVIDERS)$/,
    examples: {
      read: ["terraform fmt -check -recursive", "tofu version -json", "tofu validate -no-color"],
      write: ["terraform fmt -check=false"],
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
    needsHost: WHEN_USING_SERVICE,
    style: "go", help: GO_HELP, flags: ["-machine-readable"], variables: /^PACKER_(CONFIG\w*|PLUGIN_PATH|LOG_PATH)$/,
    // Before 1.11, it starts each plugin in the working directory.
    loads: [runsWith("packer-plugin-* packer-builder-* packer-provisioner-* packer-post-processor-*")],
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
  pulumi: withGlobals({
    flags: ["--non-interactive"], values: ["-s --stack", "--color"], needsHost: WHEN_USING_SERVICE,
    options: { "-C --cwd": { value: "directory" } },
    subcommands: {
      ...all("version, help", READS), ...all("whoami, logs", PULUMI_LOOKS),
      // It has the project's language list the packages.
      about: { ...taking(FETCHES, "-j,--json"), loads: [through("run", "Pulumi.y*ml, Pulumi.json")] },
      ...all("preview, new, install, login, logout", RUNS),
      ...all("up, refresh, import, watch", DEPLOY), "destroy down": DESTROY, cancel: CHANGE,
      plugin: { subcommands: { ls: taking(READS, "-j,--json"), ...all("install, rm", RUNS) } },
      stack: {
        effect: "remote-read", flags: ["-i --show-ids", "-u --show-urls", "--show-name"],
        subcommands: {
          ...all("ls, output, history, export", PULUMI_READ), tag: { subcommands: all("ls, get", PULUMI_LOOKS) },
          ...all("init, import, rename", CHANGE), select: WRITES, rm: DELETE,
        },
      },
      config: { effect: "remote-read", flags: ["-j --json"], subcommands: { get: SECRET, ...all("set, rm", WRITES) } },
    },
    examples: {
      "remote-read": ["pulumi stack ls"], "remote-read+secret": ["pulumi stack output --show-secrets"],
      run: ["pulumi preview"],
    },
  }),
  cdk: withGlobals({
    values: ["--profile", "-c --context"],
    subcommands: {
      ...all("synth, synthesize, ls, list, diff, init", RUNS), ...all("deploy, bootstrap, watch, import", DEPLOY),
      destroy: DESTROY, doctor: { ...READS, loads: [runsWith("cdk.json", /"plugin"/)] },
    },
    examples: { run: ["cdk diff"] },
  }),
};
