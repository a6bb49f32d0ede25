// Pasted output as the model would get it. What is typed here may be a real secret, so it stays out of the setup, which
// is what drafts store and links carry.
import { messageOf } from "../../basics/errors.js";
import type { CompiledPolicy } from "../../policy/policy.js";
import { oneLine, visible } from "../../report/printable.js";
import { createMasker, masksIn } from "../../secrets/mask.js";
import { byId, type Child, counted, element, field, fill, setValue, showSummary } from "../dom.js";
import { type Holder, pretendSecrets, VARIABLES } from "./pretend-secrets.js";

/** `policy` is missing while the machine is not valid. */
export type ShowMasks = (policy: CompiledPolicy | undefined, disk: string) => void;

const MOST_MARKS = 2000;

const withTabs = (text: string): string => text.split("\t").map(visible).join("\t");

function marked(text: string): Child[] {
  const parts = text.split(/(\[secret:[^\]\n]{1,200}\])/);
  const rest = parts.splice(2 * MOST_MARKS).join("");
  return [
    ...parts.map((part, at) => (at % 2 ? element("mark", "deny", withTabs(part)) : withTabs(part))),
    withTabs(rest),
  ];
}

/** Its values are made up anew, so that the page holds nothing that a scanner takes for a key. */
function sample(): { file: string; output: string } {
  const [key, password] = [crypto.getRandomValues(new Uint32Array(4)), crypto.getRandomValues(new Uint32Array(2))].map(
    (numbers) => Array.from(numbers, (each) => each.toString(36).padStart(7, "x")).join(""),
  );
  return {
    file: `PAYMENT_KEY=${key}\nPORT=3000`,
    output: `AssertionError: expected '${key}' to equal ''\nListening on 3000\norigin https://kim:${password}@example.com/shop.git`,
  };
}

function showHolders(holders: readonly Holder[]): Holder | undefined {
  const menu = byId<HTMLSelectElement>("holder");
  const chosen = (menu.selectedIndex >= 0 && holders.find(({ name }) => name === menu.value)) || holders[0];
  const options = holders.map(({ name }) => new Option(name === VARIABLES ? "Environment variables" : name, name));
  fill(menu, ...options);
  menu.value = chosen?.name ?? VARIABLES;
  fill(byId("holder-says"), chosen && oneLine(chosen.says, 1000));
  return chosen;
}

/** `refresh` must lead to a call of the function that is returned. */
export function bindMasks(refresh: () => void): ShowMasks {
  const contents = new Map<string, string>();
  const masker = createMasker();
  let known: (ReturnType<typeof pretendSecrets> & { policy: CompiledPolicy }) | undefined;
  let shown: { known: typeof known; output: string } | undefined;

  function keep(text: string): void {
    contents.set(field("holder").value, text);
    known = undefined;
    refresh();
  }

  byId("masks").ontoggle = byId("output").oninput = refresh;
  byId("contents").oninput = () => keep(field("contents").value);
  byId("holder").onchange = () => {
    known = undefined;
    refresh();
  };
  byId("mask-sample").onclick = () => {
    const { file, output } = sample();
    field("output").value = output;
    byId("output").focus();
    keep(file);
  };

  function show(policy: CompiledPolicy, disk: string): void {
    const isOn = policy.composition.settings.secrets.mask;
    if (!byId<HTMLDetailsElement>("masks").open) {
      shown = undefined;
      showSummary("masks", isOn ? "On" : "Off", isOn ? "allow" : "ask");
      return;
    }
    if (known?.policy !== policy) {
      known = { ...pretendSecrets(policy, disk, contents), policy };
      setValue("contents", contents.get(showHolders(known.holders)?.name ?? VARIABLES) ?? "");
    }
    const output = field("output").value;
    // A keystroke in the call changes nothing here, and the output may be long.
    if (shown?.known === known && shown.output === output) return;
    const { secrets } = known;
    const masked = isOn ? masker.forOutput(policy, () => secrets)(output) : output;
    const count = Math.max(0, masksIn(masked).length - masksIn(output).length);
    if (isOn) showSummary("masks", output ? counted(count, "mask") : "On", count > 0 || !output ? "allow" : "");
    else showSummary("masks", "Off", "ask");
    if (!isOn) fill(byId("holder-says"), 'Nothing is masked, because "secrets.mask" is false.');
    byId("mask-sample").hidden = output !== "" || field("contents").value !== "";
    byId("masked-part").hidden = output === "";
    fill(byId("masked"), ...marked(masked));
    shown = { known, output };
  }

  return (policy, disk) => {
    try {
      if (!policy) throw new Error("the machine is not valid");
      show(policy, disk);
    } catch (error) {
      known = shown = undefined;
      showSummary("masks", "Not checked");
      fill(byId("holder-says"), `Nothing was checked: ${oneLine(messageOf(error))}.`);
      byId("masked-part").hidden = true;
    }
  };
}
