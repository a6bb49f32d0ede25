// The clients of hosting platforms and of secret stores.

import { type Command, each, type Family } from "../../spec.js";
import { FETCHES, OUTPUT, plain, READS, RUNNER, RUNS, taking, withGlobals } from "../common.js";
import { all, spaced } from "../lists.js";
import { through } from "../loads.js";
import { CHANGE, DELETE, DEPLOY, DOWNLOAD, SECRET } from "./shared.js";

const CHANGES: Family = {
  ...each(spaced("create add set unset put update edit enable disable restart start stop write"), CHANGE),
  ...all("delete, destroy, remove, rm", DELETE),
};

/** Given the row of a client's reads, makes its kinds of resource, each from the verbs that only read it. */
const resources = (read: Command) => (reads: string, own: Family = {}): Command =>
  ({ subcommands: { ...CHANGES, ...each(spaced(reads), read), ...own } });

const FLY = taking(FETCHES, "-j,--json --all -n,--no-tail -q,--quiet --deployment --verbose -d,--display-config",
  "-o,--org -r,--region -i,--instance --machine", { "-c --config": { value: "read" } });
const VERCEL = taking(FETCHES, "-j,--json -l,--logs --wait -f,--follow --no-color --update-required",
  `-m,--meta -N,--next --environment --status --limit --timeout --since --until --level --format`);
const WRANGLER = taking(FETCHES, "--json --remote --local --preview --text", `--name --format --status --method --search
  --sampling-rate --binding --namespace-id --prefix --project-name --environment`);
const HEROKU = taking(FETCHES, "--json -j -s,--shell -t,--tail -v,--verbose",
  "-a,--app -r,--remote -n,--num -d,--dyno --source");
const VAULT = taking(FETCHES, "-detailed", "-format -field -mount -namespace,-ns -version",
  { "-address": { value: "url" } });
const OP = taking(FETCHES, "--long --favorite --include-archive --reveal --otp -n,--no-newline",
  "--vault --categories --tags --fields --group --user");
const SUPABASE = taking(FETCHES, "--linked --local", "-o,--output --project-ref");

const fly = resources(FLY);
const vercel = resources(VERCEL);
const wrangler = resources(WRANGLER);
const vault = resources(VAULT);
const op = resources(OP);
const supabase = resources(SUPABASE);

const revealing = (row: Command): Command => ({ ...row, effect: SECRET.effect });
const HELP = ["--help", "-h", "--version", "-v"];
const ITEM = revealing(taking(OP, "", "", { "-o --out-file": OUTPUT }));

export const PLATFORMS: Family = {
  "fly flyctl": withGlobals({
    help: HELP, values: ["-a --app"],
    subcommands: {
      version: { effect: "read" }, ...all("status, logs, releases", FLY),
      ...all("deploy, launch, ssh, console, proxy", DEPLOY),
      ...all("apps, secrets, ips, regions, services, postgres, pg", fly("list ls")), destroy: DELETE,
      checks: fly("list ls"),
      ...all("machine, machines", fly("list ls status")),
      ...all("volumes, volume, vol, orgs, certs", fly("list ls show")),
      ...all("scale, image, config", fly("show")), platform: fly("regions vm-sizes"),
      auth: { subcommands: { whoami: FLY, token: SECRET, ...all("login, logout", RUNS) } },
    },
    examples: { "remote-read": ["fly status -a a", "fly -a a logs --no-tail"],
      "remote-read+secret": ["fly auth token"] },
  }),
  vercel: {
    effect: DEPLOY.effect, help: HELP, sharesOptions: true, flags: ["--prod", "-y --yes"],
    values: ["-S --scope", "-t --token"], ahead: ["--scope", "--token"],
    // Its config may be a program.
    loads: [through("run", "vercel.ts, vercel.mts")],
    subcommands: {
      help: READS, ...all("whoami, ls, list, inspect, logs", VERCEL), deploy: DEPLOY,
      ...all("build, dev, login, link", RUNS),
      pull: DOWNLOAD, "remove rm": DELETE, env: vercel("ls list", { pull: DOWNLOAD }),
      ...all("project, projects, domains", vercel("ls list inspect")),
      ...all("dns, certs, teams, alias", vercel("list ls")),
    },
    examples: { "remote-read": ["vercel env ls"], "run+remote-write": ["vercel --prod"] },
  },
  wrangler: withGlobals({
    help: HELP, values: ["-e --env"], options: { "-c --config": { value: "read" } },
    subcommands: {
      ...all("whoami, tail", WRANGLER), ...all("deploy, publish", DEPLOY), ...all("dev, init, login, types", RUNS),
      delete: DELETE,
      ...all("deployments, versions", wrangler("list status view")), secret: wrangler("list ls"),
      ...all("d1, queues, vectorize, hyperdrive", wrangler("list info get", { execute: CHANGE })),
      kv: { subcommands: { namespace: wrangler("list ls"), key: wrangler("list get") } },
      r2: { subcommands: { bucket: wrangler("list info") } },
      pages: { subcommands: { project: wrangler("list ls"), deployment: wrangler("list tail"), deploy: DEPLOY } },
    },
    examples: { "remote-read": ["wrangler kv namespace list"] },
  }),
  heroku: {
    help: HELP,
    subcommands: {
      ...all("version, help", READS),
      ...each(spaced("config config:get auth:token pg:credentials:url redis:credentials"), revealing(HEROKU)),
      // A topic takes no operand here, since `heroku ps restart` may be read as `ps:restart`.
      ...each(spaced(`apps ps releases addons domains pipelines regions teams access buildpacks features certs maintenance
        pg`), {
        effect: "remote-read", subcommands: {}, values: ["-a --app", "-r --remote", "-t --team", "-n --num"],
        flags: ["--json", "-A --all"],
      }),
      ...each(spaced("logs status whoami auth:whoami info apps:info addons:info releases:output pg:info pg:ps"),
        HEROKU),
      ...each(spaced("config:set config:unset ps:scale ps:restart restart create apps:create rollback"), CHANGE),
      ...all("destroy, apps:destroy, addons:destroy, pg:reset", DELETE), ...all("run, pg:psql", DEPLOY),
    },
    examples: { "remote-read": ["heroku logs -a a -n 50 --tail"], "remote-read+secret": ["heroku config -a a"] },
  },
  vault: {
    style: "go", help: spaced("-h -help --help -version --version -v"),
    subcommands: {
      ...CHANGES, version: READS, ...all("status, list, path-help", VAULT),
      ...all("read, unwrap, login, print", revealing(VAULT)),
      kv: vault("list", { get: revealing(VAULT), metadata: vault("get") }), policy: vault("list read"),
      ...all("secrets, auth, audit, namespace, plugin", vault("list ls")),
      token: vault("capabilities", { lookup: revealing(VAULT) }),
    },
    examples: { "remote-read": ["vault kv list -format=json a"], "remote-read+secret": ["vault kv get a"] },
  },
  op: withGlobals({
    help: HELP, values: spaced("--account --format"),
    subcommands: {
      whoami: OP, ...all("read, inject, signin", ITEM),
      run: {
        role: "runner", operands: ["command"], flags: ["--no-masking"], options: { "--env-file": { value: "load" } },
      },
      ...all("item, document", op("list ls", { get: ITEM })),
      ...all("vault, user, group, account", op("list ls get")),
    },
    examples: { "remote-read": ["op item list"], "remote-read+secret": ["op read op://a/b/c"] },
  }),
  doppler: withGlobals({
    help: [], values: ["-p --project", "-c --config", "-t --token"],
    subcommands: {
      run: { ...RUNNER, options: { "--command": { value: "script" } } },
      secrets: { effect: SECRET.effect, subcommands: { ...CHANGES, get: taking(SECRET, "--plain --json") } },
    },
    examples: { run: ["doppler run -p a -- make"], "remote-read+secret": ["doppler secrets get A"] },
  }),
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
      projects: supabase("list", { "api-keys": SECRET }),
      ...all("orgs, secrets, branches, migration, backups", supabase("list ls")),
      functions: supabase("list", { deploy: DEPLOY }),
      db: { subcommands: { push: CHANGE, reset: DELETE, pull: DOWNLOAD } },
    },
    examples: { "remote-read": ["supabase projects list"], secret: ["supabase status"] },
  },
};
