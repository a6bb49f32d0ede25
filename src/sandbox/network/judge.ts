// Whether a confined command may connect to a host, by the `network` rules.
import { CONNECTION, callFor } from "../../config/surfaces.js";
import type { ToolCall } from "../../config/types.js";
import { shortenPath } from "../../paths/place.js";
import { showHost } from "../../policy/access/hosts.js";
import type { CompiledPolicy } from "../../policy/policy.js";
import { describeDenial } from "../../report/describe.js";
import { ruleOnAddress } from "./address.js";

export type Verdict =
  | { isAllowed: false; reason: string }
  | {
      isAllowed: true;
      /** What a rule or an approval that names this address says of it. `*` names none. */
      onAddress(address: string): "allow" | "deny" | undefined;
    };

/** The host is spelled as in a URL, so an IPv6 address has brackets. `hungUp` ends the wait for an answer. */
export type MayConnect = (host: string, port: number, hungUp?: AbortSignal) => Promise<Verdict>;

/** Without a `refusal` the connection is allowed. `isByUser` if the user said so, and no rule or mode in their place. */
type Answer = { refusal?: string | undefined; isByUser?: boolean };

/**
 * Is given each connection that the policy does not allow. A denied one comes too, so that it can be logged. `unwanted`
 * is aborted once no connection waits for the answer.
 */
type AskAbout = (call: ToolCall, unwanted: AbortSignal) => Promise<Answer>;

/** All connections to one host and port share it. */
type Question = { answer: Promise<Answer>; waiting: number; withdraw(): void };

const GAVE_UP: Answer = { refusal: "It needs approval, and the command stopped waiting before anyone answered." };

/** How long an answer holds. One command makes many connections: `npm ci` makes hundreds, over minutes. */
const ALLOWED_MS = 10 * 60_000;
const REFUSED_MS = 10_000;

export const ruleToAllow = (host: string, port: number): string =>
  `"network": {"${showHost({ name: host, port: String(port) })}": "allow"}`;

const askNobody: AskAbout = async () => ({ refusal: "It needs approval, and nobody can be asked." });

export function judgeHosts(policyNow: () => CompiledPolicy, ask = askNobody): MayConnect {
  const questions = new Map<string, Question>();

  function put(key: string, call: ToolCall): Question {
    const unwanted = new AbortController();
    const forget = (): unknown => questions.get(key) === question && questions.delete(key);
    const question: Question = {
      answer: ask(call, unwanted.signal),
      waiting: 0,
      withdraw() {
        forget();
        unwanted.abort();
      },
    };
    questions.set(key, question);
    question.answer.then(
      ({ refusal }) => setTimeout(forget, refusal === undefined ? ALLOWED_MS : REFUSED_MS).unref(),
      forget,
    );
    return question;
  }

  function askOnce(key: string, call: ToolCall, hungUp: AbortSignal | undefined): Promise<Answer> {
    const question = questions.get(key) ?? put(key, call);
    // One that gets its answer stays counted, so an answer is never withdrawn.
    question.waiting++;
    return new Promise((resolve, reject) => {
      function leave(): void {
        if (--question.waiting === 0) question.withdraw();
        resolve(GAVE_UP);
      }
      if (hungUp?.aborted) return leave();
      hungUp?.addEventListener("abort", leave);
      question.answer.then(resolve, reject).finally(() => hungUp?.removeEventListener("abort", leave));
    });
  }

  return async (host, port, hungUp) => {
    const policy = policyNow();
    const call = callFor(CONNECTION, `${host}:${port}`);
    const decision = policy.decide(call);
    const { action } = decision;
    // With the action in the key, no earlier answer outlasts a new deny.
    const key = `${action} ${host}:${port}`;
    const { refusal, isByUser } = action === "allow" ? ({} as Answer) : await askOnce(key, call, hungUp);
    if (action === "deny")
      return { isAllowed: false, reason: describeDenial(decision, (path) => shortenPath(path, policy.machine)) };
    if (refusal !== undefined) return { isAllowed: false, reason: refusal };
    return {
      isAllowed: true,
      onAddress(address) {
        // The user was shown this very address.
        if (address === host && isByUser) return "allow";
        return ruleOnAddress(policyNow(), address, port);
      },
    };
  };
}
