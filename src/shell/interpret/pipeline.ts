// A pipeline, and the text and the names of files that flow along it.

import type { Handler, Pipe } from "../context.js";
import { narrowed, passedOn } from "../invocation/trees.js";
import { spanOf } from "../spans.js";
import { eitherEnd, endsIn } from "../state/end-states.js";
import type { Syntax } from "../syntax.js";
import type { Listed, Word } from "../types.js";
import { interpret } from "./node.js";

type Commands = Syntax.Pipeline["commands"];

/** To bash, `time -v make` runs a program named `-v`. To `sh`, also where that is bash, it runs the program `time`. */
function withTimeProgram(commands: Commands, prefixes: Syntax.Pipeline["prefixes"]): Commands {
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

export const pipeline: Handler<Syntax.Pipeline> = ({ commands, prefixes }, state, context) => {
  const { printed } = context.analysis;
  const earlier = printed.length;
  let flowing: Listed[] = [];
  let holdsOnlyPaths = false;
  let piped: readonly Word[] = [];
  const allEnds = withTimeProgram(commands, prefixes).map((node, index) => {
    if (flowing.length > 0 && !context.budgets.spend("handedOn", flowing.length, spanOf(context, node))) flowing = [];
    const holdsNames = holdsOnlyPaths || flowing.length > 0;
    const pipe: Pipe = {
      node,
      isFed: index > 0,
      holdsNames,
      holdsOnlyPaths,
      piped,
      prints: [],
      keeps: undefined,
      printsOnlyPaths: false,
    };
    const handedOn = flowing.length > 0 ? [...context.handedOn, ...flowing] : context.handedOn;
    const ends = interpret(node, state, { ...context, pipe, handedOn });
    const { keeps } = pipe;
    const left = flowing.map((listed) => (keeps ? narrowed(listed, keeps) : passedOn(listed)));
    flowing = [...left, ...printed.splice(earlier)];
    holdsOnlyPaths = pipe.printsOnlyPaths;
    // A stage that spells out no text of its own may pass its input on, as `tee` does.
    if (pipe.prints.length > 0) piped = pipe.prints;
    return ends;
  });
  for (const word of piped) context.pipe?.prints.push(word);
  printed.push(...flowing);
  const [only = endsIn(state)] = allEnds.length === 1 ? allEnds : [];
  const negations = prefixes.filter(({ type }) => type === "Negation").length;
  if (negations === 0) return only;
  const end = eitherEnd(only);
  // `! test -f a` succeeds where the file is missing.
  const { missing } = negations === 1 ? only.failed : end;
  return { ok: missing === end.missing ? end : { ...end, missing }, failed: end };
};
