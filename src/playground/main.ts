// The page's one script also runs as its worker, so that the file holds the engine once.
if (typeof document === "undefined") {
  import("./reports/worker.js");
} else {
  const script = document.currentScript?.textContent ?? "";
  import("./page.js").then(({ startPage }) => startPage(script));
}
