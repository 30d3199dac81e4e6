/** Says why Codex is not ready, and what to run. It is advice: the composer works all the same. */
import type { ErrorCode } from '../../../lib/contract/errors.ts'
import { t } from '../../locales/translate.ts'
import { CommandLine } from '../markdown/CodeBlock.tsx'
import { SandboxSetup } from '../turn/SandboxSetup.tsx'
import { Button } from '../ui/Button.tsx'
import { useWorkspace } from '../ui/hooks.ts'
import { ProblemNotice } from '../ui/Notice.tsx'

const COMMANDS: Partial<Record<ErrorCode, string>> = {
  codex_missing: 'npm install -g @openai/codex',
  logged_out: 'codex login',
}

export function CodexStatus() {
  const workspace = useWorkspace()
  const problem = workspace.status.data.value?.problem
  const command = problem && COMMANDS[problem.code]
  return (
    <ProblemNotice problem={problem} tone="warning">
      {command && <CommandLine command={command} />}
      {problem?.reason === 'sandbox_not_ready' && <SandboxSetup />}
      <Button icon={workspace.status.busy.value ? 'spinner' : 'retry'} onClick={() => workspace.checkCodex()}>
        {t('action.checkAgain')}
      </Button>
    </ProblemNotice>
  )
}
