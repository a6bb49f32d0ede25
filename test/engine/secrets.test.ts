import { describe, expect, test } from "vitest";
import { CHUNK_LENGTH, compileScanner, compileSecrets, withMasks } from "../../src/engine/secrets.js";

const KEY = "q7Zk2mXw9Lp4Rt8vBn3Hs6Yd";
const PASSWORD = 'p@ss "wörd"/<8&?>~\\ 😀 +x!';

function masked(values: Record<string, string>, text: string): string {
  const { mask, dispose } = compileSecrets(values);
  try {
    return mask(text);
  } finally {
    dispose();
  }
}

describe("a value", () => {
  test.each([
    ["whole", `a=${KEY}\r\n`, "a=[secret:KEY]\r\n"],
    ["cut short", `'${KEY.slice(0, 12)}…'`, "'[secret:KEY]…'"],
    ["from its middle", `…${KEY.slice(5, 18)}…`, "…[secret:KEY]…"],
    ["twice in a row", KEY + KEY, "[secret:KEY][secret:KEY]"],
    ["beside lone surrogates and NUL", `\ud83d\0${KEY}\ude00`, "\ud83d\0[secret:KEY]\ude00"],
  ])("is masked %s", (_how, text, expected) => expect(masked({ KEY }, text)).toBe(expected));

  test.each([
    ["in 11 characters", KEY.slice(3, 14)],
    ["in other capitals", KEY.toUpperCase()],
    ["where only the low bytes agree", KEY.replace(/[XB]/g, (c) => String.fromCharCode(c.charCodeAt(0) + 256))],
    ["in an empty text", ""],
  ])("is not seen %s", (_how, text) => expect(masked({ KEY }, text)).toBe(text));

  test.each([8, 9, 10, 11])("of %i characters is masked only whole, wherever it stands", (length) => {
    const value = KEY.slice(0, length);
    for (let indent = 0; indent < 21; indent++) {
      const before = `${" ".repeat(indent)}${value.slice(1)} ${value.slice(0, -1)} `;
      expect(masked({ value }, before + value)).toBe(`${before}[secret:value]`);
    }
  });

  test("under 8 characters is ignored", () => {
    expect(masked({ A: "", B: "hunter2" }, `hunter2 ${btoa("hunter2")}`)).toBe("hunter2 aHVudGVyMg==");
  });

  test("is named for itself, though another shares its beginning or holds it", () => {
    const values = { URL: `pg://app:${KEY}@db`, A: "sk-live-prod-Aa1Bb2Cc3", B: "sk-live-prod-Xx7Yy8Zz9", KEY };
    expect(masked(values, Object.values(values).join(" "))).toBe("[secret:URL] [secret:A] [secret:B] [secret:KEY]");
  });

  test("takes the whole of a surrogate pair that it shares half of", () => {
    expect(masked({ A: `😀${KEY}😀` }, `a🨀${KEY}😁b`)).toBe("a[secret:A]b");
  });

  test("is masked across a chunk's border, at every offset", () => {
    const { scan } = compileScanner([{ name: "KEY", value: KEY }], ["q7zk2m"]);
    for (let start = CHUNK_LENGTH - 30; start < CHUNK_LENGTH + 70; start++) {
      expect(scan(".".repeat(start) + KEY)).toEqual({
        found: [{ start, end: start + KEY.length, name: "KEY" }],
        anchors: [{ at: start, index: 0 }],
      });
    }
  });

  test("is not completed by what an earlier text left in memory", () => {
    const { scan } = compileScanner([{ name: "KEY", value: KEY }], ["q7zk2mxw9lp4"]);
    scan(KEY);
    expect(scan(KEY.slice(0, 11))).toEqual({ found: [], anchors: [] });
  });
});

describe("encodings", () => {
  const inUrl = Object.assign(new URL("https://u@example.com"), { password: PASSWORD }).password;
  test.each([
    ["encodeURIComponent", encodeURIComponent(PASSWORD)],
    ["encodeURI", encodeURI(PASSWORD)],
    ["URLSearchParams", new URLSearchParams({ a: PASSWORD }).toString().slice(2)],
    ["a URL's password", inUrl],
    ["Python's quote", "p%40ss%20%22w%C3%B6rd%22/%3C8%26%3F%3E~%5C%20%F0%9F%98%80%20%2Bx%21"],
    ["JSON.stringify", JSON.stringify(PASSWORD).slice(1, -1)],
    ["Python's JSON", String.raw`p@ss \"w\u00f6rd\"/<8&?>~\\ \ud83d\ude00 +x!`],
    ["PHP's JSON", String.raw`p@ss \"w\u00f6rd\"\/<8&?>~\\ \ud83d\ude00 +x!`],
    ["Go's JSON", String.raw`p@ss \"wörd\"/\u003c8\u0026?\u003e~\\ 😀 +x!`],
    ["base64", Buffer.from(PASSWORD).toString("base64")],
    ["base64url", Buffer.from(PASSWORD).toString("base64url")],
  ])("%s", (_name, form) => expect(masked({ PASSWORD }, `<${form}>`)).toBe("<[secret:PASSWORD]>"));

  test.each(["base64", "base64url"] as const)("inside a longer %s text, only shared digits are left", (encoding) => {
    for (const value of [KEY, PASSWORD, "a?b>c~d?", "???>>>~~~", "\ud83d lone half"]) {
      for (const before of ["abc", "abcd", "abcde"]) {
        const encoded = Buffer.from(`${before}${value}\xffand more`).toString(encoding);
        const [start, end] = [before, before + value].map((text) => (Buffer.byteLength(text) * 4) / 3);
        const [left, right] = masked({ value }, encoded).split("[secret:value]");
        expect(left).toBe(encoded.slice(0, Math.ceil(start)));
        expect([encoded.slice(Math.floor(end)), encoded.slice(Math.ceil(end))]).toContain(right);
      }
    }
  });
});

describe("runs that tell nothing", () => {
  const value = `first-line-7Gq\n${" ".repeat(24)}"x9Tz"\n${"=".repeat(30)}\n${"─".repeat(14)}${"😀".repeat(9)}end`;
  const ordinary = `a\n${" ".repeat(200)}"b"\n${"=".repeat(200)}\nc ${"─".repeat(200)} ${"😀".repeat(200)}`;
  const encoders = [String, JSON.stringify, (text) => encodeURIComponent(text.replace(/\P{ASCII}/gu, ""))];

  test.each(encoders)("leave ordinary text alone, and are masked with the rest (%#)", (encode) => {
    expect(masked({ value }, encode(ordinary))).toBe(encode(ordinary));
    const ascii = value.replace(/\P{ASCII}/gu, "");
    expect(masked({ ascii }, encode(ascii))).toBe(encode("X").replace("X", "[secret:ascii]"));
  });

  test.each(["=".repeat(8), "=".repeat(12), "a".repeat(30), " ".repeat(20), `x${" ".repeat(20)}`])(
    "are masked when they are the whole value: %j",
    (whole) => {
      expect(masked({ whole }, `<${whole}> <${whole.slice(1)}>`)).toBe(`<[secret:whole]> <${whole.slice(1)}>`);
    },
  );

  test("do not pass for a value that has one more character", () => {
    expect(masked({ A: `x${" ".repeat(20)}` }, " ".repeat(99))).toBe(" ".repeat(99));
  });
});

test("withMasks takes any order, and the first listed names a join", () => {
  const found = [
    { start: 8, end: 9, name: "c" },
    { start: 2, end: 5, name: "a" },
    { start: 1, end: 3, name: "b" },
    { start: 5, end: 6, name: "$&" },
  ];
  expect(withMasks("0123456😀9", found)).toBe("0[secret:a][secret:$&]6[secret:c]9");
});

test.each<[() => unknown, string]>([
  [() => compileSecrets(undefined as never), "values must be an object of strings, but got undefined"],
  [() => compileSecrets([KEY] as never), "values must be an object of strings, but got array"],
  [() => compileSecrets(new Map() as never), "values must be an object of strings, but got map"],
  [() => compileSecrets({ PIN: 12345678 } as never), 'values["PIN"] must be a string, but got number'],
  [() => compileSecrets({}).mask(Buffer.from(KEY) as never), "text must be a string, but got object"],
  [() => compileScanner({} as never), "secrets must be an array"],
  [() => compileScanner([null] as never), "secrets[0].name must be a string"],
  [() => compileScanner([], ["key", "clé"]), "anchors[1] must be 1 to 64 ASCII characters"],
  [() => compileScanner([], Array(65).fill("key")), "There are 65 anchors, and 64 fit"],
])("a wrong argument is named (%#)", (call, message) => expect(call).toThrow(message));

test("a disposed set throws, and others go on", () => {
  const [first, second] = [compileSecrets({ KEY }), compileSecrets({ KEY })];
  first.dispose();
  first.dispose();
  expect(() => first.mask("")).toThrow("disposed of");
  expect(second.mask(KEY)).toBe("[secret:KEY]");
});
