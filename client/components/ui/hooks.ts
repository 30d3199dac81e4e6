/** Hooks that the components share. */
import { untracked } from '@preact/signals'
import { createContext } from 'preact'
import { useContext, useLayoutEffect, useState } from 'preact/hooks'
import { Task } from '../../state/task.ts'
import type { Workspace } from '../../state/workspace.ts'

export const WorkspaceContext = createContext<Workspace | undefined>(undefined)

export function useWorkspace(): Workspace {
  const workspace = useContext(WorkspaceContext)
  if (!workspace) throw new Error('This component belongs inside a WorkspaceContext.')
  return workspace
}

/** Keeps `source` following the host while the component is on screen. */
export function useWatch(source: { watch(): () => void } | undefined): void {
  useLayoutEffect(() => untracked(() => source?.watch()), [source])
}

/** A value made once, for as long as the component lives. */
export const useOwn = <Value>(create: () => Value): Value => useState(create)[0]

export const useTask = (): Task => useOwn(() => new Task())

let lastId = 0

/** Preact's `useId` starts again in each root, and every slot is a root of its own. */
export const useUniqueId = (): string => useOwn(() => `gpt-chat-${++lastId}`)
