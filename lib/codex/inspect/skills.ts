/** The skills that `$name` in a message can load. */
import type { Skill } from '../../contract/account.ts'
import { withAppServer } from '../app-server/start.ts'
import type { CodexProgram } from '../launch/program.ts'
import { requireConfig } from './config.ts'

export function listSkills(program: CodexProgram, cwd: string): Promise<Skill[]> {
  return withAppServer(program, { cwd, launch: program.launch() }, async (client) => {
    await requireConfig(client, program.home, cwd)
    const { data } = await client.request('skills/list', { cwds: [cwd] })
    return data
      .flatMap(({ skills }) => skills)
      .filter(({ enabled }) => enabled)
      .map(({ name, description, shortDescription, scope }) => ({
        name,
        description: shortDescription ?? description,
        scope,
      }))
  })
}
