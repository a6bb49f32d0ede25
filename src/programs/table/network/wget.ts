// wget and HTTPie.
import { addressList } from "../../languages/address.js";
import { type Command, each, type Given, type Meaning, type Option } from "../../spec.js";
import { spaced } from "../lists.js";
import { download, fetching, isSafeMethod, UPLOADS } from "./http.js";

const wgetRequest = ({ has, values, operands }: Given): Meaning | undefined =>
  has("--post-data", "--post-file", "--body-data", "--body-file") || !values("--method").every(isSafeMethod)
    ? UPLOADS
    : fetching(operands, values("--header"));

/** The names of the saved files then come from a header, a redirect, a page's links or a list. */
const isNamedByServer = ({ has }: Given): boolean =>
  has("--content-disposition", "--trust-server-names", "-r", "-m", "-p", "-i") && !has("-O", "--spider");

export const WGET: Command = {
  style: "gnu", effect: "remote-read", operands: [download], port: () => "80", help: ["--help", "-h", "--version", "-V"],
  variables: /^(SYSTEM_)?WGETRC$/,
  refine: (given) => ({ ...wgetRequest(given), files: isNamedByServer(given) ? [{ name: ".", use: "fill" }] : [] }),
  flags: spaced(`
    -q,--quiet -v,--verbose --no-verbose -d,--debug -S,--server-response -c,--continue -N,--timestamping --no-clobber
    -4,--inet4-only -6,--inet6-only --no-check-certificate --no-cache --no-cookies --no-proxy --no-dns-cache --no-hsts
    --no-config --no-netrc --no-http-keep-alive --show-progress --content-on-error --content-disposition --https-only
    --retry-connrefused --auth-no-challenge --save-headers --ignore-length --random-wait --no-parent --no-directories
    --no-host-directories -H,--span-hosts -L,--relative -E,--adjust-extension --keep-session-cookies --trust-server-names
    --ignore-case --no-iri --no-glob --no-passive-ftp --no-if-modified-since --no-use-server-timestamps --strict-comments
    -x,--force-directories --protocol-directories --follow-ftp --retry-on-host-error --ftps-implicit`),
  // `-nv`, `-nc` and `-np` are `-n` with a value.
  values: spaced(`
    -n -U,--user-agent --header --post-data --body-data --method -t,--tries -T,--timeout --connect-timeout --read-timeout
    --dns-timeout -w,--wait --waitretry --limit-rate --max-redirect --user --password --http-user --http-password
    --proxy-user --proxy-password --referer --progress --secure-protocol --compression -l,--level -A,--accept -R,--reject
    -D,--domains -I,--include-directories -X,--exclude-directories -Q,--quota --cut-dirs --bind-address --retry-on-http-error
    --report-speed --start-pos --restrict-file-names --prefer-family --local-encoding --remote-encoding --default-page
    --certificate-type --private-key-type --pinnedpubkey --ciphers --ftp-user --ftp-password --accept-regex --reject-regex
    --regex-type --exclude-domains --follow-tags --ignore-tags -B,--base`),
  options: {
    ...each<Option>(spaced("--post-file --body-file --load-cookies --ca-certificate --ca-directory --crl-file --certificate --private-key"), { value: "read" }),
    "-i --input-file": { value: addressList, effect: "unknown" }, "--config": { value: "read", effect: "unknown" },
    ...each<Option>(spaced("-o,--output-file -a,--append-output --save-cookies --warc-file --hsts-file --rejected-log"), { value: "write" }),
    ...each<Option>(spaced("-r,--recursive -m,--mirror -p,--page-requisites -k,--convert-links -b,--background"), { effect: "write" }),
    "-e --execute": { value: (text) => ({ hosts: /^\s*(?:https?|ftp)[_-]?proxy\s*=\s*(.+)/i.exec(text)?.slice(1) }), effect: "unknown" },
    "--use-askpass": { value: "script" },
    "-O --output-document": { value: "write", changes: { operands: ["url"] } },
    "--spider": { changes: { operands: ["url"] } },
    "-P --directory-prefix": { value: "directory" },
  },
  examples: {
    "remote-read": ["wget -qO- example.com", "wget -nv --spider example.com"],
    "remote-read+write": ["wget https://example.com/a"],
    "remote-write": ["wget -O- --post-data a=1 example.com"],
  },
};

/** `name==value` is a query and `Name:value` a header. Any other item is a body, which makes the default method POST. */
function httpieRequest(given: Given): Meaning | undefined {
  const [first = "", second] = given.operands;
  const hasMethod = second !== undefined && /^[a-z]+$/i.test(first);
  const [url = "", ...items] = given.operands.slice(hasMethod ? 1 : 0);
  const files = items.flatMap((item) => /^[^=:@]*(?::=|==|=|:)?@([^;]+)/.exec(item)?.[1] ?? []);
  // A proxy is given as `http:URL`, and the URL `:3000` is short for localhost.
  const proxies = given.values("--proxy").map((text) => text.slice(text.indexOf(":") + 1));
  const named: Meaning = { hosts: [url.replace(/^:\/\//, "").replace(/^:/, "localhost:"), ...proxies], files: files.map((name) => ({ name, use: "read" })) };
  const hasBody = given.has("--raw") || given.input() !== undefined || items.some((item) => !/^[^=:@\\]+(==|:(?!=))/.test(item));
  const sends = files.length > 0 || (hasMethod ? !isSafeMethod(first) : hasBody);
  // Piped input is a body too, and a row cannot see whether there is any.
  if (!sends && !hasMethod && !given.has("--ignore-stdin")) return { ...named, effect: "unknown" };
  return { ...named, ...(sends ? UPLOADS : fetching([url], items)) };
}

export const HTTPIE: Command = {
  style: "gnu", effect: "remote-read", operands: ["text"], refine: httpieRequest, variables: /^(HTTPIE|XH)_CONFIG_DIR$/,
  flags: spaced(`
    -j,--json -f,--form --multipart -h,--headers -b,--body -m,--meta -v,--verbose --all -S,--stream -q,--quiet -F,--follow
    --check-status -I,--ignore-stdin --ignore-netrc --path-as-is --chunked --sorted --unsorted -c,--continue --offline
    --traceback --https --native-tls -4,--ipv4 -6,--ipv6`),
  values: spaced(`
    -p,--print --pretty -s,--style --format-options -a,--auth -A,--auth-type --timeout --max-redirects --proxy --verify
    --ssl --raw --default-scheme --response-charset --response-mime --max-headers --ciphers --http-version --resolve --bearer`),
  options: {
    "-o --output": { value: "write" }, "-d --download": { effect: "write" },
    "--session": { value: "maybe-write", effect: "write" },
    ...each<Option>(["--cert", "--cert-key"], { value: "read" }), "--session-read-only": { value: "maybe-read" },
  },
  examples: {
    "remote-read": ["http GET example.com q==1 Accept:text/plain", "http -I example.com"],
    "remote-read+unknown": ["http example.com < a.txt"],
    "remote-write": ["http example.com a=1", "http example.com n:=1", "http DELETE example.com"],
  },
};
