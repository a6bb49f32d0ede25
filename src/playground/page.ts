// Holds the one draft on the page, and keeps the editor, the decision and the reports in step with it.
import { callFor, callFromText, SHELL_TOOLS } from "../config/surfaces.js";
import type { Diagnostic, ToolCall } from "../config/types.js";
import { type CompiledPolicy, createPolicy } from "../policy/policy.js";
import { oneLine } from "../report/printable.js";
import { addTest } from "./add-test.js";
import { createAnalyser } from "./analyser.js";
import { type Navigation, showDecision, showNoDecision } from "./call-view.js";
import { byId } from "./dom.js";
import { type Draft, isEdited, newDraft, save } from "./drafts.js";
import { createEditor } from "./editor.js";
import { STARTER_SETUP } from "./examples.js";
import { bindForm, showFile, showForm } from "./form.js";
import { compileSetup, environmentOf } from "./machine.js";
import { clearNotice, confirmBriefly, notify } from "./notice.js";
import { openFirst, openLink, readOrigin } from "./opening.js";
import { showPending, showReport } from "./report-view.js";
import { baseName, editedSource, type Setup } from "./setup.js";
import { bindTheme } from "./theme.js";
import { bindToolbar, type Desk } from "./toolbar.js";

/** Above this many characters a compile takes longer than a frame, so it waits for a pause in the typing. */
const LARGE_CONFIG = 50_000;
const PAUSE_MS = 300;

function callOf({ tool, value }: Setup): ToolCall {
  if (tool === "") throw new Error("Name the tool.");
  return value === "" && SHELL_TOOLS.includes(tool) ? callFor(tool, "") : callFromText(tool, value || undefined);
}

export function startPage(script: string): void {
  const origin = readOrigin();
  let draft = newDraft(origin.page, STARTER_SETUP);
  let policy: CompiledPolicy | undefined;
  let problems: readonly Diagnostic[] = [];
  let deciding: number | undefined;
  let saving: number | undefined;

  const editor = createEditor(byId("editor"), (text) => {
    const { sources, editing } = draft.setup;
    change({ sources: sources.with(editing, { ...editedSource(draft.setup), text, unreadable: undefined }) });
  });

  const navigation: Navigation = {
    show(name) {
      const { sources } = draft.setup;
      const scope = sources.length > 1 && sources.find((source) => source.name === name)?.scope;
      return oneLine(scope ? `${scope} ${baseName(name)}` : baseName(name));
    },
    jumpTo(place) {
      const editing = draft.setup.sources.findIndex(({ name }) => name === place.source);
      if (editing < 0)
        return notify("info", "That is in the starter policy, which applies until a trusted file has “permission”.");
      change({ editing });
      editor.jumpTo(place);
    },
    tryCall(tool, value) {
      byId("value").focus();
      change({ tool, value });
    },
  };

  const markProblems = (): void =>
    editor.mark(problems.filter(({ source }) => source === editedSource(draft.setup).name));

  const analyse = createAnalyser(script, (report) => {
    showReport(report, navigation);
    if (report.kind !== "checked") return;
    problems = report.problems;
    markProblems();
  });

  function decide(): void {
    try {
      policy ??= compileSetup(draft.setup);
      showDecision(policy, policy.decide(callOf(draft.setup)), navigation);
    } catch (error) {
      showNoDecision((error as Error).message);
    }
  }

  function flush(): void {
    if (saving === undefined) return;
    clearTimeout(saving);
    saving = undefined;
    if (!save(origin.page, draft))
      notify("error", "The browser cannot keep your edits. Download the config, or delete old drafts.");
  }

  /** Brings the page up to date. Without `before`, all is new. */
  function render(before?: Setup): void {
    const { setup, loaded } = draft;
    const changed = (...keys: (keyof Setup)[]): boolean => keys.some((key) => setup[key] !== before?.[key]);
    if (changed("sources", "platform", "machines")) {
      policy?.dispose();
      policy = undefined;
      problems = [];
      showPending();
      analyse({ setup, loaded: isEdited(draft) ? loaded : undefined });
      byId("edited").hidden = byId("revert").hidden = !isEdited(draft);
    }
    if (changed("editing")) {
      editor.load(editedSource(setup).text);
      markProblems();
      showFile(setup, navigation.show);
    }
    showForm(setup);
    clearTimeout(deciding);
    const isLarge = setup.sources.some(({ text }) => text.length > LARGE_CONFIG);
    if (before && isLarge && changed("sources", "machines")) deciding = window.setTimeout(decide, PAUSE_MS);
    else decide();
    clearTimeout(saving);
    saving = window.setTimeout(flush, PAUSE_MS);
  }

  function change(changes: Partial<Setup>): void {
    const before = draft.setup;
    draft.setup = { ...before, ...changes };
    render(before);
  }

  function resume(next: Draft): void {
    clearNotice();
    flush();
    if (isEdited(draft)) confirmBriefly("Your edits are kept under Drafts");
    draft = next;
    render();
  }

  function addCallAsTest(): void {
    const { setup } = draft;
    const { tool, value } = setup;
    const call = callOf(setup);
    // Tests run without approvals, so that is the answer to expect.
    const plain = createPolicy(setup.sources, environmentOf(setup));
    const expect = plain.decide(call).action;
    plain.dispose();
    const isValue = JSON.stringify(call) === JSON.stringify(callFor(tool, value));
    const changes = addTest(editor.text(), { tool, ...(isValue ? { value } : { input: call.input }), expect });
    if (!changes) throw new Error("Tests go in a JSON config that has no syntax errors.");
    editor.edit(changes);
    confirmBriefly(`Added a test that expects ${expect}`);
  }

  const desk: Desk = {
    draft() {
      flush();
      return draft;
    },
    open: (setup) => resume(newDraft(origin.page, setup)),
    resume,
  };

  bindTheme();
  bindForm(() => draft.setup, change);
  bindToolbar(desk, origin.own);
  byId("add-test").onclick = () => {
    try {
      addCallAsTest();
    } catch (error) {
      notify("error", `No test was added. ${oneLine((error as Error).message)}`);
    }
  };
  addEventListener("pagehide", flush);
  addEventListener("visibilitychange", flush);
  addEventListener("hashchange", () => openLink(desk));
  openFirst(origin, desk);
  openLink(desk);
}
