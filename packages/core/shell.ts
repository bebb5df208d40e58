/** One word to `sh`, whatever it holds. Plain words stay bare, so that a command reads as a person would type it. */
export const quoteWord = (word: string): string =>
  /^[\w@%+:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`;

export const commandLine = (argv: string[]): string => argv.map(quoteWord).join(' ');
