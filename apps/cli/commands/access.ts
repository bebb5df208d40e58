import { ROLES, type Role } from '@steward/core';
import { type Command, Option } from 'commander';
import { api } from '../api.ts';
import { type Format, localTime, print, remark, table } from '../output.ts';
import { define, defineGroup } from './define.ts';

function printLink(format: Format, link: { url: string; expiresAt: string }): void {
  print(format, link, ({ url }) => url);
  if (!format.json) remark(`This link works once, until ${localTime(link.expiresAt)}.`);
}

function addTokenCommands(program: Command): void {
  const token = defineGroup(program, 'token', 'Manage your API tokens', 'steward token create laptop');

  define(token, 'create [name]', 'Make a token, which is shown once', 'steward token create laptop').action(
    async (name: string | undefined, format: Format) => {
      print(format, await api.tokens.create({ name: name ?? 'command line' }), (created) => created.token);
      if (!format.json) remark('It is shown only now. Use it as STEWARD_TOKEN, with STEWARD_URL.');
    },
  );

  define(token, 'list', 'List your tokens', 'steward token list').action(async (format: Format) => {
    print(format, await api.tokens.list(), (tokens) =>
      table(
        tokens,
        {
          id: ({ id }) => id,
          name: ({ name }) => name,
          created: ({ createdAt }) => localTime(createdAt),
          'last used': ({ lastUsedAt }) => (lastUsedAt ? localTime(lastUsedAt) : 'never'),
        },
        'No tokens. Make one with `steward token create NAME`.',
      ),
    );
  });

  define(token, 'revoke <id>', 'Revoke a token, by its id in the list', 'steward token revoke 3f9c2a7e').action(
    async (id: string, format: Format) => print(format, await api.tokens.revoke({ id }), () => 'Revoked.'),
  );
}

export function addAccessCommands(program: Command): void {
  define(program, 'login', 'Print a one-time sign-in link (on the host that runs Steward)', 'steward login')
    .option('--email <address>', 'whom to sign in (default: the owner)')
    .action(async ({ email, ...format }: Format & { email?: string }) => {
      printLink(format, await api.me.signInLink({ email }));
    });

  define(program, 'invite', 'Print a single-use invitation link', 'steward invite --project shop --role operator')
    .requiredOption('--project <name>', 'the project to join')
    .addOption(new Option('--role <role>', 'what they may do there').choices(ROLES).makeOptionMandatory())
    .action(async ({ project, role, ...format }: Format & { project: string; role: Role }) => {
      printLink(format, await api.invitations.create({ project, role }));
    });

  addTokenCommands(program);
}
