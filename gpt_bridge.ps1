<#
.SYNOPSIS
Sends a message to Codex through codex-bridge. The reply is the output; progress goes to the console.

.EXAMPLE
.\gpt_bridge.ps1 'Why does the build fail?' -Model gpt-5.5 -Reasoning high

.EXAMPLE
$first = .\gpt_bridge.ps1 'Why does the build fail?' -PassThru
.\gpt_bridge.ps1 'And how would you mend it?' -Resume $first.conversationId
#>
param(
    [Parameter(Mandatory = $true, Position = 0)] [string] $Message,
    # A conversation, or a Codex thread.
    [string] $Resume,
    # Leaves out your Codex config, plugins, MCP servers, skills and the project's AGENTS.md.
    [switch] $Isolate,
    [string] $Model,
    [string] $Reasoning,
    # Returns the whole result as an object, with its conversationId and its reply.
    [switch] $PassThru
)

$node = Get-Command node -CommandType Application -ErrorAction Stop | Select-Object -First 1
# The package is here, or, for a copy of this script, where npm or pnpm keeps it beside the codex-bridge command.
$packages = @($PSScriptRoot) + @(Get-Command codex-bridge -All -ErrorAction Ignore | ForEach-Object {
    foreach ($modules in 'node_modules', '..', '../lib/node_modules') { "$(Split-Path $_.Source)/$modules/dsh-codex-bridge" }
})
$main = $packages | ForEach-Object { "$_/dist/cli/main.js" } | Where-Object { Test-Path -LiteralPath $_ } | Select-Object -First 1
if (-not $main) { throw 'dsh-codex-bridge was not found. Run this script where it lies in the package, or put codex-bridge on PATH.' }

$arguments = @($main, 'send')
if ($PSBoundParameters.ContainsKey('Resume')) { $arguments += "--resume=$Resume" }
if ($Isolate) { $arguments += '--isolate=full' }
if ($Model) { $arguments += "--model=$Model" }
if ($Reasoning) { $arguments += "--reasoning=$Reasoning" }
if ($PassThru) { $arguments += '--json' }

# PowerShell mangles quotes in arguments, and re-encodes and splits what it pipes, so the bytes go to the process directly.
$start = New-Object System.Diagnostics.ProcessStartInfo $node.Source
$start.Arguments = (($arguments + '-') | ForEach-Object { '"' + ($_ -replace '(\\*)("|$)', '$1$1$2' -replace '"', '\"') + '"' }) -join ' '
$start.WorkingDirectory = (Get-Location -PSProvider FileSystem).ProviderPath
$start.UseShellExecute = $false
$start.RedirectStandardInput = $true
$start.RedirectStandardOutput = $true
$start.StandardOutputEncoding = [System.Text.Encoding]::UTF8
$process = [System.Diagnostics.Process]::Start($start)

$bytes = [System.Text.Encoding]::UTF8.GetBytes($Message)
$process.StandardInput.BaseStream.Write($bytes, 0, $bytes.Length)
$process.StandardInput.BaseStream.Close()
$output = $process.StandardOutput.ReadToEnd()
$process.WaitForExit()
if ($PassThru) { $output | ConvertFrom-Json } elseif ($output) { $output -replace '\n\z' }
exit $process.ExitCode
