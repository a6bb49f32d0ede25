import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { commands } from "../shell/table.js";
import { policyOf } from "../support/policy.js";

const denying = (...patterns) => ({
  "*": "allow",
  bash: { "*": "allow", ...Object.fromEntries(patterns.map((pattern) => [pattern, "deny"])) },
});

// Each option is a list of its names. `wanted` are the rule's, and `others` may stand beside them.
const DENIED = [
  {
    rule: "rm -rf *",
    start: "rm",
    wanted: ["-r -R --recursive", "-f --force"],
    others: ["-v --verbose"],
    operands: ["a", "b"],
    abbreviates: true,
  },
  {
    rule: "git push --force *",
    start: "git push",
    wanted: ["-f --force"],
    others: ["-u --set-upstream", "-q --quiet"],
    operands: ["origin", "main"],
  },
  {
    rule: "git clean -fdx *",
    start: "git clean",
    wanted: ["-f --force", "-d", "-x"],
    others: ["-q --quiet"],
    operands: ["src"],
    abbreviates: true,
  },
  {
    rule: "git commit *--no-verify*",
    start: "git commit",
    wanted: ["-n --no-verify"],
    others: ["-a --all", "-s --signoff"],
    operands: ["a"],
  },
  {
    rule: "git reset --hard *",
    start: "git reset",
    wanted: ["--hard"],
    others: ["-q --quiet"],
    operands: ["HEAD~1"],
    abbreviates: true,
  },
  {
    rule: "git branch -D *",
    start: "git branch",
    wanted: ["-d --delete", "-f --force"],
    others: ["-q --quiet"],
    operands: ["old"],
  },
  {
    rule: "chown -R *",
    start: "chown",
    wanted: ["-R --recursive"],
    others: ["-v --verbose", "-h"],
    operands: ["a", "b"],
    abbreviates: true,
  },
  {
    rule: "docker rm -f *",
    start: "docker container rm",
    wanted: ["-f --force"],
    others: ["-v --volumes"],
    operands: ["web"],
  },
];

/** One way to write the command: its options in any order, name, cluster and abbreviation, among its operands. */
function spellings({ start, wanted, others, operands, abbreviates }) {
  const name = (names) =>
    fc
      .tuple(fc.constantFrom(...names.split(" ")), fc.nat(3))
      .map(([text, cut]) => (abbreviates && text.length > 5 ? text.slice(0, Math.max(5, text.length - cut)) : text));
  return fc
    .subarray(others)
    .chain((extra) => fc.tuple(...[...wanted, ...extra].map(name)))
    .chain((options) => fc.shuffledSubarray(options, { minLength: options.length }))
    .chain((options) =>
      fc.tuple(
        ...options.map((text) =>
          fc.record({ text: fc.constant(text), place: fc.nat(operands.length), joins: fc.boolean() }),
        ),
      ),
    )
    .map((options) => {
      const words = [];
      for (let place = 0; place <= operands.length; place++) {
        for (const { text, joins } of options.filter((option) => option.place === place)) {
          const isCluster = joins && /^-\w+$/.test(words.at(-1) ?? "") && /^-\w$/.test(text);
          words.push(isCluster ? words.pop() + text[1] : text);
        }
        words.push(...operands.slice(place, place + 1));
      }
      return [start, ...words].join(" ");
    });
}

test.each(DENIED)("a deny on $rule holds however its options are written, and needs each of them", (denied) => {
  const { bash } = policyOf(denying(denied.rule));
  const allowing = policyOf({ "*": "ask", bash: { [denied.rule]: "allow" } });
  const property = fc.property(
    spellings(denied),
    spellings({ ...denied, wanted: denied.wanted.slice(1) }),
    (whole, lacking) => {
      expect(bash(whole), whole).toBe("deny");
      expect(bash(lacking), lacking).toBe("allow");
      // An allow gains nothing: it matches what its text matches.
      expect(allowing.bash(whole), whole).toBe(allowing.policy.evaluate("bash", whole).action);
    },
  );
  fc.assert(property, { seed: 14, numRuns: 200 });
});

describe("matching by meaning", () => {
  commands(
    denying("terraform destroy *"),
    {},
    {
      "deny: bash(terraform destroy *)": [
        "terraform apply -destroy",
        "terraform -chdir=a apply --destroy -auto-approve",
      ],
      "allow: bash(*)": ["terraform apply", "terraform plan -destroy"],
    },
  );
  commands(
    denying(
      "curl -X DELETE *",
      "kubectl delete -n prod *",
      "npm publish *",
      "rm -rf /etc",
      "find * -exec rm *",
      "python",
    ),
    {},
    {
      "deny: bash(curl -X DELETE *)": ["curl -s https://example.com -XDELETE", "curl --request DELETE a"],
      "deny: bash(kubectl delete -n prod *)": ["kubectl --namespace=prod delete pod a", "kubectl delete pod a -n prod"],
      "deny: bash(npm publish *)": ["npm --new-option x publish", "npm --a --b x --c y publish"],
      "deny: bash(rm -rf /etc)": ["rm -fr build /etc", "rm -rf /tmp/../etc", "cd / && rm -rf etc"],
      "deny: bash(find * -exec rm *)": ["find . -type f -exec rm -f {} +"],
      "allow: bash(*)": [
        "curl -X GET a",
        "kubectl delete pod prod -n dev",
        "rm -rf /etcetera",
        "python -c 1",
        "npm run publish",
      ],
    },
  );
  commands(
    denying("git push --force *"),
    {},
    {
      "ask: unknown-word bash(git push --force *)": ["git push origin $flags"],
      "deny: bash(git push --force *)": [
        "git-push -f",
        "timeout 5 /usr/bin/git -C a push -uf origin a",
        "git push -f $a",
      ],
      "allow: bash(*)": ['git push origin "$branch"', "git push origin -- $a", "git fetch -f"],
    },
  );
  commands(
    {
      "*": "allow",
      bash: { "git push *": "deny", "git push --force *": "ask", "rm -rf *": "deny", "rm -rf build": "allow" },
    },
    {},
    {
      "deny: bash(git push *)": ["git push origin -f"],
      "allow: bash(rm -rf build)": ["rm -rf build"],
      "deny: bash(rm -rf *)": ["rm -fr build"],
    },
  );
});

describe("absolute spellings", () => {
  commands(
    denying("rm -rf /*", "rm -rf ~/*", "cat *app*", "touch ~/app/src/*"),
    {},
    {
      "allow: bash(*)": ["rm -rf build", "cat a.txt", "touch test/a"],
      "allow: bash(*), harmless": ["cd /tmp/x && rm -fr build"],
      "deny: bash(rm -rf /*)": ["rm -rf /usr", "cd / && rm -r -f ."],
      "deny: bash(rm -rf ~/*)": ["rm -rf ../other"],
      "deny: bash(touch ~/app/src/*)": ["touch src/a", "cd src && touch -c b a"],
    },
  );
  commands(denying("rm -rf ~/*"), { cwd: "/home/u" }, { "deny: bash(rm -rf ~/*)": ["rm -rf Documents"] });
  commands({ "*": "ask", bash: { "rm /home/u/app/src/*": "allow" } }, {}, { "ask: fallback": ["rm src/a"] });
});

describe("an environment prefix", () => {
  commands(
    denying("RAILS_ENV=production *"),
    {},
    {
      "deny: bash(RAILS_ENV=production *)": [
        'A=1 RAILS_ENV="production" B=2 rails db:drop',
        "env RAILS_ENV=production rails db:drop",
        "e=production; RAILS_ENV=$e rails db:drop",
      ],
      "allow: bash(*)": ["RAILS_ENV=test rails db:drop"],
    },
  );
  commands(
    { "*": "ask", bash: { "CI=1 *": "allow" } },
    {},
    { "allow: bash(CI=1 *)": ["CI=1 make"], "ask: fallback": ["make CI=1"] },
  );
});

describe("PowerShell", () => {
  commands(
    denying("Remove-Item -Recurse *", "git push --force *"),
    { platform: "win32", tool: "powershell" },
    {
      "deny: bash(Remove-Item -Recurse *)": ["del a -r", "Remove-Item -Force -Path a -Recurse"],
      "deny: bash(git push --force *)": ["GIT push origin -f"],
      "allow: bash(*)": ["del a"],
    },
  );
});
