// The commands that a line starts.
import { UNKNOWN } from "../basics/unknown.js";
import { givenIn } from "./given.js";
import type { Line } from "./line.js";
import type { Input, Started, Use } from "./spec.js";
import { joinWords, type Word } from "./word.js";

/** Marks where the program fills in an argument. With nowhere marked, it appends them. */
function filled(words: readonly Word[], placeholder: string | RegExp | undefined): Word[] {
  const fill = (text: string): string => (placeholder ? text.replaceAll(placeholder, UNKNOWN) : text);
  if (words.some(({ text }) => fill(text) !== text)) return words.map((word) => ({ ...word, text: fill(word.text) }));
  const last = words.at(-1);
  return last ? [...words, { text: UNKNOWN, raw: "{}", span: last.span }] : [];
}

/** The first option of the last level that its row does not list. */
function strangerIn({ options, levels }: Line): string | undefined {
  const after = levels.at(-1)?.at ?? 0;
  return options.find(({ name, known, start }) => start > after && !known && !/^--(help|version)$/.test(name))?.name;
}

/** Where the command starts depends on which options take a value, so each of them must be known. */
function doubtAbout(line: Line): string | undefined {
  const stranger = strangerIn(line);
  if (stranger) return `the option ${stranger} is not known`;
  return line.words.slice(1, line.rest?.at).some(({ loose }) => loose) ? "its options are computed" : undefined;
}

/** Undefined if it starts nothing, and is not privileged. Scripts in the values of options are in its `Usage`. */
export function startedBy(line: Line, input: Input): Started | undefined {
  const { command, words } = line;
  if (command.starts) {
    const operands = line.operands.map(({ word }) => word);
    return command.starts({ words, operands, given: givenIn(line, input), stranger: strangerIn(line) }, input);
  }
  const { role = "command", runs } = command;
  const rests: { use: Use | undefined; words: Word[] }[] = line.rest ? [line.rest] : [];
  for (const { known, rest } of line.options) if (rest?.length) rests.push({ use: known?.value, words: rest });
  const isPrefix = line.rest !== undefined || role !== "command";
  if (rests.length === 0 && role !== "privileged" && !(isPrefix && strangerIn(line))) return undefined;

  const [commands, scripts, assignments]: [Word[][], Word[], Word[]] = [[], [], []];
  const placeholder = command.fills?.(givenIn(line, input));
  for (const { use, words: all } of rests) {
    const start = command.assigns ? all.findIndex(({ text }) => !/^[^=\0]+=/.test(text)) : 0;
    if (use === "joined") scripts.push(joinWords(all));
    else if (start >= 0) {
      assignments.push(...all.slice(0, start));
      commands.push(command.fills ? filled(all.slice(start), placeholder) : all.slice(start));
    }
  }
  const isIdle = commands.length + scripts.length === 0;
  const doubt = isPrefix && (!isIdle || strangerIn(line)) ? doubtAbout(line) : undefined;
  // `env A=1` alone prints the environment, like any other command.
  if (isIdle && !doubt && role !== "privileged") return undefined;
  return { role, runs, commands, scripts, assignments, doubt };
}
