'use client';

import { LIMITS, NUDGES_PER_ROUND, RESUMES_PER_ROUND } from '@steward/core';
import { clsx } from 'clsx';
import type { ReactNode } from 'react';
import { CONTROL, ONE_LINE } from '../../ui/fields.tsx';
import { ROWS, Section } from '../../ui/section.tsx';
import { type Editing, Setting, SettingsForm, SwitchSetting } from './settings-form.tsx';
import { SettingsPage } from './settings-page.tsx';
import { SHIP_CONTENT_WORDS } from './words.tsx';

const ACTIONS = [
  {
    flag: 'nudge',
    label: 'Nudge',
    about: `Pastes one fixed line after an API error that a retry can clear. At most ${NUDGES_PER_ROUND} per round, 2 minutes apart.`,
  },
  { flag: 'dismiss', label: 'Dismiss', about: 'Closes a listed dialog that needs no decision. Once per incident.' },
  {
    flag: 'resume',
    label: 'Resume',
    about: `Restarts a session that died, never one that a person ended. At most ${RESUMES_PER_ROUND} per round.`,
  },
  {
    flag: 'holdPushes',
    label: 'Hold push',
    about: 'Holds commits that carry Claude attribution, and gives the agent one turn to rewrite them.',
  },
] as const;

const SMALL_CONTROL = clsx(CONTROL, ONE_LINE, 'max-w-30 shrink-0 pointer-coarse:max-w-34');

function Watching({ editing }: { editing: Editing }): ReactNode {
  const { values, problems, edit } = editing;
  const { min, max } = LIMITS.silenceMinutes;
  return (
    <Section title="Watching">
      <div className={ROWS}>
        <SwitchSetting
          flag="enabled"
          label="Steward"
          about="Off means no incidents, actions or digest. Cards still run, and switching it back on refills no limit."
          editing={editing}
        />
        <Setting
          label="Silence threshold"
          about={`Minutes without activity before a round counts as silent, from ${min} to ${max}.`}
          problem={problems.silenceMinutes}
        >
          {(wiring) => (
            <input
              {...wiring}
              type="number"
              min={min}
              max={max}
              className={SMALL_CONTROL}
              value={values.silenceMinutes}
              onChange={(event) => edit({ silenceMinutes: event.target.value })}
            />
          )}
        </Setting>
        <Setting
          label="Digest time"
          about="When the day’s digest is written, by the server’s clock."
          problem={problems.digestTime}
        >
          {(wiring) => (
            <input
              {...wiring}
              type="time"
              className={SMALL_CONTROL}
              value={values.digestTime}
              onChange={(event) => edit({ digestTime: event.target.value })}
            />
          )}
        </Setting>
      </div>
    </Section>
  );
}

export function StewardSettings(): ReactNode {
  return (
    <SettingsPage part="Steward">
      {(project) => (
        <SettingsForm project={project} name="steward">
          {(editing) => (
            <>
              <Watching editing={editing} />
              <Section
                title="Actions"
                about="All that Steward does by itself. Past a limit, or with an action off, it tells you instead, and a push goes out."
              >
                <div className={ROWS}>
                  {ACTIONS.map((action) => (
                    <SwitchSetting key={action.flag} {...action} editing={editing} />
                  ))}
                </div>
              </Section>
              <Section title="Privacy">
                <div className={ROWS}>
                  <SwitchSetting
                    flag="shipContent"
                    label="Ship session content"
                    about={SHIP_CONTENT_WORDS}
                    editing={editing}
                  />
                </div>
                <p className="text-faint">
                  With agents under the runner’s own Unix user, these settings guard against accidents, not against a
                  hostile agent.
                </p>
              </Section>
            </>
          )}
        </SettingsForm>
      )}
    </SettingsPage>
  );
}
