<#
.SYNOPSIS
Sends a message to Codex through codex-bridge. The reply is the output; progress and the conversation id go to stderr.

.EXAMPLE
.\gpt_bridge.ps1 'Why does the build fail?' -Model gpt-5.5 -Reasoning high

.EXAMPLE
.\gpt_bridge.ps1 'And how would you mend it?' -Resume c-20261225-101500-1a2b3c4d
#>
param(
    [Parameter(Mandatory = $true, Position = 0)] [string] $Message,
    # A conversation, or a Codex thread.
    [string] $Resume,
    # Leaves out your Codex config, plugins, MCP servers, skills and the project's AGENTS.md.
    [switch] $Isolate,
    [string] $Model,
    [string] $Reasoning
)

$node = Get-Command node -CommandType Application -ErrorAction Stop | Select-Object -First 1
$arguments = @((Join-Path $PSScriptRoot 'dist/cli/main.js'), 'send')
if ($PSBoundParameters.ContainsKey('Resume')) { $arguments += "--resume=$Resume" }
if ($Isolate) { $arguments += '--isolate=full' }
if ($Model) { $arguments += "--model=$Model" }
if ($Reasoning) { $arguments += "--reasoning=$Reasoning" }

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
$reply = $process.StandardOutput.ReadToEnd()
$process.WaitForExit()
if ($reply) { $reply -replace '\n\z' }
exit $process.ExitCode
