/** The command line of one `codex exec`. The prompt is never on it. */
import { relative } from 'node:path'
import type { TurnSpec } from '../engine.ts'
import type { Launch } from '../launch/launch.ts'
import type { Invocation } from '../launch/program.ts'
import { findAllowRules } from '../launch/rules.ts'
import { buildReviewArgs } from '../review/request.ts'

/** A resumed thread remembers neither model, effort nor sandbox, so every turn passes all three. */
export function buildExecInvocation(spec: TurnSpec, launch: Launch, home: string): Invocation {
  const { cwd, threadId, settings, review, outputSchema } = spec
  // `--image` splits its value at commas, which a workspace's path may hold.
  const images = spec.images.map((image) => `--image=${relative(cwd, image)}`)
  // Only then, because the flag also drops the rules that forbid.
  const ignoreRules = settings.sandbox === 'read-only' && findAllowRules(home, cwd) !== undefined
  return {
    cwd,
    launch,
    command: ['exec'],
    overrides: {
      approval_policy: 'never',
      model_reasoning_effort: settings.reasoning,
      review_model: review && settings.model,
    },
    args: [
      '--json',
      '--skip-git-repo-check',
      // Codex refuses these after a subcommand.
      `--sandbox=${settings.sandbox}`,
      `--cd=${cwd}`,
      ...(settings.model === null ? [] : [`--model=${settings.model}`]),
      ...(settings.isolate === 'full' ? ['--ignore-user-config'] : []),
      ...(ignoreRules ? ['--ignore-rules'] : []),
      ...(outputSchema ? [`--output-schema=${outputSchema.file}`] : []),
      ...(review
        ? ['review', ...buildReviewArgs(review)]
        : [...(threadId ? ['resume', threadId] : []), ...images, '--', '-']),
    ],
  }
}
