// The commands that a line starts.
import { flatMap } from "../basics/lists.js";
import { UNKNOWN } from "../basics/unknown.js";
import { otherLines } from "./doubts.js";
import { givenIn, pipedTo } from "./given.js";
import { type Line, NO_ROW } from "./line.js";
import type { Input, Started, Use } from "./spec.js";
import { joinWords, type Word, wordAt } from "./word.js";

/** Marks where the program fills in an argument. With nowhere marked, it appends them. */
function filled(words: readonly Word[], placeholder: string | RegExp | undefined, isPath: boolean): Word[] {
  const fill = (word: Word): Word => {
    const text = placeholder ? word.text.replaceAll(placeholder, UNKNOWN) : word.text;
    return text === word.text ? word : { ...word, text, isPath: isPath && word.text[0] !== UNKNOWN };
  };
  const result = words.map(fill);
  const last = words.at(-1);
  if (!last || result.some((word, at) => word !== words[at])) return result;
  return [...words, { text: UNKNOWN, raw: "{}", span: last.span, isPath }];
}

/** `@scope/tool@2` and `tool[extra]==2` run `tool`. */
function withoutVersion([program, ...rest]: readonly Word[]): Word[] {
  const name = /^(?:npm:)?(?:@[\w.-]+\/)?([\w.-]+)(?:[@=<>~[][^\0]*)?$/.exec(program?.text ?? "")?.[1];
  return program ? [name === undefined || name === program.text ? program : wordAt(program, name), ...rest] : [];
}

/** The first option of the last level that its row does not list. */
function unlistedOptionIn({ options, levels }: Line): string | undefined {
  const after = levels.at(-1)?.at ?? 0;
  return options.find(({ name, known, start }) => start > after && !known && !/^--(help|version)$/.test(name))?.name;
}

/** Where the command starts depends on which options take a value, so each of them must be known. */
function doubtAbout(line: Line): string | undefined {
  const unlistedOption = unlistedOptionIn(line);
  if (unlistedOption) return `the option ${unlistedOption} is not known`;
  return line.words.slice(1, line.rest?.at).some(({ loose }) => loose) ? "its options are computed" : undefined;
}

type Rest = { use: Use | undefined; words: Word[]; isOption: boolean };

function restsOf({ rest, options }: Line): Rest[] {
  const rests: Rest[] = rest ? [{ ...rest, isOption: false }] : [];
  for (const option of options)
    if (option.rest?.length) rests.push({ use: option.known?.value, words: option.rest, isOption: true });
  return rests;
}

function commandsIn(
  line: Line,
  rests: readonly Rest[],
  input: Input,
): Required<Pick<Started, "commands" | "scripts" | "assignments">> {
  const { assigns, fills } = line.command;
  const [commands, scripts, assignments]: [Word[][], Word[], Word[]] = [[], [], []];
  for (const { use, words, isOption } of rests) {
    const start = assigns ? words.findIndex(({ text }) => !/^[^=\0]+=/.test(text)) : 0;
    if (use === "joined") scripts.push(joinWords(words));
    else if (start >= 0) {
      assignments.push(...words.slice(0, start));
      const command = use === "package" ? withoutVersion(words.slice(start)) : words.slice(start);
      commands.push(fills ? filled(command, fills(givenIn(line, input)), isOption) : command);
    }
  }
  return { commands, scripts, assignments };
}

/** A runner needs its own allow, so an option that we do not know is no reason to ask. We look for its command both ways. */
function startedByRunner(line: Line, input: Input): Started | undefined {
  const { elsewhere, runsInput } = line.command;
  const others = otherLines(line).filter(({ command }) => command.role === "runner");
  const found = commandsIn(line, flatMap([line, ...others], restsOf), input);
  if (runsInput && line.command.operands?.includes("joined") && !line.rest) {
    const typed = input();
    found.scripts.push(...(Array.isArray(typed) ? typed : pipedTo(input)));
  }
  const hasScript = line.options.some(({ known }) => known?.value === "script");
  return found.commands.length + found.scripts.length > 0 || hasScript
    ? { role: "runner", elsewhere, ...found }
    : undefined;
}

/** Undefined if it starts nothing, and is not privileged. Scripts in the values of options are in its `Usage`. */
export function startedBy(line: Line, input: Input): Started | undefined {
  const { command, words } = line;
  if (command.starts) {
    const operands = line.operands.map(({ word }) => word);
    return command.starts(
      { words, operands, given: givenIn(line, input), unlistedOption: unlistedOptionIn(line) },
      input,
    );
  }
  const { role = "command", runs } = command;
  if (role === "runner") return startedByRunner(line, input);
  // In `docker --new x exec …`, an unlisted option may hide that the subcommand is a runner.
  const hidden =
    command === NO_ROW && line.isKnown ? otherLines(line).find((other) => other.command.role === "runner") : undefined;
  if (hidden) return startedByRunner(hidden, input);
  const rests = restsOf(line);
  const isPrefix = line.rest !== undefined || role !== "command";
  if (rests.length === 0 && !isPrefix) return undefined;

  // An unlisted option may take a value, and then the command starts a word later. It asks anyway, but a deny must hold.
  const later = isPrefix ? flatMap(otherLines(line), restsOf) : [];
  const found = commandsIn(line, [...rests, ...later], input);
  const isIdle = found.commands.length + found.scripts.length === 0;
  const doubt = isPrefix && (!isIdle || unlistedOptionIn(line)) ? doubtAbout(line) : undefined;
  // `env A=1` alone prints the environment, like any other command.
  if (isIdle && !doubt && role !== "privileged") return undefined;
  return { role, runs, ...found, doubt };
}
