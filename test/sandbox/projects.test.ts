// Whole projects with their real tools, confined under the starter policy, in real Pi, as an ordinary user.
import { createHash, randomBytes } from "node:crypto";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { bash } from "../support/gated.js";
import { MOCK_HOST } from "../support/mock-server.js";
import { MAVEN_REPOSITORY, type Program, programPath } from "../support/programs.js";
import { isLong } from "../support/runs.js";
import { describeSandbox } from "../support/sandboxed.js";
import { mavenRepository, npmRegistry } from "./registries.js";
import { canRunAs, scene, USERS } from "./scene.js";

const user = String(USERS.at(-1));

function longTest(name: string, programs: Program[], body: () => Promise<void>): void {
  const suite = () => test.runIf(isLong && canRunAs(user))(`works confined, as ${user}`, body);
  describeSandbox(name, suite, ["git", "setpriv", ...(isLong ? programs : [])]);
}

function project() {
  const made = scene({ user, confined: true });
  // Any other host would ask, and get no answer.
  const network = { [MOCK_HOST]: "allow", "refused.test": "deny" };
  made.write(made.globalConfig, { extends: ["starter"], sandbox: { required: true }, permission: { network } });
  made.write(join(made.home, ".gitconfig"), "[user]\nname = Test\nemail = test@example.invalid\n");

  /** Gives each call's text, by its name. A string is a command for bash. */
  async function work(steps: Record<string, string | object>, options = {}) {
    const calls = Object.values(steps).map((step) => (typeof step === "string" ? bash(step) : step));
    const result = await made.run({ calls, timeoutMs: 400_000, ...options });
    expect(result.dialogs.filter(({ unscripted }) => unscripted)).toEqual([]);
    return Object.fromEntries(Object.keys(steps).map((name, at) => [name, result.calls[at]?.text?.trim()]));
  }
  return { ...made, work };
}

longTest("a Node workspace with husky, Vite and a private package", [], async () => {
  const { write, work, root, home, cwd } = project();
  const token = randomBytes(18).toString("hex");
  write(join(root, "private/package.json"), { name: "@corp/answer", version: "1.0.0", type: "module" });
  write(join(root, "private/index.js"), "export default 42;");
  const registry = await npmRegistry(["husky", "vite"], { folder: join(root, "private"), token });
  write(join(home, ".npmrc"), `${registry.replace("http:", "")}:_authToken=${token}\n`);
  write(".npmrc", `registry=${registry}\naudit=false\nupdate-notifier=false\n`);
  write(".gitignore", "node_modules\n*.log\n");
  write("package.json", { workspaces: ["web"], scripts: { prepare: "husky" }, devDependencies: { husky: "*" } });
  write(".husky/pre-commit", 'echo "hook ran, confined: $PI_PERMIT_SANDBOX"\ntest ! -e broken\n');
  write("web/package.json", {
    name: "web",
    scripts: { dev: "vite --host 127.0.0.1 --port 5173" },
    dependencies: { "@corp/answer": "*", vite: "*" },
  });
  write("web/.env", "VITE_NAME=made-up-name\n");
  write("env.cjs", 'require("node:fs").readFileSync("web/.env")');
  write("web/index.html", '<script type="module" src="/main.js"></script>');
  write("web/main.js", 'import answer from "@corp/answer"; console.log(answer, "first");');
  write("wait.sh", 'for _ in $(seq 300); do grep -q "$1" vite.log && break; sleep 0.1; done; cat vite.log');
  const env = { npm_config_update_notifier: "false" };

  const { install } = await work({ install: "npm install" }, { env });
  expect(install).toMatch(/E401.*\[sandbox\].*lend.*\.npmrc/s);

  const said = await work(
    {
      install: "npm install",
      prepare: {
        tool: "bash_unconfined",
        input: { command: "npx husky", reason: "hooks" },
        answers: ["Allow once"],
      },
      refused: "touch broken && git add -A && git commit -m Broken",
      commit: "mv broken mended && git add -A && git commit -m Mended",
      log: "git log --format=%s",
      start: "npm run dev -w web >vite.log 2>&1 & sh wait.sh Local",
      first: "curl -sS http://localhost:5173/main.js",
      env: "node env.cjs",
      noise: "for n in 1 2 3 4 5; do echo $n >/dev/null; sleep 0.2; done",
      edit: {
        tool: "write",
        input: { path: "web/main.js", content: 'console.log("second");' },
        answers: ["Allow once"],
      },
      second: "sleep 1; curl -sS http://localhost:5173/main.js",
    },
    { env, before: ["/permissions lend --global ~/.npmrc"] },
  );
  expect(said).toMatchObject({
    install: expect.stringMatching(/added \d+ packages.*\[sandbox\].*bash_unconfined: npx husky/s),
    refused: expect.stringContaining("pre-commit script failed"),
    commit: expect.stringContaining("hook ran, confined: 1"),
    log: "Mended\nfirst",
    first: expect.stringMatching(/@corp_answer.*first/s),
    env: expect.stringContaining("EACCES"),
    second: expect.stringContaining("second"),
  });
  expect(JSON.stringify(said)).not.toContain(token);
  expect(readFileSync(join(cwd, "vite.log"), "utf8")).not.toMatch(/restart/);
});

longTest("a Python app that loads .env", ["dotenv"], async () => {
  const { write, work } = project();
  const url = `postgres://app:${randomBytes(12).toString("hex")}@localhost/app`;
  write(".env", `DATABASE_URL=${url}\n`);
  write(
    "app.py",
    `import hashlib, os, dotenv
dotenv.load_dotenv()
url = os.environ.get("DATABASE_URL")
print(os.environ["PI_PERMIT_SANDBOX"], hashlib.sha256(url.encode()).hexdigest()[:8] if url else "the default database")`,
  );
  const app = `${programPath("dotenv")} app.py`;
  expect((await work({ app })).app).toMatch(/the default database.*\[sandbox\].*\/permissions lend \.env/s);
  const lent = await work({ app }, { before: ["/permissions lend .env"] });
  expect(lent.app).toBe(`1 ${createHash("sha256").update(url).digest("hex").slice(0, 8)}`);
});

longTest("a Maven build that downloads", ["maven", "java", "junit", "mavenCompiler", "mavenResources"], async () => {
  const { write, work, home, cwd } = project();
  const { url, served } = await mavenRepository();
  const plugin = (name: string) => {
    const [version] = readdirSync(join(MAVEN_REPOSITORY, "org/apache/maven/plugins", name));
    return `<plugin><artifactId>${name}</artifactId><version>${version}</version></plugin>`;
  };
  write(
    join(home, ".m2/settings.xml"),
    `<settings><mirrors><mirror><id>own</id><mirrorOf>*</mirrorOf><url>${url}</url></mirror></mirrors></settings>`,
  );
  write(
    "pom.xml",
    `<project><modelVersion>4.0.0</modelVersion><groupId>test</groupId><artifactId>app</artifactId><version>1</version>
      <properties><maven.compiler.source>11</maven.compiler.source><maven.compiler.target>11</maven.compiler.target></properties>
      <dependencies><dependency>
        <groupId>org.apache.commons</groupId><artifactId>commons-lang3</artifactId><version>debian</version>
      </dependency></dependencies>
      <build><plugins>${plugin("maven-resources-plugin")}${plugin("maven-compiler-plugin")}</plugins></build>
    </project>`,
  );
  write("src/main/java/App.java", 'class App { String name = org.apache.commons.lang3.StringUtils.reverse("ppa"); }');
  write(
    "Plain.java",
    `class Plain { public static void main(String[] urls) throws Exception {
      System.out.println("own: " + System.getProperty("own") + ", home: " + System.getProperty("user.home"));
      java.nio.file.Files.write(java.nio.file.Files.createTempFile("kept", ".pom"), new java.net.URL(System.getenv("FROM")).openStream().readAllBytes());
    } }`,
  );
  write("plain.sh", `FROM=${url}/org/apache/commons/commons-lang3/debian/commons-lang3-debian.pom java Plain.java`);
  write("secure.sh", "FROM=https://refused.test/ java Plain.java");
  const said = await work(
    {
      build: "mvn -B compile",
      again: "mvn -B compile",
      plain: "sh plain.sh",
      kept: 'grep -h "<artifactId>commons-lang3" "$TMPDIR"/kept*.pom',
      secure: "sh secure.sh",
    },
    {
      before: ["/permissions lend --global ~/.m2/settings.xml"],
      env: { JAVA_TOOL_OPTIONS: "-Down=mine -Dhttp.proxyHost=127.0.0.1 -Dhttp.proxyPort=9" },
    },
  );
  expect(said).toMatchObject({
    build: expect.stringMatching(/Downloaded from own.*BUILD SUCCESS/s),
    again: expect.stringContaining("BUILD SUCCESS"),
    plain: expect.stringContaining(`own: mine, home: ${home}`),
    kept: expect.stringContaining("<artifactId>commons-lang3</artifactId>"),
    secure: expect.stringMatching(/\[sandbox\].*refused\.test:443/),
  });
  expect(served.filter((path) => path.endsWith("commons-lang3-debian.jar"))).toHaveLength(1);
  expect(existsSync(join(cwd, "target/classes/App.class"))).toBe(true);
});
