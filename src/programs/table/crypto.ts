// Programs that hash, sign and encrypt, and those that keep secrets.
import { type Command, each, type Family, type Meaning, type Option } from "../spec.js";
import { fileInUrl } from "../usage.js";
import { showsNoText } from "../walks/copies.js";
import { INPUT, OUTPUT } from "./common.js";
import { CREDENTIALS } from "./credentials.js";

const dashed = (names: string): string[] => names.split(/\s+/).map((name) => `-${name}`);
const DIGESTS = dashed("md5 sha1 sha224 sha256 sha384 sha512 sha3-256 sha3-512 blake2b512 blake2s256 ripemd160");

/** Where openssl loads a key or a certificate, it takes a URL too, and other schemes name a provider or an engine. */
function stored(name: string): Meaning {
  if (/^https?:\/\//i.test(name)) return { effect: "remote-read", hosts: [name] };
  const files = name === "-" ? [] : [{ name, use: "read" as const }];
  return fileInUrl(name) ?? { files, effect: /^[a-z][\w.+-]+:/i.test(name) ? "unknown" : undefined };
}

const openssl = (flags: string, more: Command = {}): Command => ({
  effect: "read",
  operands: [stored],
  flags: [...dashed(flags), ...DIGESTS],
  values: dashed("inform outform nameopt certopt dateopt ext checkend checkhost checkemail checkip hmac"),
  options: { ...each<Option>(dashed("in CAfile CApath CRLfile untrusted trusted"), { value: stored }), "-out": OUTPUT },
  ...more,
});

/** These take the bytes of a plain file. */
const BYTES: Command = { operands: ["read"], options: { "-in": INPUT, "-signature": INPUT, "-out": OUTPUT } };

/** Without `-noout` or a public form, and with `-text`, these print the private key. */
const KEY = openssl("noout text check modulus pubin pubout", {
  refine: ({ has }) => (has("-pubin") || (has("-noout", "-pubout") && !has("-text")) ? undefined : { effect: "secret" }),
});

export const CRYPTO: Family = {
  openssl: {
    style: "go",
    help: ["-help", "--help", "-h", "--version"],
    variables: /^OPENSSL_/,
    subcommands: {
      help: openssl("help"),
      version: openssl("a b v o f p d e m r c"),
      ciphers: openssl("v V s stdname tls1 tls1_1 tls1_2 tls1_3", { operands: ["text"] }),
      list: openssl(`1 verbose commands standard-commands digest-commands digest-algorithms cipher-commands cipher-algorithms
        providers public-key-algorithms public-key-methods mac-algorithms kdf-algorithms signature-algorithms disabled`),
      info: openssl("configdir enginesdir modulesdir dsoext dirnamesep listsep seeds cpusettings"),
      x509: openssl(`noout text subject issuer dates startdate enddate serial fingerprint modulus pubkey hash purpose email
        subject_hash issuer_hash subject_hash_old issuer_hash_old ocsp_uri ocspid alias`),
      // It prints whatever the file holds, as `cat` would.
      asn1parse: openssl("i dump noout strictpem", BYTES),
      pkcs7: openssl("noout text print print_certs"),
      prime: openssl("hex", { operands: ["text"] }), errstr: openssl("help", { operands: ["text"] }),
      // With no parameters to read, it makes new ones, which are no secret.
      dhparam: openssl("noout text check"),
      ecparam: openssl("noout text check list_curves"),
      ...each<Command>(["genrsa", "genpkey", "pkcs8", "pkcs12"], openssl("noout text info nodes", { effect: "secret" })),
      enc: openssl("list ciphers base64 a A d e", BYTES),
      req: openssl("noout text subject verify modulus pubkey"),
      crl: openssl("noout text issuer lastupdate nextupdate hash fingerprint crlnumber"),
      verify: openssl("verbose show_chain partial_chain crl_check crl_check_all x509_strict no_check_time", {
        values: dashed("purpose attime verify_hostname verify_depth"),
      }),
      base64: openssl("d e A", BYTES),
      rand: openssl("hex base64", { operands: ["text"] }),
      ...each(["dgst", ...DIGESTS.map((name) => name.slice(1))],
        openssl("hex binary r c list", { ...BYTES, walks: showsNoText })),
      ...each(["rsa", "ec", "pkey"], KEY),
      s_client: {
        effect: "remote-write",
        operands: ["host"],
        flags: dashed("showcerts brief quiet tls1_2 tls1_3"),
        values: dashed("servername starttls"),
        options: { "-connect": { value: "host" }, "-CAfile": { value: "read" } },
      },
    },
    examples: {
      read: ["openssl x509 -in a.txt -noout -dates", "openssl dgst -sha256 a.txt", "openssl prime 7",
        "openssl ecparam -list_curves", "openssl enc -base64 -in a.txt"],
      "remote-read": ["openssl x509 -in http://example.com/a -noout", "openssl verify https://example.com/a"],
      write: ["openssl rand -out a 8"],
      secret: ["openssl rsa -in a"],
      unknown: ["openssl dgst -engine x a", "openssl ecparam -genkey", "openssl x509 -in pkcs11:a"],
    },
  },
  "gpg gpg2": {
    needsHost: "always",
    flags: [
      "-a --armor", "--batch", "--no-tty", "-q --quiet", "-v --verbose", "--with-colons", "--with-fingerprint",
      "--with-keygrip", "--with-subkey-fingerprint --with-subkey-fingerprints",
    ],
    values: ["--keyid-format"],
    options: {
      ...each<Option>(
        ["-k --list-keys --list-public-keys", "-K --list-secret-keys", "--list-sigs --list-signatures", "--export"],
        { instead: "read", changes: { operands: ["text"] } },
      ),
      ...each<Option>(["--verify", "--show-keys"], { instead: "read", changes: { operands: ["read"] } }),
      "--fingerprint": { instead: "read" },
      ...each<Option>(["-d --decrypt", "--export-secret-keys", "--export-secret-subkeys"], { instead: "secret" }),
      "--import": { instead: "write" },
      "--send-keys": { instead: "remote-write" },
      "-o --output": { value: "write" },
    },
    examples: { read: ["gpg --version"], secret: ["gpg -a --export-secret-keys"], write: ["gpg --import a"] },
  },
  ...CREDENTIALS,
};
