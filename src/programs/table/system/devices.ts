// Hardware, disks and file systems.
import type { Command, Family, Option } from "../../spec.js";
import { ATTACHED, destroys, INPUT, plain, READS, RUNS, reporter, reporters, setsBeyond, taking } from "../common.js";
import { all, list } from "../lists.js";

const ERASES: Command = {
  effect: ["run", "destructive"], harm: "erases what is on the disk", otherOptions: "harmless", approval: "exact",
};
const PARTITIONS: Command = {
  effect: ["run", "destructive"], harm: "can rewrite the disk's partitions", approval: "exact", operands: ["text"],
  options: { "-l --list": { instead: "read" } },
};

const TABLE = "-J,--json -P,--pairs -b,--bytes -n,--noheadings -r,--raw";
const ZFS = taking(READS, "-H -p -r -j -v -L -P -g -i -l -x -y", "-d -o -s -S -t -T");
const inspects = (example: string, flags: string): Command => ({ ...reporter(example, flags), operands: ["read"] });

export const DEVICES: Family = {
  lsblk: reporter("lsblk -f", `${TABLE} -a,--all -A,--noempty -d,--nodeps -D,--discard -f,--fs -i,--ascii -l,--list
    -m,--perms -M,--merge -N,--nvme -O,--output-all -p,--paths -s,--inverse -S,--scsi -t,--topology -T,--tree
    -z,--zoned`,
    "-o,--output -e,--exclude -I,--include -x,--sort -w,--width -Q,--filter"),
  lscpu: reporter("lscpu", "-a,--all -b,--online -B,--bytes -c,--offline -J,--json -x,--hex -y,--physical", "",
    all<Option>("-C --caches, -e --extended, -p --parse", ATTACHED)),
  lsmem: reporter("lsmem", `${TABLE} -a,--all --summary`, "-o,--output"),
  lsusb: reporter("lsusb -t", "-t,--tree -v,--verbose", "-d -s"), lsmod: reporter("lsmod"),
  modinfo: reporter("modinfo loop", "-a -d -l -n,--filename -p,--parameters -0", "-F,--field -k"),
  mountpoint: reporter("mountpoint -q .", "-q,--quiet -d,--fs-devno -x,--devno --nofollow"),
  lspci: reporter("lspci -k", "-b -D -k -m -n -P -t -v -x", "-d -s", {
    ...all<Option>("-i, -p, -F", INPUT), ...all<Option>("-q, -Q", { effect: "remote-read" }),
  }),
  findmnt: {
    ...reporter("findmnt -t ext4", `${TABLE} -A,--all -a,--ascii -c,--canonicalize -D,--df -e,--evaluate -f,--first-only
      -i,--invert -k,--kernel -l,--list -m,--mtab -R,--submounts -s,--fstab -u,--notruncate -U,--uniq -v,--nofsroot
      -x,--verify --real --pseudo --tree --verbose`,
      "-t,--types -o,--output -O,--options -S,--source -T,--target -M,--mountpoint -N,--task",
      { "-F --tab-file": INPUT }),
    style: "gnu",
  },
  blkid: {
    ...taking(READS, "-d,--no-encoding -i,--info -k,--list-filesystems -l,--list-one -p,--probe",
      "-o,--output -s,--match-tag -t,--match-token -L,--label -U,--uuid"),
    style: "gnu",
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
  "mkfs mkfs.*": { ...ERASES, examples: { "run+destructive": ["mkfs -t ext4 /dev/sdb1", "mkfs.ext4 /dev/sdb1"] } },
  mkswap: { ...ERASES, examples: { "run+destructive": ["mkswap /dev/sdb1"] } },
  wipefs: {
    effect: "read", operands: ["text"], approval: "exact", flags: ["-f --force", "-J --json"],
    options: { "-a --all": { effect: ["run", "destructive"], harm: "erases the disk's signatures" } },
    examples: { "run+destructive": ["wipefs -a /dev/sdb"] },
  },
  fdisk: { ...PARTITIONS, examples: { read: ["fdisk -l"], "run+destructive": ["fdisk /dev/sdb"] } },
  sfdisk: { ...PARTITIONS, options: all<Option>("-l --list, -d --dump, -J --json", { instead: "read" }),
    examples: { read: ["sfdisk -d /dev/sda"] } },
  parted: {
    ...PARTITIONS, flags: list("-s --script, -m --machine, -j --json"),
    refine: ({ operands: [, ...script] }) => {
      if (/^(unit \w+ )?p(rint)?( (free|all|devices))?$/.test(script.join(" "))) return { instead: "read" };
      return script.length > 0 ? { effect: "run" } : undefined;
    },
    examples: { read: ["parted -l", "parted /dev/sda unit s print"],
      "run+destructive": ["parted /dev/sda print rm 1"] },
  },
  losetup: {
    effect: "read", operands: ["text"], refine: setsBeyond(0), values: ["-O --output", "-j --associated"],
    flags: list("-a --all, -l --list, -f --find, -J --json, -n --noheadings, --raw, --show"),
    options: all<Option>("-d --detach, -D --detach-all", { effect: "run" }),
    examples: { read: ["losetup -a"], run: ["losetup -f a.img", "losetup -D"] },
  },
  lshw: {
    effect: "read", style: "words", values: ["-C -c -class"],
    flags: list("-short, -businfo, -json, -xml, -html, -sanitize, -numeric, -quiet"),
    examples: { read: ["lshw -short"] },
  },
  dmidecode: {
    effect: "read", flags: ["-q --quiet", "-u --dump"], values: list("-t --type, -s --string, -H --handle"),
    options: { "--dump-bin": { value: "write" } }, examples: { read: ["dmidecode -t memory"] },
  },
  smartctl: {
    effect: "read", operands: ["text"], values: ["-d --device"],
    flags: list("-a --all, -x --xall, -i --info, -H --health, -A --attributes, -c --capabilities, -j --json, --scan"),
    options: {
      "-l --log": { value: (log) => (/^x?(error|selftest)$/.test(log) ? undefined : { effect: "unknown" }) },
      ...all<Option>("-t --test, -s --smart --set", { value: "text", effect: "run" }),
    },
    examples: { read: ["smartctl -H /dev/sda"], run: ["smartctl -t short /dev/sda"] },
  },
  ...reporters("lvs -a, vgs, pvs, lvdisplay, vgdisplay, pvdisplay", {
    effect: "read", operands: ["text"], flags: list("-a --all, -v --verbose, -m --maps, --noheadings, --segments"),
    values: list("-o --options, -O --sort, -S --select, --units, --separator, --reportformat"),
  }),
  zfs: {
    subcommands: {
      ...all("list, get, version, holds, diff, userspace", ZFS),
      ...all("create, snapshot, set, mount, clone", plain("run")),
      ...all("destroy, rollback", destroys("deletes datasets or their newer contents")),
    },
    examples: { read: ["zfs list -t snapshot"], "run+destructive": ["zfs destroy -r tank/a"] },
  },
  zpool: {
    subcommands: {
      ...all("list, get, history, version", ZFS), destroy: destroys("deletes the pool"),
      ...all("status, iostat", taking(READS, "-D -e -g -H -i -j -l -L -p -P -q -s -t -v -x -y", "-T",
        { "-c": { value: "text", effect: "run" } })),
    },
    examples: { read: ["zpool status -v"], run: ["zpool status -c smart"] },
  },
  btrfs: {
    subcommands: {
      "filesystem fi": { subcommands: all("df, du, show, usage",
        taking(READS, "-b,--raw -h,--human-readable -H -g -m -s -T")) },
      "subvolume sub": { subcommands: { ...all("list, show, get-default", taking(READS, "-a -o -p -q -r -s -t -u")),
        delete: destroys("deletes a subvolume") } },
    },
    examples: { read: ["btrfs fi df /"] },
  },
  lsattr: inspects("lsattr a.txt", "-a -d -l -p -R -v"), getcap: inspects("getcap a.txt", "-n -r -v"),
  getfacl: inspects("getfacl a.txt", `-a,--access -c,--omit-header -d,--default -e -E -n,--numeric -p,--absolute-names
    -R,--recursive -s,--skip-base -t,--tabular`),
  namei: inspects("namei -l a.txt", "-l,--long -m,--modes -n,--nosymlinks -o,--owners -v,--vertical -x,--mountpoints"),
  sensors: {
    ...reporter("sensors", "-A,--no-adapter -f,--fahrenheit -j -u", "",
      { "-s --set": { effect: "run" }, "-c --config-file": INPUT }),
    style: "gnu",
  },
  "nvidia-smi": {
    effect: "read", style: "words", help: ["--help", "-h", "--version"],
    flags: list("-L --list-gpus, -q --query, -x --xml-format, -u --unit"),
    values: list("--query-gpu, --query-compute-apps, --format, -i --id, -d --display, -l --loop"),
    options: { "-f --filename": { value: "write" }, ...all<Option>("-r --gpu-reset, -pm, -pl", { effect: "run" }) },
    subcommands: {
      topo: taking(READS, "-m,--matrix -mp"),
      ...all("dmon, pmon", taking(READS, "", "-c,--count -d,--delay -i,--id -s,--select -o",
        { "-f --filename": { value: "write" } })),
    },
    examples: { read: ["nvidia-smi -L"] },
  },
};
