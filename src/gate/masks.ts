// Keeps secrets out of every result, as a filter, and keeps their masks from being written back, as a step.
import { FILE_TOOLS } from "../config/surfaces.js";
import type { KnownSecrets } from "../node/secrets.js";
import type { Access } from "../policy/access/accesses.js";
import type { CompiledPolicy } from "../policy/policy.js";
import { createMasker, masksIn } from "../secrets/mask.js";
import { SHAPE_NAMES } from "../secrets/shapes.js";
import { mapTexts, type ResultFilter, type Step, textOf, withNote } from "./steps.js";

export type Masks = {
  step: Step;
  filter: ResultFilter;
  /** Looks for the secrets as they are now, and gives a function that masks any text by them. */
  now(policy: CompiledPolicy): (text: string) => string;
  /** The same by the secrets that are known already, for text that no program has just printed. */
  known(policy: CompiledPolicy): (text: string) => string;
};

export const MASK_NOTE =
  "[pi-permit replaced each secret above with a mask that names it. Refer to it by that name, and do not look for its value.]";

const writtenBack = (name: string): string =>
  `This call did not run, because it holds [secret:${name}]. That mask stands for a secret which you were not shown, and would take its place. ` +
  "To change a file that has one, make small edits whose old and new text leave the mask out, and do not write the whole file. " +
  'A program can get the value by its name. If it is no secret, the user can list that name in "secrets.public".';

const SHORTEST = 8;

/** Searching a large project may take at most this share of the time while the agent only reads. */
const SEARCH_SHARE = 0.1;

function onlyReads(access: Access): boolean {
  if (access.kind === "command") return access.command.effects.every((effect) => effect === "read");
  return (access.kind === "file" || access.kind === "tree") && access.direction === "read";
}

/** In a result's data, only its key may tell that a value is a secret. */
function maskField(mask: (text: string) => string, text: string, key: string | undefined): string {
  const masked = mask(text);
  if (masked !== text || key === undefined || /\s/.test(text)) return masked;
  const start = `${key.replace(/\W/g, "_")}="`;
  const assigned = mask(`${start}${text}"`);
  return assigned.startsWith(start) && assigned.endsWith('"') ? assigned.slice(start.length, -1) : text;
}

/** `earlierTexts` gives what an earlier process has masked in this conversation. */
export function createMasks(secrets: KnownSecrets, earlierTexts: () => string[]): Masks {
  const masker = createMasker();
  const passedOn = new Set<string>();
  const reading = new Set<string | undefined>();
  let nextSearch: number | undefined;

  function refresh(policy: CompiledPolicy, search: boolean): void {
    const start = performance.now();
    secrets.refresh(policy, search || nextSearch === undefined);
    if (search || nextSearch === undefined) nextSearch = start + (performance.now() - start) / SEARCH_SHARE;
  }

  const isOn = ({ composition }: CompiledPolicy): boolean => composition.settings.secrets.mask;

  function maskerAfter(policy: CompiledPolicy, look: "search" | "files" | "nothing"): (text: string) => string {
    if (!isOn(policy)) return (text) => text;
    if (look !== "nothing" || nextSearch === undefined) refresh(policy, look === "search");
    // A result's data hold many short words, and no secret is as short.
    return (text) => (text.length < SHORTEST ? text : masker.forOutput(policy, secrets.all)(text));
  }

  const isOurs = (name: string): boolean =>
    masker.made.has(name) || passedOn.has(name) || earlierTexts().some((text) => masksIn(text).includes(name));

  /** A subagent, or `pi-permit mask`, makes masks that we are only shown. In a file that is read, one is just text. */
  function notePassedOn(tool: string, text: string): void {
    for (const name of FILE_TOOLS.includes(tool) ? [] : masksIn(text))
      if (SHAPE_NAMES.includes(name) || secrets.all().some((secret) => secret.name === name)) passedOn.add(name);
  }

  const step: Step = ({ call, toolCallId }, policy) => {
    const names = masksIn(JSON.stringify(call.input) ?? "");
    // With masks switched off, the model may still hold those that were made before.
    const name = names.find(isOurs);
    if (name !== undefined) return { refusal: writtenBack(name) };
    if (!isOn(policy)) return undefined;
    return {
      beforeRun(decided) {
        if (decided.decision.accesses.every(onlyReads)) reading.add(toolCallId);
        // The call may print a value and then replace it.
        else refresh(decided.policy, false);
        return undefined;
      },
    };
  };

  const filter: ResultFilter = (result, { call, toolCallId, isNested, policy }) => {
    const canWait = reading.delete(toolCallId) && performance.now() < (nextSearch ?? 0);
    const mask = maskerAfter(policy(), canWait ? "files" : "search");
    const masked = mapTexts(result, (text, key) => maskField(mask, text, key));
    notePassedOn(call.tool, textOf(result));
    // A script may parse what a tool gives it. The note comes with the script's own result.
    const text = isNested ? "" : textOf(masked);
    const needsNote = !text.includes(MASK_NOTE) && masksIn(text).some((name) => masker.made.has(name));
    return needsNote ? withNote(masked, MASK_NOTE) : masked;
  };

  return {
    step,
    filter,
    now: (policy) => maskerAfter(policy, "search"),
    known: (policy) => maskerAfter(policy, "nothing"),
  };
}
