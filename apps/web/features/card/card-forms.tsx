import type { Issue, Settings } from '@steward/core';
import { type CardDetail, cardFields, type ProjectView } from '@steward/protocol';
import { useMutation } from '@tanstack/react-query';
import { Play } from 'lucide-react';
import { type ReactNode, useRef } from 'react';
import { ERROR_IN_FORM } from '../../api/cache.ts';
import { api } from '../../api/client.ts';
import { Button } from '../../ui/button.tsx';
import { Modal, ModalBar, ModalTitle } from '../../ui/dialog.tsx';
import { useDraft } from '../../ui/draft.ts';
import { changesTo, Form, FormError, useCheck } from '../../ui/form.tsx';
import { CardFieldset, parsedCard, type TypedCard } from './card-fields.tsx';
import { IssueBox } from './issue.tsx';

const FORM = 'flex min-h-0 flex-1 flex-col';
const BODY = 'flex min-h-0 flex-1 flex-col gap-4 overflow-y-auto p-4 sm:px-6';
const FOOT = 'flex shrink-0 items-center justify-end gap-2 border-t px-4 py-3 sm:px-6';

const BLANK: TypedCard = { title: '', brief: '', priority: '0', agent: null, model: null, permissionMode: null };

export function NewCard({ project, onClose }: { project: ProjectView; onClose: () => void }): ReactNode {
  const [draft, setDraft] = useDraft<TypedCard & { issue?: Issue }>(`new:${project.id}`);
  const values = draft ?? BLANK;
  const [reference, setReference] = useDraft<string>(`issue:new:${project.id}`);
  // What is typed while GitHub answers must survive its answer.
  const latest = useRef(values);
  latest.current = values;
  const repository = project.checkouts.find(({ forge }) => forge)?.forge?.repository;
  const fromIssue = {
    async link(typed: string): Promise<void> {
      const { body, ...issue } = await api.issues.find.call({ project: project.id, issue: typed });
      const { title, brief } = latest.current;
      setDraft({ ...latest.current, issue, title: title.trim() || issue.title, brief: brief.trim() || body });
    },
    unlink: async () => setDraft({ ...values, issue: undefined }),
  };
  const { problems, ifValid } = useCheck(cardFields, parsedCard(values));
  const discard = (): void => {
    setDraft(null);
    setReference(null);
    onClose();
  };
  const create = useMutation(api.tasks.create.mutationOptions({ meta: ERROR_IN_FORM, onSuccess: discard }));
  const issue = draft?.issue?.number ?? (reference?.trim() || undefined);
  const send = (as: { draft: boolean }): void =>
    ifValid((fields) => create.mutate({ ...fields, ...as, project: project.id, issue }));

  return (
    <Modal place="centre" onClose={onClose}>
      <ModalBar>
        <span className="truncate text-faint">{project.name} ›</span>
        <ModalTitle className="shrink-0 font-medium">New card</ModalTitle>
      </ModalBar>
      {repository && (
        <div className="shrink-0 border-b px-4 py-3 sm:px-6">
          <IssueBox
            typed={reference}
            setTyped={setReference}
            issue={draft?.issue ?? null}
            hint={`Optional. An open issue in ${repository} fills in the title and the brief.`}
            changes={fromIssue}
          />
        </div>
      )}
      <Form className={FORM} busy={create.isPending} onSubmit={() => send({ draft: true })}>
        <div className={BODY}>
          <CardFieldset
            values={values}
            problems={problems}
            settings={project.settings}
            onChange={(change) => setDraft({ ...values, ...change })}
          />
          <FormError error={create.error} />
        </div>
        <div className={FOOT}>
          {draft && (
            <Button look="quiet" className="mr-auto -ml-3" onClick={discard}>
              Discard
            </Button>
          )}
          <Button type="submit" busy={create.isPending}>
            Save to backlog
          </Button>
          <Button look="primary" icon={Play} busy={create.isPending} onClick={() => send({ draft: false })}>
            Run
          </Button>
        </div>
      </Form>
    </Modal>
  );
}

type EditCardProps = { card: CardDetail; settings: Settings; onDone: () => void };

/** Only touched fields are held and sent, so someone else's edit of another field survives this one. */
export function EditCard({ card, settings, onDone }: EditCardProps): ReactNode {
  const [edits, setEdits] = useDraft<Partial<TypedCard>>(`edit:${card.id}`);
  const { title, brief, priority, agent, model, permissionMode } = card;
  const saved = { title, brief, priority, agent, model, permissionMode };
  const values = { ...saved, priority: String(priority), ...edits };
  const { problems, ifValid } = useCheck(cardFields, parsedCard(values));
  const discard = (): void => {
    setEdits(null);
    onDone();
  };
  const edit = useMutation(api.tasks.edit.mutationOptions({ meta: ERROR_IN_FORM, onSuccess: discard }));
  const save = (): void =>
    ifValid((fields) => {
      const changes = changesTo(saved, fields);
      if (Object.keys(changes).length === 0) discard();
      else edit.mutate({ ...changes, id: card.id });
    });

  return (
    <Form className={FORM} busy={edit.isPending} onSubmit={save}>
      <div className={BODY}>
        <ModalTitle className="sr-only">Edit {card.title}</ModalTitle>
        <CardFieldset
          values={values}
          problems={problems}
          settings={settings}
          onChange={(change) => setEdits({ ...edits, ...change })}
        />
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
