// The filters of jq and yq cannot write, but they can print the environment and read other files.
import type { Effect, Meaning } from "../spec.js";
import { isPlainVariable } from "./environment.js";

/** `.env` is a field, and so is `{env: 1}`. A name in `env.HOME` or `env(HOME)` is captured. */
const ENVIRONMENT = /(?:\$\s*ENV\b|(?<![\w$]|(?<!\.)\.)(?:strenv|envsubst|env)\b(?!:))(?:[.(](\w+))?/g;
const LOADS =
  /(?<![\w$]|(?<!\.)\.)(?:import|include|modulemeta|get_search_list|(?:str|xml)?load\w*|eval|system)\b(?!:)/;

export function jqFilter(text: string): Meaning {
  // Strings are dropped only where no interpolation or comment could put code in what looks like one.
  const code = /\\|#/.test(text) ? text : text.replace(/"[^"]*"/g, '""');
  const effect: (Effect | "unknown")[] = [];
  if ([...code.matchAll(ENVIRONMENT)].some(([, name = ""]) => !isPlainVariable(name))) effect.push("secret");
  if (LOADS.test(code)) effect.push("unknown");
  const loaded = [...text.matchAll(/load\w{0,8}\( *"([^"\\]+)"/g)];
  return { effect, files: loaded.map(([, name = ""]) => ({ name, use: "read" })) };
}
