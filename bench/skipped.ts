/** This machine lacks what a part needs. The benchmark notes the message, and goes on. */
export class Skipped extends Error {}

export async function unlessSkipped(what: string, notes: Set<string>, work: () => Promise<unknown>): Promise<void> {
  try {
    await work();
  } catch (error) {
    if (!(error instanceof Skipped)) throw error;
    notes.add(`${what} was skipped: ${error.message}`);
  }
}
