// Checks for callers without a type checker. A value that is not a string must never pass for an empty one.

export function expectString(value: unknown, name: string): void {
  if (typeof value !== "string") throw wrongType(name, "a string", value);
}

export function expectArray(values: unknown, name: string): void {
  if (!Array.isArray(values)) throw wrongType(name, "an array of strings", values);
}

/** Returns a copy, so that no getter or proxy can run, or change its answer, in the middle of a call into WASM. */
export function expectStrings(values: readonly string[], name: string): string[] {
  expectArray(values, name);
  const copy: string[] = [...values];
  const index = copy.findIndex((value) => typeof value !== "string");
  if (index >= 0) throw wrongType(`${name}[${index}]`, "a string", copy[index]);
  return copy;
}

/** Returns the entries. An array or a `Map` is refused, since it would pass for an object with others or none. */
export function expectRecord(values: Record<string, string>, name: string): [string, string][] {
  const kind = Object.prototype.toString.call(values).slice("[object ".length, -1);
  if (kind !== "Object") throw new TypeError(`${name} must be an object of strings, but got ${kind.toLowerCase()}`);
  const entries = Object.entries(values);
  for (const [key, value] of entries) expectString(value, `${name}[${JSON.stringify(key)}]`);
  return entries;
}

function wrongType(name: string, expected: string, value: unknown): TypeError {
  return new TypeError(`${name} must be ${expected}, but got ${value === null ? "null" : typeof value}`);
}
