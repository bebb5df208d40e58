import type { Issue } from '@steward/core';
import { type CardView, cardFields, type ProjectView } from '@steward/protocol';
import { useMutation } from '@tanstack/react-query';
import { Play } from 'lucide-react';
import { useSearchParams } from 'next/navigation';
import { type ReactNode, useRef, useState } from 'react';
import { toast } from 'sonner';
import { ERROR_IN_FORM } from '../../api/cache.ts';
import { api, client } from '../../api/client.ts';
import { Button } from '../../ui/button.tsx';
import { Modal, ModalBar, ModalTitle } from '../../ui/dialog.tsx';
import { useDraft } from '../../ui/draft.ts';
import { Select } from '../../ui/fields.tsx';
import { Form, FormError, useCheck } from '../../ui/form.tsx';
import { counted } from '../../ui/text.tsx';
import { RunnerChoice } from '../runners/choice.tsx';
import { useAddressedProject } from '../shell/viewer.ts';
import { CardOptions, CardText, parsedCard, type TypedCard } from './card-fields.tsx';
import { BODY, FOOT, FORM } from './card-forms.tsx';
import { IssueBox } from './issue.tsx';
import { checkList, ListPreview } from './list-preview.tsx';
import { asOneCard } from './pasted-list.ts';

/** One draft follows the person from page to page. Its `issue` and `runner` hold only in a project that has them. */
type Draft = TypedCard & { list?: string; runner?: string | null; issue?: Issue & { projectId: string } };

const BLANK: Draft = { title: '', brief: '', priority: '0', agent: null, model: null, permissionMode: null };
const options = cardFields.omit({ title: true, brief: true });

function announce(cards: CardView[], project: ProjectView): void {
  const made = cards.length === 1 ? `#${cards[0]?.number}` : counted(cards.length, 'card');
  const refused = cards.filter(({ refusal }) => refusal).map(({ number }) => `#${number}`);
  if (refused.length === 0) toast(`Made ${made} in ${project.name}`);
  else toast.error(`Made ${made} in ${project.name}, but ${refused.join(', ')} could not run. The backlog says why.`);
}

function Filing({ project, onClose }: { project: ProjectView; onClose: () => void }): ReactNode {
  const [draft, setDraft] = useDraft<Draft>('new');
  const [reference, setReference] = useDraft<string>('issue:new');
  const values = draft ?? BLANK;
  const { list, issue: found, runner: wished, ...typed } = values;
  const runner = project.checkouts.find((checkout) => checkout.runner.id === wished)?.runner.id ?? null;
  const change = (changes: Partial<Draft>): void => setDraft({ ...values, ...changes });
  // What is typed while GitHub answers must survive its answer.
  const latest = useRef(values);
  latest.current = values;
  const repository = project.checkouts.find(({ forge }) => forge)?.forge?.repository;
  const linked = found?.projectId === project.id ? found : null;
  const fromIssue = {
    async link(wanted: string): Promise<void> {
      const { body, ...issue } = await api.issues.find.call({ project: project.id, issue: wanted });
      const { title, brief } = latest.current;
      const filled = { title: title.trim() || issue.title, brief: brief.trim() || body };
      setDraft({ ...latest.current, ...filled, issue: { ...issue, projectId: project.id } });
    },
    unlink: async () => change({ issue: undefined }),
  };
  const one = useCheck(cardFields, parsedCard(typed));
  const shared = useCheck(options, parsedCard(typed));
  const listed = list === undefined ? null : checkList(list);

  function discard(): void {
    setDraft(null);
    setReference(null);
    onClose();
  }
  const create = useMutation({
    mutationFn: (request: () => Promise<CardView[]>) => request(),
    meta: ERROR_IN_FORM,
    onSuccess(cards) {
      announce(cards, project);
      discard();
      // A card that was begun before the list was pasted is still to be made.
      if (listed && (typed.title || typed.brief)) setDraft({ ...values, list: undefined });
    },
  });

  function send(asDraft: boolean): void {
    const where = { project: project.id, draft: asDraft, runner };
    const issue = linked?.number ?? ((repository && reference?.trim()) || undefined);
    if (!listed) {
      one.ifValid((fields) => create.mutate(async () => [await client.tasks.create({ ...fields, ...where, issue })]));
    } else if (listed.cards.length > 0) {
      const { cards } = listed;
      shared.ifValid((fields) => create.mutate(() => client.cards.createSeveral({ ...fields, ...where, cards })));
    }
  }

  function paste(text: string): void {
    change(checkList(text).cards.length === 1 ? asOneCard(text, typed) : { list: text });
  }
  const unready = create.isPending || listed?.cards.length === 0;

  return (
    <>
      {repository && !listed && (
        <div className="shrink-0 border-b px-4 py-3 sm:px-6">
          <IssueBox
            typed={reference}
            setTyped={setReference}
            issue={linked}
            hint={`Optional. An open issue in ${repository} fills in the title and the brief.`}
            changes={fromIssue}
          />
        </div>
      )}
      <Form className={FORM} busy={unready} onSubmit={() => send(true)}>
        <div className={BODY}>
          {listed ? (
            <ListPreview {...listed} text={list ?? ''} onText={(text) => change({ list: text })} />
          ) : (
            <CardText values={typed} problems={one.problems} onChange={change} onPasteLines={paste} />
          )}
          <CardOptions
            values={typed}
            problems={(listed ? shared : one).problems}
            settings={project.settings}
            onChange={change}
          />
          <RunnerChoice project={project} value={runner} onValue={(id) => change({ runner: id })} />
          <FormError error={create.error} />
        </div>
        <div className={`${FOOT} flex-wrap`}>
          <div className="mr-auto -ml-3 flex">
            {draft && (
              <Button look="quiet" onClick={discard}>
                Discard
              </Button>
            )}
            <Button
              look="quiet"
              onClick={() => change(listed ? { ...asOneCard(list ?? '', typed), list: undefined } : { list: '' })}
            >
              {listed ? 'Keep as one card' : 'Several'}
            </Button>
          </div>
          <div className="flex gap-2">
            <Button type="submit" busy={unready}>
              Save {listed?.cards.length || ''} to backlog
            </Button>
            <Button look="primary" icon={Play} busy={unready} onClick={() => send(false)}>
              Run {listed?.cards.length || ''}
            </Button>
          </div>
        </div>
      </Form>
    </>
  );
}

/** `projects` are those that the person operates. It begins in the page's project, or else the last one chosen. */
export function NewCard({ projects, onClose }: { projects: ProjectView[]; onClose: () => void }): ReactNode {
  const [last, setLast] = useDraft<string>('new:project');
  const here = [useAddressedProject()?.name, useSearchParams().get('project'), last];
  const [chosen, setChosen] = useState<string>();
  const project = [chosen, ...here].flatMap((name) => projects.filter((each) => each.name === name))[0] ?? projects[0];
  if (!project) return null;
  return (
    <Modal place="centre" onClose={onClose}>
      <ModalBar>
        {projects.length === 1 ? (
          <span className="truncate text-faint">{project.name} ›</span>
        ) : (
          <Select
            aria-label="Project"
            className="w-40"
            options={projects.map(({ name }) => [name, name] as const)}
            value={project.name}
            onValue={(name) => {
              setChosen(name);
              setLast(name);
            }}
          />
        )}
        <ModalTitle className="shrink-0 font-medium">New card</ModalTitle>
      </ModalBar>
      <Filing project={project} onClose={onClose} />
    </Modal>
  );
}
