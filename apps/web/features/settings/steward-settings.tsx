'use client';

import { LIMITS } from '@steward/core';
import { type ProjectView, shadowTally } from '@steward/protocol';
import { useQuery } from '@tanstack/react-query';
import { clsx } from 'clsx';
import type { ReactNode } from 'react';
import { api } from '../../api/client.ts';
import { Chip } from '../../ui/chip.tsx';
import { CONTROL, ONE_LINE } from '../../ui/fields.tsx';
import { ROWS, Section } from '../../ui/section.tsx';
import { Publishing } from './publishing.tsx';
import { type Amount, type Editing, Setting, SettingsForm, SwitchSetting } from './settings-form.tsx';
import { SettingsPage } from './settings-page.tsx';
import { describeSwitch, SWITCH_WORDS, type Switch } from './switches.ts';
import { SHIP_CONTENT_WORDS } from './words.tsx';

type AmountSettingProps = { amount: Amount; label: string; about: string; editing: Editing };

function AmountSetting({ amount, label, about, editing: { values, problems, edit } }: AmountSettingProps): ReactNode {
  return (
    <Setting label={label} about={about} problem={problems[amount]}>
      {(wiring) => (
        <input
          {...wiring}
          {...LIMITS[amount]}
          type="number"
          className={clsx(CONTROL, ONE_LINE, 'min-w-20 max-w-20')}
          value={values[amount]}
          onChange={(event) => edit({ [amount]: event.target.value })}
        />
      )}
    </Setting>
  );
}

const range = (amount: Amount): string => `from ${LIMITS[amount].min} to ${LIMITS[amount].max}`;

function Watching({ editing }: { editing: Editing }): ReactNode {
  const { values, problems, edit } = editing;
  return (
    <Section title="Watching">
      <div className={ROWS}>
        <SwitchSetting
          flag="enabled"
          label="Steward"
          about="Off means no incidents, actions or digest. Cards still run, and switching it back on refills no limit."
          editing={editing}
        />
        <AmountSetting
          amount="silenceMinutes"
          label="Silence threshold"
          about={`Minutes without activity before a session counts as silent, ${range('silenceMinutes')}.`}
          editing={editing}
        />
        <AmountSetting
          amount="backgroundMinutes"
          label="Background wait ceiling"
          about={`Minutes that a session may wait on background work before you are told, ${range('backgroundMinutes')}.`}
          editing={editing}
        />
        <Setting
          label="Digest time"
          about="When the day’s digest is written, in each member’s own time zone."
          problem={problems.digestTime}
        >
          {(wiring) => (
            <input
              {...wiring}
              type="time"
              className={clsx(CONTROL, ONE_LINE, 'max-w-30 pointer-coarse:max-w-34')}
              value={values.digestTime}
              onChange={(event) => edit({ digestTime: event.target.value })}
            />
          )}
        </Setting>
      </div>
    </Section>
  );
}

function Actions({ project, editing }: { project: ProjectView; editing: Editing }): ReactNode {
  const tally = useQuery(api.projects.shadowTally.queryOptions({ input: { project: project.id } })).data;
  const wouldHave = (flag: Switch): ReactNode =>
    tally &&
    (editing.values.shadow || tally[flag] > 0) && (
      <span title="In shadow mode, over the last 30 days" className="flex whitespace-nowrap">
        <Chip text={`would have: ${tally[flag]}`} />
      </span>
    );
  return (
    <Section
      title="Actions"
      about="All that Steward does by itself, and only ever to a card’s session. Past a limit, or with an action off, it tells you instead, and a push goes out."
    >
      <div className={ROWS}>
        <SwitchSetting
          flag="shadow"
          label="Shadow mode"
          about="Steward takes no action. It records what it would have done, and tells you instead."
          editing={editing}
        />
      </div>
      <div className={ROWS}>
        {shadowTally.keyType.options.map((flag) => (
          <SwitchSetting
            key={flag}
            flag={flag}
            label={SWITCH_WORDS[flag].label}
            about={describeSwitch(flag)}
            aside={wouldHave(flag)}
            editing={editing}
          />
        ))}
      </div>
    </Section>
  );
}

function Sharing({ editing }: { editing: Editing }): ReactNode {
  const { values, problems, edit } = editing;
  return (
    <Section title="Your own work">
      <div className={ROWS}>
        <AmountSetting
          amount="reservePercent"
          label="Reserve"
          about={`Percent of an agent’s five-hour and weekly usage to keep for yourself, ${range('reservePercent')}. Once no more is left, new rounds wait: 30 is “leave me 30%”, and 0 is none.`}
          editing={editing}
        />
        <Setting
          wide
          label="Slot pattern"
          about="Globs on the tmux session’s name, separated by commas. A match belongs to an orchestrator: it is watched, and cannot be adopted."
          problem={problems.slotPattern}
        >
          {(wiring) => (
            <input
              {...wiring}
              placeholder="worker-*, ci-?"
              autoComplete="off"
              autoCapitalize="none"
              spellCheck={false}
              className={clsx(CONTROL, ONE_LINE, 'font-mono sm:w-48')}
              value={values.slotPattern ?? ''}
              onChange={(event) => edit({ slotPattern: event.target.value })}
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
              <Actions project={project} editing={editing} />
              <Publishing project={project} editing={editing} />
              <Sharing editing={editing} />
              <Section title="Privacy">
                <div className={ROWS}>
                  <SwitchSetting
                    flag="shipContent"
                    label="Ship session content"
                    about={SHIP_CONTENT_WORDS}
                    editing={editing}
                  />
                  <SwitchSetting
                    flag="keepTranscripts"
                    label="Keep transcripts with tasks"
                    about="Commits the last 1 MB of each round’s conversation, redacted, to its task’s Git ref on the runner. It goes to the task remote, if there is one, and never to this server."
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
