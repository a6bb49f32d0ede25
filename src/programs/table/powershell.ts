// PowerShell's cmdlets, with their aliases.
import { type Command, each, type Family, type Option, type Use } from "../spec.js";

/** `path` is what it does to its `-Path`. */
const cmdlet = (path: Use, positions: readonly string[] = ["-Path"]): Command => ({
  style: "powershell",
  positions,
  options: {
    "-Recurse": { sameAs: ["--recursive"] },
    "-Force": { sameAs: ["--force"] },
    "-rf -fr": { sameAs: ["--recursive", "--force"] },
    "-Path -LiteralPath -LP -PSPath -FilePath": { value: path },
    "-Destination": { value: "destination" },
    "-NewName": { value: "write" },
    "-Name": { value: "guess" },
    "-OutFile": { value: "write" },
    "-InFile": { value: "read" },
    "-Target": { value: "both" },
    ...each<Option>([
      "-Value", "-Pattern", "-Filter", "-Include", "-Exclude", "-Encoding", "-ItemType -Type", "-TotalCount", "-Tail", "-Head",
      "-First", "-Last", "-Depth", "-Context", "-ErrorAction -ea", "-WarningAction -wa", "-ErrorVariable -ev",
      "-OutVariable -ov", "-Delimiter", "-ReadCount", "-Stream", "-Width", "-InputObject", "-Uri", "-Method", "-Body", "-Headers",
    ], { value: "text" }),
  },
});

export const CMDLETS: Family = {
  "Remove-Item rm del erase rd ri rmdir": { ...cmdlet("remove"), sameAs: "rm", approval: "exact" },
  "Copy-Item cp copy cpi": cmdlet("read", ["-Path", "-Destination"]),
  "Move-Item mv move mi": cmdlet("move", ["-Path", "-Destination"]),
  "Rename-Item ren rni": cmdlet("move", ["-Path", "-NewName"]),
  "Get-ChildItem ls dir gci": cmdlet("read", ["-Path", "-Filter"]),
  ...each(["Get-Content cat gc type", "Get-Item gi", "Test-Path"], cmdlet("read")),
  "Select-String sls": cmdlet("read", ["-Pattern", "-Path"]),
  ...each(["Set-Content", "Add-Content ac"], cmdlet("write", ["-Path", "-Value"])),
  "Out-File": cmdlet("write", ["-Path", "-Encoding"]),
  ...each(["Clear-Content clc", "Tee-Object tee", "New-Item ni", "mkdir md"], cmdlet("write")),
  ...each(["Set-Location cd chdir sl", "Push-Location pushd"], cmdlet("directory")),
  ...each([
    "Get-Location pwd gl", "Write-Output echo write", "Write-Host", "Select-Object select", "Sort-Object sort",
    "Measure-Object measure", "Get-Process ps gps", "Start-Sleep sleep",
  ], cmdlet("text")),
  "Stop-Process kill spps": { ...cmdlet("text"), approval: "exact" },
  ...each(["Invoke-WebRequest iwr", "Invoke-RestMethod irm"], cmdlet("text", ["-Uri"])),
};
