import { createInterface } from "node:readline/promises";

/** Undefined if Ctrl+C or Ctrl+D closes it with no answer. */
export async function isAgreed(question: string): Promise<boolean | undefined> {
  const reader = createInterface({ input: process.stdin, output: process.stdout });
  const closed = new Promise<undefined>((resolve) => reader.once("close", () => resolve(undefined)));
  const answer = await Promise.race([reader.question(`${question} [y/N] `).catch(() => undefined), closed]);
  reader.close();
  return answer === undefined ? undefined : /^y(es)?$/i.test(answer.trim());
}
