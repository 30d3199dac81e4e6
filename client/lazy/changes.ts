/** Diffs, undo and worktrees. */
export { ChangesDialog } from '../components/changes/ChangesDialog.tsx'
export { TurnChangeList } from '../components/changes/TurnChangeList.tsx'
export { DiscardDialog, WorktreeBar } from '../components/changes/WorktreeBar.tsx'
