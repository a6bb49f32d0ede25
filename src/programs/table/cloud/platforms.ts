// The clients of hosting platforms and of secret stores.
import { type Command, each, type Family } from "../../spec.js";
import { FETCHES, OUTPUT, plain, READS, RUNNER, RUNS } from "../common.js";
import { all, spaced } from "../lists.js";
import { CHANGE, DELETE, DEPLOY, DOWNLOAD, SECRET } from "./shared.js";

const CHANGES: Family = {
  ...each(spaced("create add set unset put update edit enable disable restart start stop write"), CHANGE),
  ...all("delete, destroy, remove, rm", DELETE),
};

/** A kind of resource, with the verbs that only read it. */
const resource = (reads: string, own: Family = {}): Command =>
  ({ subcommands: { ...CHANGES, ...each(spaced(reads), FETCHES), ...own } });

const LISTED = resource("list ls");
const HELP = ["--help", "-h", "--version", "-v"];
const ITEM = plain("remote-read", { options: { "-o --out-file": OUTPUT } });

export const PLATFORMS: Family = {
  "fly flyctl": {
    help: HELP, sharesOptions: true, values: ["-a --app"],
    subcommands: {
      version: { effect: "read" }, ...all("status, logs, releases", FETCHES),
      ...all("deploy, launch, ssh, console, proxy", DEPLOY),
      ...all("apps, secrets, ips, regions, services, postgres, pg", LISTED), destroy: DELETE, checks: LISTED,
      ...all("machine, machines", resource("list ls status")),
      ...all("volumes, volume, vol, orgs, certs", resource("list ls show")),
      ...all("scale, image, config", resource("show")), platform: resource("regions vm-sizes"),
      auth: { subcommands: { whoami: FETCHES, token: SECRET, ...all("login, logout", RUNS) } },
    },
    examples: { "remote-read": ["fly status -a a"], "remote-read+secret": ["fly auth token"] },
  },
  vercel: {
    effect: DEPLOY.effect, help: HELP, sharesOptions: true, flags: ["--prod", "-y --yes"],
    values: ["-S --scope", "-t --token"],
    subcommands: {
      help: READS, ...all("whoami, ls, list, inspect, logs", FETCHES), deploy: DEPLOY, ...all("build, dev, login, link", RUNS),
      pull: DOWNLOAD, "remove rm": DELETE, env: resource("ls list", { pull: DOWNLOAD }),
      ...all("project, projects, domains", resource("ls list inspect")), ...all("dns, certs, teams, alias", LISTED),
    },
    examples: { "remote-read": ["vercel env ls"], "run+remote-write": ["vercel --prod"] },
  },
  wrangler: {
    help: HELP, sharesOptions: true, values: ["-e --env"], options: { "-c --config": { value: "read" } },
    subcommands: {
      ...all("whoami, tail", FETCHES), ...all("deploy, publish", DEPLOY), ...all("dev, init, login, types", RUNS),
      delete: DELETE,
      ...all("deployments, versions", resource("list status view")), secret: LISTED,
      ...all("d1, queues, vectorize, hyperdrive", resource("list info get", { execute: CHANGE })),
      kv: { subcommands: { namespace: LISTED, key: resource("list get") } },
      r2: { subcommands: { bucket: resource("list info") } },
      pages: { subcommands: { project: LISTED, deployment: resource("list tail"), deploy: DEPLOY } },
    },
    examples: { "remote-read": ["wrangler kv namespace list"] },
  },
  heroku: {
    help: HELP,
    subcommands: {
      ...all("version, help", READS), ...each(spaced("config config:get auth:token pg:credentials:url redis:credentials"), SECRET),
      // A topic takes no operand here, since `heroku ps restart` may be read as `ps:restart`.
      ...each(spaced(`apps ps releases addons domains pipelines regions teams access buildpacks features certs maintenance
        pg`), {
        effect: "remote-read", subcommands: {}, values: ["-a --app", "-r --remote", "-t --team"],
        flags: ["--json", "-A --all"],
      }),
      ...each(spaced("logs status whoami auth:whoami info apps:info addons:info releases:output pg:info pg:ps"), FETCHES),
      ...each(spaced("config:set config:unset ps:scale ps:restart restart create apps:create rollback"), CHANGE),
      ...all("destroy, apps:destroy, addons:destroy, pg:reset", DELETE), ...all("run, pg:psql", DEPLOY),
    },
    examples: { "remote-read": ["heroku logs -a a"], "remote-read+secret": ["heroku config -a a"] },
  },
  vault: {
    style: "go", help: spaced("-h -help --help -version --version -v"),
    subcommands: {
      ...CHANGES, version: READS, ...all("status, list, path-help", FETCHES), ...all("read, unwrap, login, print", SECRET),
      kv: resource("list", { get: SECRET, metadata: resource("get") }), policy: resource("list read"),
      ...all("secrets, auth, audit, namespace, plugin", LISTED), token: resource("capabilities", { lookup: SECRET }),
    },
    examples: { "remote-read": ["vault kv list a"], "remote-read+secret": ["vault kv get a"] },
  },
  op: {
    help: HELP, sharesOptions: true, values: spaced("--account --format"),
    subcommands: {
      whoami: FETCHES, ...all("read, inject, signin", { ...ITEM, effect: SECRET.effect }),
      run: {
        role: "runner", operands: ["command"], flags: ["--no-masking"], options: { "--env-file": { value: "read" } },
      },
      ...all("item, document", resource("list ls", { get: { ...ITEM, effect: SECRET.effect } })),
      ...all("vault, user, group, account", resource("list ls get")),
    },
    examples: { "remote-read": ["op item list"], "remote-read+secret": ["op read op://a/b/c"] },
  },
  doppler: {
    help: [], sharesOptions: true, values: ["-p --project", "-c --config", "-t --token"],
    subcommands: {
      run: { ...RUNNER, options: { "--command": { value: "script" } } },
      secrets: { effect: SECRET.effect, subcommands: { ...CHANGES, get: SECRET } },
    },
    examples: { run: ["doppler run -p a -- make"], "remote-read+secret": ["doppler secrets get A"] },
  },
  "aws-vault": {
    help: [],
    subcommands: {
      exec: { ...RUNNER, first: "text", flags: ["-n --no-session", "-s --server"], values: ["-d --duration", "--region"] },
      export: SECRET,
    },
    examples: { run: ["aws-vault exec prod -- make"], "remote-read+secret": ["aws-vault export prod"] },
  },
  supabase: {
    help: HELP,
    subcommands: {
      ...all("start, stop, init, login, link", RUNS), status: plain("secret"),
      projects: resource("list", { "api-keys": SECRET }),
      ...all("orgs, secrets, branches, migration, backups", LISTED), functions: resource("list", { deploy: DEPLOY }),
      db: { subcommands: { push: CHANGE, reset: DELETE, pull: DOWNLOAD } },
    },
    examples: { "remote-read": ["supabase projects list"], secret: ["supabase status"] },
  },
};
