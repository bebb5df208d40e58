import { LIMITS } from '@steward/core';
import { line, type TokenView } from '@steward/protocol';
import { useMutation, useQuery } from '@tanstack/react-query';
import { KeyRound } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { z } from 'zod';
import { ERROR_IN_FORM } from '../../api/cache.ts';
import { api } from '../../api/client.ts';
import { Button } from '../../ui/button.tsx';
import { ShownOnce } from '../../ui/copyable.tsx';
import { Confirm } from '../../ui/dialog.tsx';
import { TextField } from '../../ui/fields.tsx';
import { Form, FormError, useCheck } from '../../ui/form.tsx';
import { ROWS, Section } from '../../ui/section.tsx';
import { LoadedRows } from '../../ui/states.tsx';
import { Sentence } from '../../ui/text.tsx';
import { Time } from '../../ui/time.tsx';

const newToken = z.object({ name: line(LIMITS.nameChars) });

function TokenRow({ token }: { token: TokenView }): ReactNode {
  const revoke = useMutation(api.tokens.revoke.mutationOptions());
  return (
    <li className="flex items-center gap-3 px-4 py-2.5">
      <KeyRound className="text-faint" />
      <div className="min-w-0 flex-1">
        <p className="truncate font-medium">{token.name}</p>
        <p className="text-faint text-xs">
          Made <Time at={token.createdAt} /> · {token.lastUsedAt ? 'last used ' : 'never used'}
          {token.lastUsedAt && <Time at={token.lastUsedAt} />}
        </p>
      </div>
      <Confirm
        question={`Revoke ${token.name}?`}
        consequence="Whatever uses this token stops working at once."
        yes="Revoke token"
        onConfirm={() => revoke.mutate({ id: token.id })}
      >
        <Button look="quiet" aria-label={`Revoke ${token.name}`} busy={revoke.isPending}>
          Revoke
        </Button>
      </Confirm>
    </li>
  );
}

export function Tokens(): ReactNode {
  const tokens = useQuery(api.tokens.list.queryOptions());
  const [name, setName] = useState('');
  const { problems, ifValid } = useCheck(newToken, { name });
  const create = useMutation(api.tokens.create.mutationOptions({ meta: ERROR_IN_FORM, onSuccess: () => setName('') }));
  const made = tokens.data?.some(({ id }) => id === create.data?.id) ? create.data : undefined;

  return (
    <Section
      title="API tokens"
      about={<Sentence text="A token acts as you. The CLI on another machine reads it from `STEWARD_TOKEN`." />}
    >
      <div className={ROWS}>
        <Form className="flex flex-col gap-3 p-4" busy={create.isPending} onSubmit={() => ifValid(create.mutate)}>
          <div className="flex items-start gap-2">
            <TextField
              label="Token name"
              placeholder="Laptop"
              className="flex-1"
              value={name}
              problem={problems.name}
              onValue={setName}
            />
            <Button type="submit" className="mt-6.5" busy={create.isPending}>
              Create token
            </Button>
          </div>
          <FormError error={create.error} />
          {made && <ShownOnce label="New token" text={made.token} />}
        </Form>
        <LoadedRows
          query={tokens}
          what="your tokens"
          empty="No tokens yet. Name one above to make it."
          row={(token) => <TokenRow key={token.id} token={token} />}
        />
      </div>
    </Section>
  );
}
