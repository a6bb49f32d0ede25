// The sandbox's switch, and what the kernel would hold a command to on the pretend disk.
import { shortenPath } from "../../paths/place.js";
import { describeNetwork, describeProfile } from "../../report/profile.js";
import { caveatsOn } from "../../sandbox/experimental.js";
import type { Desk } from "../desk.js";
import { byId, element, field, fill, hint, showSummary } from "../dom.js";
import type { Session, Trial } from "./session.js";

/** `refresh` is called when the card is opened, since the profile is not worked out while nobody can see it. */
export function bindSandbox({ draft, change }: Desk, refresh: () => void): void {
  byId("confined").onchange = () =>
    change({ options: { ...draft().setup.options, confined: field("confined").checked } });
  byId("sandbox").ontoggle = refresh;
}

/** The report indents a line by two spaces for each level. */
const profileLine = (line: string): HTMLElement =>
  element("p", line.startsWith("    ") ? "why" : line.startsWith("  ") ? "places" : "heading", line.trim());

export function showSandbox(session: Session | undefined, trial: Trial | undefined): void {
  if (!session) {
    showSummary("sandbox", "Not checked");
    fill(byId("profile"));
    return;
  }
  const { policy, wantsSandbox, platformLimit } = session;
  const { machine, composition } = policy;
  const { required } = composition.settings.sandbox;
  const canRun = machine.platform !== "win32";
  Object.assign(field("confined"), { checked: wantsSandbox, disabled: required });
  if (!wantsSandbox) showSummary("sandbox", "Off");
  else if (machine.platform === "darwin") showSummary("sandbox", "Experimental", "ask");
  else if (canRun) showSummary("sandbox", required ? "Required" : "On", "allow");
  else showSummary("sandbox", "Cannot run here", "ask");
  if (!byId<HTMLDetailsElement>("sandbox").open) return;
  // A place outside the project that a call names is opened only for a call that runs.
  const accesses = trial?.call.tool === "bash" && trial.action !== "deny" ? trial.accesses : [];
  const lines = canRun
    ? [
        ...describeProfile(session.profile(accesses), (path) => shortenPath(path, machine)),
        ...describeNetwork(policy, machine.platform === "darwin"),
      ]
    : [];
  const caveats = [...(platformLimit ? [`The sandbox is off: ${platformLimit}.`] : []), ...caveatsOn(machine.platform)];
  fill(byId("profile"), ...caveats.map(hint), ...lines.map(profileLine));
}
