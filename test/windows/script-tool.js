// Wine has no shell that Pi can use. This tool stands in for one: it runs a script in a Windows Node of its own.
import { execFileSync } from "node:child_process";

export default function addScriptTool(pi) {
  pi.registerTool({
    name: "script",
    label: "Script",
    description: "Runs JavaScript in the project.",
    parameters: { type: "object", properties: { code: { type: "string" } }, required: ["code"] },
    async execute(_id, { code }) {
      const text = execFileSync(process.execPath, ["-e", code], { encoding: "utf8", stdio: "pipe" });
      return { content: [{ type: "text", text }] };
    },
  });
}
