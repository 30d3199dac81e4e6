// The scripted DeepSeek: a Chat Completions endpoint that makes the real DSH agent call tools.
import { serveLoopback } from './loopback.ts'

export interface ToolCall {
  readonly name: string
  readonly args: object
  /** What the agent says, and what it thinks, as it makes the call. */
  readonly text?: string
  readonly thought?: string
}

/** Given the text of every tool result so far, the calls to make next, or the final answer. */
export type AgentStep = (results: string[]) => ToolCall | ToolCall[] | string | Promise<ToolCall | ToolCall[] | string>

export const call = (name: string, args: object): ToolCall => ({ name, args })

interface ChatRequest {
  readonly tools?: readonly { readonly function: { readonly name: string } }[]
  readonly messages: readonly { readonly role: string; readonly content?: string | { readonly text: string }[] }[]
}

const textOf = ({ content }: ChatRequest['messages'][number]): string =>
  Array.isArray(content) ? content.map(({ text }) => text).join('') : (content ?? '')

/** Starts the agent's model. `fallback` answers a task with no script, or whose script has run out. */
export async function startAgent(
  fallback = (_task: string, results: string[]): ReturnType<AgentStep> => results.at(-1) ?? 'Done.',
) {
  const scripts = new Map<string, { steps: AgentStep[]; results: string[]; tools: string[]; said: string[] }>()
  let lastCall = 0

  function decide(body: ChatRequest): ReturnType<AgentStep> {
    // DSH asks for a session's title with no tools.
    if (!body.tools?.length) return 'Session'
    const said = body.messages.filter(({ role }) => role === 'user').map(textOf)
    const results = body.messages.filter(({ role }) => role === 'tool').map(textOf)
    const script = [...scripts].findLast(([key]) => said.some((text) => text.includes(key)))?.[1]
    if (script) Object.assign(script, { results, said, tools: body.tools.map((tool) => tool.function.name) })
    const step = script?.steps.shift()
    if (step) return step(results)
    const task = said.findLast((text) => !/^(<|Current runtime context)/.test(text)) ?? ''
    return fallback(task, body.messages.at(-1)?.role === 'tool' ? results : [])
  }

  const server = await serveLoopback<ChatRequest>(async (body, _request, response) => {
    const decision = await decide(body)
    const calls = typeof decision === 'string' ? undefined : [decision].flat()
    const tool_calls = calls?.map(({ name, args }, index) => ({
      index,
      id: `call_${++lastCall}`,
      type: 'function',
      function: { name, arguments: JSON.stringify(args) },
    }))
    const chunk = (choice: object) => `data: ${JSON.stringify({ choices: [{ index: 0, ...choice }] })}\n\n`
    response.writeHead(200, { 'content-type': 'text/event-stream' })
    const { text, thought } = calls?.[0] ?? {}
    if (thought) response.write(chunk({ delta: { role: 'assistant', reasoning_content: thought } }))
    response.write(
      chunk({ delta: { role: 'assistant', ...(calls ? { content: text, tool_calls } : { content: decision }) } }),
    )
    response.write(chunk({ delta: {}, finish_reason: calls ? 'tool_calls' : 'stop' }))
    response.end('data: [DONE]\n\n')
  })

  return {
    ...server,
    /** Scripts the task that contains `key`. The returned object fills with the tools offered, their results, and what was `said` to the agent. */
    script(key: string, ...steps: AgentStep[]) {
      const script = { steps, results: [] as string[], tools: [] as string[], said: [] as string[] }
      scripts.set(key, script)
      return script
    },
  }
}

export type Agent = Awaited<ReturnType<typeof startAgent>>
