// PowerShell's cmdlets, with their aliases.

import { UNKNOWN } from "../../basics/unknown.js";
import { type Command, each, type Family, type Meaning, type Option, type Use } from "../spec.js";
import { childItemWalk, pipedOrNamed } from "../walks/cmdlets.js";
import { showsNoText } from "../walks/copies.js";
import { ANY_TEXT } from "./common.js";

const list = (text: string): string[] => text.split(/\s+/).filter(Boolean).map((names) => names.replaceAll("|", " "));

/** A value that may be a script block, whose commands are checked apart. */
const PROPERTY: Option = ANY_TEXT;

/** `flags` and `values` are lists with spaces between, in which `|` joins the names of one parameter. */
function cmdlet(effect: Command["effect"], positions: string, flags = "", values = "",
  options: Command["options"] = {}): Command {
  return {
    effect, style: "powershell", positions: list(positions),
    flags: list(flags),
    options: {
      ...options,
      // The name of a parameter in place of a value is an error, and any other word is the value.
      ...each<Option>(list(values), ANY_TEXT),
      ...each<Option>(list("-Verbose|-vb -Debug|-db"), {}),
      ...each<Option>(list("-ErrorAction|-ea -WarningAction|-wa -InformationAction -ProgressAction -ErrorVariable|-ev"),
        { value: "text" }),
      ...each<Option>(list("-OutVariable|-ov -WarningVariable|-wv -PipelineVariable|-pv -OutBuffer"),
        { value: "text" }),
    },
  };
}

/** Of the drives that are not on the disk, these hold the environment and the shell's variables. */
const listsSecrets: Command["refine"] = ({ values }) =>
  values("-Path").some((path) => /(^|[,\\])(env|environment|variable):/i.test(path)) ? { effect: "secret" } : undefined;

/** `path` is what it does to its `-Path`. */
function onFiles(path: Use, positions = "-Path", flags = "", values = "", options: Command["options"] = {}): Command {
  const reads = path === "read" || path === "directory";
  const row = cmdlet(reads ? "read" : "write", positions, flags,
    `-Filter -Include -Exclude -Encoding -Stream ${values}`, {
    "-Recurse -r": { sameAs: ["--recursive"] },
    "-Force": { sameAs: ["--force"] },
    "-Path -LiteralPath -LP -PSPath -FilePath": { value: path },
    ...each<Option>(["-PassThru", "-Confirm", "-WhatIf"], {}),
    ...options,
  });
  return reads ? { ...row, refine: listsSecrets } : row;
}

const showsFiles = (positions: string, flags: string, values: string): Command =>
  ({ ...onFiles("read", positions, flags, values), walks: pipedOrNamed("read", false) });

const showsFacts = (positions: string, flags: string, values: string): Command =>
  ({ ...onFiles("read", positions, flags, values), walks: showsNoText });

/** It works on the objects that are piped to it. */
const filter = (flags = "", values = "", properties = ""): Command =>
  cmdlet("read", "-Property", flags, `-InputObject ${values}`, each(list(`-Property ${properties}`), PROPERTY));

const query = (flags = "", values = ""): Command => cmdlet("read", "-Name", flags, `-Name ${values}`);

/** PowerShell refuses it an operand. */
const alone = (row: Command): Command => ({ ...row, positions: [] });

const TREE: Option["changes"] = { uses: { "-Path": "remove-tree" } };
const DESTINATION: Command["options"] = { "-Destination": { value: "destination" } };
const NEW_ITEM = onFiles("write", "-Path", "", "-ItemType|-Type", {
  "-Name": { value: "guess" }, "-Target": { value: "both" }, "-Value": { value: "text" },
});
const COMPARISONS = ["EQ", "NE", "GT", "GE", "LT", "LE", "Like", "NotLike", "Match", "NotMatch", "Contains",
  "NotContains", "In", "NotIn"]
  .map((name) => `-${name} -C${name}`).join(" ");

const byMethod = (method: string): Meaning | undefined =>
  (/^(get|head|options)$/i.test(method) ? undefined : { instead: "remote-write" });

const REQUEST = cmdlet(
  "remote-read", "-Uri",
    "-UseBasicParsing -SkipCertificateCheck -SkipHttpErrorCheck -PassThru -DisableKeepAlive -NoProxy",
  "-ContentType -UserAgent -TimeoutSec -MaximumRedirection -MaximumRetryCount -RetryIntervalSec",
  {
    "-Uri": { value: "url" },
    "-Method -CustomMethod": { value: byMethod },
    "-Headers": { value: (text) => (text.includes(UNKNOWN) ? { effect: "unknown" } : undefined) },
    "-OutFile": { value: "write" },
    "-InFile": { value: "read", instead: "remote-write" },
    ...each<Option>(["-Body", "-Form"], { value: "text", instead: "remote-write" }),
  },
);

const ROWS: Family = {
  "Remove-Item rm del erase rd ri rmdir": {
    ...onFiles("remove", "-Path", "", "", {
      "-Recurse -r": { sameAs: ["--recursive"], changes: TREE },
      "-rf -fr": { sameAs: ["--recursive", "--force"], changes: TREE },
    }),
    sameAs: "rm",
    // Without `-Recurse` it offers to remove what a directory holds.
    walks: pipedOrNamed("change", true),
    approval: "exact",
    examples: { write: ["Remove-Item a.txt", "del -Recurse -Force src"] },
  },
  "Copy-Item cp copy cpi": { ...onFiles("read", "-Path -Destination", "-Container", "", DESTINATION), effect: "write",
    walks: pipedOrNamed("read", "-Recurse"), copiesContents: ({ has }) => !has("-Recurse"), writesOnlyNamed: true },
  "Move-Item mv move mi": { ...onFiles("move", "-Path -Destination", "", "", DESTINATION), walks: pipedOrNamed("move", true) },
  "Compress-Archive": {
    ...onFiles("read", "-Path -DestinationPath", "-Update", "-CompressionLevel", { "-DestinationPath": { value: "destination" } }),
    effect: "write", walks: pipedOrNamed("read", true),
  },
  "Rename-Item ren rni": onFiles("move", "-Path -NewName", "", "", { "-NewName": { value: "write" } }),
  ...each(["Set-Content", "Add-Content ac"], onFiles("write", "-Path -Value", "-NoNewline -AsByteStream", "-Value")),
  "Out-File": onFiles("write", "-Path -Encoding", "-Append -NoClobber -NoNewline", "-Width -InputObject"),
  "Export-Csv epcsv": onFiles("write", "-Path", "-Append -NoClobber -NoTypeInformation", "-Delimiter -InputObject"),
  ...each(["Clear-Content clc", "Tee-Object tee"], onFiles("write", "-Path", "-Append", "-InputObject")),
  ...each(["New-Item ni", "mkdir md"], NEW_ITEM),
  ...each(["Set-Location cd chdir sl", "Push-Location pushd"], onFiles("directory")),

  "Get-ChildItem ls dir gci": {
    ...onFiles("read", "-Path -Filter", "-Name -File|-af -Directory|-ad -Hidden|-ah -ReadOnly -System -FollowSymlink",
      "-Depth -Attributes"),
    walks: childItemWalk, onlyLooks: "lists",
  },
  "Get-Content cat gc type": showsFiles("-Path", "-Raw -Wait -AsByteStream",
    "-TotalCount|-Head|-First -Tail|-Last -ReadCount -Delimiter"),
  ...each<Command>(["Get-Item gi", "Convert-Path cvpa"], { ...onFiles("read"), onlyLooks: "describes" }),
  ...each(["Get-Acl", "Get-AuthenticodeSignature"], showsFacts("-Path", "", "")),
  ...each(["Get-ItemProperty gp", "Get-ItemPropertyValue gpv"], onFiles("read", "-Path -Name", "", "-Name")),
  "Test-Path": { ...showsFacts("-Path", "-IsValid", "-PathType|-Type -NewerThan -OlderThan"), onlyLooks: "tests",
    refine: undefined },
  "Resolve-Path rvpa": { ...onFiles("read", "-Path", "-Relative", "-RelativeBasePath"), onlyLooks: "describes" },
  "Get-FileHash": showsFacts("-Path -Algorithm", "", "-Algorithm"),
  "Format-Hex fhx": showsFiles("-Path", "", "-Count -Offset"),
  "Import-Csv ipcsv": showsFiles("-Path -Delimiter", "-UseCulture", "-Delimiter -Header"),
  "Select-String sls": showsFiles(
    "-Pattern -Path", "-SimpleMatch -CaseSensitive -Quiet -List -NotMatch -AllMatches -Raw -NoEmphasis",
      "-Pattern -Context -InputObject",
  ),
  "Split-Path": cmdlet("read", "-Path",
    "-Parent -Leaf -LeafBase -Extension -Qualifier -NoQualifier -IsAbsolute -Resolve", "-Path|-LiteralPath"),
  "Join-Path": cmdlet("read", "-Path -ChildPath", "-Resolve", "-Path -ChildPath -AdditionalChildPath"),

  "Select-Object select": filter("-Unique -Wait", "-First -Last -Skip -SkipLast -Index -ExcludeProperty",
    "-ExpandProperty"),
  "Sort-Object sort": filter("-Descending -Unique -CaseSensitive -Stable", "-Top -Bottom -Culture"),
  "Measure-Object measure": filter("-Line -Word -Character -Sum -Average -Maximum -Minimum -AllStats -StandardDeviation -IgnoreWhiteSpace"),
  "Group-Object group": filter("-NoElement -AsHashTable -AsString -CaseSensitive"),
  "Where-Object where ?": { ...filter(`${COMPARISONS} -Is -IsNot -Not`, "-Value", "-FilterScript"),
    positions: ["-Property", "-Value"] },
  "Format-Table ft": filter("-AutoSize -Wrap -HideTableHeaders -RepeatHeader -Force", "-View", "-GroupBy"),
  "Format-List fl": filter("-Force", "-View", "-GroupBy"),
  "Format-Wide fw": filter("-AutoSize", "-Column", "-GroupBy"),
  "Compare-Object compare": filter("-IncludeEqual -ExcludeDifferent -CaseSensitive -PassThru",
    "-ReferenceObject -DifferenceObject"),
  "ConvertFrom-StringData": filter("", "-StringData -Delimiter"),
  "Get-Unique gu": alone(filter("-AsString -OnType")),
  "Get-Member gm": filter("-Static -Force", "-Name -MemberType"),
  "ConvertTo-Json": filter("-Compress -AsArray -EnumsAsStrings", "-Depth"),
  "ConvertFrom-Json": filter("-AsHashtable -NoEnumerate", "-Depth"),
  ...each(["ConvertTo-Csv", "ConvertFrom-Csv"], filter("-NoTypeInformation -UseCulture", "-Delimiter -Header")),
  ...each(["Out-String", "Out-Null", "Out-Host oh"], alone(filter("-Stream -NoNewline", "-Width"))),
  "Write-Output echo write": cmdlet("read", "-InputObject", "-NoEnumerate", "-InputObject"),
  "Write-Host": cmdlet("read", "-Object", "-NoNewline", "-Object -Separator -ForegroundColor -BackgroundColor"),
  ...each(["Write-Warning", "Write-Error", "Write-Verbose", "Write-Debug", "Write-Information"],
    cmdlet("read", "-Message", "", "-Message")),

  "Get-Location pwd gl": alone(query("-Stack", "-PSProvider -PSDrive")),
  "Get-Process ps gps": query("-IncludeUserName -Module -FileVersionInfo", "-Id|-PID"),
  "Get-Service gsv": query("-DependentServices -RequiredServices", "-DisplayName -Include -Exclude"),
  "Get-Command gcm": {
    ...query("-All -Syntax -ListImported -ShowCommandInfo",
      "-CommandType|-Type -Module -Verb -Noun -TotalCount -ParameterName -ParameterType"),
    // To learn the parameters of a script, it runs that script's `dynamicparam` block.
    refine: ({ values }) => (values("-Name").some((name) => /[\\/]/.test(name) && !/\.(exe|cmd|bat)$/i.test(name))
      ? { effect: "run" } : undefined),
    examples: { read: ["Get-Command git", "gcm -All git"], run: ["Get-Command ./a.ps1 -Syntax"] },
  },
  "Get-Help": query("-Full -Detailed -Examples", "-Parameter -Category"),
  "Get-Alias gal": query("", "-Definition"),
  "Get-Module gmo": query("-ListAvailable -All"),
  "Get-PSDrive gdr": query("", "-PSProvider"),
  "Get-Date": query("-AsUTC",
    "-Date -Format -UFormat -Year -Month -Day -Hour -Minute -Second -Millisecond -DisplayHint -UnixTimeSeconds"),
  "Get-ExecutionPolicy": query("-List", "-Scope"),
  ...each(["Get-Host", "Get-UICulture"], alone(query())),
  ...each(list(`Get-PSProvider Get-Verb Get-PSRepository Get-LocalUser Get-LocalGroup
    Get-PhysicalDisk Get-Printer Get-NetFirewallProfile Get-NetConnectionProfile Get-MpComputerStatus
    Get-DnsClientCache New-Guid Clear-Host|cls|clear`), query()),
  ...each(["Get-Culture", "Get-TimeZone"], query("-ListAvailable", "-Id")),
  ...each(["Get-Job gjb", "Get-History ghy", "Get-Error", "Get-HotFix"], query("", "-Id -Count -Newest -State")),
  ...each(["Get-Volume", "Get-Disk", "Get-Partition"], query("", "-DriveLetter -Number -DiskNumber -FriendlyName")),
  ...each(["Get-InstalledModule", "Get-AppxPackage"], query("-AllVersions -AllUsers")),
  ...each(["Get-ScheduledTask", "Get-ScheduledTaskInfo"], query("", "-TaskName -TaskPath")),
  "Get-LocalGroupMember": query("", "-Group -Member"),
  "Get-Uptime": alone(query("-Since")),
  "Get-ComputerInfo gin": query("", "-Property"),
  "Get-Random": query("-Shuffle", "-Minimum -Maximum -Count -InputObject -SetSeed"),
  "New-TimeSpan": query("", "-Start -End -Days -Hours -Minutes -Seconds"),
  "Get-EventLog": query("-List", "-LogName -Newest -EntryType -Source -After -Before -InstanceId -Message"),
  "Get-WinEvent": query("-Oldest", "-LogName -ListLog -ProviderName -ListProvider -MaxEvents -FilterXPath"),
  "Get-NetFirewallRule": query("", "-DisplayName -DisplayGroup -Enabled -Direction -Action"),
  ...each(["Get-NetTCPConnection", "Get-NetUDPEndpoint"],
    query("", "-LocalPort -RemotePort -LocalAddress -RemoteAddress -State -OwningProcess")),
  ...each(list("Get-NetAdapter Get-NetIPAddress Get-NetIPConfiguration Get-NetRoute Get-DnsClientServerAddress"),
    query("-Physical -IncludeHidden -Detailed -All", "-InterfaceAlias -InterfaceIndex -AddressFamily")),
  // Listing `Win32_Product` makes Windows check each installed package, and repair it.
  ...each(["Get-CimInstance gcim", "Get-WmiObject gwmi"], {
    ...query("", "-ClassName|-Class -Filter -Property -Query -Namespace"),
    refine: ({ values }) => values("-Name", "-ClassName", "-Query").some((text) => /Win32_Product\b/i.test(text))
      ? { effect: "run" } : undefined,
  } satisfies Command),
  ...each(["Test-Connection", "Test-NetConnection tnc", "Resolve-DnsName"],
    cmdlet("remote-read", "-ComputerName", "-Quiet -TraceRoute -IPv4 -IPv6",
      "-Count -Port|-TcpPort -Type -InformationLevel",
      { "-ComputerName -TargetName -Name": { value: "host" }, "-Server": { value: "host" } })),
  ...each(["Start-Service sasv", "Stop-Service spsv", "Restart-Service"],
    cmdlet("run", "-Name", "-Force -PassThru", "-Name -DisplayName")),
  "Set-StrictMode": alone(query("-Off", "-Version")),
  "Pop-Location popd": alone(query("-PassThru", "-StackName")),
  "Start-Sleep sleep": cmdlet("read", "-Seconds", "", "-Seconds|-s -Milliseconds|-ms|-m"),
  "Stop-Process kill spps": {
    ...cmdlet("run", "-Id", "-PassThru", "-Id -Name -InputObject", { "-Force": { sameAs: ["--force"] } }),
      approval: "exact",
  },
  ...each(["Invoke-WebRequest iwr", "Invoke-RestMethod irm"], REQUEST),
};

const operandFor = ({ positions }: Command): string => (positions?.length === 0 ? "" : " a.txt");

/** A cmdlet with no examples of its own is tried under each of its names, with an operand if it takes one. */
const withExamples = (names: string, row: Command): Command =>
  ({ examples: { [String(row.effect)]: names.split(" ").map((name) => name + operandFor(row)) }, ...row });

export const CMDLETS: Family = Object.fromEntries(Object.entries(ROWS).map(([names, row]) =>
  [names, withExamples(names, row)]));
