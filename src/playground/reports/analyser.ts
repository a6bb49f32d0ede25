// The page's side of the worker. Only the latest job is ever reported on.
import type { Job, Report } from "./worker.js";

const PAUSE_MS = 200;

export function createAnalyser(script: string, onReport: (report: Report) => void): (job: Job) => void {
  const url = URL.createObjectURL(new Blob([script], { type: "text/javascript" }));
  let idle: Worker | undefined;
  let busy: Worker | undefined;
  let timer: number | undefined;

  function run(job: Job): void {
    const worker = idle ?? new Worker(url);
    [idle, busy] = [undefined, worker];
    worker.onmessage = ({ data }: MessageEvent<Report>) => {
      if (worker !== busy) return;
      if (data.kind !== "checked") [idle, busy] = [worker, undefined];
      onReport(data);
    };
    worker.onerror = () => onReport({ kind: "failed", message: "the browser stopped the worker" });
    worker.postMessage(job);
  }

  return (job) => {
    // A search cannot be interrupted in any other way.
    busy?.terminate();
    busy = undefined;
    clearTimeout(timer);
    timer = window.setTimeout(run, PAUSE_MS, job);
  };
}
