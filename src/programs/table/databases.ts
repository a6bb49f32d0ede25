// The clients of databases. A query is a read, or a remote read where there is a server.
import { addressOrName } from "../languages/address.js";
import type { Dialect } from "../languages/sql.js";
import { mergeMeanings, readClientScript } from "../languages/sql-clients.js";
import { type Command, each, type Family, type Given, type Meaning, type Option } from "../spec.js";
import { taking } from "./common.js";
import { alike, spaced } from "./lists.js";
import { REDIS } from "./redis.js";

const script = (dialect: Dialect) => (text: string): Meaning => readClientScript(text, dialect);

/** With no query on the line, a client runs its input. */
const fromInput = (given: Given, dialect: Dialect): Meaning =>
  mergeMeanings(given.input()?.map(script(dialect)) ?? [...given.piped().map(script(dialect)), { effect: "unknown" }]);

const SQL_FILE: Option = { value: "read", effect: "unknown" };

function database(name: string): Meaning | undefined {
  if (/^(md|motherduck|https?|s3):/.test(name)) return { effect: "unknown" };
  // A recent SQLite runs a file with such a name as a script.
  if (/\.(sql|txt)$/i.test(name)) return { effect: "unknown", files: [{ name, use: "read" }] };
  const path = name.replace(/^file:(\/\/)?([^?]*).*/, "$2");
  return path === ":memory:" || path === "" ? undefined : { files: [{ name: path, use: "read" }] };
}

function embedded(dialect: Dialect, queryOptions: readonly string[]): Command {
  return {
    effect: "read", style: "go", approval: "exact", first: database, operands: [script(dialect)],
    help: ["-help", "--help", "-version", "--version"], variables: /^XDG_CONFIG_HOME$/,
    flags: spaced(`
      -ascii -bail -batch -box -column -csv -echo -header -noheader -html -json -line -list -markdown -quote -readonly -safe
      -stats -table -tabs -nofollow -ifexists -no-stdin -version -help -noinit -no-init -jsonlines`),
    values: spaced("-separator -newline -nullvalue -escape -screenwidth"),
    options: { ...each<Option>(["-cmd", ...queryOptions], { value: script(dialect) }), "-init": SQL_FILE, "-f": SQL_FILE },
    refine(given) {
      const [file, ...queries] = given.operands;
      const typed = queries.length > 0 || given.has(...queryOptions) ? {} : fromInput(given, dialect);
      const all = mergeMeanings([typed, ...[...queries, ...given.values("-cmd", ...queryOptions)].map(script(dialect))]);
      const mayWrite = [all.effect].flat().some((effect) => effect === "write" || effect === "unknown");
      const written = mayWrite && !given.has("-readonly") ? database(file ?? "")?.files ?? [] : [];
      return mergeMeanings([typed, { files: written.map(({ name }) => ({ name, use: "write" })) }]);
    },
  };
}

const POSTGRES = {
  style: "gnu", operands: [addressOrName], help: ["--help", "-?", "--version", "-V"], variables: /^(PSQLRC|PSQL_PAGER|PGOPTIONS|PGSYSCONFDIR)$/,
  values: spaced("-p,--port -U,--username"), flags: spaced("-w,--no-password -W,--password"),
  options: { "-h --host": { value: "host" }, "-d --dbname": { value: addressOrName } },
} satisfies Command;

const MYSQL = {
  style: "gnu", operands: ["text"], help: ["--help", "-?", "--version", "-V"], variables: /^(MYSQL_HOME|MARIADB_HOME|LIBMYSQL_\w+)$/,
  values: spaced("-u,--user -P,--port -S,--socket --protocol --ssl-mode --connect-timeout --default-character-set --login-path"),
  options: {
    "-h --host": { value: "host" }, "-p --password": { value: "text", attached: true },
    ...each<Option>(["--defaults-file", "--defaults-extra-file"], SQL_FILE),
    ...each<Option>(["--ssl-ca", "--ssl-cert", "--ssl-key"], { value: "read" }),
  },
} satisfies Command;

/** As in `db.a.drop()`, `db["a"].deleteMany({})` and `db.runCommand({ dropDatabase: 1 })`. */
const MONGO_LOSS = /\bdrop([A-Z]\w*)?["'`\]\s]*[(:]|\b(deleteMany|remove)["'`\]\s]*\(\s*(\{\s*\}\s*)?[,)]/;
const DROPS_FIRST: Option = { effect: "destructive", harm: "drops each collection before it fills it" };

const PG_DUMP: Command = {
  ...POSTGRES, effect: "remote-read",
  flags: [...POSTGRES.flags, ...spaced(`
    -a,--data-only -s,--schema-only -c,--clean -C,--create -O,--no-owner -x,--no-privileges,--no-acl -v,--verbose -b,--blobs
    --inserts --column-inserts --if-exists --no-comments --no-tablespaces --quote-all-identifiers --no-sync -B,--no-blobs --disable-triggers
    --disable-dollar-quoting --enable-row-security --load-via-partition-root --no-publications --no-security-labels
    --no-subscriptions --no-table-access-method --no-toast-compression --no-unlogged-table-data --on-conflict-do-nothing
    --serializable-deferrable --strict-names --use-set-session-authorization`)],
  values: [...POSTGRES.values, ...spaced(`
    -t,--table -T,--exclude-table -n,--schema -N,--exclude-schema -F,--format -Z,--compress -E,--encoding -j,--jobs --section
    --exclude-table-data --role --lock-wait-timeout --extension -S,--superuser --extra-float-digits --rows-per-insert --snapshot`)],
  options: { ...POSTGRES.options, "-f --file": { value: "write" } },
  refine: ({ values }) => (values("--table").some((name) => /pg_(authid|shadow)/.test(name)) ? { effect: "secret" } : undefined),
};

export const DATABASES: Family = {
  sqlite3: {
    ...embedded("sqlite", []),
    examples: {
      read: ["sqlite3 :memory: 'select 1'", "sqlite3 -header --csv :memory: .tables"],
      write: ["sqlite3 a.db 'insert into t values (1)'"], "write+destructive": ["sqlite3 a.db <<< 'drop table t'"],
      run: ["sqlite3 a.db '.shell curl -V'"], "write+unknown": ["sqlite3 a.db"],
      unknown: ["sqlite3 a.sql .tables"],
    },
  },
  duckdb: {
    ...embedded("duckdb", ["-c", "-s"]),
    examples: { read: [`duckdb -c "select * from 'data.csv'"`], unknown: [`duckdb -c "copy t to 'x.csv'"`] },
  },
  psql: {
    ...POSTGRES, effect: "remote-read", approval: "exact",
    flags: [...POSTGRES.flags, ...spaced(`
      -l,--list -X,--no-psqlrc -1,--single-transaction -a,--echo-all -b,--echo-errors -e,--echo-queries -E,--echo-hidden
      -n,--no-readline -q,--quiet -A,--no-align --csv -H,--html -t,--tuples-only -x,--expanded
      -z,--field-separator-zero -0,--record-separator-zero`)],
    values: [...POSTGRES.values, ...spaced("-F,--field-separator -R,--record-separator -P,--pset -T,--table-attr")],
    options: {
      ...POSTGRES.options, "-c --command": { value: script("postgres") }, "-f --file": SQL_FILE,
      "-o --output": { value: (name) => (name[0] === "|" ? { scripts: [name.slice(1)] } : { files: [{ name, use: "write" }] }) },
      "-L --log-file": { value: "write" },
      // A variable's value is pasted into the SQL.
      "-v --set --variable": { value: (text) => (/^\w+=(\d+|on|off|terse|verbose)$/.test(text) ? undefined : { effect: "unknown" }) },
    },
    refine: (given) => (given.has("--command", "--list", "--file") ? undefined : fromInput(given, "postgres")),
    examples: {
      "remote-read": ["psql -Atc 'select count(*) from t'", "psql app -c '\\dt+'", "psql -l", "psql -c 'copy (select 1) to stdout csv'"],
      "remote-read+remote-write": ["psql -c 'copy (delete from t returning *) to stdout'"],
      "remote-read+remote-write+destructive": ["psql -c 'truncate t'"],
      "remote-read+unknown": ["psql -c 'select pg_terminate_backend(1)'", "psql -f a.txt",
        `psql -c "copy t from program 'x' where a similar to stdout"`],
    },
  },
  pg_dump: { ...PG_DUMP, examples: { "remote-read": ["pg_dump -s app"], "remote-read+write": ["pg_dump -f a.sql app"] } },
  pg_dumpall: { ...PG_DUMP, effect: ["remote-read", "secret"], examples: { "remote-read+secret": ["pg_dumpall"] } },
  pg_restore: {
    ...PG_DUMP, effect: "remote-write", operands: ["read"],
    flags: spaced("-a,--data-only -s,--schema-only -C,--create -O,--no-owner -x,--no-privileges,--no-acl -v,--verbose --exit-on-error -1,--single-transaction --if-exists"),
    options: { ...PG_DUMP.options, "-l --list": { instead: "read" }, "-L --use-list": { value: "read" }, "-c --clean": {} },
    refine: ({ has }) => (has("--clean") && !has("--list") ? { effect: "destructive", harm: "drops what it restores first" } : undefined),
    examples: { read: ["pg_restore -l a.txt"], "remote-write": ["pg_restore -d app a.dump"] },
  },
  pg_isready: {
    ...taking(POSTGRES, "-q,--quiet", "-t,--timeout"), effect: "remote-read", otherOptions: "harmless",
    examples: { "remote-read": ["pg_isready -q -t 5"] },
  },
  ...alike(["createdb", "createuser", "vacuumdb", "reindexdb"], {
    ...POSTGRES, effect: "remote-write", examples: { "remote-write": ["createdb app"] },
  }),
  ...alike(["dropdb", "dropuser"], {
    ...POSTGRES, effect: ["remote-write", "destructive"], harm: "deletes it from the server",
    examples: { "remote-write+destructive": ["dropdb app"] },
  }),
  "mysql mariadb": {
    ...MYSQL, effect: "remote-read", approval: "exact", values: [...MYSQL.values, "-D --database"],
    flags: spaced(`
      -B,--batch -N,--skip-column-names -s,--silent -r,--raw -t,--table -E,--vertical -H,--html -X,--xml -v,--verbose
      -A,--no-auto-rehash -C,--compress -f,--force -n,--unbuffered -q,--quick -U,--safe-updates --ssl --skip-ssl --no-defaults
      --column-names --show-warnings -b,--no-beep --binary-as-hex --skip-pager --auto-vertical-output --get-server-public-key`),
    options: {
      ...MYSQL.options, "-e --execute": { value: script("mysql") }, "--init-command": { value: script("mysql") },
      "--tee": { value: "write" }, "--pager": { value: "script", attached: true },
    },
    // Several `-e` are joined into one text.
    refine: (given) => (given.has("--execute") ? script("mysql")(given.values("--execute").join(" ")) : fromInput(given, "mysql")),
    examples: {
      "remote-read": ["mysql -uroot -p -e 'show create table t\\G' app"],
      "remote-read+remote-write+unknown": [`mysql -e "select 1 into outfile 'x'"`],
    },
  },
  "mysqldump mariadb-dump": {
    ...MYSQL, effect: "remote-read", values: [...MYSQL.values, "--ignore-table", "--set-gtid-purged"],
    flags: spaced(`
      -d,--no-data -t,--no-create-info -B,--databases --single-transaction -q,--quick -R,--routines --triggers -E,--events
      --compact --skip-comments --skip-lock-tables --no-tablespaces --hex-blob --add-drop-table --skip-triggers
      --skip-add-drop-table --skip-extended-insert -c,--complete-insert -n,--no-create-db --skip-dump-date -X,--xml -v,--verbose`),
    options: { ...MYSQL.options, "-r --result-file": { value: "write" }, "-A --all-databases": { effect: "secret" } },
    examples: { "remote-read": ["mysqldump --no-data app"] },
  },
  "mysqlshow mariadb-show": {
    ...MYSQL, effect: "remote-read", flags: spaced("--count -k,--keys -i,--status -v,--verbose"),
    examples: { "remote-read": ["mysqlshow app"] },
  },
  "mysqladmin mariadb-admin": {
    ...MYSQL, effect: "remote-read", flags: spaced("-s,--silent -v,--verbose"),
    operands: [(verb) => {
      if (verb === "drop") return { effect: ["remote-write", "destructive"], harm: "deletes the database" };
      return /^(ping|stat(us)?|ver(sion)?|var(iables)?|proc(esslist)?|extended-status)$/.test(verb) ? undefined : { effect: "remote-write" };
    }],
    examples: { "remote-read": ["mysqladmin ping"], "remote-read+remote-write": ["mysqladmin status shutdown"] },
  },
  // Their queries are JavaScript, which can do anything.
  "mongosh mongo": {
    effect: ["run", "remote-write"], operands: ["maybe-read"], approval: "exact", values: ["--eval"],
    otherOptions: "harmless",
    refine: ({ values, input, piped }) =>
      [...values("--eval"), ...input() ?? piped()].some((code) => MONGO_LOSS.test(code))
        ? { effect: "destructive", harm: "deletes data from the database" } : undefined,
    examples: {
      "run+remote-write": ["mongosh --eval 'db.drops.find()'", "mongosh app --eval 'db.a.deleteMany({ b: 1 })'"],
      "run+remote-write+destructive": [
        "mongosh --eval 'db.a.drop()'", "mongo app --quiet --eval='db.dropDatabase ()'",
        "mongosh <<< 'db.a.remove({})'",
        `mongosh --eval 'db.getCollection("a").deleteMany({ }, { w: 1 })'`,
        `mongosh --eval 'db.runCommand({ "drop": "a" })'`,
        "echo 'db.a.deleteMany()' | mongosh",
      ],
    },
  },
  ...alike(["mongorestore", "mongoimport"], {
    effect: "remote-write", operands: ["maybe-read"], otherOptions: "harmless",
    options: { "--drop": DROPS_FIRST, "--file": { value: "read" } },
    examples: { "remote-write": ["mongorestore dump"], "remote-write+destructive": ["mongorestore --drop dump"] },
  }),
  "redis-cli valkey-cli": REDIS,
};
