// Decides the call on the page, and shows all that follows from it.
import { messageOf } from "../../basics/errors.js";
import { callFor } from "../../config/surfaces.js";
import type { ToolCall } from "../../config/types.js";
import { oneLine } from "../../report/printable.js";
import type { Desk } from "../desk.js";
import { byId } from "../dom.js";
import type { Editor } from "../editor/editor.js";
import { showMachine } from "../machine-form.js";
import type { Claim, Navigation } from "../navigation.js";
import type { Setup } from "../setup.js";
import { showChecks } from "./checks-view.js";
import { bindForm, showForm } from "./form.js";
import { misfitOf } from "./input-fields.js";
import { bindMasks } from "./mask-view.js";
import { noteOnClaim, notesOn } from "./notes.js";
import { pinCall, withdrawPinNotice } from "./pin.js";
import { showReach } from "./reach-view.js";
import { bindSandbox, showSandbox } from "./sandbox-view.js";
import { openSession, type Session, type Trial } from "./session.js";
import { isSameCall, kindOf, readCall, textOf } from "./typed-call.js";
import { showNoVerdict, showVerdict } from "./verdict-view.js";

export type CallCard = {
  /** Drops the compiled policy, because something that it rests on has changed. */
  reset(): void;
  /** Returns the session, unless the machine is not valid. */
  refresh(): Session | undefined;
  tryCall: Navigation["tryCall"];
};

/** Says what was made of the text, unless that is plain. */
function triedAs(call: ToolCall, { tool, value }: Setup, { known }: Session): string | undefined {
  const kind = kindOf(call.tool, known.shellTools);
  const isJson = call.tool === tool && /^\s*(\{|$)/.test(value);
  const isItsOneValue = kind !== "other" && isSameCall(call, callFor(tool, value.trim()));
  if (kind === "command" || isJson || isItsOneValue) return undefined;
  return `Tried as ${oneLine(`${call.tool} ${JSON.stringify(call.input)}`)}`;
}

export function createCallCard(desk: Desk, editor: Editor, navigation: Navigation): CallCard {
  let session: Session | undefined;
  /** What the row that was last chosen states, for as long as the call and the config stay as they were. */
  let chosen: (Pick<Setup, "sources" | "tool" | "value"> & { claim: Claim }) | undefined;

  function compiled(): Session {
    session ??= openSession(desk.draft().setup);
    return session;
  }

  function current(): { setup: Setup; trial: Trial; notes: string[] } {
    const { setup } = desk.draft();
    const { call, note } = readCall(setup.tool, setup.value, compiled().known);
    const trial = compiled().run(call);
    if (chosen?.sources !== setup.sources || chosen.tool !== setup.tool || chosen.value !== setup.value)
      chosen = undefined;
    const misfit = misfitOf(call, compiled().known);
    // A test or a change may be about just such a call.
    if (misfit && !chosen) throw new Error(misfit);
    const onClaim = chosen && noteOnClaim(trial, chosen.claim, navigation.show);
    const notes = [onClaim, misfit, triedAs(call, setup, compiled()), note, ...notesOn(trial)].flatMap(
      (each) => each ?? [],
    );
    return { setup, trial, notes };
  }

  function showAnswer(): Trial | undefined {
    try {
      compiled();
      const { trial, notes } = current();
      showVerdict(trial, notes);
      return trial;
    } catch (error) {
      showNoVerdict(messageOf(error));
      return undefined;
    }
  }

  function refresh(): Session | undefined {
    withdrawPinNotice();
    const trial = showAnswer();
    showChecks(trial, navigation);
    showReach(trial);
    showSandbox(session, trial);
    showMasks(session?.policy, desk.draft().setup.disk);
    showForm(desk, session?.policy.composition.settings);
    showMachine(desk.draft().setup, session?.policy.machine);
    return session;
  }

  const showMasks = bindMasks(refresh);
  bindForm(desk);
  bindSandbox(desk, refresh);
  byId("add-test").onclick = () => pinCall({ current, editor, navigation });
  return {
    reset() {
      session?.dispose();
      session = undefined;
    },
    refresh,
    tryCall(call, claim) {
      const typed = { tool: call.tool, value: textOf(call, compiled().known) };
      chosen = { ...typed, sources: desk.draft().setup.sources, claim };
      byId("value").focus();
      desk.change(typed);
    },
  };
}
