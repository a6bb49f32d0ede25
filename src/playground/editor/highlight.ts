// Colours for JSON with comments, which CodeMirror's own JSON grammar rejects. They are in style/editor.css.
import { HighlightStyle, StreamLanguage, syntaxHighlighting } from "@codemirror/language";
import type { Extension } from "@codemirror/state";
import { Tag } from "@lezer/highlight";
import { PRESETS } from "../../config/presets.js";
import { RULE_NAMES } from "../../policy/rules/effect-rules.js";

const TOKENS = {
  remark: /^\/\/.*/,
  effect: new RegExp(`^"@(?:${RULE_NAMES.join("|")})(?: (?:[^"\\\\]|\\\\.)*)?"(?=\\s*:)`),
  lock: /^"locked"(?=\s*:)/,
  key: /^"(?:[^"\\]|\\.)*"(?=\s*:)/,
  allow: /^"allow"/i,
  ask: /^"ask"/i,
  deny: /^"deny"/i,
  preset: new RegExp(`^"(?:${Object.keys(PRESETS).join("|")})"`),
  value: /^(?:"(?:[^"\\]|\\.)*"?|[\w.-]+)/,
};

const tokenTable = Object.fromEntries(Object.keys(TOKENS).map((name) => [name, Tag.define()]));

const language = StreamLanguage.define({
  tokenTable,
  languageData: {
    indentOnInput: /^\s*[}\]]$/,
    commentTokens: { line: "//" },
    closeBrackets: { brackets: ["[", "{", '"'] },
  },
  startState: () => ({ inComment: false }),
  token(stream, state) {
    if (state.inComment || stream.match("/*")) {
      state.inComment = !stream.match(/^.*?\*\//);
      if (state.inComment) stream.skipToEnd();
      return "remark";
    }
    const name = Object.entries(TOKENS).find(([, pattern]) => stream.match(pattern))?.[0];
    if (!name) stream.next();
    return name ?? null;
  },
});

const style = HighlightStyle.define(Object.entries(tokenTable).map(([name, tag]) => ({ tag, class: `token-${name}` })));

export const highlighting: Extension = [language, syntaxHighlighting(style)];
