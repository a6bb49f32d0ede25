// Ansible's programs. Templates can run commands, so even `--check` is no read: only the listings are.
import { type Command, each, type Family, type Meaning, type Option } from "../../spec.js";
import { CODE, FETCHES, INPUT, ONLY_READS, OUTPUT, READS, REVEALS, RUNS, taking, WRITES } from "../common.js";
import { all, spaced } from "../lists.js";
import { CONFIG, INVENTORY, PLAYBOOK } from "./ansible-files.js";
import { CHANGE, DELETE, DEPLOY } from "./shared.js";

const PROGRAM: Command = {
  style: "gnu", help: ["-h", "--help", "--version"], variables: /^ANSIBLE_(?!NOCOLOR|FORCE_COLOR)/, loads: CONFIG,
};

/** A list of hosts with commas, or a file. A file with another ending than those of data is a script, and is run. */
function inventory(name: string): Meaning | undefined {
  if (name.includes(",")) return undefined;
  const isData = /(^|\/)([^./]*|\.)$|\.(ini|ya?ml|json|toml|cfg|txt)$/.test(name);
  return { files: [{ name, use: "read" }], ...(!isData && { effect: "run" }) };
}

/** `@name` loads a file. Other text may be a template, perhaps behind an escape, and that can run a command. */
function textOrFile(text: string): Meaning | undefined {
  if (text.startsWith("@")) return { files: [{ name: text.slice(1), use: "read" }] };
  return /\{[{%]|\\/.test(text) ? { effect: "run" } : undefined;
}

const SOURCES: Record<string, Option> = {
  "-i --inventory --inventory-file": { value: inventory }, "-e --extra-vars": { value: textOrFile },
  "-l --limit": { value: textOrFile },
  ...each(["--vault-password-file --vault-pass-file", "--vault-id", "-M --module-path", "--playbook-dir"], CODE),
};

const PLAY: Command = {
  ...PROGRAM, effect: DEPLOY.effect, operands: ["maybe-read"], loads: [...CONFIG, INVENTORY],
  flags: ["-C --check", "-D --diff", "-b --become", "-v --verbose", "-k --ask-pass", "-K --ask-become-pass",
    "-o --one-line", "--force-handlers", "--step", "-J --ask-vault-pass --ask-vault-password"],
  values: ["-t --tags", "--skip-tags", "--start-at-task", "-u --user", "-c --connection", "-f --forks",
    "-T --timeout", "--become-user", "--become-method", "-m --module-name", "-a --args"],
  options: { ...SOURCES, "--private-key --key-file": INPUT },
};

const GALAXY: Family = {
  list: taking(READS, "-v,--verbose", "-p,--roles-path,--collections-path --format"),
  ...all("search, info, verify",
    taking(FETCHES, "-v,--verbose --offline", "--platforms --galaxy-tags --author --timeout")),
  ...all("init, build, download", WRITES),
  ...all("install, remove", RUNS), ...all("publish, import", CHANGE), delete: DELETE,
};

export const ANSIBLE: Family = {
  ansible: {
    ...PLAY, operands: ["text"], options: { ...PLAY.options, "--list-hosts": ONLY_READS }, needsHost: "always",
    examples: { read: ["ansible all -i a, --list-hosts"], "run+remote-write": ["ansible all -m ping"] },
  },
  "ansible-playbook": {
    ...PLAY, operands: ["read"], loads: [...CONFIG, INVENTORY, PLAYBOOK], needsHost: "always",
    options: { ...PLAY.options, ...each(spaced("--list-hosts --list-tasks --list-tags --syntax-check"), ONLY_READS) },
    examples: {
      read: ["ansible-playbook --syntax-check data.yaml"], run: ["ansible-playbook -i a.py --list-hosts a.yml"],
      "run+remote-write": ["ansible-playbook -C a.yml"],
    },
  },
  ...each<Command>(["ansible-pull", "ansible-console"], {
    ...PROGRAM, ...DEPLOY, examples: { "run+remote-write": ["ansible-pull", "ansible-console"] },
  }),
  "ansible-inventory": {
    ...PROGRAM, effect: "read", operands: ["text"], values: ["--host"], loads: [...CONFIG, INVENTORY],
    flags: [...spaced("--list --graph --vars --export --toml"), "-y --yaml", "-v --verbose"],
    options: { ...SOURCES, "--output": OUTPUT },
    examples: { read: ["ansible-inventory -i a, --graph"], run: ["ansible-inventory -i a.sh --list"] },
  },
  "ansible-test": { ...PROGRAM, ...RUNS, examples: { run: ["ansible-test units"] } },
  "ansible-doc": {
    ...PROGRAM, effect: "read", operands: ["text"], values: ["-t --type", "-e --entry-point", "-r --roles-path"],
    flags: ["-l --list", "-s --snippet", "-j --json", "-F --list_files", "-v --verbose", "--metadata-dump",
      "--no-fail-on-errors"],
    options: each(["-M --module-path", "--playbook-dir"], CODE), examples: { read: ["ansible-doc -l"] },
  },
  "ansible-config": {
    ...PROGRAM, flags: ["-v --verbose"],
    subcommands: all("list, dump, view, init, validate", {
      ...taking(READS, "-v,--verbose --only-changed,--changed-only --disabled", "-t,--type -f,--format"),
      options: { "-c --config": INPUT },
    }),
    examples: { read: ["ansible-config list"] },
  },
  "ansible-galaxy": {
    ...PROGRAM, flags: ["-v --verbose"], subcommands: { ...GALAXY, ...all("role, collection", { subcommands: GALAXY }) },
    examples: { run: ["ansible-galaxy collection install a.b"] },
  },
  "ansible-vault": {
    ...PROGRAM,
    subcommands: {
      view: { ...REVEALS, operands: ["read"], options: SOURCES }, ...all("encrypt, decrypt, rekey", WRITES),
      ...all("create, edit", RUNS),
    },
    examples: { secret: ["ansible-vault view a.txt"] },
  },
};
