/** Stands where `claude` would be on the demo's PATH, and takes the arguments and the keys that the real one would. */
import { randomUUID } from 'node:crypto';
import { emitKeypressEvents, type Key } from 'node:readline';
import { parseArgs } from 'node:util';
import { Actor } from './actor.ts';
import { Records } from './records.ts';
import { Screen } from './screen.ts';

const DRAFT_CHARS = 2000;
const TICK_MS = 1000;

const text = { type: 'string' } as const;
const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    ...{ 'mcp-config': text, settings: text, 'session-id': text, resume: text },
    ...{ model: text, 'permission-mode': text, json: { type: 'boolean' }, version: { type: 'boolean' } },
  },
});

function press(screen: Screen, actor: Actor, { name, sequence = '', ctrl }: Key): void {
  const isEscape = name === 'escape' || (ctrl && name === 'c');
  if (actor.decide) {
    if (name === '1' || name === 'return') actor.decide(true);
    else if (name === '2' || isEscape) actor.decide(false);
    return;
  }
  if (isEscape) actor.interrupt();
  if (name === 'return' && !actor.isBusy && screen.draft.trim()) {
    const line = screen.draft;
    screen.draft = '';
    void actor.hear(line);
  } else if (name === 'backspace') screen.draft = [...screen.draft].slice(0, -1).join('');
  else if (ctrl && (name === 'u' || name === 'c')) screen.draft = '';
  else if (!/\p{Cc}/u.test(sequence) && screen.draft.length < DRAFT_CHARS) screen.draft += sequence;
  screen.draw();
}

function converse(prompt: string | undefined): void {
  const screen = new Screen();
  const records = new Records(values.resume ?? values['session-id'] ?? randomUUID(), values.settings);
  const actor = new Actor(screen, records, values['mcp-config']);
  emitKeypressEvents(process.stdin);
  process.stdin.setRawMode(true).on('keypress', (_, key: Key) => press(screen, actor, key));
  process.stdout.on('resize', () => screen.draw()).write('\u001b[2J');
  setInterval(() => actor.isBusy && !actor.decide && screen.draw(), TICK_MS);

  records.hook('SessionStart', { source: values.resume ? 'resume' : 'startup' });
  records.status('idle');
  screen.draw();
  if (prompt) void actor.hear(prompt);
}

// `auth status --json` is the one subcommand that Steward runs.
if (values.json) console.log(JSON.stringify({ loggedIn: true }));
else if (values.version) console.log('A scripted stand-in');
else converse(positionals[0]);
