// "Add as test": pins the answer on the page, and never another one unasked.
import { messageOf } from "../../basics/errors.js";
import { isRecord } from "../../basics/records.js";
import { callFor } from "../../config/surfaces.js";
import type { Action, ToolCall } from "../../config/types.js";
import { oneLine } from "../../report/printable.js";
import { addTest } from "../add-test.js";
import { button, type Child, element } from "../dom.js";
import type { Editor } from "../editor/editor.js";
import { compileSetup } from "../machine.js";
import type { Navigation } from "../navigation.js";
import { clearNotice, confirmBriefly, notify } from "../notice.js";
import type { Setup } from "../setup.js";
import type { Trial } from "./session.js";
import { isSameCall } from "./typed-call.js";

export type Pinning = {
  /** The setup and its call as they are now. Throws if the call has no answer. */
  current(): { setup: Setup; trial: Trial };
  editor: Editor;
  navigation: Navigation;
};

let told: HTMLElement | undefined;

function tell(level: "info" | "error", ...children: Child[]): void {
  told = element("span", "", ...children);
  notify(level, told);
}

/** What was said holds for one call and one config. A notice that has taken its place stays. */
export function withdrawPinNotice(): void {
  if (told?.isConnected) clearNotice();
}

function entryFor(call: ToolCall, expect: Action): Record<string, unknown> {
  const { tool, input } = call;
  const [value] = Object.values(isRecord(input) ? input : {});
  const isValue = typeof value === "string" && isSameCall(callFor(tool, value), call);
  return { tool, ...(isValue ? { value } : { input }), expect };
}

/** A test runs without the session's approvals, mode and sandbox. */
function answerInTest(setup: Setup, call: ToolCall): Action {
  const policy = compileSetup(setup);
  const { action } = policy.decide(call);
  policy.dispose();
  return action;
}

function pin(pinning: Pinning, agreed?: Action): void {
  const { current, editor, navigation } = pinning;
  const { setup, trial } = current();
  const { call, action, policy } = trial;
  if (policy.composition.broken) throw new Error("The config has errors, which change its answers. Mend them first.");
  const expect = answerInTest(setup, call);
  const known = policy.composition.tests.find((test) => isSameCall(test.call, call));
  if (known?.expect === action && action === expect) confirmBriefly(`A test expects ${expect} for this call`);
  else if (known) {
    const show = button("link", () => navigation.jumpTo(known), "Show it");
    tell("info", `This call has a test already, which expects ${known.expect}. `, show);
  } else if (expect !== (agreed ?? action)) {
    const offer = button("link", () => pinCall(pinning, expect), `Add a test that expects ${expect}`);
    tell(
      "info",
      `Tests run without approvals, the mode switch and the sandbox. There this call gets ${expect}. `,
      offer,
    );
  } else {
    const changes = addTest(editor.text(), entryFor(call, expect));
    if (!changes) throw new Error('Tests go in a JSON config, in a list named "tests".');
    editor.edit(changes);
    confirmBriefly(`Added a test that expects ${expect}`);
  }
}

/** `agreed` is an answer that may be pinned although the page shows another. */
export function pinCall(pinning: Pinning, agreed?: Action): void {
  withdrawPinNotice();
  try {
    pin(pinning, agreed);
  } catch (error) {
    tell("error", `No test was added. ${oneLine(messageOf(error))}`);
  }
}
