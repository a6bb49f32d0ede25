// Node, its kin, and their package managers.
import { type Command, each, type Family, type Option } from "../spec.js";
import { INLINE_CODE, INTERPRETER } from "./interpreters.js";

/** These take the name of a script or a program, which an approval should name too. */
const STARTERS: Family = each<Command>(["run", "run-script", "exec", "dlx", "x"], { approval: 1 });

export const JAVASCRIPT: Family = {
  "node nodejs": {
    ...INTERPRETER,
    values: ["--input-type"],
    options: {
      ...each(["-e --eval", "-p --print"], INLINE_CODE),
      ...each<Option>(["-r --require", "--import", "--env-file"], { value: "peek" }),
    },
  },
  ...each<Command>(["tsx", "ts-node"], { approval: "exact" }),
  ...each<Command>(["npm", "pnpm", "yarn"], {
    subcommands: STARTERS,
    values: ["-w --workspace", "-F --filter", "--registry", "--loglevel", "--tag", "--otp", "--access"],
    options: each(["--prefix", "-C --dir", "--cwd", "--userconfig", "--cache"], { value: "guess" }),
  }),
  bun: { subcommands: STARTERS, operands: ["guess"], values: ["-e --eval", "-p --print"] },
  deno: { subcommands: each<Command>(["run", "task", "compile"], { approval: 1 }), operands: ["guess"] },
  ...each<Command>(["npx", "pnpx", "bunx"], { approval: 1 }),
};
