import path from 'node:path';

const PROGRAM = /^codex(?:\.js|-(?:x86_64|aarch64)-[\w-]+)?$/;
const RUNTIME = /^(?:node|nodejs|bun)$/;
const TAKES_A_VALUE =
  /^(?:-[cimpsCa]|--(?:config|enable|disable|remote|remote-auth-token-env|env|image|model|local-provider|profile|sandbox|cd|add-dir|ask-for-approval))$/;
/** Every subcommand but `resume` and `fork`, which open a session. Any other first word is a prompt. */
const NOT_A_SESSION = new Set(
  `agents exec e review login logout mcp mcp-server plugin app app-server remote-control completion update doctor sandbox
  debug apply a cloud queue archive unarchive delete migrate-rollouts migrate-nfs-db exec-server execpolicy features help
  responses-api-proxy stdio-to-uds -h --help -V --version`.split(/\s+/),
);

/** True of npm's wrapper and of the native program that it starts. */
export function isSession(argv: string[]): boolean {
  const isWrapped = RUNTIME.test(path.basename(argv[0] ?? ''));
  const program = isWrapped ? argv.findIndex((word, index) => index > 0 && !word.startsWith('-')) : 0;
  if (!PROGRAM.test(path.basename(argv[program] ?? ''))) return false;
  for (let index = program + 1; index < argv.length; index += 1) {
    const word = argv[index] ?? '';
    if (NOT_A_SESSION.has(word) || word.startsWith('--codex-run-as')) return false;
    if (word === '--' || !word.startsWith('-')) break;
    if (TAKES_A_VALUE.test(word)) index += 1;
  }
  return true;
}
