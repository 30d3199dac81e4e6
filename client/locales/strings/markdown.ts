/** The strings of rendered Markdown, and of the parts that load on demand. */

export const en = {
  'markdown.image': 'Image: {name}',
  'markdown.mermaid': 'Mermaid source, not drawn',
  'markdown.long':
    'This long text is drawn as you scroll. Find and Select All miss the rest, but Copy takes all of it.',
  'markdown.drawAll': 'Draw all',
  'markdown.drawing': 'Drawing the rest…',
  'file.open': 'Open {path}',
  'file.copy': 'Copy the path {path}',
  'file.missing': 'This file is not there.',
  'file.notOpened': 'Not opened. {why}',
  'part.failed': 'This part of the panel could not be loaded.',
  'part.loadAgain': 'Load again',
}

export const zh: Record<keyof typeof en, string> = {
  'markdown.image': '图片：{name}',
  'markdown.mermaid': 'Mermaid 源码，未绘制',
  'markdown.long': '内容很长，会随滚动逐段显示。页内查找和全选不含未显示的部分，复制按钮会复制全文。',
  'markdown.drawAll': '全部显示',
  'markdown.drawing': '正在显示其余部分…',
  'file.open': '打开 {path}',
  'file.copy': '复制路径 {path}',
  'file.missing': '该文件不存在。',
  'file.notOpened': '未能打开。{why}',
  'part.failed': '面板的这一部分未能加载。',
  'part.loadAgain': '重新加载',
}
