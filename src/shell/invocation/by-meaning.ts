// What an ask or a deny is matched against besides a command's own spellings.

import { flatMap } from "../../basics/lists.js";
import { once } from "../../basics/once.js";
import { UNKNOWN } from "../../basics/unknown.js";
import { type Canonical, canonicalForms, canonicalOf, canonicalWords } from "../../programs/canonical.js";
import { otherLines } from "../../programs/doubts.js";
import type { Line } from "../../programs/line.js";
import type { Reading } from "../../programs/reading.js";
import { ANY_MANAGER, runsScripts, scriptSpellings } from "../../programs/scripts.js";
import type { Circumstances } from "../../programs/spec.js";
import { wordAt } from "../../programs/word.js";
import type { ByMeaning, CommandReading, Spelling, Word } from "../types.js";
import type { Absolutes } from "./files.js";
import type { Form } from "./forms.js";
import { inexactSpellings } from "./spellings.js";

function withoutOptions({ paths, operands, isList }: Canonical, like: Word): Word[][] {
  const lists = isList && operands.length > 1 ? [operands, ...operands.map((operand) => [operand])] : [operands];
  return flatMap(paths, (path) => lists.map((list) => [...path.map((name) => wordAt(like, name)), ...list]));
}

/** The line as a run of a package's script, for each way to read it. */
function scriptReadings(own: Line, spell: (lists: readonly Word[][]) => Spelling[]): CommandReading[] {
  if (!runsScripts(own.levels[0]?.command ?? own.command)) return [];
  return flatMap([own, ...otherLines(own)], (line) => {
    const lists = scriptSpellings(line);
    const [name, ...others] = lists.at(-1) ?? [];
    if (!name) return [];
    // An option that is handed to the script is among its words.
    const handed = flatMap(others, ({ text }) => {
      const [, option, value] = /^(-[^=]+)(?:=(.*))?$/s.exec(text) ?? [];
      return option ? [{ names: [option], value, isListed: true }] : [];
    });
    const isAnyScript = name.text.includes(UNKNOWN);
    return [
      {
        programs: [ANY_MANAGER],
        options: [...canonicalOf(line, []).options, ...handed],
        dryRun: undefined,
        withoutOptions: once(() => spell(lists)),
        mayHaveMoreOptions: isAnyScript || others.some(({ loose }) => loose),
        isAnyScript,
      },
    ];
  });
}

/** Most policies have no rule that needs this, so it is worked out on first use. */
export function byMeaning(
  forms: readonly Form[],
  reading: Pick<Reading, "line" | "usage" | "effects"> | undefined,
  absolutes: Absolutes,
  home: string,
  circumstances?: Circumstances,
): () => ByMeaning {
  const spell = (lists: readonly (readonly Word[])[]): Spelling[] => inexactSpellings(lists, absolutes, home);

  function workOut(): ByMeaning {
    const like = forms[0]?.words[0] as Word;
    const meanings = reading?.usage.meanings.map(({ meaning }) => meaning) ?? [];
    const canonicals = reading ? canonicalForms(reading.line, meanings, circumstances) : [];
    // `--dry-run=false` and `--dry-run --no-dry-run` have unknown effects.
    const isSure = reading !== undefined && !reading.effects.includes("unknown");
    const real = canonicals.filter(({ dryRun }) => !(isSure && dryRun));
    const asWritten = absolutes.size > 0 ? forms.map(({ words }) => words) : [];
    const firstWords = [like.text, ...canonicals.map(({ paths }) => paths.at(-1)?.[0] ?? "")];
    const isPlain = forms.every(({ words }) => words[0] === like) && like.raw === like.text && !absolutes.has(like);
    return {
      spellings: once(() => spell([...real.map((canonical) => canonicalWords(canonical, like)), ...asWritten])),
      firstWords: isPlain && firstWords.every((word) => /^[\w+-]+$/.test(word)) ? firstWords : undefined,
      readings: canonicals
        .map(
          (canonical): CommandReading => ({
            programs: [...new Set(canonical.paths.map(([program = ""]) => program))],
            options: canonical.options,
            dryRun: isSure ? canonical.dryRun : undefined,
            withoutOptions: once(() => spell(withoutOptions(canonical, like))),
            mayHaveMoreOptions:
              reading?.line.operands.some(({ word, isAfterDashes }) => word.loose && !isAfterDashes) ?? false,
          }),
        )
        .concat(reading ? scriptReadings(reading.line, spell) : []),
    };
  }
  return once(workOut);
}
