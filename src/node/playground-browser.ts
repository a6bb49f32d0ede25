// Opens a page in the user's browser.
import { spawn } from "node:child_process";
import { existsSync } from "node:fs";
import { delimiter } from "node:path";
import { pathToFileURL } from "node:url";

const OPENERS: Partial<Record<NodeJS.Platform, string[]>> = {
  darwin: ["open"],
  // `start` would need a shell, which would read the path as a command.
  win32: ["rundll32", "url.dll,FileProtocolHandler"],
};

/** An opener that fails does so at once. One that is still running by now is the browser itself. */
const PATIENCE_MS = 1500;

/** By convention `$BROWSER` lists commands to try in turn, with `%s` for the address. */
function commands(url: string): string[][] {
  const chosen = (process.env.BROWSER ?? "")
    .split(delimiter)
    .filter((entry) => entry.trim() !== "")
    .map((entry) => (existsSync(entry) ? [entry] : entry.trim().split(/\s+/)));
  return (chosen.length > 0 ? chosen : [OPENERS[process.platform] ?? ["xdg-open"]]).map((words) =>
    words.some((word) => word.includes("%s")) ? words.map((word) => word.split("%s").join(url)) : [...words, url],
  );
}

function starts([program = "", ...args]: string[]): Promise<boolean> {
  return new Promise((resolve) => {
    const child = spawn(program, args, { stdio: "ignore", detached: true });
    const timer = setTimeout(settle, PATIENCE_MS, true);
    function settle(started: boolean): void {
      clearTimeout(timer);
      child.unref();
      resolve(started);
    }
    child.on("error", () => settle(false)).on("exit", (code) => settle(code === 0));
  });
}

/** Returns what to tell the user, which always names the file. */
export async function openInBrowser(path: string): Promise<string> {
  for (const command of commands(pathToFileURL(path).href)) if (await starts(command)) return `Opened ${path}`;
  return `No browser could be started. Open ${path}`;
}
