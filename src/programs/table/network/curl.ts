import { UNKNOWN } from "../../../basics/unknown.js";
import { addressList, colonParts } from "../../languages/address.js";
import { type Command, each, type Given, type Meaning, type Option } from "../../spec.js";
import { spaced } from "../lists.js";
import { download, fetching, isSafeMethod, overridesMethod, UPLOADS } from "./http.js";

/** curl reads a file for `@file`, `name=@file` and `name=<file`, and sends what it holds. */
function data(text: string): Meaning | undefined {
  const name = /^(?:[^=@:\s"]*=?@|[^=]+=<)"?([^;"]*)/.exec(text)?.[1];
  return name ? { effect: "remote-write", files: name === "-" ? [] : [{ name, use: "read" }] } : undefined;
}

/** `%output{file}` sends the rest of the format to a file. */
function format(text: string): Meaning {
  if (text[0] === "@") return { effect: "unknown", files: [{ name: text.slice(1), use: "read" }] };
  return { files: [...text.matchAll(/%output\{(?:>>)?([^}]*)/g)].map(([, name = ""]) => ({ name, use: "write" })) };
}

const proxy = (text: string): Meaning => ({ hosts: [text === "" || text.includes("://") ? text : `socks5://${text}`] });

/** `HOST:PORT:OTHER:PORT` sends a request to another machine. A part that is left out stays as the URL has it. */
function connectTo(text: string): Meaning {
  const [host, port, other = UNKNOWN, otherPort] = colonParts(text);
  return { hosts: [`${other || host || UNKNOWN}:${otherPort || port || UNKNOWN}`] };
}

/** `HOST:PORT:ADDRESS,ADDRESS` does the same. */
function resolve(text: string): Meaning {
  const [, port, ...rest] = colonParts(text);
  if (rest.length === 0) return { hosts: text.includes(UNKNOWN) ? [UNKNOWN] : [] };
  return { hosts: rest.join(":").split(",").map((each) => `${/^[^[]*:/.test(each) ? `[${each}]` : each}:${port}`) };
}

const urlsOf = ({ operands, values }: Given): string[] => [...operands, ...values("--url")];

function request(given: Given): Meaning | undefined {
  const methods = given.values("--request");
  if (!methods.every(isSafeMethod) || given.has("--form", "--form-string", "--upload-file", "--quote", "--mail-rcpt")) return UPLOADS;
  // After `--next` a new request starts, to which an earlier `-G` does not apply.
  const staysGet = (given.has("--get") || methods.length > 0) && !given.has("--next");
  if (given.has("--data", "--data-ascii", "--data-binary", "--data-raw", "--data-urlencode", "--json") && !staysGet) return UPLOADS;
  // A daemon's socket, such as Docker's, answers a GET with its containers' environments and files.
  if (given.has("--unix-socket", "--abstract-unix-socket")) return { effect: "unknown" };
  if (given.values("--data", "--data-raw", "--data-urlencode", "--url-query").some(overridesMethod)) return UPLOADS;
  const urls = urlsOf(given);
  const isLocal = urls.length > 0 && urls.every((url) => /^file:[^{[]*$/i.test(url));
  if (isLocal) return { instead: "read" };
  return urls.some((url) => /^file:.*[{[]/i.test(url)) ? { effect: "unknown" } : fetching(urls, given.values("--header"));
}

/** `--output-dir` goes before the name of each file that is saved, wherever it stands on the line. */
function savedInFolder(given: Given): NonNullable<Meaning["files"]> {
  const folders = given.values("--output-dir");
  if (folders.length === 0) return [];
  const urls = given.has("--remote-name", "--remote-name-all") ? urlsOf(given) : [];
  const downloaded = urls.flatMap((url) => download(url).files ?? []).filter(({ use }) => use === "write");
  const names = [...given.values("--output"), ...downloaded.map(({ name }) => name)];
  return folders.flatMap((folder) => names.map((name) => ({ name: `${folder}/${name}`, use: "write" })));
}

/** With `-J` the server names the file that `-O` saves. */
function namedByServer({ has, values }: Given): NonNullable<Meaning["files"]> {
  if (!has("--remote-header-name") || !has("--remote-name", "--remote-name-all")) return [];
  return (has("--output-dir") ? values("--output-dir") : ["."]).map((name) => ({ name, use: "fill" }));
}

export const CURL: Command = {
  effect: "remote-read", operands: ["url"],
  refine: (given) => ({ ...request(given), files: [...savedInFolder(given), ...namedByServer(given)] }),
  port: () => "80", style: "gnu", help: ["--help", "-h", "--version", "-V", "--manual", "-M"],
  variables: /^(CURL_HOME|SSLKEYLOGFILE|QLOGDIR)$/,
  flags: spaced(`
    --anyauth -a,--append --basic --ca-native --cert-status --compressed --compressed-ssh --create-dirs --crlf --digest
    -q,--disable --disable-eprt --disable-epsv --disallow-username-in-url --doh-cert-status --doh-insecure -f,--fail
    --fail-early --fail-with-body --false-start --follow --form-escape --ftp-pasv --ftp-pret --ftp-skip-pasv-ip
    --ftp-ssl-ccc --ftp-ssl-control -G,--get -g,--globoff --haproxy-protocol -I,--head -h,--help --http0.9 -0,--http1.0
    --http1.1 --http2 --http2-prior-knowledge --http3 --http3-only --ignore-content-length -i,--include,--show-headers
    -k,--insecure -4,--ipv4 -6,--ipv6 -j,--junk-session-cookies -l,--list-only -L,--location --location-trusted
    -M,--manual --mptcp --negotiate -n,--netrc --netrc-optional -:,--next --no-alpn -N,--no-buffer --no-clobber
    --no-fail --no-location --no-silent --no-verbose --no-include --no-compressed --no-insecure --no-progress-bar
    --no-keepalive --no-npn --no-progress-meter --no-sessionid --ntlm --out-null -Z,--parallel --parallel-immediate
    --path-as-is --post301 --post302 --post303 -#,--progress-bar --proxy-anyauth --proxy-basic --proxy-ca-native
    --proxy-digest --proxy-http2 --proxy-insecure --proxy-negotiate --proxy-ntlm --proxy-tlsv1 -p,--proxytunnel --raw
    -J,--remote-header-name -R,--remote-time --remove-on-error --retry-all-errors --retry-connrefused --sasl-ir
    -S,--show-error -s,--silent --skip-existing --socks5-basic --socks5-gssapi --ssl --ssl-allow-beast --ssl-no-revoke
    --ssl-reqd --ssl-revoke-best-effort -2,--sslv2 -3,--sslv3 --styled-output --no-styled-output
    --suppress-connect-headers --tcp-fastopen --tcp-nodelay -1,--tlsv1 --tlsv1.0 --tlsv1.1 --tlsv1.2 --tlsv1.3
    --proxy-ssl-allow-beast --proxy-ssl-auto-client-cert --ssl-auto-client-cert --socks5-gssapi-nec --tls-earlydata
    --tr-encoding --trace-ids --trace-time -B,--use-ascii -v,--verbose -V,--version --xattr`),
  values: spaced(`
    --aws-sigv4 --cert-type --ciphers --connect-timeout -C,--continue-at --create-file-mode --curves
    --data-raw --delegation --dns-interface --dns-ipv4-addr --dns-ipv6-addr --dns-servers --ech --expect100-timeout
    --form-string --ftp-account --ftp-method -P,--ftp-port --happy-eyeballs-timeout-ms --hostpubmd5 --hostpubsha256
    --interface --ip-tos --keepalive-cnt --keepalive-time --key-type --krb --limit-rate --local-port --login-options
    --mail-auth --mail-from --mail-rcpt --max-filesize --max-redirs -m,--max-time --noproxy --oauth2-bearer
    --parallel-max --pass --pinnedpubkey --proto --proxy-cert-type --proxy-ciphers --proxy-key-type --proxy-pass
    -U,--proxy-user -Q,--quote -r,--range --rate -e,--referer -X,--request --retry --retry-delay
    --retry-max-time --sasl-authzid --service-name -Y,--speed-limit -y,--speed-time --tls-max --tls13-ciphers
    --proxy-pinnedpubkey --proxy-service-name --proxy-tls13-ciphers --proxy-tlsauthtype --proxy-tlspassword --proxy-tlsuser
    --socks5-gssapi-service --ftp-ssl-ccc-mode --haproxy-clientip --parallel-max-host --sigalgs --vlan-priority
    --tlsauthtype --tlspassword --tlsuser --trace-config -u,--user -A,--user-agent`),
  options: {
    ...each<Option>(["--url", "--doh-url"], { value: "url" }),
    ...each<Option>(spaced("-x,--proxy --preproxy --proxy1.0 --socks4 --socks4a --socks5 --socks5-hostname"), { value: proxy }),
    "--connect-to": { value: connectTo }, "--resolve": { value: resolve },
    ...each<Option>(spaced(`
      -d,--data --data-binary --data-ascii --data-urlencode --json -F,--form -H,--header --proxy-header --url-query`), { value: data }),
    "-w --write-out": { value: format },
    "--variable": { value: data, effect: "unknown" },
    ...each<Option>(spaced(`
      -T,--upload-file --cacert --capath -E,--cert --key --pubkey --crlfile --netrc-file --etag-compare --proxy-cacert
      --proxy-capath --proxy-cert --proxy-key --proxy-crlfile`), { value: "read" }),
    "-K --config": { value: addressList, effect: "unknown" },
    ...each<Option>(spaced(`
      --engine --proto-default --proto-redir --request-target -t,--telnet-option --ftp-alternative-to-user`), { value: "text", effect: "unknown" }),
    ...each<Option>(spaced("-b,--cookie -z,--time-cond --unix-socket --abstract-unix-socket"), { value: "maybe-read" }),
    ...each<Option>(spaced(`
      -o,--output --output-dir -D,--dump-header -c,--cookie-jar --trace --trace-ascii --stderr --etag-save --libcurl
      --alt-svc --hsts --ssl-sessions`), { value: "write" }),
    ...each<Option>(["-O --remote-name", "--remote-name-all"], { changes: { operands: [download], uses: { "--url": download } } }),
  },
  examples: {
    read: ["curl -V"],
    "remote-read": ["curl -fsSL https://example.com", "curl -so /dev/null -w '%{http_code}' example.com", "curl -G -d q=1 example.com"],
    "remote-read+write": ["curl -O https://example.com/a", "curl -w '%output{x}y' example.com"],
    "remote-write": ["curl -d a=1 example.com", "curl -XPUT example.com", "curl -G -d _method=PUT example.com",
      "curl -G example.com -: -d a=1 example.com"],
    "remote-read+remote-write": ["curl -H @a.txt example.com"],
    "remote-read+unknown": ["curl -K a.txt", "curl --unix-socket a.sock http://example.com/", "curl gopher://example.com/_x"],
  },
};
