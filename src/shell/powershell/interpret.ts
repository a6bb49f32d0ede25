// Plain PowerShell commands joined by `;`, `|`, `&&` and `||`.

import { UNKNOWN } from "../../basics/unknown.js";
import { expandHome } from "../../paths/syntax.js";
import { findCmdlet } from "../../programs/catalog.js";
import { NO_INPUT } from "../../programs/reading.js";
import { addFile, type Context, cannotRead, interpretScript, withinDirectoryLimit } from "../context.js";
import { runCommand } from "../invocation/command.js";
import { type EndStates, eitherEnd, endsIn, joinEnds } from "../state/end-states.js";
import { join } from "../state/join.js";
import type { State } from "../state/state.js";
import { runCmdlet } from "./cmdlet.js";
import { type Token, tokenize } from "./tokens.js";

/** Keywords, and the commands that run code or change what a name means. */
const NOT_FOLLOWED: ReadonlySet<string> = new Set(
  `. invoke-expression iex invoke-command icm invoke-item ii start-process start saps start-job sajb
  set-alias sal new-alias nal set-variable set sv new-variable nv set-item si add-type import-module ipmo new-psdrive
  foreach-object foreach % if for while do switch try trap function filter class using param return throw`.split(/\s+/),
);

function runWords(tokens: readonly Token[], isFed: boolean, state: State, context: Context): EndStates {
  const { home, platform } = context.disk;
  const all: Token[] = [];
  for (const [index, token] of tokens.entries()) {
    const previous = tokens[index - 1];
    const isTarget = token.kind === "word" && previous?.kind === "redirect" && !previous.text.includes("&");
    if (token.kind === "word" && !isTarget) all.push(token);
    if (!isTarget || token.text === "$null") continue;
    addFile(
      context,
      { ...token, text: expandHome(token.text, home, platform) },
      state.directories[0] ?? UNKNOWN,
      "write",
      "redirect",
    );
  }
  // In `$out = git push` the command still runs.
  const words = all[0]?.text.includes(UNKNOWN) && all[1]?.text === "=" ? all.slice(2) : all;
  const [first, second] = words;
  if (!first) return endsIn(state);
  // A module's name may come first, as in `Microsoft.PowerShell.Management\Remove-Item`.
  const name = first.text.toLowerCase().replace(/^microsoft\.[\w.]+\\/, "");
  if (NOT_FOLLOWED.has(name) || /^\[|=/.test(name)) {
    cannotRead(context, first.span, `"${first.raw.slice(0, 40)}" is beyond the PowerShell that is understood`);
    if (second && ["iex", "invoke-expression"].includes(name)) interpretScript(second, state, context, "powershell");
  }
  const cmdlet = findCmdlet(name);
  if (cmdlet) return runCmdlet(cmdlet, words, state, context);
  const native = words.map((word) => ({ ...word, text: expandHome(word.text, home, platform) }));
  const pipe = {
    isFed,
    holdsNames: false,
    holdsOnlyPaths: false,
    piped: [],
    prints: [],
    printsOnlyPaths: false,
    keeps: undefined,
  };
  runCommand({ words: native, input: NO_INPUT, pipe }, state, context);
  return endsIn(
    ["pop-location", "popd"].includes(name) ? { ...state, directories: [context.disk.cwd, UNKNOWN] } : state,
  );
}

export function interpretPowerShell(start: State, context: Context): EndStates {
  let ends = endsIn(start);
  let operator = ";";
  let pending: Token[] = [];
  const { printed, files } = context.analysis;
  let pipelineStart = printed.length;
  let stageStart = files.length;
  function flush(): void {
    if (!pending[0]) return;
    context.budgets.spendOrStop("commands", 1, pending[0].span);
    const state = withinDirectoryLimit(operator === "&&" ? ends.ok : eitherEnd(ends), context, pending[0].span);
    if (operator !== "|") pipelineStart = printed.length;
    // A cmdlet hands on the file itself, which the next one may open with no argument to show for it.
    else for (const file of files.slice(stageStart)) file.look = undefined;
    stageStart = files.length;
    const piped = { ...context, handedOn: [...context.handedOn, ...printed.slice(pipelineStart)] };
    const next = state.directories
      .map((directory) => runWords(pending, operator === "|", { ...state, directories: [directory] }, piped))
      .reduce(joinEnds);
    ends = {
      ok: operator === "||" ? join(ends.ok, next.ok) : next.ok,
      failed: operator === "&&" ? join(ends.failed, next.failed) : next.failed,
    };
    pending = [];
  }
  for (const token of tokenize(context, () => ends.ok.directories[0] ?? UNKNOWN)) {
    if (token.kind !== "separator") pending.push(token);
    else if (pending.length > 0) {
      flush();
      operator = token.text;
    }
  }
  flush();
  return ends;
}
