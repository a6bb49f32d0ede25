// The files that an awk program names in its redirects.
import type { Meaning } from "../spec.js";

const REDIRECT = /\b(?:printf?\b[^;{}\n>]{0,200}>>?|(getline)\b[^;{}\n<]{0,200}<) *"([^"\n]{1,4096})"/g;

export const awkProgram = (text: string): Meaning => ({
  files: [...text.matchAll(REDIRECT)].map(([, getline, name = ""]) => ({ name, use: getline ? "read" : "redirect" })),
});
