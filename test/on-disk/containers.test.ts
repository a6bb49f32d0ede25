import { describe, expect, test } from "vitest";
import { onDisk } from "../support/on-disk.js";
import { writing } from "../support/writing.js";

const project = onDisk();

const GIT = "https://example.com/a.git";
const SERVICE = "services:\n  web:\n    image: nginx\n";

describe("Compose", () => {
  test.each([
    ["a list", { "compose.yaml": `include:\n  - ${GIT}\n` }],
    ["an unindented list, with a BOM and CRLF", { "docker-compose.yml": "\ufeffinclude:\r\n\r\n- oci://a/b # x\r\n" }],
    ["a flow list with a quoted key", { "compose.yml": `"include": [a.yml, 'git@example.com:a/b.git']\n` }],
    ["JSON", { "compose.yaml": `{"include":[{"path":"${GIT}"}]}` }],
    ["a block scalar", { "compose.yaml": `include:\n  - >-\n    ${GIT}\n` }],
    ["a variable", { "compose.yaml": "include:\n  - path: ${BASE}\n" }],
    ["an alias", { "compose.yaml": `x-a: &a ${GIT}\ninclude: [*a]\n` }],
    ["extends", { "compose.override.yaml": `${SERVICE}    extends:\n      file: ${GIT}\n      service: a\n` }],
    ["an included file", { "compose.yaml": "include: [my db/a.yml]", "my db/a.yml": `include: [${GIT}]` }],
    [".env", { ".env": `export COMPOSE_FILE="${GIT}"\n`, "compose.yaml": SERVICE }],
    ["a file that .env names", { ".env": "COMPOSE_FILE=a.yml:b.yml\n", "b.yml": `include: [${GIT}]` }],
  ])("fetches through %s", (_, files) => {
    const { effects } = project(writing(files));
    expect(effects("docker compose ps")).toBe("run");
    expect(effects("docker-compose config")).toBe("run");
    expect(effects("docker compose version")).toBe("read");
  });

  test("only the files that the line loads count", () => {
    const { effects } = project(writing({ "compose.yaml": SERVICE, "compose.ci.yaml": `include: [${GIT}]` }));
    expect(effects("docker compose logs -f")).toBe("read");
    expect(effects("docker compose -f compose.ci.yaml logs -f")).toBe("run");
  });

  test("an ordinary project is read", () => {
    const { effects } = project(
      writing({
        "compose.yaml": `include:\n  - db.yaml\n#  - ${GIT}\n${SERVICE}    extends:\n      service: src
    build: ${GIT}\n    environment:\n      - URL=\${URL}\n    develop:\n      watch:\n        - include: "**/*.js"\n`,
        "db.yaml": "include: [compose.yaml]",
      }),
    );
    expect(effects("docker compose ps -a")).toBe("read");
    expect(effects("docker compose --dry-run up")).toBe("remote-read");
  });

  test("a provider counts for a dry run", () => {
    const { effects } = project(writing({ "compose.yaml": "services:\n  a:\n    provider:\n      type: ./a.sh\n" }));
    expect(effects("docker compose --dry-run up")).toBe("remote-read+run");
    expect(effects("docker compose ps")).toBe("read");
  });
});

describe("Kustomize", () => {
  const overlay = { "prod/kustomization.yaml": "resources:\n- ../base\ntransformers: [t.yaml]\n" };

  test.each([
    ["resources", "base/kustomization.yml", "resources:\n  - github.com/a/b//c?ref=v1\n"],
    ["components", "base/Kustomization", `components: ["${GIT}"]`],
    ["a patch", "base/kustomization.yaml", "patches:\n- path: https://example.com/a.yaml\n"],
    ["a generator", "base/kustomization.yaml", "configMapGenerator:\n- files:\n  - a=https://example.com/a\n"],
    ["a transformer", "prod/t.yaml", "kind: PatchTransformer\npath: https://example.com/a.yaml\n"],
  ])("fetches through %s", (_, name, text) => {
    const { effects } = project(writing({ ...overlay, [name]: text }));
    expect(effects("kustomize build prod")).toBe("run");
    expect(effects("cd prod && kubectl kustomize")).toContain("run");
    expect(effects("kubectl diff -k prod")).toBe("remote-read+run");
    expect(effects("kubectl get pods")).toBe("remote-read");
  });

  test("an ordinary overlay is read", () => {
    const base = `resources: [app.yaml]\nconfigMapGenerator:\n- files: [a.txt]\n  literals:\n  - URL=https://example.com
patches:\n- patch: |-\n    - op: add\n      path: /a\n      value: https://example.com
- patch: |-\n    spec:\n      containers:\n      - env:
        - name: A\n          value: https://example.com/$(B)\n`;
    const { effects } = project(writing({ ...overlay, "base/kustomization.yaml": base, "base/app.yaml": "a: $(B)" }));
    expect(effects("kustomize build prod")).toBe("read");
  });
});

test.each([
  ["chart/values.schema.json", '{ "$ref": "https://example.com/a.json" }', "run"],
  ["chart/charts/db/values.schema.json", '{ "$ref": "https://example.com/a.json" }', "run"],
  ["chart/values.schema.json", '{ "$schema": "https://json-schema.org/draft-07/schema#", "$ref": "#/a" }', "read"],
])("helm template, where %s is %s", (name, text, expected) => {
  const { effects } = project(writing({ [name]: text }));
  expect(effects("helm template web chart")).toBe(expected);
  expect(effects("helm show values chart")).toBe("read");
});
