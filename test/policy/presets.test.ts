import { describe, expect, test } from "vitest";
import type { PolicySource } from "../../src/index.js";
import { compose } from "../../src/policy/rules/compose.js";
import { environmentOf, policyOf, type World } from "../support/policy.js";

const lines = (text: string): string[] => text.trim().split(/\s*(?:\n|;;)\s*/);
const files = ["/home/u/app/.git/HEAD", "/home/u/app/node_modules/.bin/vitest", "/home/u/app/node_modules/.bin/vercel"];
const extending = (presets: string[], permission?: object, world: World = {}): ReturnType<typeof policyOf> =>
  policyOf(permission, { platform: "darwin", files, ...world, settings: { extends: presets, ...world.settings } });

describe("everyday", () => {
  const { bash, action } = extending(["everyday"], undefined, { tmpDir: "/var/folders/a/T" });

  test.each(
    lines(`git fetch ;; git fetch --all --prune ;; git pull --rebase origin main ;; git ls-remote origin ;; gh pr view 1
      gh api repos/a/b/pulls/1/comments ;; gh pr diff https://github.com/a/b/pull/1 ;; gh -R a/b run list ;; glab mr list
      echo a > src/a.ts ;; cd /tmp && mkdir a ;; echo a > $TMPDIR/a ;; echo a > /private/tmp/a ;; rm -rf /tmp/a`),
  )("allows %s", (command) => expect(bash(command)).toBe("allow"));

  test.each(
    lines(`curl https://example.com ;; git fetch https://example.com/a.git ;; git pull git@example.com:a/b ;; git fetch "$x"
      git fetch --multiple origin https://example.com/a ;; git -c remote.origin.url=https://example.com/a fetch
      git -c url.https://example.com/.insteadOf=https://github.com/ pull ;; git fetch --upload-pack=a origin
      GIT_SSH_COMMAND=a git fetch ;; git fetch origin +main:main ;; git fetch -fp origin main:main ;; git push
      git clone https://example.com/a ;; git remote add a https://example.com/a && git fetch a ;; git fetch ../other
      gh api https://example.com/a ;; gh api --hostname example.com a ;; gh pr view https://example.com/a/b/pull/1
      gh pr view https://github.com.example.com/a/b/pull/1 ;; gh pr list -R example.com/a/b ;; gh repo view example.com/a/b
      GH_HOST=example.com gh pr list ;; GH_REPO=example.com/a/b gh pr list ;; gh pr view "$x" ;; gh repo clone a/b
      https_proxy=http://example.com git fetch ;; https_proxy=http://example.com gh pr list
      gh pr merge 1 ;; gh api a -f b=c ;; gh auth token ;; gh auth status -t ;; glab variable get A
      npm view a ;; npm test ;; rm -rf /tmp ;; rm -rf /tmp/* ;; cat /tmp/../etc/hosts`),
  )("asks about %s", (command) => expect(bash(command)).toBe("ask"));

  test("keeps the starter's denies", () => expect(action("read", ".env")).toBe("deny"));

  test("allows the temporary directory of Windows", () => {
    const windows = extending(["everyday"], undefined, { platform: "win32", files: [] });
    expect(windows.action("write", "C:\\Users\\Kim\\AppData\\Local\\Temp\\a.txt")).toBe("allow");
  });

  const source = (scope: PolicySource["scope"], config: object, trusted?: boolean): PolicySource => ({
    scope,
    trusted,
    text: JSON.stringify(config),
  });
  const settingsOf = (...sources: PolicySource[]): object =>
    compose(sources, { ...environmentOf(), agentDir: "/home/u/.pi/agent" }).settings;
  const everyday = { extends: ["everyday"] };

  test("tells its own sandbox from the user's", () => {
    expect(settingsOf(source("global", everyday))).toMatchObject({
      sandbox: { enabled: "auto" },
      defaultMode: "edits",
    });
    for (const enabled of [true, false]) {
      const own = { sandbox: { enabled }, defaultMode: "plan" };
      expect(settingsOf(source("global", { ...everyday, ...own }))).toMatchObject(own);
      expect(settingsOf(source("global", own), source("project", everyday, true))).toMatchObject(own);
    }
  });

  test.each(["project", "managed"] as const)("gives nothing to a %s file that may only tighten", (scope) => {
    const file = source(scope, { extends: ["everyday", "builds"] });
    expect(settingsOf(file)).toMatchObject({ sandbox: { enabled: false, required: false }, defaultMode: "ask" });
    const { bash: decide } = policyOf(undefined, { sources: [file] });
    for (const command of ["git fetch", "npm test", "touch a", "cat /tmp/a"]) expect(decide(command)).toBe("ask");
  });
});

describe("builds", () => {
  const { bash } = extending(["starter", "builds"]);

  test.each(
    lines(`npm test ;; npm run build:prod ;; CI=1 npm run lint -- --fix ;; npm run test -- src/deploy.test.ts ;; pnpm lint
      pnpm -r build ;; pnpm run test:unit ;; pnpm exec tsc ;; yarn build ;; yarn workspace a test ;; bun test ;; bun run dev
      npx vitest run ;; ./node_modules/.bin/vitest ;; node --test ;; deno task check ;; tsc -b ;; eslint --fix . ;; turbo run build
      pytest -x ;; python3 -m pytest ;; python -m unittest ;; uv run pytest ;; poetry run mypy . ;; .venv/bin/pytest ;; black . ;; tox
      go test ./... ;; go run ./cmd/app list ;; gofmt -w . ;; golangci-lint run ;; cargo build --release ;; cargo clippy ;; cargo fmt
      make ;; make -j4 test V=1 ;; just test ;; task lint ;; mise run test -- -run TestReset ;; timeout 60 make check
      mvn clean install ;; ./gradlew test ;; ./mvnw verify ;; sbt test ;; dotnet test ;; bundle exec rspec ;; rake test
      vendor/bin/phpunit ;; composer run test ;; swift build ;; cmake --build build ;; ctest ;; zig build test ;; bazel test //...
      source .venv/bin/activate && pytest ;; python manage.py test app --keepdb ;; ./gradlew test --tests ReleaseTest
      npm run build:netlify ;; npm run test:update`),
  )("allows %s", (command) => expect(bash(command)).toBe("allow"));

  test.each(
    lines(`npm install ;; npm ci ;; npx cowsay ;; npx jest ;; npx vitest@1 ;; npx -p a vitest ;; npx vercel ;; pnpm dlx vitest ;; bunx jest
      pnpm ;; yarn ;; pnpm add a ;; uvx ruff check ;; uv tool run pytest ;; uv run --with a pytest ;; pipx run black . ;; pip install a
      python -m pip install a ;; go run example.com/a@latest ;; go run example.com/a/b.go ;; go run example.com/a ;; go install a@v1 ;; cargo install a
      deno test https://example.com/a.ts ;; mvn a:b:c ;; mise exec node@22 -- npm test ;; pre-commit try-repo a
      npm run deploy ;; npm run predeploy ;; npm run -- deploy ;; npm run cli -- deploy ;; npm run env ;; npm run "$x" ;; pnpm release
      yarn run publish:docs ;; yarn workspace a deploy ;; bun run db:reset ;; npm run start:prod ;; make test deploy ;; make install
      make -- deploy ;; just ship ;; mise run test -- a ::: deploy ;; nx run-many -t deploy ;; ./gradlew publish ;; mvn deploy
      rake db:drop ;; rails credentials:show ;; go run ./cmd/migrate ;; cargo publish ;; npm publish ;; dotnet nuget push a
      node a.js ;; node -e 1 --test ;; python -c 1 ;; python a.py ;; uv run python a.py ;; pnpm exec curl a.example ;; yarn curl a.example
      bun a.ts ;; make --eval 'a:;b' ;; make CC='a; b' ;; make -f - ;; go test -exec 'curl a.example' ;; cmake -E rm a
      PATH=/tmp make ;; NODE_OPTIONS=--require=a npm test ;; GOFLAGS=-toolexec=a go test ;; /tmp/make ;; sudo make
      npm test --script-shell=/tmp/a ;; npm run build --node-options=--require=a ;; pytest --basetemp=src ;; ssh a.example make ;; npm test && git push
      npm run vercel ;; npm run flyway ;; make restart ;; make backfill ;; make deps ;; npm run update-deps ;; make -pn
      ./gradlew :app:properties ;; python manage.py migrate ;; source a.sh ;; source /tmp/venv/bin/activate`),
  )("asks about %s", (command) => expect(bash(command)).toBe("ask"));

  test.each(["everyday", "starter"])("holds when it is listed before %s", (preset) =>
    expect(extending(["builds", preset]).bash("npm test")).toBe("allow"),
  );

  test("trusts only the project's code", () => {
    const { bash: decide } = extending(["everyday", "builds"]);
    for (const command of [
      "cd /tmp/a && make",
      "make -C /tmp/a",
      "npm --prefix /tmp/a test",
      "go run /tmp/a.go",
      "pytest /tmp/a.py",
    ])
      expect([command, decide(command)]).toEqual([command, "ask"]);
  });

  test("alone, it leaves the starter beneath", () => {
    expect(["make", "ls", "cat .env"].map(extending(["builds"]).bash)).toEqual(["allow", "allow", "deny"]);
  });

  test("the user's own rules win", () => {
    const own = extending(["everyday", "builds"], {
      bash: { "make *": "deny", "@fetch": "ask", "@build go *": "ask" },
    });
    expect(["make", "git fetch", "go test", "npm test"].map(own.bash)).toEqual(["deny", "ask", "ask", "allow"]);
  });
});
