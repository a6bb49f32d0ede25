// `/permissions sandbox`.
import { withSandboxEnabled } from "../../config/with-settings.js";
import { editConfig } from "../../node/edit-config.js";
import { caveatsOn } from "../../sandbox/experimental.js";
import { levelOf } from "../sandbox/state.js";
import type { Confinement } from "../sandbox/step.js";
import type { Session } from "../session/session.js";
import { offerLending } from "./lend.js";

const isEnabledByFile = (session: Session): boolean =>
  levelOf(session.policy.current().composition.settings.sandbox.enabled) !== "off";

async function status(session: Session, confinement: Confinement): Promise<string[]> {
  await confinement.follow();
  const { wanted, trouble } = session.sandbox;
  if (wanted === "off") return ["The sandbox is off. To turn it on, run /permissions sandbox on."];
  if (trouble)
    return [`The sandbox is ${wanted === "auto" ? "on where it can run" : wanted}, but cannot run. ${trouble}`];
  return [
    `The sandbox is ${wanted === "auto" ? "on" : wanted}, and has passed its self-test.`,
    ...caveatsOn(session.machine.platform),
    ...confinement.describe(),
  ];
}

async function switchOn(session: Session, confinement: Confinement): Promise<string[]> {
  const caveats = caveatsOn(session.machine.platform);
  const before = session.sandbox.switched;
  session.sandbox.switchTo(true);
  await confinement.follow();
  if (session.sandbox.trouble) {
    const { trouble } = session.sandbox;
    session.sandbox.switchTo(before);
    throw new Error(["The sandbox cannot be turned on.", trouble, ...caveats].join(" "));
  }
  return [...(await offerToKeep(session)), ...caveats, ...(await offerLending(session))];
}

async function offerToKeep(session: Session): Promise<string[]> {
  if (isEnabledByFile(session) || session.sandbox.wanted === "required") return ["The sandbox is on."];
  const path = session.files.global.config;
  const shown = session.shortPath(path);
  const { ctx, ended: signal } = session;
  const saves =
    ctx.hasUI &&
    (await ctx.ui.confirm(
      "The sandbox is on. Keep it on?",
      [...caveatsOn(session.machine.platform), `This saves it in ${shown}.`].join(" "),
      { signal },
    ));
  if (!saves) return ["The sandbox is on until Pi exits."];
  await editConfig(path, shown, withSandboxEnabled);
  const overruled = isEnabledByFile(session) ? "" : " Another file turns it off here, from the next start.";
  return [`The sandbox is on, and saved in ${shown}.${overruled}`];
}

async function switchOff(session: Session, confinement: Confinement): Promise<string[]> {
  if (session.sandbox.wanted === "required") throw new Error("The sandbox stays on, because the policy requires it.");
  if (session.sandbox.byParent() !== "off")
    throw new Error("The sandbox stays on, because the parent session has it on.");
  session.sandbox.switchTo(false);
  await confinement.follow();
  const rest = isEnabledByFile(session) ? ' until Pi exits. To keep it off, set "sandbox.enabled" to false.' : ".";
  return [`The sandbox is off${rest}`];
}

const ACTIONS = new Map([
  ["on", switchOn],
  ["off", switchOff],
  ["status", status],
]);

export function runSandboxCommand(session: Session, argument: string, confinement: Confinement): Promise<string[]> {
  const action = ACTIONS.get(argument || "status");
  if (!action) throw new Error("Use on, off or status.");
  session.policy.current();
  return action(session, confinement);
}
