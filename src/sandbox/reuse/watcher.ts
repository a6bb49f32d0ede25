// Has the kernel tell us when a name changes in some folders, and says when it has told us everything.
//
// The watches live in a thread of their own. So a busy build never wakes Pi's, and no other extension's events share
// the kernel's queue, which drops events without a word once it is full. The thread ends before it could miss one.
import { mkdtempSync, readFileSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { MessageChannel, receiveMessageOnPort, Worker } from "node:worker_threads";

/** Their types in `statfs`. On others, such as NFS or the Windows drives of WSL, a change may pass the kernel by. */
const LOCAL = {
  ext4: 0xef53,
  xfs: 0x58465342,
  btrfs: 0x9123683e,
  f2fs: 0xf2f52010,
  tmpfs: 0x1021994,
  overlay: 0x794c7630,
};

const ENDED = -1;
const PATIENCE_MS = 25;

/** A write to a file changes no listing. A change to a folder's permissions may, and can arrive as one too. */
const SCRIPT = `const { statfsSync, watch } = require("node:fs");
const { port, marks, reached, types, left } = require("node:worker_threads").workerData;
const watched = new Set();
function reach(mark) {
  Atomics.store(reached, 0, mark);
  Atomics.notify(reached, 0);
}
function listen(folder, hear) {
  watch(folder, (type, name) => {
    if (--left.events > 0) return hear(type, name);
    reach(${ENDED});
    process.exit();
  });
}
function add(folder) {
  try {
    if (!types.includes(statfsSync(folder).type) || --left.watches < 0) return "refused";
    listen(folder, (type, name) => {
      if (type === "rename" || watched.has(folder + "/" + name)) port.postMessage({ folder, name });
    });
    watched.add(folder);
    return "watching";
  } catch (error) {
    return error.code === "ENOENT" || error.code === "ENOTDIR" ? "gone" : "refused";
  }
}
listen(marks, (_, name) => reach(Number(name)));
port.on("message", (folders) => {
  const answer = { watching: [], refused: [], gone: [] };
  for (const folder of folders) answer[add(folder)].push(folder);
  port.postMessage(answer);
});`;

/** The answer to an `add`, or a name that has changed in a folder. */
export type News = { watching: string[]; refused: string[] } | { folder: string; name: string };

export type Watcher = {
  add(folders: readonly string[]): void;
  /** All that has happened since the last time, up to this moment. Undefined if the thread is too busy to say. */
  news(): News[] | undefined;
  /** After `spent` another watcher may take over. After `failed` it would fail too. */
  state(): "running" | "spent" | "failed";
  close(): void;
};

const kernelLimit = (name: string): number => Number(readFileSync(`/proc/sys/fs/inotify/${name}`, "utf8"));

/** `folder` is for a file of its own. Throws where the kernel has no watches. */
export function startWatcher(folder: string): Watcher {
  // The user's editor and dev servers draw on the same watches.
  const left = { events: kernelLimit("max_queued_events") / 2, watches: kernelLimit("max_user_watches") / 4 };
  const marks = mkdtempSync(`${folder}/`);
  let mark = 0;
  writeFileSync(`${marks}/${mark}`, "");
  const reached = new Int32Array(new SharedArrayBuffer(4));
  const { port1: ours, port2: port } = new MessageChannel();
  const workerData = { port, marks, reached, left, types: Object.values(LOCAL) };
  const worker = new Worker(SCRIPT, { eval: true, workerData, transferList: [port], env: {}, execArgv: [] });
  let hasFailed = false;
  worker.on("error", () => {
    hasFailed = true;
  });
  worker.unref();

  /** Events keep their order. So once the thread has heard of this rename, it has passed on every earlier change. */
  function catchUp(): boolean {
    renameSync(`${marks}/${mark}`, `${marks}/${++mark}`);
    for (let now = Atomics.load(reached, 0); now !== mark; now = Atomics.load(reached, 0))
      if (now === ENDED || Atomics.wait(reached, 0, now, PATIENCE_MS) === "timed-out") return false;
    return true;
  }

  return {
    add: (folders) => ours.postMessage(folders),
    news() {
      if (!catchUp()) return undefined;
      const news: News[] = [];
      for (let next = receiveMessageOnPort(ours); next; next = receiveMessageOnPort(ours)) news.push(next.message);
      return news;
    },
    state: () => (hasFailed ? "failed" : Atomics.load(reached, 0) === ENDED ? "spent" : "running"),
    close() {
      ours.close();
      void worker.terminate();
      rmSync(marks, { recursive: true, force: true });
    },
  };
}
