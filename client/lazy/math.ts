/** Draws mathematics. */
import '../components/markdown/math/style.ts'

export { drawFormula } from '../components/markdown/math/mathml.ts'
