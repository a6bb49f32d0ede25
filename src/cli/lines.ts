import { createReadStream } from "node:fs";
import { createInterface } from "node:readline";

/** A file of any size, a line at a time. */
export async function* linesOf(path: string): AsyncIterable<string> {
  yield* createInterface({ input: createReadStream(path), crlfDelay: Number.POSITIVE_INFINITY });
}
