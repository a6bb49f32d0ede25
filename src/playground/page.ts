// Keeps the editor, the answer and the reports in step with the draft on the page.
import { createCallCard } from "./call/call-card.js";
import { createDesk } from "./desk.js";
import { byId } from "./dom.js";
import { createConfigCard } from "./editor/config-card.js";
import { STARTER_SETUP } from "./examples.js";
import { bindMachine } from "./machine-form.js";
import type { Navigation } from "./navigation.js";
import { bindNotices } from "./notice.js";
import { createAnalyser } from "./reports/analyser.js";
import { showPending, showReport } from "./reports/report-view.js";
import { isEdited } from "./saved/drafts.js";
import { openFirst, openLink, readOrigin } from "./saved/opening.js";
import type { Setup } from "./setup.js";
import { bindTheme } from "./theme.js";
import { bindToolbar } from "./toolbar/toolbar.js";

/** Above this many characters a compile takes longer than a frame, so it waits for a pause in the typing. */
const LARGE_CONFIG = 50_000;
const PAUSE_MS = 300;

export function startPage(script: string): void {
  const origin = readOrigin();
  const desk = createDesk(origin.page, STARTER_SETUP, render);
  const config = createConfigCard(desk);
  const navigation: Navigation = {
    show: config.show,
    jumpTo: config.jumpTo,
    tryCall: (call, claim) => card.tryCall(call, claim),
  };
  const card = createCallCard(desk, config.editor, navigation);
  const analyse = createAnalyser(script, (report) => {
    showReport(report, navigation);
    if (report.kind === "checked") config.mark(report.problems);
  });
  let deciding: number | undefined;

  const decide = (): void => config.showBroughtIn(card.refresh()?.policy.composition);

  /** Brings the page up to date. Without `before`, all is new. */
  function render(before?: Setup): void {
    const draft = desk.draft();
    const { setup, loaded } = draft;
    const changed = (...keys: (keyof Setup)[]): boolean => keys.some((key) => setup[key] !== before?.[key]);
    const isNewGround =
      changed("sources", "platform", "machines", "disk") || setup.options.mcpServers !== before?.options.mcpServers;
    if (isNewGround || changed("options")) card.reset();
    if (isNewGround) {
      config.forgetProblems();
      showPending();
      analyse({ setup, loaded: isEdited(draft) ? loaded : undefined });
      byId("edited").hidden = byId("revert").hidden = !isEdited(draft);
    }
    if (changed("editing")) config.load();
    clearTimeout(deciding);
    const isLarge = setup.sources.some(({ text }) => text.length > LARGE_CONFIG);
    if (before && isLarge && changed("sources", "machines", "disk")) deciding = window.setTimeout(decide, PAUSE_MS);
    else decide();
  }

  bindTheme();
  bindNotices();
  bindMachine(desk);
  bindToolbar(desk, origin.own);
  addEventListener("hashchange", () => openLink(desk));
  openFirst(origin, desk);
  openLink(desk);
}
