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

In DSH's own chat, send \`Why is my query slow?\` for a second opinion, or \`/gpt-review\` for findings. Its agent passes any other message to \`codex_gpt\`. Scripts can send too:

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
  guess:
    '**Demo:** this agent is scripted too. My guess is the network, so I would raise the timeout.\n\nPress **Ask GPT** under this message for a second opinion.',
  opinion: (chars: number): string =>
    `I was given ${chars} characters of the session; the line above shows them. The agent blames the network, and has measured nothing. Look at the query plan first: a missing index is the usual cause.\n\nPress **Send to agent** under this reply to pass it on.`,
  accepted: '**Demo:** I have what GPT wrote, marked as its words. I will check that before I change anything.',
  finding: {
    title: 'Say how to start the project',
    body: '**Demo:** this finding is scripted. A newcomer finds no command here.',
  },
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

在 DSH 自己的对话里发送 \`为什么查询很慢？\` 可体验第二意见，发送 \`/gpt-review\` 可查看审查结果；其他消息会由智能体交给 \`codex_gpt\`。也可以用脚本发送：

${CURL}`,
  plan: ['查看工作区', '写一条笔记'],
  note: '由 Codex 在演示中写入。',
  edited: '我在 `notes/` 下添加了一条笔记。',
  refused: '只读沙箱拒绝了这次改动。请选择**可写工作区**，再发送一次 `修改`。',
  justification: '演示发起这个请求，只是为了展示审批卡片。',
  approval: (ran) => (ran ? '你已批准，命令已运行。' : '命令没有运行。只有**实时**回合才能请求批准。'),
  relayed: (result) => `**演示（demo）：** 这个智能体的行为也来自脚本。\`codex_gpt\` 的回答：\n\n${result}`,
  guess:
    '**演示（demo）：** 这个智能体的行为也来自脚本。我猜是网络问题，建议调大超时时间。\n\n点击这条消息下方的**询问 GPT**，听听第二意见。',
  opinion: (chars) =>
    `我收到了会话中的 ${chars} 个字符，展开上面一行即可查看。智能体归咎于网络，却没有做任何测量。请先看查询计划：常见原因是缺少索引。\n\n点击这条回复下方的**发给智能体**，把它转交过去。`,
  accepted: '**演示（demo）：** 已收到 GPT 的意见，并且标明了出处。我会先核实，再动手修改。',
  finding: { title: '说明如何启动项目', body: '**演示（demo）：** 这条问题来自脚本。新人在这里找不到启动命令。' },
}

export const linesFor = (message: string): Lines => (/\p{sc=Han}/u.test(message) ? zh : en)
