/** The demo's words, in English and Chinese. */
import { titleOf } from '../../lib/system/text.ts'
import type { ModelRequest } from '../../scripted/model.ts'

const CURL = `\`\`\`bash
curl http://127.0.0.1:12530/api/codex-bridge/send \\
  -H 'content-type: application/json' -d '{"message": "Hello"}'
\`\`\``

const en = {
  demo: '**Demo:** Codex is real, the model is scripted.',
  thought: 'A new conversation. I will look at the workspace, then list what there is to try.',
  heard: ({ prompt, model, effort, history }: ModelRequest): string =>
    `You said “${titleOf(prompt)}”. It reached \`${model}\` at \`${effort ?? 'default'}\` effort, after ${history.length - 1} earlier messages.`,
  tour: `### Things to try

| Send | To see |
|---|---|
| \`edit\` | A plan and a file change, if the sandbox allows writing |
| \`count\` | A long turn to stop. With **Live** on, it streams and can be steered |
| \`approve\` | With **Live** on, a request for your approval |

Write in DSH's own chat, and its agent passes the message to \`codex_gpt\`. Scripts can send too:

${CURL}`,
  plan: ['Look at the workspace', 'Write a note'] as [string, string],
  note: 'Written by Codex in the demo.',
  edited: 'I added a note under `notes/`.',
  refused: 'The read-only sandbox refused the change. Choose **Workspace write** and send `edit` again.',
  justification: 'The demo asks only to show you this card.',
  approval: (ran: boolean): string =>
    ran
      ? 'You allowed the command, and it ran.'
      : 'The command did not run. Only a **Live** turn can ask you for approval.',
  relayed: (result: string): string => `**Demo:** this agent is scripted too. \`codex_gpt\` answered:\n\n${result}`,
}
export type Lines = typeof en

const zh: Lines = {
  demo: '**演示（demo）：** Codex 是真实的，模型的回答来自脚本。',
  thought: '这是新会话。先看看工作区，再列出可以尝试的功能。',
  heard: ({ prompt, model, effort, history }) =>
    `你说的是“${titleOf(prompt)}”。消息已送达 \`${model}\`，推理强度为 \`${effort ?? '默认'}\`，此前有 ${history.length - 1} 条消息。`,
  tour: `### 可以试试

| 发送 | 效果 |
|---|---|
| \`修改\` | 计划和文件改动，需要沙箱允许写入 |
| \`数数\` | 可随时停止的长回合；打开**实时**后逐字显示，还能中途引导 |
| \`审批\` | 打开**实时**后，Codex 会请求你的批准 |

在 DSH 自己的对话里发消息，智能体会把它交给 \`codex_gpt\`。也可以用脚本发送：

${CURL}`,
  plan: ['查看工作区', '写一条笔记'],
  note: '由 Codex 在演示中写入。',
  edited: '我在 `notes/` 下添加了一条笔记。',
  refused: '只读沙箱拒绝了这次改动。请选择**可写工作区**，再发送一次 `修改`。',
  justification: '演示发起这个请求，只是为了展示审批卡片。',
  approval: (ran) => (ran ? '你已批准，命令已运行。' : '命令没有运行。只有**实时**回合才能请求批准。'),
  relayed: (result) => `**演示（demo）：** 这个智能体的行为也来自脚本。\`codex_gpt\` 的回答：\n\n${result}`,
}

export const linesFor = (message: string): Lines => (/\p{sc=Han}/u.test(message) ? zh : en)
