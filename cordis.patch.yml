# The rows of dsh-codex-handoff and dsh-subagent-codex, which this plugin replaces. They register the
# same routes and tools, and DSH does not boot with a tool name twice. A row that is absent is skipped.
- id: codex-bridge
  disabled: true
- id: subagent-codex
  disabled: true
- id: tool-subagent-codex-enabled
  disabled: true

# The row of DSH's own Codex bundle that registers `subagent_codex` in newer releases.
- id: tool-subagent-codex
  disabled: true

- insert:
    - id: dsh-codex-bridge
      name: dsh-codex-bridge
    # DSH's own subagent tool, over the provider that the row above registers.
    - id: dsh-codex-bridge-subagent
      name: "@deepseek-ai/dsh-tool-subagent"
      config:
        provider: codex
        toolName: subagent_codex
        maxDepth: provider-managed
