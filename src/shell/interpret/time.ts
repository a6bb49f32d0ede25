import type { Syntax } from "../syntax.js";

type Commands = Syntax.Pipeline["commands"];

/** To bash, `time -v make` runs a program named `-v`. To `sh`, also where that is bash, it runs the program `time`. */
export function withTimeProgram(commands: Commands, prefixes: Syntax.Pipeline["prefixes"]): Commands {
  const [first, ...rest] = commands;
  const time = prefixes.at(-1);
  if (time?.type !== "Time" || first?.type !== "Command" || !first.name?.value.startsWith("-")) return commands;
  const name: Syntax.Word = {
    type: "Word",
    text: "time",
    value: "time",
    parts: undefined,
    pos: time.pos,
    end: time.keywordEnd,
  };
  // The parser's nodes have getters, which a spread would leave behind.
  const { type, end, prefix, suffix, redirects, args } = first;
  return [{ type, pos: time.pos, end, name, prefix, suffix, redirects, args: [first.name, ...args] }, ...rest];
}
