// PowerShell's cmdlets that change disks, partitions and volumes.
import type { Command, Family, Given, Meaning } from "../../spec.js";
import { spaced } from "../lists.js";

const DISK: Command = {
  effect: "run", style: "powershell", operands: ["text"], otherOptions: "harmless", approval: "exact",
  flags: spaced("-Force -Full -RemoveData -RemoveOEM -PassThru -Confirm -WhatIf -AsJob -UseMaximumSize -AssignDriveLetter"),
  values: spaced(`-DriveLetter -Number -DiskNumber -PartitionNumber -FriendlyName -UniqueId -Path -InputObject -FileSystem
    -FileSystemLabel -NewFileSystemLabel -PartitionStyle -Size -ErrorAction`),
};

/** `-WhatIf:$false` has a value, and does it after all. */
const unlessTried = (harm: string) => ({ has, values }: Given): Meaning =>
  has("-WhatIf") && values("-WhatIf").length === 0 ? { instead: "read" } : { effect: "destructive", harm };

const HARMS: Readonly<Record<string, string>> = {
  "Format-Volume": "erases a volume",
  "Clear-Disk": "erases a disk",
  "Initialize-Disk": "writes a new partition table",
  "Remove-Partition": "deletes a partition",
  "Resize-Partition": "rewrites a partition's bounds",
  "Remove-VirtualDisk": "deletes a virtual disk",
  "Remove-StoragePool": "deletes a storage pool",
  "Remove-PhysicalDisk": "takes a disk out of its pool",
  "Reset-PhysicalDisk": "erases a disk's pool data",
  "Clear-RecycleBin": "empties the recycle bin",
};

export const DISK_CMDLETS: Family = Object.fromEntries([
  ...Object.entries(HARMS).map(([name, harm]) =>
    [name, { ...DISK, refine: unlessTried(harm), examples: { "run+destructive": [`${name} -Confirm`], read: [`${name} -WhatIf`] } }]),
  ...spaced("New-Partition New-Volume Set-Disk Set-Partition Set-Volume Repair-Volume Optimize-Volume Mount-DiskImage Dismount-DiskImage")
    .map((name) => [name, { ...DISK, examples: { run: [`${name} -Confirm`] } }]),
]);
