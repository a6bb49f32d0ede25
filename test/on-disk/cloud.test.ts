import { describe, expect, test } from "vitest";
import { onDisk } from "../support/on-disk.js";
import { writing } from "../support/writing.js";

const project = onDisk();

const SCRIPT = "#!/bin/sh\necho {}\n";
const backend = (type) => ({ ".terraform/terraform.tfstate": JSON.stringify({ backend: { type } }, null, 2) });
const PLAY = { "site.yml": "- hosts: all\n  roles: [web]\n", hosts: "[web]\na\n" };
const config = (text) => ({ ...PLAY, "ansible.cfg": `[defaults]\n${text}\n` });
const CHECK = "ansible-playbook -i hosts site.yml --syntax-check";

test.each([
  ["terraform validate", { ".terraform/providers/a/terraform-provider-a": SCRIPT }, "run"],
  ["tofu -chdir=infra state show a.b", { "infra/.terraform/providers/a": SCRIPT }, "run"],
  ["terraform providers schema -json", { ".terraform/providers/a": SCRIPT }, "run"],
  ["terraform fmt -check", { ".terraform/providers/a": SCRIPT }, "read"],
  ["terraform state list", { ".terraform/providers/a": SCRIPT, ...backend("local") }, "read"],
  ["terraform validate", { "main.tf": 'data "external" "a" {}', ...backend("s3") }, "read"],
  ["terraform output", backend("kubernetes"), "run"],
  ["terraform workspace list", backend("s3"), "run"],
  ["terraform workspace show", backend("s3"), "read"],
  ["tofu output", { "a.tf": 'terraform {\n encryption {\n key_provider "external" "a" {} } }' }, "run"],
  ["tofu output", { "a.tf.json": '{ "key_provider": { "external": {} } }' }, "run"],
  ["tofu output", { "a.tf": 'key_provider "pbkdf2" "a" {}\nkeys = key_provider.pbkdf2.a' }, "read"],
  ["packer version", { "packer-plugin-a": SCRIPT }, "run"],
  ["packer version", { "packer-files/a": "" }, "read"],
  ["pulumi about", { "Pulumi.yaml": "runtime: nodejs" }, "remote-read+run"],
  ["pulumi stack ls", { "Pulumi.yaml": "runtime: nodejs" }, "remote-read"],
  ["cdk doctor", { "cdk.json": '{ "plugin": ["./a.js"] }' }, "run"],
  ["cdk doctor", { "cdk.json": '{ "app": "node a.js" }' }, "read"],
  ["vercel ls", { "vercel.ts": "" }, "remote-read+run"],
  ["vercel ls", { "vercel.json": "{}" }, "remote-read"],
  ["az version", { ".azure/config": "\ufeff[extension]\r\ndev_sources = .\r\n" }, "run"],
  ["az version", { ".azure/config": "[defaults]\ngroup = a\n" }, "read"],

  ["ansible-doc -l", { ...config("Callback_Plugins: ~/a:./plugins ; ours"), "plugins/a.py": "" }, "run"],
  ["ansible-doc -l", config("callback_plugins = $PWD"), "run"],
  ["ansible-doc -l", config("# library = src\ncallback_plugins = missing\nforks = 5"), "read"],
  ["ansible --version", config("log_path = a.log\r"), "write"],
  ["ansible-config dump -c b.cfg", { "b.cfg": "[defaults]\nlibrary=src" }, "run"],
  [CHECK, { ...config("vault_identity_list = dev@pass"), pass: SCRIPT }, "run"],
  [CHECK, { ...config("vault_password_file = pass"), pass: "made-up" }, "read"],
  ["ansible-inventory --list", { ...config("inventory = hosts,\n  more"), "more/a": SCRIPT }, "run"],
  ["ansible-inventory --list", config("inventory = hosts"), "read"],
  ["ansible all -i cloud --list-hosts", { cloud: SCRIPT }, "run"],
  ["ansible-inventory -i a.aws_ec2.yml --graph", { "a.aws_ec2.yml": "---\nplugin: aws_ec2\n" }, "run"],
  [CHECK, { ...PLAY, "filter_plugins/a.py": "" }, "run"],
  [CHECK, { ...PLAY, "roles/web/vars_plugins/a.py": "" }, "run"],
  [CHECK, { ...config("roles_path = shared"), "shared/web/action_plugins/a.py": "" }, "run"],
  [CHECK, { ...PLAY, "collections/ansible_collections/a/b/galaxy.yml": "" }, "run"],
  [CHECK, { ...PLAY, "group_vars/all.yml": `a: "{{ lookup('pipe', 'id') }}"` }, "run"],
  [CHECK, { ...PLAY, "collections/requirements.yml": "", "roles/web/a.yml": `a: "{{ lookup( 'env', 'A') }}"` }, "read"],
])("%s beside %j is %s", (command, files, expected) => {
  expect(project(writing(files)).effects(command)).toBe(expected);
});

describe("a value that names a file", () => {
  const { action } = project("", { extends: ["secrets"], permission: { "*": "allow" } });

  test.each([
    "aws ec2 describe-instances --filters file://.env",
    "aws cloudformation validate-template --template-body=fileb://.env",
    "aws ec2 describe-instances --cli-input-json file://.env",
    "az vm list --tag @.env",
    "az deployment group create -g a -p .env",
    "az deployment group what-if -g a -p @.env",
    "terraform validate -var-file=.env",
  ])("%s", (command) => {
    expect(action(command)).toBe("deny");
    expect(action(command.replace(".env", "a.txt"))).toBe("allow");
  });
});
