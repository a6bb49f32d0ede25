// Opening, copying and downloading a config.

import { getBOMEncoding, legacyHookDecode } from "@exodus/bytes/encoding-lite.js";
import { messageOf } from "../../basics/errors.js";
import { CONFIG_LIMITS, TOO_LARGE } from "../../config/limits.js";
import { oneLine } from "../../report/printable.js";
import type { Desk } from "../desk.js";
import { byId, element, field } from "../dom.js";
import { confirmBriefly, notify } from "../notice.js";
import { baseName, editedSource, type Setup, type Source, setupOf } from "../setup.js";

/** `mark` is the UTF-8 byte order mark that came before the text, if one did. */
export type UseFile = (name: string, text: string, mark?: string) => void;

export async function copy(text: string): Promise<boolean> {
  try {
    await navigator.clipboard.writeText(text);
    return true;
  } catch {
    return false;
  }
}

export function onFile(id: string, use: UseFile, fail: (message: string) => void): void {
  const input = field(id);
  input.onchange = async () => {
    const [file] = input.files ?? [];
    if (!file) return;
    try {
      if (file.size > CONFIG_LIMITS.bytes) throw new Error(TOO_LARGE);
      const bytes = new Uint8Array(await file.arrayBuffer());
      use(file.name, legacyHookDecode(bytes), getBOMEncoding(bytes) === "utf-8" ? "\ufeff" : "");
    } catch (error) {
      fail(`Cannot read ${oneLine(file.name)}: ${messageOf(error)}`);
    }
    input.value = "";
  };
}

/** Another config, tried with the same call on the same machine. */
export function inPlaceOf(setup: Setup, title: string, text: string, name?: string): Setup {
  const { platform, machines, disk, tool, value, personal } = setup;
  const { mcpServers, skills } = setup.options;
  return setupOf(
    title,
    text,
    { platform, machines, disk, tool, value, personal, options: { mcpServers, skills } },
    name,
  );
}

/** `onOpened` comes after a file has been loaded. */
export function bindFiles({ draft, open }: Desk, onOpened: UseFile): void {
  const source = (): Source => editedSource(draft().setup);
  byId("open").onclick = () => byId("open-file").click();
  onFile(
    "open-file",
    (name, text, mark = "") => {
      open(inPlaceOf(draft().setup, name, mark + text, name));
      onOpened(name, text);
    },
    (message) => notify("error", message),
  );
  byId("copy").onclick = async () => {
    if (await copy(source().text)) confirmBriefly("Copied the config");
    else notify("error", "The browser did not allow copying. Select the text in the editor, or download it.");
  };
  byId("download").onclick = () => {
    const { name, text } = source();
    const href = URL.createObjectURL(new Blob([text]));
    Object.assign(element("a", ""), { href, download: name.includes(".") ? baseName(name) : "config.json" }).click();
    setTimeout(() => URL.revokeObjectURL(href), 60_000);
  };
}
