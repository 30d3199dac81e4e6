/** Links the conversations that editing a message makes, so that the user can move between them. */
import type { Conversation, Versions } from '../../contract/responses.ts'
import { exclusively, type Locking, type Needs } from '../workspace.ts'

/** Records that the fork `forkId` has the first `turnIndex` turns of `sourceId`, and goes its own way from there. */
export function linkVersions(
  workspace: Needs<Locking>,
  sourceId: string,
  forkId: string,
  turnIndex: number,
): Promise<void> {
  const { store } = workspace
  const save = ({ id, createdAt }: Conversation, versions: readonly Versions[]): Promise<void> =>
    store.editConversation(
      id,
      { versions: versions.map((entry) => ({ ...entry, conversationIds: [...entry.conversationIds] })) },
      createdAt,
    )

  return exclusively(workspace, 'edit', async () => {
    const { versions: inherited = [] } = await store.conversation(sourceId)
    const earlierIds = inherited.find((entry) => entry.turnIndex === turnIndex)?.conversationIds ?? [sourceId]
    const conversationIds = [...earlierIds, forkId]
    const members = await store.findConversations(conversationIds)
    for (const [current, member] of members.entries()) {
      if (member === undefined) continue
      const others =
        member.id === forkId
          ? inherited.filter((entry) => entry.turnIndex < turnIndex)
          : (member.versions ?? []).filter((entry) => entry.turnIndex !== turnIndex)
      await save(member, [...others, { turnIndex, conversationIds, current }])
    }
  })
}
