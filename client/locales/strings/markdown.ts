/** The strings of rendered Markdown, and of the parts that load on demand. */

export const en = {
  'markdown.image': 'Image: {name}',
  'part.failed': 'This part of the panel could not be loaded.',
  'part.loadAgain': 'Load again',
}

export const zh: Record<keyof typeof en, string> = {
  'markdown.image': '图片：{name}',
  'part.failed': '面板的这一部分未能加载。',
  'part.loadAgain': '重新加载',
}
