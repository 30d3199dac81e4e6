/** What a review was asked to look at, in the user's language. */
import type { ReviewTarget } from '../../../lib/contract/review.ts'
import { t } from '../../locales/translate.ts'

export function describeReview(target: ReviewTarget): string {
  const subject =
    'ref' in target
      ? t(`review.of.${target.type}`, { ref: target.ref })
      : t(target.type === 'agent' ? 'review.ofAgent' : 'review.ofUncommitted')
  return target.focus ? `${subject}\n${t('review.withFocus', { focus: target.focus })}` : subject
}
