# Parses each script of the JSON list on standard input, and runs none. Prints a line of JSON for each.
# The walk is in C#, because PowerShell's own calls of .NET take minutes for a batch.
Add-Type @'
using System;
using System.Linq;
using System.Management.Automation.Language;
using System.Text.Json;

public static class Batch {
    public static void Parse() {
        foreach (var script in JsonSerializer.Deserialize<string[]>(Console.In.ReadToEnd())) {
            var nodes = Parser.ParseInput(script, out _, out var errors).FindAll(node => node is StatementAst, true).ToList();
            Console.Out.WriteLine(JsonSerializer.Serialize(new {
                errors = errors.Select(error => error.ErrorId),
                commands = nodes.OfType<CommandAst>()
                    .Where(command => command.CommandElements[0] is not ScriptBlockExpressionAst)
                    .Select(command => new { at = command.CommandElements[0].Extent.StartOffset, name = command.GetCommandName() }),
                functions = nodes.OfType<FunctionDefinitionAst>().Select(function => function.Name),
                statements = nodes.Where(node => node.Parent is NamedBlockAst or StatementBlockAst)
                    .Select(node => new[] { node.Extent.StartOffset, node.Extent.EndOffset }),
            }));
        }
    }
}
'@
[Batch]::Parse()
