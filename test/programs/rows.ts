import { cmdlets, FAMILIES } from "../../src/programs/table/index.js";

function* rowsBelow(path, row, seen) {
  yield { path, row };
  if (seen.has(row)) return;
  for (const [names, below] of Object.entries(row.subcommands ?? {}))
    yield* rowsBelow(`${path} ${names.split(" ")[0]}`, below, new Set([...seen, row]));
}

/** Each family with its programs, and each program with its own row and those of its subcommands. */
export const families = Object.entries({ ...FAMILIES, PowerShell: cmdlets }).map(([family, programs]) => ({
  family,
  tool: programs === cmdlets ? "powershell" : "bash",
  programs: Object.entries(programs()).map(([names, row]) => ({
    names: names.split(" "),
    rows: [...rowsBelow(names.split(" ")[0], row, new Set())],
  })),
}));

/** The examples of a program and of its subcommands, each once. */
export function examplesOf({ rows }) {
  const pairs = rows.flatMap(({ row }) =>
    Object.entries(row.examples ?? {}).flatMap(([effects, commands]) => commands.map((command) => [command, effects])),
  );
  return [...new Map(pairs)].map(([command, effects]) => ({ command, effects: effects.split("+") }));
}
