/** What importing a CSS module gives: its class names, as the build renamed them. */
declare module '*.module.css' {
  const classes: Readonly<Record<string, string>>
  export default classes
}
