import path from 'node:path';

const PROGRAM = /^claude(?:\.exe)?$/;
/** The native installer names each binary after its version. */
const VERSIONED = /^(?:.*\/claude\/versions\/)?\d+\.\d+\.\d+$/;
const RUNTIME = /^(?:node(?:js)?|bun)$/;
const PACKAGE_SCRIPT = /\/claude-code\/cli\.m?js$/;

const NOT_INTERACTIVE =
  /^(?:-[cd]?p[cd]?|-[hv]|--(?:print|help|version|bg|background|desktop|sdk-url|chrome-native-host))(?:=|$)/;
const SUBCOMMANDS =
  `accept-program agents attach auth auto-mode config daemon doctor gateway import install kill logs mcp
  migrate-installer plugin plugins purge remote-control respawn rm setup-token stop ultrareview update upgrade`.split(
    /\s+/,
  );
/** Any other option may take the next word as its value. */
const SWITCH = /^--(?:verbose|bare|(?:allow-)?dangerously-skip-permissions|strict-mcp-config)$|=/;

const isProgram = (word: string): boolean => PROGRAM.test(path.basename(word)) || VERSIONED.test(word);

/** What follows the program, or null if it is another one. On macOS, a path with spaces arrives in pieces. */
function argumentsOf(argv: string[]): string[] | null {
  const [first = ''] = argv;
  const isScript = RUNTIME.test(path.basename(first));
  const start = isScript ? argv.findIndex((word, index) => index > 0 && !word.startsWith('-')) : 0;
  let end = start;
  const goesOn = (word = ''): boolean => /^[^-/.~][^/]*\//.test(word);
  const isClaude = (word = ''): boolean => isProgram(word) || (isScript && PACKAGE_SCRIPT.test(word));
  const isPartial = argv[start]?.startsWith('/') && !/\/bin\/[^/]+$/.test(argv[start] ?? '');
  while (isPartial && !isClaude(argv[end]) && goesOn(argv[end + 1])) end += 1;
  return isClaude(argv[end]) ? argv.slice(end + 1) : null;
}

export function isSession(argv: string[]): boolean {
  const words = argumentsOf(argv);
  if (!words) return false;
  const options = words.includes('--') ? words.slice(0, words.indexOf('--')) : words;
  const lead = options.find((word) => !SWITCH.test(word)) ?? '';
  return !SUBCOMMANDS.includes(lead) && !options.some((word) => NOT_INTERACTIVE.test(word));
}
