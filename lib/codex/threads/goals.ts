/**
 * A thread with an active goal starts turns by itself, as soon as it is loaded and after each turn. A message that is
 * sent then joins such a turn, under that turn's sandbox. So a goal is active only while one of our turns follows it.
 */
import { logged } from '../../system/log.ts'
import type { AppServerClient } from '../app-server/client.ts'
import type { ItemOf } from '../steps.ts'

export type GoalStep = ItemOf<'goal'>

export function goalStep({ objective, status }: { objective: string; status: string }): GoalStep {
  return { type: 'goal', id: 'goal', objective, state: status }
}

/** It works on a thread that is not loaded, and does not load it. */
export async function readGoal(client: AppServerClient, threadId: string): Promise<GoalStep | undefined> {
  // A Codex with no goals, or with goals switched off, refuses the request.
  const answer = await client
    .request('thread/goal/get', { threadId })
    .catch(logged("A thread's goal could not be read"))
  return answer?.goal ? goalStep(answer.goal) : undefined
}

export async function pauseGoal(client: AppServerClient, threadId: string): Promise<GoalStep> {
  return goalStep((await client.request('thread/goal/set', { threadId, status: 'paused' })).goal)
}

/** Returns the goal if it was active. */
export async function pauseActiveGoal(client: AppServerClient, threadId: string): Promise<GoalStep | undefined> {
  return (await readGoal(client, threadId))?.state === 'active' ? pauseGoal(client, threadId) : undefined
}
