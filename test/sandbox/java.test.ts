import { spawnSync } from "node:child_process";
import { userInfo } from "node:os";
import { expect, test } from "vitest";
import { variablesFor } from "../../src/sandbox/network/variables.js";
import { describeWith, programPath } from "../support/programs.js";

describeWith(["java"], "the JVM's variables", () => {
  function propertiesWith(folders, own = {}) {
    const env = variablesFor(3128, folders, own);
    const { stderr } = spawnSync(programPath("java"), ["-XshowSettings:properties", "-version"], {
      env,
      encoding: "utf8",
    });
    return Object.fromEntries([...stderr.matchAll(/^ {4}(\S+) = (.*)$/gm)].map(([, name, value]) => [name, value]));
  }

  test("a folder's name arrives whole", () => {
    const [home, scratch] = [`/home/o'neil "jr" -Da=b`, "/tmp/two  spaces\\"];
    expect(propertiesWith({ home, scratch })).toMatchObject({ "user.home": home, "java.io.tmpdir": scratch });
  });

  test("the user's own options stand, except for their proxy", () => {
    const JAVA_TOOL_OPTIONS = "-Djava.io.tmpdir=/own -Dhttps.proxyHost=proxy.test -Dhttp.nonProxyHosts=*.test";
    expect(propertiesWith({ home: userInfo().homedir, scratch: "/ours" }, { JAVA_TOOL_OPTIONS })).toMatchObject({
      "user.home": userInfo().homedir,
      "java.io.tmpdir": "/own",
      "https.proxyHost": "127.0.0.1",
      "https.proxyPort": "3128",
      "http.nonProxyHosts": "localhost|127.0.0.1",
    });
  });

  test("Maven 3.9 is told to heed them", () => {
    const { MAVEN_OPTS } = variablesFor(3128, { home: "/a", scratch: "/b" }, { MAVEN_OPTS: "-Xmx1g" });
    expect(MAVEN_OPTS).toMatch(/^-Xmx1g -Daether\.connector\.http\.useSystemProperties=true/);
  });
});
