/** The strings of rendered Markdown. */

export const en = {
  'markdown.image': 'Image: {name}',
}

export const zh: Record<keyof typeof en, string> = {
  'markdown.image': '图片：{name}',
}
