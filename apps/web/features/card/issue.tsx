import { FORGE_LIMITS, type Issue } from '@steward/core';
import { type CardDetail, line } from '@steward/protocol';
import { useMutation } from '@tanstack/react-query';
import { CircleDot, Link2, Unlink } from 'lucide-react';
import { type ReactNode, useRef } from 'react';
import { z } from 'zod';
import { ERROR_IN_FORM } from '../../api/cache.ts';
import { api } from '../../api/client.ts';
import { Button } from '../../ui/button.tsx';
import { useDraft } from '../../ui/draft.ts';
import { TextField } from '../../ui/fields.tsx';
import { Form, FormError, useCheck } from '../../ui/form.tsx';
import { ForgeLink } from './forge-link.tsx';

const withIssue = z.object({ issue: line(FORGE_LIMITS.referenceChars) });

type IssueBoxProps = {
  typed: string | null;
  setTyped: (text: string | null) => void;
  issue: Issue | null;
  hint: string;
  /** Without these, it can only be read. */
  changes: { link: (reference: string) => Promise<unknown>; unlink: () => Promise<unknown> } | null;
};

/** One button stays in place for both Link and Unlink, so the keyboard keeps its place. */
export function IssueBox({ typed, setTyped, issue, hint, changes }: IssueBoxProps): ReactNode {
  const { problems, ifValid } = useCheck(withIssue, { issue: typed?.trim() ?? '' });
  const button = useRef<HTMLButtonElement>(null);
  const change = useMutation({
    mutationFn: async (reference: string | null) => {
      await (reference === null ? changes?.unlink() : changes?.link(reference));
      if (button.current?.form?.contains(document.activeElement)) button.current.focus();
    },
    meta: ERROR_IN_FORM,
    onSuccess: () => setTyped(null),
  });
  const submit = (): void => (issue ? change.mutate(null) : ifValid((valid) => change.mutate(valid.issue)));

  return (
    <Form className="flex flex-col gap-2" busy={change.isPending} onSubmit={submit}>
      <div className="flex items-start gap-2">
        {issue || !changes ? (
          <div className="min-w-0 flex-1">
            <p className="font-medium">Issue</p>
            <p className="mt-1.5 flex gap-1.5 py-1.5">
              <CircleDot className="mt-0.5 text-faint" />
              {issue ? <ForgeLink href={issue.url}>{`#${issue.number} ${issue.title}`}</ForgeLink> : 'None'}
            </p>
          </div>
        ) : (
          <TextField
            label="Issue"
            placeholder="12, #12 or its URL"
            className="flex-1"
            autoCapitalize="none"
            spellCheck={false}
            hint={hint}
            value={typed ?? ''}
            problem={problems.issue}
            onValue={(text) => {
              setTyped(text || null);
              change.reset();
            }}
          />
        )}
        {changes && (
          <Button ref={button} type="submit" icon={issue ? Unlink : Link2} className="mt-6.5" busy={change.isPending}>
            {issue ? 'Unlink' : 'Link'}
          </Button>
        )}
      </div>
      <FormError error={change.error} />
    </Form>
  );
}

export function CardIssue({ card, createsOne }: { card: CardDetail; createsOne: boolean }): ReactNode {
  const { id, issue, forge, status, verbs } = card;
  const [typed, setTyped] = useDraft<string>(`issue:${id}`);
  const editable = verbs.includes('edit');
  if (!issue && !(forge && editable)) return null;
  const whenEmpty = createsOne && ['draft', 'proposed'].includes(status) ? ' Without one, Run creates one.' : '';
  const changes = {
    link: (reference: string) => api.issues.link.call({ id, issue: reference }),
    unlink: () => api.issues.unlink.call({ id }),
  };
  return (
    <IssueBox
      {...{ typed, setTyped, issue }}
      hint={`${forge?.creatingIssue ? 'Steward is creating one. Or link an' : 'An'} open issue in ${forge?.repository}.${whenEmpty}`}
      changes={editable ? changes : null}
    />
  );
}
