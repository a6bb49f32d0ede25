import { expect, test } from "vitest";
import { readClientScript } from "../../src/programs/languages/sql-clients.js";

test.each([
  ["sqlite", "select 'drop table t; --' from t /* ; delete */", ""],
  ["sqlite", "select json_extract(a, '$.b[0]') from t", ""],
  ["sqlite", ".mode csv\nselect 1;\n.schema t", ""],
  ["sqlite", "select 1; delete from t where a = 1", "write"],
  ["sqlite", "delete from t", "write+destructive"],
  ["sqlite", "pragma main.table_info(t); pragma journal_mode", ""],
  ["sqlite", "pragma journal_mode(wal)", "write+unknown"],
  ["sqlite", "select writefile('a', 'b')", "unknown"],
  ["sqlite", "select \"writefile\"('a', 'b')", "unknown"],
  ["sqlite", "select 1 as [']; drop table t; --']", "unknown"],
  ["sqlite", ".load x", "unknown"],
  ["postgres", "with d as (delete from t returning *) select * from d", "remote-write"],
  ["postgres", "select * into u from t", "remote-write"],
  ["postgres", "explain delete from t", ""],
  ["postgres", "explain (analyze, buffers) delete from t", "remote-write"],
  ["postgres", "select app.count(1)", "unknown"],
  ["postgres", "select $$'$$; drop table t; --'", "unknown"],
  ["postgres", "select E'\\''; drop table t; --'", "unknown"],
  ["postgres", "select 'drop table t' \\gexec", "unknown"],
  ["postgres", "\\d+ t", ""],
  ["postgres", "\\echo `id`", "unknown"],
  ["postgres", "select * from pg_shadow", "secret"],
  ["mysql", "select 1 /*! into outfile 'a' */", "unknown"],
  ["mysql", "select 1--1; drop table t", "unknown"],
  ["postgres", "drop table \0", "remote-write+destructive+unknown"],
  ["postgres", "insert into t values ('\0'); truncate u", "remote-write+destructive+unknown"],
  ["sqlite", "drop table [a b]", "write+destructive+unknown"],
  ["postgres", "delete from t where id = \0", "unknown"],
  ["postgres", "select 1 /* open", "unknown"],
  ["postgres", "select 1 /*/", "unknown"],
  ["postgres", "select 1 /**/ /***/", ""],
  ["postgres", "select 1 /* a /* b */ '*/; drop table t; --'", "unknown"],
  ["postgres", "select 1 /* open; drop table t", "remote-write+destructive+unknown"],
  ["mysql", "select 'a\\''; drop table t", "remote-write+destructive+unknown"],
  ["mysql", "select 1\r\n\r\n  system id", "unknown"],
  ["mysql", "show create table `t`\\G", ""],
  ["duckdb", "select * from read_text('.e' || 'nv')", "unknown"],
])("%s: %s", (dialect, sql, effects) => {
  expect([readClientScript(sql, dialect).effect].flat().join("+")).toBe(effects);
});

// Reading any of these in quadratic time would take minutes.
test.each(["/* ", "'' ", "''", '""', "`a", "$a$ ", "--\n", "\n", " \r", '"a" '])(
  "reads a long text of %j to its end",
  (piece) => {
    for (const dialect of ["sqlite", "mysql"] as const) {
      const { effect } = readClientScript(`explain ${piece.repeat(100_000)}; drop table t; '`, dialect);
      expect(effect).toEqual(expect.arrayContaining(["destructive", "unknown"]));
    }
  },
);

test("finds the files and scripts that a query names", () => {
  expect(readClientScript("select * from read_csv('a.env')", "duckdb").files).toEqual([
    { name: "a.env", use: "maybe-read" },
  ]);
  expect(readClientScript(".once out.csv", "sqlite").files).toEqual([{ name: "out.csv", use: "write" }]);
  expect(readClientScript(".shell rm a", "sqlite").scripts).toEqual(["rm a"]);
});
