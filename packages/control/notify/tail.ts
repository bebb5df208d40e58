/** The end of a pane for a phone: without its rules and padding, and from the start of a line where one fits. */
export function tailOf(pane: string, maxChars: number): string {
  const tidy = pane
    .replace(/([─━═╌┄▔▁])\1{3,}/g, '$1$1$1')
    .replace(/ {9,}/g, '  ')
    .replace(/\n{2,}/g, '\n');
  const characters = [...tidy];
  if (characters.length <= maxChars) return tidy;
  const tail = characters.slice(-maxChars).join('');
  return tail.slice(tail.indexOf('\n') + 1);
}
