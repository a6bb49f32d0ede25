// What well-known PowerShell cmdlets are also called, and what they do with their arguments.
import type { Use } from "./programs.js";

export type Cmdlet = {
  /** All of them are spellings of each other. */
  names: readonly string[];
  /** The parameters that unnamed arguments fill, in order. The last one repeats. */
  positions: readonly string[];
  /** The use of its `-Path`. */
  path: Use | "location";
};

const ROWS: [names: string, path: Cmdlet["path"], positions?: string][] = [
  ["Remove-Item rm del erase rd ri rmdir", "remove"],
  ["Copy-Item cp copy cpi", "read", "path destination"],
  ["Move-Item mv move mi", "move", "path destination"],
  ["Rename-Item ren rni", "move", "path newname"],
  ["Get-Content cat gc type", "read"],
  ["Get-ChildItem ls dir gci", "read", "path filter"],
  ["Get-Item gi", "read"],
  ["Test-Path", "read"],
  ["Select-String sls", "read", "pattern path"],
  ["Set-Content", "write", "path value"],
  ["Add-Content ac", "write", "path value"],
  ["Clear-Content clc", "write"],
  ["Out-File", "write", "path encoding"],
  ["Tee-Object tee", "write"],
  ["New-Item ni", "write"],
  ["mkdir md", "write"],
  ["Set-Location cd chdir sl", "location"],
  ["Push-Location pushd", "location"],
  ["Get-Location pwd gl", "text"],
  ["Write-Output echo write", "text"],
  ["Write-Host", "text"],
  ["Select-Object select", "text"],
  ["Sort-Object sort", "text"],
  ["Measure-Object measure", "text"],
  ["Get-Process ps gps", "text"],
  ["Stop-Process kill spps", "text"],
  ["Start-Sleep sleep", "text"],
  ["Invoke-WebRequest iwr", "text", "uri"],
  ["Invoke-RestMethod irm", "text", "uri"],
];

export const CMDLETS: ReadonlyMap<string, Cmdlet> = new Map(
  ROWS.flatMap(([list, path, positions = "path"]) => {
    const cmdlet = { names: list.split(" "), path, positions: positions.split(" ") };
    return cmdlet.names.map((name) => [name.toLowerCase(), cmdlet] as const);
  }),
);

/** The parameters that take a value, which may be abbreviated. `path` stands for the cmdlet's own use. */
export const PARAMETERS: readonly (readonly [name: string, use: Use | "path" | "target"])[] = [
  ...["path", "literalpath", "lp", "pspath", "filepath"].map((name) => [name, "path"] as const),
  ["destination", "target"],
  ["newname", "write"],
  ["name", "guess"],
  ["outfile", "write"],
  ["infile", "read"],
  ["target", "both"],
  ...`value pattern filter include exclude encoding itemtype type totalcount tail head first last depth context erroraction
    ea warningaction wa errorvariable ev outvariable ov delimiter readcount stream width inputobject uri method body headers`
    .split(/\s+/)
    .map((name) => [name, "text"] as const),
];

/** Keywords, and commands that run code or change what a name means. */
export const OPAQUE_COMMANDS = `. invoke-expression iex invoke-command icm invoke-item ii start-process start saps start-job sajb
  set-alias sal new-alias nal set-variable set sv new-variable nv set-item si add-type import-module ipmo new-psdrive
  foreach-object foreach % if for while do switch try trap function filter class using param return throw`;
