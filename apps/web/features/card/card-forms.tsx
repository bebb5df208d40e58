import { type CardDetail, cardFields, type ProjectView } from '@steward/protocol';
import { useMutation } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { ERROR_IN_FORM } from '../../api/cache.ts';
import { api } from '../../api/client.ts';
import { Button } from '../../ui/button.tsx';
import { ModalTitle } from '../../ui/dialog.tsx';
import { useDraft } from '../../ui/draft.ts';
import { changesTo, Form, FormError, useCheck } from '../../ui/form.tsx';
import { RunnerChoice } from '../runners/choice.tsx';
import { CardOptions, CardText, parsedCard, type TypedCard } from './card-fields.tsx';

export const FORM = 'flex min-h-0 flex-1 flex-col';
export const BODY = 'flex min-h-0 flex-1 flex-col gap-4 overflow-y-auto p-4 sm:px-6';
export const FOOT = 'flex shrink-0 items-center justify-end gap-2 border-t px-4 py-3 sm:px-6';

type Edits = Partial<TypedCard & { runner: string | null }>;
type EditCardProps = { card: CardDetail; project: ProjectView; onDone: () => void };

/** Only touched fields are held and sent, so someone else's edit of another field survives this one. */
export function EditCard({ card, project, onDone }: EditCardProps): ReactNode {
  const [edits, setEdits] = useDraft<Edits>(`edit:${card.id}`);
  const { title, brief, priority, agent, model, permissionMode } = card;
  const saved = { title, brief, priority, agent, model, permissionMode };
  const { runner, ...typed } = edits ?? {};
  const values = { ...saved, priority: String(priority), ...typed };
  // Once it has run, it changes runner only by a move.
  const mayChoose = card.status === 'draft';
  const chosen = card.chosenRunner?.id ?? null;
  const { problems, ifValid } = useCheck(cardFields, parsedCard(values));
  const discard = (): void => {
    setEdits(null);
    onDone();
  };
  const change = (changes: Edits): void => setEdits({ ...edits, ...changes });
  const edit = useMutation(api.tasks.edit.mutationOptions({ meta: ERROR_IN_FORM, onSuccess: discard }));
  const save = (): void =>
    ifValid((fields) => {
      const changes = { ...changesTo(saved, fields), ...(mayChoose && runner !== undefined && { runner }) };
      if (Object.keys(changes).length === 0) discard();
      else edit.mutate({ ...changes, id: card.id });
    });

  return (
    <Form className={FORM} busy={edit.isPending} onSubmit={save}>
      <div className={BODY}>
        <ModalTitle className="sr-only">Edit {card.title}</ModalTitle>
        <CardText values={values} problems={problems} onChange={change} briefIsFixed={card.procedure !== null} />
        <CardOptions values={values} problems={problems} settings={project.settings} onChange={change} />
        {mayChoose && (
          <RunnerChoice
            project={project}
            value={runner === undefined ? chosen : runner}
            onValue={(id) => change({ runner: id })}
          />
        )}
        {card.rounds.length > 0 && <p className="text-soft">A round that has already started does not see an edit.</p>}
        <FormError error={edit.error} />
      </div>
      <div className={FOOT}>
        <Button look="quiet" onClick={discard}>
          Discard changes
        </Button>
        <Button type="submit" look="primary" busy={edit.isPending}>
          Save
        </Button>
      </div>
    </Form>
  );
}
