/** The strings of working beside DSH's agent: sharing its session, giving it a reply, and a review's findings. */

export const en = {
  'review.focus': 'Focus',
  'review.focusHint': 'What to look at most (optional)',
  'review.withFocus': 'Focus on: {focus}',
  'review.ofAgent': 'Review the changes of DSH’s agent',
}

export const zh: Record<keyof typeof en, string> = {
  'review.focus': '审查重点',
  'review.focusHint': '最需要关注的方面（可选）',
  'review.withFocus': '审查重点：{focus}',
  'review.ofAgent': '审查 DSH 智能体的改动',
}
