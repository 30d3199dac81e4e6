/** Reads and draws Markdown. */
export { Sections } from '../components/markdown/Sections.tsx'
