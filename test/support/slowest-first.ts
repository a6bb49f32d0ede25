import { BaseSequencer, type TestSpecification } from "vitest/node";

/** Their files are short and run long, and without the times of an earlier run vitest goes by length. */
const SLOW_FOLDERS = ["/test/undo/", "/test/playground/", "/test/sandbox/", "/test/pi/", "/test/cli/"];

function rank({ moduleId }: TestSpecification): number {
  const at = SLOW_FOLDERS.findIndex((folder) => moduleId.includes(folder));
  return at < 0 ? SLOW_FOLDERS.length : at;
}

/** Leaves the quick files for the end, so that no core idles while the last slow one finishes. */
export class SlowestFirst extends BaseSequencer {
  override async sort(files: TestSpecification[]): Promise<TestSpecification[]> {
    return (await super.sort(files)).toSorted((a, b) => rank(a) - rank(b));
  }
}
