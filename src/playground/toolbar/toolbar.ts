// The ways that a config gets into and out of the page.
import type { Desk } from "../desk.js";
import { button, byId, fill } from "../dom.js";
import { EXAMPLES } from "../examples.js";
import { PLATFORMS, type Setup } from "../setup.js";
import { bindDrafts } from "./drafts-dialog.js";
import { bindFiles } from "./files.js";
import { bindImport, offerImport } from "./import-dialog.js";
import { bindShare } from "./share-dialog.js";

/** The pretend disk, less the lines that came with the example that is open. */
function typedDisk({ title, disk }: Setup): string {
  const given = EXAMPLES.find((example) => example.title === title)?.disk;
  return given && `\n${disk}`.endsWith(`\n${given}`) ? disk.slice(0, -given.length - 1) : disk;
}

/**
 * An example, on the machine that the user has described, and with the files and servers that it needs.
 * The user's own config brings the real directories back.
 */
function onMachineOf(now: Setup, example: Setup): Setup {
  const { machines, personal, options } = now;
  const typed = typedDisk(now);
  const missing = example.disk.split("\n").filter((line) => !typed.split("\n").includes(line));
  const isForAnyPlatform = example.platform === "linux" && !example.machines.linux;
  const described = [now.platform, ...PLATFORMS].find((platform) => machines[platform]);
  const servers = [...new Set([options.mcpServers ?? [], example.options.mcpServers ?? []].flat())];
  return {
    ...example,
    platform: (isForAnyPlatform && described) || example.platform,
    machines: { ...machines, ...example.machines },
    disk: [typed, ...missing].filter(Boolean).join("\n"),
    options: { skills: options.skills, ...example.options, mcpServers: servers.length > 0 ? servers : undefined },
    personal: personal || example.personal,
  };
}

export function bindToolbar(desk: Desk, own: Setup | undefined): void {
  const choices = own ? [own, ...EXAMPLES] : EXAMPLES;
  const examples = byId<HTMLElement>("example-list");
  const choose = (setup: Setup): void => {
    examples.hidePopover();
    desk.open(onMachineOf(desk.draft().setup, setup));
  };
  fill(
    examples,
    ...choices.map((each) => button("row", () => choose(each), each === own ? "Your config" : each.title)),
  );
  byId("revert").onclick = () => {
    const { setup, loaded } = desk.draft();
    desk.open({ ...setup, sources: loaded });
  };
  bindFiles(desk, (name, text) => offerImport(desk, name, text));
  for (const bind of [bindImport, bindShare, bindDrafts]) bind(desk);
}
