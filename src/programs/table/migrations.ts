// The command lines of web frameworks and migration tools. They run the project's code, and some erase its database.
// Undoing a single migration is everyday work, and does not count as erasing, unless it cannot be told from undoing
// all.
import { type Command, each, type Family, type Given, type Meaning } from "../spec.js";
import { CODE, destroys, ENV_FILE, FOLDER, loses, RUNS } from "./common.js";
import { list } from "./lists.js";

type Fits = (written: string, task: string) => boolean;
type Refine = (given: Given) => Meaning | undefined;

/** `db:drop` also stands for `db:drop:all`. */
const orBelow: Fits = (written, task) => written === task || written.startsWith(`${task}:`);

/** Symfony's console, and so Laravel's, takes any start of each part: `d:d:d` is `doctrine:database:drop`. */
function orShorter(written: string, task: string): boolean {
  const [starts, parts] = [written.toLowerCase().split(":"), task.split(":")];
  if (parts.length === 1) return written === task;
  return starts.length === parts.length && starts.every((start, at) => parts[at]?.startsWith(start));
}

/** Maven and Gradle put the plugin or the project before a task. */
const orQualified: Fits = (written, task) => written === task || written.endsWith(`:${task}`);

/** The line erases if it has all the words of one of these phrases, in any order. */
const erasesWith = (phrases: string, fits: Fits = orBelow): Refine => ({ has, operands }) => {
  const isGiven = (word: string): boolean => (word[0] === "-" ? has(word) : operands.some((text) => fits(text, word)));
  return list(phrases).some((phrase) =>
    phrase.split(" ").every(isGiven)) ? loses("erases the database's data") : undefined;
};

const DJANGO = erasesWith("flush, reset_db, reset_schema, migrate zero");
const LARAVEL = erasesWith("migrate:fresh, migrate:refresh, migrate:reset, db:wipe", orShorter);
const DOCTRINE = erasesWith(`doctrine:database:drop, doctrine:schema:drop, orm:schema-tool:drop, doctrine:fixtures:load,
  doctrine:migrations:migrate first, doctrine:migrations:migrate 0, migrations:migrate first, migrations:migrate 0,
  doctrine:mongodb:schema:drop`, orShorter);
export const RAILS = erasesWith(`db:drop, db:reset, db:purge, db:setup, db:schema:load, db:structure:load,
  db:truncate_all, db:migrate:reset, db:seed:replant, db:migrate VERSION=0`);
export const JVM_PLUGINS =
  erasesWith("flyway:clean, flywayClean, liquibase:dropAll, dropAll, liquibaseDropAll", orQualified);
export const ENTITY_FRAMEWORK = erasesWith("database drop, database update 0");
export const SQLX = erasesWith("database drop, database reset, db drop, db reset, revert --target-version");

/** For an interpreter's `refine`, as in `python manage.py flush`. */
const inScript = (scripts: Record<string, Refine>): Refine => (given) => {
  const name = given.operands[0]?.split(/[/\\]/).at(-1) ?? "";
  return Object.hasOwn(scripts, name) ? scripts[name]?.(given) : undefined;
};

const PHINX = erasesWith("rollback 0");

export const PYTHON_SCRIPTS = inScript({ "manage.py": DJANGO });
export const PHP_SCRIPTS = inScript({ artisan: LARAVEL, console: DOCTRINE, doctrine: DOCTRINE, phinx: PHINX });

const tool = (refine: Refine, harmless: string, ...erasing: string[]): Command =>
  ({ ...RUNS, approval: 1, help: [], refine, examples: { run: [harmless], "run+destructive": erasing } });

export const MIGRATIONS: Family = {
  "django-admin manage.py django": tool(DJANGO, "django-admin migrate", "django-admin flush --noinput",
    "python3 -m django migrate shop zero", "uv run manage.py flush", "docker compose exec web python manage.py flush"),
  alembic: { ...tool(erasesWith("downgrade"), "alembic upgrade head", "poetry run alembic downgrade base"),
    help: undefined },
  flask: { ...tool(erasesWith("db downgrade"), "flask db upgrade", "flask --app a db downgrade base"),
    options: { "-e --env-file": ENV_FILE } },
  artisan: tool(LARAVEL, "artisan migrate", "artisan migrate:fresh --seed", "php artisan mi:fresh"),
  sail: tool(LARAVEL, "sail artisan migrate", "sail artisan db:wipe"),
  console: tool(DOCTRINE, "console doctrine:database:create", "php bin/console d:d:d --force"),
  symfony: tool(DOCTRINE, "symfony console d:m:m", "symfony console doctrine:schema:drop --force"),
  doctrine: tool(DOCTRINE, "doctrine orm:info", "doctrine orm:schema-tool:drop --force"),
  phinx: tool(PHINX, "phinx rollback", "phinx rollback -t 0"),
  mix: tool(erasesWith("ecto.drop, ecto.reset, ecto.rollback --all, ash.reset, ash.tear_down, ash_postgres.drop"),
    "mix test", "mix ecto.reset", "mix do ecto.drop + ecto.create", "mix ecto.rollback --all"),
  "drizzle-kit": tool(erasesWith("drop, push --force"), "drizzle-kit push", "npx drizzle-kit push --force",
    "bunx drizzle-kit drop"),
  "sequelize sequelize-cli": tool(erasesWith("db:drop, db:migrate:undo:all, db:seed:undo:all"),
    "sequelize db:migrate:undo", "npx sequelize-cli db:drop", "yarn sequelize db:migrate:undo:all"),
  "typeorm typeorm-ts-node-commonjs typeorm-ts-node-esm":
    tool(erasesWith("schema:drop"), "typeorm migration:run", "pnpm exec typeorm schema:drop -d a.ts"),
  knex: tool(erasesWith("migrate:rollback --all"), "knex migrate:rollback", "pnpm knex migrate:rollback --all"),
  "mikro-orm mikro-orm-esm": tool(erasesWith("schema:drop, schema:fresh, migration:fresh, migration:down 0"),
    "mikro-orm migration:up", "npm exec mikro-orm -- schema:fresh --run"),
  // It runs prisma.config.ts even to print its help or its version.
  prisma: {
    ...RUNS, help: [], sharesOptions: true, ahead: ["--schema", "--config"],
    options: { "--schema": FOLDER, "--config": CODE },
    subcommands: {
      ...each(["init", "generate", "format", "validate", "studio", "version", "debug", "dev"], RUNS),
      migrate: { ...RUNS, subcommands: { ...each(["dev", "deploy", "status", "resolve", "diff"], RUNS),
        reset: destroys("empties the database") } },
      db: { ...RUNS, subcommands: { ...each(["pull", "seed", "execute"], RUNS),
        push: { ...RUNS,
          options: each(["--force-reset", "--accept-data-loss"], loses("can drop the database's data")) } } },
    },
    examples: { "run+destructive": ["prisma migrate reset --force", "prisma db push --force-reset"],
      run: ["prisma db push", "prisma -v", "prisma --version", "prisma --help", "prisma migrate dev --help"] },
  },
  flyway: { ...tool(erasesWith("clean"), "flyway migrate", "flyway -url=a clean"), style: "words" },
  liquibase: tool(erasesWith("drop-all, dropAll, dropall"), "liquibase update", "liquibase --url=a drop-all"),
  "dotnet-ef": tool(ENTITY_FRAMEWORK, "dotnet-ef database update", "dotnet-ef database drop -f",
    "dotnet ef database update 0"),
  diesel: tool(erasesWith("database reset, database drop, revert --all, revert -a, redo --all, redo -a"),
    "diesel migration run", "diesel database reset", "diesel migration revert --all"),
  sqlx: tool(SQLX, "sqlx migrate run", "sqlx database reset -y", "cargo sqlx db drop"),
  "sea-orm-cli": tool(erasesWith("migrate fresh, migrate refresh, migrate reset"), "sea-orm-cli migrate up",
    "sea-orm-cli migrate fresh"),
  goose: { ...tool(erasesWith("reset, down-to 0"), "goose up", "goose -dir db postgres a reset"), style: "go" },
  dbmate: tool(erasesWith("drop"), "dbmate up", "dbmate -e TEST_URL drop"),
  // Without a number, `down` undoes every migration.
  migrate: { ...tool((given) => erasesWith(given.operands.at(-1) === "down" ? "down" : "drop")(given),
    "migrate -path db down 1", "migrate -path db down -all", "migrate -path db drop -f"), style: "go" },
  atlas: tool(erasesWith("schema clean"), "atlas migrate apply", "atlas schema clean --env local"),
};
