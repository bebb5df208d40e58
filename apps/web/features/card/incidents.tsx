import { type ActionResult, type Chip as ChipWords, describeAction } from '@steward/core';
import type { IncidentView } from '@steward/protocol';
import type { ReactNode } from 'react';
import { Chip } from '../../ui/chip.tsx';
import { ROWS, Section } from '../../ui/section.tsx';
import { capitalized, Output } from '../../ui/text.tsx';
import { Time } from '../../ui/time.tsx';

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

function stepsOf({ round, openedAt, actions, escalatedAt, resolvedAt, resolution, resetsAt }: IncidentView): Step[] {
  const steps = [
    { at: openedAt, text: round === null ? 'Noticed' : `Noticed in round ${round}` },
    ...actions.map((action) => ({
      at: action.at,
      text: `Steward: ${describeAction(action)}${RESULT_WORDS[action.result]}`,
    })),
    { at: escalatedAt, text: 'Escalated to a person' },
    { at: resolvedAt ? null : resetsAt, text: 'The limit resets' },
    { at: resolvedAt, text: `Ended: ${resolution}` },
  ];
  return steps.filter((step): step is Step => step.at !== null).toSorted((a, b) => Date.parse(a.at) - Date.parse(b.at));
}

function Incident({ incident }: { incident: IncidentView }): ReactNode {
  return (
    <li className="flex flex-col gap-2 px-4 py-3">
      <div className="flex items-start justify-between gap-3">
        <h4 className="font-medium">{capitalized(incident.summary)}</h4>
        <span className="flex shrink-0">
          <Chip {...INCIDENT_CHIPS[incident.status]} />
        </span>
      </div>
      <ol className="ml-1 flex flex-col gap-1 border-line-strong border-l">
        {stepsOf(incident).map(({ at, text }) => (
          <li key={at + text} className="flex items-baseline gap-2.5 text-soft">
            <span className="-ml-1 size-1.75 shrink-0 -translate-y-px rounded-full bg-line-strong ring-2 ring-raised" />
            <span className="flex-1">{text}</span>
            <Time at={at} className="text-faint text-xs" />
          </li>
        ))}
      </ol>
      {incident.excerpt && <Output label="The end of the pane" text={incident.excerpt} />}
    </li>
  );
}

export function Incidents({ incidents, watched }: { incidents: IncidentView[]; watched: boolean }): ReactNode {
  return (
    <Section level={3} title="Steward">
      {incidents.length === 0 ? (
        <p className="text-faint">
          {watched
            ? 'No incidents on this card.'
            : 'Steward is switched off in this project, so nothing watches this card.'}
        </p>
      ) : (
        <ol className={ROWS}>
          {incidents.map((incident) => (
            <Incident key={incident.id} incident={incident} />
          ))}
        </ol>
      )}
    </Section>
  );
}
