import type { ConversationView } from '@steward/protocol';
import type { Command } from 'commander';
import { api } from '../api.ts';
import { type Format, localTime, print, table } from '../output.ts';
import { define } from './define.ts';

const describeConversations = (conversations: ConversationView[]): string =>
  table(
    conversations,
    {
      id: ({ id }) => id,
      name: ({ name }) => name,
      place: ({ place }) => place,
      world: ({ project }) => project.name,
      runner: ({ runner, waiting }) =>
        [runner.name, !runner.connected && 'away', waiting > 0 && `${waiting} waiting`].filter(Boolean).join(' · '),
      active: ({ activeAt }) => localTime(activeAt),
    },
    'No conversations. One begins with its first message to a world: see docs/telegram.md.',
  );

export function addConversationCommands(program: Command): void {
  define(program, 'conversations', 'List the conversations with your worlds', 'steward conversations')
    .option('--project <name>', 'only this world’s')
    .action(async ({ project, ...format }: Format & { project?: string }) =>
      print(format, await api.conversations.list({ project }), describeConversations),
    );
}
