// Programs that look into compiled files: GNU's binutils, and LLVM's and Apple's of the same names.
import type { Command, Family, Option } from "../spec.js";
import { showsNoText, showsTextWith } from "../walks/copies.js";
import { ATTACHED, INPUT } from "./common.js";
import { reader } from "./coreutils/reading.js";
import { all, letters, spaced } from "./lists.js";

const inspector = (example: string, row: Command): Command => reader(example, { responseFiles: true, ...row });

const attached = (names: string): Record<string, Option> => all<Option>(names, ATTACHED);
const PLUGIN: Command["options"] = { "--plugin": { value: "read", effect: "run" } };

export const BINARIES: Family = {
  strings: inspector("strings -a -n 8 a.txt", {
    flags: spaced("-NUM -a,--all -d,--data -f,--print-file-name -w,--include-all-whitespace -o -v -V"),
    values: spaced("-n,--bytes -t,--radix -e,--encoding -U,--unicode -s,--output-separator -arch"),
    examples: { unknown: ["strings @a.txt"] },
  }),
  nm: inspector("nm -gC a.txt", {
    walks: showsNoText,
    flags: [...letters("BCjmosUVx"), ...spaced(`
      -a,--debug-syms -A,--print-file-name -D,--dynamic -g,--extern-only -l,--line-numbers -n,-v,--numeric-sort
      -p,--no-sort -P,--portability -r,--reverse-sort -S,--print-size -u,--undefined-only -W,--no-weak --defined-only
      --just-symbols --no-demangle --print-armap --quiet --size-sort --special-syms --synthetic
      --with-symbol-versions --without-symbol-versions`)],
    values: spaced("-f,--format -t,--radix --target -arch"), options: { ...PLUGIN, ...attached("--demangle") },
  }),
  size: inspector("size -A a.txt", {
    walks: showsNoText, flags: [...letters("ABGdlmoxV"), "-t --totals", "--common"],
    values: spaced("--format --radix --target -arch"),
  }),
  readelf: inspector("readelf -hdW a.txt", {
    walks: showsTextWith("-x", "-p", "-R", "-w"),
    flags: spaced(`
      -a,--all -h,--file-header -l,--program-headers,--segments -S,--section-headers,--sections -g,--section-groups
      -t,--section-details -e,--headers -s,--syms,--symbols --dyn-syms -n,--notes -r,--relocs -u,--unwind -d,--dynamic
      -V,--version-info -A,--arch-specific -c,--archive-index -D,--use-dynamic -z,--decompress -I,--histogram -W,--wide
      -T,--silent-truncation -C --no-demangle -v,--version`),
    values: spaced("-x,--hex-dump -p,--string-dump -R,--relocated-dump --dwarf-depth --dwarf-start"),
    options: attached("-w --debug-dump, --demangle"),
  }),
  objdump: inspector("objdump -dC --no-show-raw-insn a.txt", {
    walks: showsTextWith("-d", "-D", "--disassemble", "-S", "-s", "-g", "-W"),
    flags: spaced(`
      -a,--archive-headers -f,--file-headers -p,--private-headers -h,--section-headers,--headers -x,--all-headers -d
      -D,--disassemble-all -S,--source -s,--full-contents -g,--debugging -t,--syms -T,--dynamic-syms -r,--reloc
      -R,--dynamic-reloc -i,--info -l,--line-numbers -F,--file-offsets -C -w,--wide -z,--disassemble-zeroes -EB -EL
      -v -V --no-addresses --prefix-addresses --show-raw-insn --no-show-raw-insn --special-syms --inlines --macho`),
    values: spaced(`
      -j,--section -M,--disassembler-options -m,--architecture -b,--target --start-address --stop-address --adjust-vma
      --insn-width --endian --disassembler-color --prefix --private`),
    options: { ...PLUGIN, ...attached("--disassemble, --demangle, -W --dwarf, --visualize-jumps") },
  }),
  otool: inspector("otool -L a.txt", {
    style: "clusters", walks: showsTextWith("-t", "-d", "-o", "-s", "-x"), flags: letters("adDfhIlLorstvVxX"),
    values: ["-arch", "-p"],
  }),
  "c++filt": inspector("c++filt -n _Z1fv", {
    operands: ["text"],
    flags: spaced("-_,--strip-underscore -n,--no-strip-underscore -p,--no-params -t,--types -i,--no-verbose"),
    values: ["-s --format"], examples: { unknown: ["c++filt @a.txt"] },
  }),
  addr2line: inspector("addr2line -fCe a.txt 0", {
    operands: ["text"], walks: showsNoText,
    flags: spaced("-a,--addresses -f,--functions -i,--inlines -p,--pretty-print -s,--basenames -C"),
    values: spaced("-b,--target -j,--section"), options: { "-e --exe": INPUT, ...attached("--demangle") },
  }),
};
