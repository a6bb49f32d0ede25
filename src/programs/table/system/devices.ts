// Hardware, disks and file systems.
import type { Command, Family } from "../../spec.js";
import { list, opts, plain, READS, RUNS, reporters, setsBeyond } from "../verbs.js";

const ERASES: Command = {
  effect: ["run", "destructive"], harm: "erases what is on the disk", otherOptions: "harmless", approval: "exact",
};
const PARTITIONS: Command = {
  effect: ["run", "destructive"], harm: "can rewrite the disk's partitions", approval: "exact", operands: ["text"],
  options: { "-l --list": { instead: "read" } },
};

export const DEVICES: Family = {
  ...reporters("lsblk -f, lscpu, lsmem, lsusb, lspci -k, lsmod, modinfo loop, findmnt -t ext4, mountpoint ."),
  blkid: {
    ...plain("read", "-o --output, -s --match-tag, -t --match-token"), style: "gnu",
    options: { "-g --garbage-collect": { effect: "run" }, "-c --cache-file": { value: "write" } },
    examples: { read: ["blkid"] },
  },
  mount: {
    effect: "read", approval: "exact", flags: ["-l --show-labels", "-v --verbose"], values: ["-t --types"],
    options: { "-a --all": { effect: "run" }, "-o --options": { value: "text", effect: "run" } },
    refine: setsBeyond(0),
    examples: { read: ["mount -t ext4"], run: ["mount /dev/sdb1 /mnt", "mount -a"] },
  },
  umount: { ...RUNS, approval: "exact", examples: { run: ["umount /mnt"] } },
  swapon: {
    effect: "run", flags: list("--noheadings, --raw, --bytes"), refine: setsBeyond(0),
    options: { "-s --summary": { instead: "read" }, "--show": { value: "text", attached: true, instead: "read" } },
    examples: { read: ["swapon --show"] },
  },
  "mkfs mkfs.*": { ...ERASES, examples: { "run+destructive": ["mkfs.ext4 /dev/sdb1"] } },
  mkswap: { ...ERASES, examples: { "run+destructive": ["mkswap /dev/sdb1"] } },
  wipefs: {
    effect: "read", operands: ["text"], approval: "exact", flags: ["-f --force", "-J --json"],
    options: { "-a --all": { effect: ["run", "destructive"], harm: "erases the disk's signatures" } },
    examples: { "run+destructive": ["wipefs -a /dev/sdb"] },
  },
  fdisk: { ...PARTITIONS, examples: { read: ["fdisk -l"], "run+destructive": ["fdisk /dev/sdb"] } },
  parted: { ...PARTITIONS, refine: setsBeyond(1), examples: { read: ["parted -l"] } },
  sensors: { ...READS, style: "gnu", options: { "-s --set": { effect: "run" }, "-c --config-file": { value: "read" } },
    examples: { read: ["sensors"] } },
  "nvidia-smi": {
    effect: "read", style: "words", help: ["--help", "-h", "--version"],
    flags: list("-L --list-gpus, -q --query, -x --xml-format, -u --unit"),
    values: list("--query-gpu, --query-compute-apps, --format, -i --id, -d --display, -l --loop"),
    options: { "-f --filename": { value: "write" }, ...opts("-r --gpu-reset, -pm, -pl", { effect: "run" }) },
    subcommands: { topo: READS },
    examples: { read: ["nvidia-smi -L"] },
  },
};
