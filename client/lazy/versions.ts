/** Editing a message, answering with another model, and undoing a turn. */
export { EditForm, ModelForm } from '../components/versions/Revise.tsx'
export { UndoDialog } from '../components/versions/UndoDialog.tsx'
