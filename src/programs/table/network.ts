// Programs that connect to other machines.
import { each, type Family, type Meaning, type Option } from "../spec.js";
import { fileInUrl } from "../usage.js";

/** A URL that is saved under its last part. */
function download(url: string): Meaning {
  const [address = ""] = url.split(/[?#]/, 1);
  const name = address.slice(address.lastIndexOf("/") + 1) || ".";
  return { hosts: [url], files: [...(fileInUrl(url)?.files ?? []), { name, use: "write" }] };
}

/** curl reads a file for `@file`, `name=@file` and `name=<file`. */
function data(text: string): Meaning | undefined {
  const name = /^(?:[\w.[\]-]*=?@|[\w.[\]-]+=<)"?([^;"]*)/.exec(text)?.[1];
  return name ? { files: [{ name, use: "read" }] } : undefined;
}

export const NETWORK: Family = {
  curl: {
    operands: ["url"],
    values: [
      "-X --request", "-u --user", "-A --user-agent", "-e --referer", "-x --proxy", "-m --max-time", "--connect-timeout",
      "--retry", "-r", "--data-raw", "--form-string", "--resolve",
    ],
    options: {
      "--url": { value: "url" },
      ...each<Option>([
        "-d --data", "--data-binary", "--data-ascii", "--data-urlencode", "--json", "-F --form", "-H --header",
        "-w --write-out", "--url-query", "--variable",
      ], { value: data }),
      ...each<Option>(["-T --upload-file", "-K --config", "--cacert", "-E --cert", "--key", "--netrc-file"], { value: "read" }),
      "-b --cookie": { value: "peek" },
      ...each<Option>([
        "-o --output", "--output-dir", "-D --dump-header", "-c --cookie-jar", "--trace", "--trace-ascii", "--stderr",
        "--etag-save", "--libcurl",
      ], { value: "write" }),
      ...each<Option>(["-O --remote-name", "--remote-name-all"], { changes: { operands: [download], uses: { "--url": download } } }),
    },
  },
  wget: {
    style: "gnu",
    operands: [download],
    values: ["-U --user-agent", "--header", "--post-data", "-t --tries", "-T --timeout", "-e"],
    options: {
      ...each<Option>(["-i --input-file", "--post-file", "--body-file"], { value: "read" }),
      ...each<Option>(["-o --output-file", "-a"], { value: "write" }),
      "-O --output-document": { value: "write", changes: { operands: ["text"] } },
      "--spider": { changes: { operands: ["text"] } },
      "-P --directory-prefix": { value: "directory" },
    },
  },
  ssh: { approval: "exact" },
};
