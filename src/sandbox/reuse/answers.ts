// Keeps the result of work that depends only on the disk, together with every answer that the disk gave it. To ask the
// same questions again takes far less than the work, and if no answer has changed then neither has the result.
import { isDeepStrictEqual } from "node:util";
import { stampOf } from "../../node/listings.js";
import type { DiskAccess, OnShut } from "../../paths/environment.js";
import { folderOf, isKernelPath } from "../../policy/profile/layout.js";

type Question = (path: string, onShut?: OnShut) => unknown;

/** What the work may ask: the disk's own questions, and any more of the same form. */
type Questions = DiskAccess & Record<string, Question>;

type Answer = { question: string; path: string; value: unknown; shut: string | undefined };

/** Most questions are about what a name in some folder is. Those answers hold for as long as the folder's stamp does. */
type Folder = { answers: Answer[]; stamp?: string | undefined };

export type Remembered<Result> = { result: Result; holdsOn(disk: Questions): boolean };

function ask(disk: Questions, question: string, path: string): Answer {
  const answer: Answer = { question, path, value: undefined, shut: undefined };
  answer.value = disk[question]?.(path, (folder) => {
    answer.shut = folder;
  });
  return answer;
}

function allHold(disk: Questions, answers: readonly Answer[]): boolean {
  return answers.every(({ question, path, value, shut }) => {
    const now = ask(disk, question, path);
    return now.shut === shut && (now.value === value || isDeepStrictEqual(now.value, value));
  });
}

export function remember<Disk extends Questions, Result>(disk: Disk, work: (disk: Disk) => Result): Remembered<Result> {
  const folders = new Map<string, Folder>();
  const others: Answer[] = [];

  function note(answer: Answer): void {
    if (answer.question !== "kind" || isKernelPath(answer.path)) {
      others.push(answer);
      return;
    }
    const path = folderOf(answer.path);
    const folder = folders.get(path) ?? { answers: [] };
    folders.set(path, folder);
    folder.answers.push(answer);
  }

  const noting =
    (question: string): Question =>
    (path, onShut) => {
      const answer = ask(disk, question, path);
      note(answer);
      if (answer.shut !== undefined) onShut?.(answer.shut);
      return answer.value;
    };
  const result = work(Object.fromEntries(Object.keys(disk).map((question) => [question, noting(question)])) as Disk);

  function holdsOn(now: Questions): boolean {
    for (const [path, folder] of folders) {
      // Taken first, so that a change after the answers cannot pass under it.
      const stamp = folder.answers.length > 1 ? stampOf(path) : undefined;
      if ((stamp === undefined || stamp !== folder.stamp) && !allHold(now, folder.answers)) return false;
      folder.stamp = stamp;
    }
    return allHold(now, others);
  }
  return { result, holdsOn };
}
