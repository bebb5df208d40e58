import { botToken, type TelegramView } from '@steward/protocol';
import { useMutation } from '@tanstack/react-query';
import { Bot } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { toast } from 'sonner';
import { z } from 'zod';
import { ERROR_IN_FORM } from '../../api/cache.ts';
import { api } from '../../api/client.ts';
import { Button } from '../../ui/button.tsx';
import { Confirm } from '../../ui/dialog.tsx';
import { TextField } from '../../ui/fields.tsx';
import { Form, FormError, useCheck } from '../../ui/form.tsx';
import { Code } from '../../ui/text.tsx';
import { Time } from '../../ui/time.tsx';
import { useViewer } from '../shell/viewer.ts';
import { Row } from './row.tsx';

const pasted = z.object({ token: botToken });

const NEW_HINT = 'Steward checks it with Telegram, and stores it encrypted.';
const REPLACING_HINT =
  'A new token for this bot changes nothing else. With another bot, chats stay linked, but their messages wait until each person sends it /start and each group adds it.';

function TokenForm({ replacing, onSaved }: { replacing: boolean; onSaved: () => void }): ReactNode {
  const [token, setToken] = useState('');
  const { problems, ifValid } = useCheck(pasted, { token });
  const onSuccess = ({ bot }: TelegramView): void => {
    toast(`Connected to @${bot?.username}`);
    onSaved();
  };
  const save = useMutation(api.telegram.setBot.mutationOptions({ meta: ERROR_IN_FORM, onSuccess }));
  return (
    <Form className="flex flex-col gap-3" busy={save.isPending} onSubmit={() => ifValid(save.mutate)}>
      <div className="flex items-start gap-2">
        <TextField
          label="Bot token"
          type="password"
          autoFocus={replacing}
          className="flex-1"
          hint={replacing ? REPLACING_HINT : NEW_HINT}
          value={token}
          problem={problems.token}
          onValue={setToken}
        />
        <Button type="submit" look="primary" className="mt-6.5" busy={save.isPending}>
          Save token
        </Button>
      </div>
      <FormError error={save.error} />
    </Form>
  );
}

function NoBot({ isOwner }: { isOwner: boolean }): ReactNode {
  const steps = (
    <>
      Send <Code>/newbot</Code> to{' '}
      <a href="https://t.me/BotFather" target="_blank" rel="noreferrer" className="text-accent-ink underline">
        @BotFather
      </a>
      , and paste the token that it gives you.
    </>
  );
  return (
    <Row
      label="Bot"
      icon={Bot}
      title="No bot yet"
      about={isOwner ? steps : 'Ask the owner of this Steward to add one.'}
    >
      {isOwner && <TokenForm replacing={false} onSaved={() => {}} />}
    </Row>
  );
}

export function BotRow({ bot }: Pick<TelegramView, 'bot'>): ReactNode {
  const { isOwner } = useViewer().me;
  const [replacing, setReplacing] = useState(false);
  const close = (): void => setReplacing(false);
  const remove = useMutation(api.telegram.removeBot.mutationOptions({ onSuccess: close }));
  if (!bot) return <NoBot isOwner={isOwner} />;

  const { username, problem, failingSince } = bot;
  const about = (
    <>
      Steward’s bot{failingSince && ' · began failing '}
      {failingSince && <Time at={failingSince} />}
    </>
  );
  const actions = (
    <>
      <Button aria-expanded={replacing} onClick={() => setReplacing(!replacing)}>
        {replacing ? 'Cancel' : 'Replace token'}
      </Button>
      <Confirm
        question={`Remove @${username}?`}
        consequence="Everyone’s chats and every group are unlinked, and nothing more is sent to Telegram."
        yes="Remove bot"
        onConfirm={() => remove.mutate(undefined)}
      >
        <Button look="quiet" busy={remove.isPending}>
          Remove
        </Button>
      </Confirm>
    </>
  );
  return (
    <Row label="Bot" icon={Bot} title={`@${username}`} about={about} problem={problem} actions={isOwner && actions}>
      {replacing && <TokenForm replacing onSaved={close} />}
    </Row>
  );
}
