// Text that a pipeline spells out, and hands to a program that acts on its input. The expectations are model-labelled.
import { expect, test } from "vitest";
import { policyOf } from "../support/policy.js";

const careful = policyOf({
  "*": "allow",
  path: { "*.env": "deny" },
  bash: { "*": "allow", "@destructive": "ask", "git push *": "deny", "rm -rf *": "deny" },
});

test.each([
  ["ask", "echo 'DROP TABLE users;' | psql app"],
  ["ask", "echo drop database app | mysql -uroot"],
  ["ask", "printf 'select 1;\\ntruncate %s;\\n' users | psql"],
  ["ask", "printf '%s;\\n' 'select 1' 'drop table t' | sqlite3 a.db"],
  ["ask", "cat <<E | sqlite3 a.db\nDELETE FROM users;\nE"],
  ["ask", "{ echo 'begin;'; echo 'drop table t;'; } | psql"],
  ["ask", "echo 'drop table t' | tee a.sql | docker exec -i db psql"],
  ["ask", "echo 'drop table t' | ssh host psql"],
  ["ask", "echo -e 'ping\\nFLUSHALL' | redis-cli"],
  ["ask", "echo ls | bash"],
  ["deny", "echo 'git push' | bash"],
  ["deny", "echo 'git push' | sudo fish"],
  ["deny", "echo 'git push' | ssh host"],
  ["deny", "echo rm -rf a | ssh host"],
  ["deny", "echo -n rm --recursive -f a | bash"],
  ["deny", "printf '%b' 'ls\\ngit push' | ssh host"],
  ["ask", "echo git reset --hard | ssh host"],
  ["ask", "printf '%b' 'git \\x70ush' | ssh host"],
  ["ask", "printf 'git \\160ush' | ssh host"],
  ["ask", "echo -e '\\u0067it push' | ssh host"],
  ["deny", "printf 'git push \\x61' | ssh host"],
  ["ask", "printf 'drop table t; select \"\\101\"' | sqlite3 a.db"],
  ["deny", "cat <<E | sh\ncat .env\nE"],
  ["deny", "echo '.shell git push' | sqlite3"],
  ["deny", "printf '*** Begin Patch\\n*** Delete File: .env\\n*** End Patch\\n' | apply_patch"],
  ["allow", "echo 'select 1' | psql"],
  ["allow", "printf '%s' 'ls\\ngit push' | ssh host"],
  ["allow", "echo 'drop table t' | grep drop"],
  ["allow", "echo 'drop table t' | psql -c 'select 1'"],
  ["allow", "echo 'drop table t' | psql < a.txt"],
  ["allow", "echo 'drop table t'; psql"],
  ["allow", "echo 'git push' | ssh host 'cat > notes'"],
])("%s: %s", (action, command) => expect(careful.bash(command)).toBe(action));

test("a printf too long to work out is not taken for its start alone", () => {
  const sending = (count) => careful.bash(`printf '%s #${"x".repeat(1000)}\\n' ${"ls ".repeat(count)}| ssh host`);
  expect([sending(10), sending(200)]).toEqual(["allow", "ask"]);
});

test.each(["echo 'select 1' | sqlite3 a.db", "echo 'select 1' | psql", "echo ping | redis-cli"])(
  "a pipe may bring other text too, so `%s` is no read",
  (command) => {
    const reading = policyOf({ "*": "allow", bash: { "*": "ask", "@read": "allow", "@remote-read": "allow" } });
    expect(reading.bash(command)).toBe("ask");
  },
);
