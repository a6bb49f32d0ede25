// Keeps one live sandbox for a session.
import { messageOf } from "../../basics/errors.js";
import type { MayConnect } from "../../sandbox/network/judge.js";
import { openSandbox, type Sandbox } from "../../sandbox/sandbox.js";
import type { Session } from "../session/session.js";

export type Keeper = {
  /** The sandbox, if it is running. */
  current(): Sandbox | undefined;
  /** Opens one if need be. Undefined where it cannot run. Throws if one has died and no other can be had. */
  live(): Promise<Sandbox | undefined>;
  close(): Promise<void>;
};

export function keepSandbox(session: Session, mayConnect: MayConnect): Keeper {
  let sandbox: Sandbox | undefined;
  let hasRun = false;
  /** Opening and closing take turns, so that concurrent calls share one sandbox. */
  let queue: Promise<unknown> = Promise.resolve();

  function inTurn<Result>(work: () => Promise<Result>): Promise<Result> {
    const result = queue.then(work);
    queue = result.catch(() => {});
    return result;
  }

  function use(next: Sandbox | undefined): void {
    sandbox = next;
    session.options = { ...session.options, scratch: next?.scratch };
  }

  async function discard(): Promise<void> {
    const old = sandbox;
    if (old) use(undefined);
    await old?.close();
  }

  async function open(): Promise<Sandbox | undefined> {
    if (session.sandbox.trouble || session.ended.aborted) return undefined;
    if (sandbox?.isAlive()) return sandbox;
    await discard();
    try {
      use(await openSandbox(session.machine, session.refreshPolicy().composition.settings.sandbox, { mayConnect }));
      hasRun = true;
    } catch (error) {
      // Whatever ended it must not thereby get the next call run without it.
      if (hasRun) throw new Error(`The sandbox ended, and could not be started again. ${messageOf(error)}`);
      session.giveUpSandbox(messageOf(error));
    }
    return sandbox;
  }

  return {
    current: () => (sandbox?.isAlive() ? sandbox : undefined),
    live: () => inTurn(open),
    close: () =>
      inTurn(() => {
        hasRun = false;
        return discard();
      }),
  };
}
