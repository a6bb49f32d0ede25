// Keeps a profile together with every answer that the disk and git gave while it was made. To ask the same questions
// again takes far less than making it, and if no answer has changed then neither has the profile.
import { isDeepStrictEqual } from "node:util";
import { stampOf } from "../../node/listings.js";
import type { DiskAccess, OnShut } from "../../paths/environment.js";
import { folderOf, isKernelPath } from "../../policy/profile/layout.js";
import type { Surroundings } from "../../policy/profile/types.js";

export type Sources = { disk: DiskAccess; isInGit: Surroundings["isInGit"] };

export type Remembered<Result> = { result: Result; holdsOn(sources: Sources): boolean };

type Question<Value> = (sources: Sources, onShut: OnShut) => Value;

type Answer<Value = unknown> = { question: Question<Value>; value: Value; shut: string | undefined };

/** Most questions are about the names in some folder. Those answers hold for as long as the folder's stamp does. */
type Folder = { answers: Answer[]; stamp?: string | undefined };

function ask<Value>(question: Question<Value>, sources: Sources): Answer<Value> {
  let shut: string | undefined;
  const value = question(sources, (folder) => {
    shut = folder;
  });
  return { question, value, shut };
}

const allHold = (answers: readonly Answer[], sources: Sources): boolean =>
  answers.every(({ question, value, shut }) => {
    const now = ask(question, sources);
    return now.shut === shut && (now.value === value || isDeepStrictEqual(now.value, value));
  });

export function remember<Result>(sources: Sources, work: (sources: Sources) => Result): Remembered<Result> {
  const folders = new Map<string, Folder>();
  const others: Answer[] = [];

  /** The times of the kernel's own folders tell nothing. */
  function answersIn(path: string): Answer[] {
    if (isKernelPath(path)) return others;
    const folder = folders.get(path) ?? { answers: [] };
    folders.set(path, folder);
    return folder.answers;
  }

  function note<Value>(answers: Answer[], question: Question<Value>, onShut?: OnShut): Value {
    const answer = ask(question, sources);
    answers.push(answer);
    if (answer.shut !== undefined) onShut?.(answer.shut);
    return answer.value;
  }

  const result = work({
    disk: {
      kind: (path, onShut) => note(answersIn(folderOf(path)), ({ disk }, shut) => disk.kind(path, shut), onShut),
      readLink: (path) => note(answersIn(folderOf(path)), ({ disk }) => disk.readLink(path)),
      list: (path) => note(answersIn(path), ({ disk }) => disk.list(path)),
      listByKind: (path, onShut) => note(others, ({ disk }, shut) => disk.listByKind(path, shut), onShut),
      realPath: (path) => note(others, ({ disk }) => disk.realPath(path)),
      read: (path) => note(others, ({ disk }) => disk.read(path)),
      readAsUtf8: (path) => note(others, ({ disk }) => disk.readAsUtf8(path)),
      // Without this fast path a path is resolved name by name, and those answers fall under their folders' stamps.
      kindIfReal: () => undefined,
    },
    isInGit: (path, repository) => note(others, ({ isInGit }) => isInGit(path, repository)),
  });

  function holdsOn(now: Sources): boolean {
    for (const [path, folder] of folders) {
      // Taken first, so that a change after the answers cannot pass under it.
      const stamp = stampOf(path);
      if ((stamp === undefined || stamp !== folder.stamp) && !allHold(folder.answers, now)) return false;
      folder.stamp = stamp;
    }
    return allHold(others, now);
  }
  return { result, holdsOn };
}
