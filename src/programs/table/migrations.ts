// The command lines of web frameworks and migration tools. They run the project's code, and some erase its database.
import type { Command, Family, Meaning } from "../spec.js";
import { loses, RUNS } from "./common.js";

const DJANGO = /^(flush|reset_db)$/;
const LARAVEL = /^(migrate:(fresh|refresh|reset)|db:wipe)$/;

export const erasesWith = (task: RegExp, operands: readonly string[]): Meaning | undefined =>
  operands.some((text) => task.test(text)) ? loses("erases the database's data") : undefined;

/** For an interpreter's `refine`, as in `python manage.py flush`. */
const erasesInScript = (script: RegExp, task: RegExp): Command["refine"] => ({ operands }) =>
  script.test(operands[0] ?? "") ? erasesWith(task, operands) : undefined;

export const MANAGE_PY = erasesInScript(/(^|[/\\])manage\.py$/, DJANGO);
export const ARTISAN = erasesInScript(/(^|[/\\])artisan$/, LARAVEL);

const tool = (task: RegExp, harmless: string, erasing: string): Command => ({
  ...RUNS, approval: 1, help: [], refine: ({ operands }) => erasesWith(task, operands),
  examples: { run: [harmless], "run+destructive": [erasing] },
});

export const MIGRATIONS: Family = {
  "django-admin manage.py": tool(DJANGO, "django-admin migrate", "django-admin flush --noinput"),
  artisan: tool(LARAVEL, "artisan migrate", "artisan migrate:fresh --seed"),
  mix: tool(/^ecto\.(drop|reset)$/, "mix test", "mix ecto.reset"),
  flyway: { ...tool(/^clean$/, "flyway migrate", "flyway -url=a clean"), style: "words" },
  alembic: { ...tool(/^downgrade$/, "alembic upgrade head", "alembic downgrade base"), help: undefined },
};
