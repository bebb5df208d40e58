import { type ActionResult, type Chip as ChipWords, describeAction } from '@steward/core';
import type { IncidentView } from '@steward/protocol';
import type { ReactNode } from 'react';
import { Chip } from '../../ui/chip.tsx';
import { ROWS } from '../../ui/section.tsx';
import { Code, capitalized, Output, Sentence } from '../../ui/text.tsx';
import { Resets, Time } from '../../ui/time.tsx';
import { Offer } from './offer.tsx';

const INCIDENT_CHIPS: Record<IncidentView['status'], ChipWords> = {
  open: { text: 'Steward is on it', tone: 'steward' },
  escalated: { text: 'Needs you', tone: 'needs_you' },
  resolved: { text: 'Resolved', tone: 'neutral' },
};

const RESULT_WORDS: Record<ActionResult, string> = {
  attempted: ' · not confirmed',
  succeeded: '',
  failed: ' · it did not take',
  shadowed: '',
};

type Step = { at: string; text: string };

/** A trouble is named only if there were several, since the heading names the last. */
function troublesOf({ round, openedAt, earlier, ...present }: IncidentView): Step[] {
  const noticed = round === null ? 'Noticed' : `Noticed in round ${round}`;
  if (earlier.length === 0) return [{ at: openedAt, text: noticed }];
  return [...earlier, present].map(({ summary, since }, index) => ({
    at: since,
    text: `${index === 0 ? noticed : 'Then'}: ${summary}`,
  }));
}

export function stepsOf(incident: IncidentView): Step[] {
  const { actions, escalatedAt, resolvedAt, resolution } = incident;
  const steps = [
    ...troublesOf(incident),
    ...actions.map((action) => ({
      at: action.at,
      text: `Steward${action.result === 'shadowed' ? '' : ':'} ${describeAction(action)}${RESULT_WORDS[action.result]}`,
    })),
    { at: escalatedAt, text: 'Escalated to a person' },
    { at: resolvedAt, text: `Ended: ${resolution}` },
  ];
  return steps.filter((step): step is Step => step.at !== null).toSorted((a, b) => Date.parse(a.at) - Date.parse(b.at));
}

/** The note has a name of its own because it may be a model's, and should not pass for a rule's finding. */
function Why({ incident: { rule, why, note } }: { incident: IncidentView }): ReactNode {
  if (!rule && !why && !note) return null;
  return (
    <dl className="grid grid-cols-[auto_minmax(0,1fr)] gap-x-3 gap-y-1 text-soft [&>dt]:font-medium [&>dt]:text-ink">
      {(rule || why) && (
        <>
          <dt>Why</dt>
          <dd>
            {rule && <Code>{rule}</Code>} {why && <Sentence text={why} />}
          </dd>
        </>
      )}
      {note && (
        <>
          <dt>Note</dt>
          <dd className="wrap-anywhere">{note}</dd>
        </>
      )}
    </dl>
  );
}

export function Incident({ incident }: { incident: IncidentView }): ReactNode {
  const { status, resetsAt, offer } = incident;
  return (
    <li className="flex flex-col gap-2.5 px-4 py-3">
      <div className="flex items-start justify-between gap-3">
        <h4 className="font-medium">
          {capitalized(incident.summary)}
          {resetsAt && status !== 'resolved' && (
            <>
              {' '}
              · <Resets at={resetsAt} />
            </>
          )}
        </h4>
        <span className="flex shrink-0">
          <Chip {...INCIDENT_CHIPS[status]} />
        </span>
      </div>
      <Why incident={incident} />
      <ol className="ml-1 flex flex-col gap-1 border-line-strong border-l">
        {stepsOf(incident).map(({ at, text }) => (
          <li key={at + text} className="flex items-baseline gap-2.5 text-soft">
            <span className="-ml-1 size-1.75 shrink-0 -translate-y-px rounded-full bg-line-strong ring-2 ring-raised" />
            <span className="flex-1">{text}</span>
            <Time at={at} className="text-faint text-xs" />
          </li>
        ))}
      </ol>
      {offer && <Offer flag={offer} project={incident.project} />}
      {incident.excerpt && (
        <Output label={incident.dutyId ? 'The end of its output' : 'The end of the pane'} text={incident.excerpt} />
      )}
    </li>
  );
}

export function Incidents({ incidents, watched }: { incidents: IncidentView[]; watched: boolean }): ReactNode {
  if (incidents.length === 0) {
    return (
      <p className="text-faint">
        {watched
          ? 'No incidents on this card.'
          : 'Steward is switched off in this project, so nothing watches this card.'}
      </p>
    );
  }
  return (
    <ol className={ROWS}>
      {incidents.map((incident) => (
        <Incident key={incident.id} incident={incident} />
      ))}
    </ol>
  );
}
