type Encoding = "utf-16le" | "utf-16be" | "utf-32le" | "utf-32be";

/** A config starts with a byte order mark or an ASCII character, whose zero bytes give the encoding away. */
function wideEncoding([a, b, c, d]: Uint8Array): Encoding | undefined {
  if (a === 0 && b === 0) return d ? "utf-32be" : undefined;
  if ((a === 0xff && b === 0xfe) || b === 0) return c === 0 && d === 0 ? "utf-32le" : "utf-16le";
  return (a === 0xfe && b === 0xff) || a === 0 ? "utf-16be" : undefined;
}

function decodeUtf32(bytes: Uint8Array, littleEndian: boolean): string {
  const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  let text = "";
  for (let at = 0; at + 4 <= bytes.length; at += 4) {
    const code = view.getUint32(at, littleEndian);
    text += String.fromCodePoint(code <= 0x10ffff ? code : 0xfffd);
  }
  return text;
}

/**
 * Text from a file as editors and PowerShell save it. Bytes that are not UTF-8 come out as U+FFFD: a legacy code page
 * cannot be told from its bytes, and the loader reports a pattern that holds one rather than guess.
 */
export function decodeText(bytes: Uint8Array): string {
  const encoding = wideEncoding(bytes) ?? "utf-8";
  if (encoding.startsWith("utf-32")) return decodeUtf32(bytes, encoding === "utf-32le");
  return new TextDecoder(encoding).decode(bytes);
}

function encode(text: string, encoding: Encoding | undefined): Uint8Array {
  if (encoding === undefined) return new TextEncoder().encode(text);
  const [isWide, isLittle] = [encoding.startsWith("utf-32"), encoding.endsWith("le")];
  const units = isWide ? [...text] : text.split("");
  const view = new DataView(new ArrayBuffer(units.length * (isWide ? 4 : 2)));
  for (const [at, unit] of units.entries()) {
    if (isWide) view.setUint32(at * 4, unit.codePointAt(0) ?? 0, isLittle);
    else view.setUint16(at * 2, unit.charCodeAt(0), isLittle);
  }
  return new Uint8Array(view.buffer);
}

/** How to save a changed text as this file was saved. Undefined if that would not give back even its present bytes. */
export function encoderFor(bytes: Uint8Array): ((text: string) => Uint8Array) | undefined {
  const text = decodeText(bytes);
  const isSame = (other: Uint8Array): boolean =>
    other.length === bytes.length && other.every((byte, at) => byte === bytes[at]);
  return ["", "\ufeff"]
    .map((mark) => (changed: string) => encode(mark + changed, wideEncoding(bytes)))
    .find((encoder) => isSame(encoder(text)));
}
