'use client';

import type { ReactNode } from 'react';
import { SelectField, TextField } from '../../ui/fields.tsx';
import { ROWS, Section } from '../../ui/section.tsx';
import { Checkouts } from './checkouts.tsx';
import { type Editing, SettingsForm } from './settings-form.tsx';
import { SettingsPage } from './settings-page.tsx';
import { AGENT_OPTIONS, MODE_OPTIONS } from './words.tsx';

const OWN_SETTING = 'Agent’s own setting';

function Defaults({ values, problems, edit }: Editing): ReactNode {
  return (
    <Section
      title="Defaults for cards"
      about="A card can choose otherwise. Steward never answers a permission prompt, so a mode that asks will wait for you."
    >
      <div className={ROWS}>
        <div className="grid gap-4 p-4 sm:grid-cols-3">
          <SelectField
            label="Agent"
            options={AGENT_OPTIONS}
            value={values.agent}
            onValue={(agent) => edit({ agent })}
          />
          <TextField
            label="Model"
            hint="Or a profile: fast, balanced or deep"
            placeholder={OWN_SETTING}
            autoCapitalize="none"
            spellCheck={false}
            value={values.model ?? ''}
            problem={problems.model}
            onValue={(model) => edit({ model })}
          />
          <SelectField
            label="Permission mode"
            options={[['', OWN_SETTING], ...MODE_OPTIONS]}
            value={values.permissionMode ?? ''}
            onValue={(mode) => edit({ permissionMode: mode || null })}
          />
        </div>
      </div>
    </Section>
  );
}

export function AgentSettings(): ReactNode {
  return (
    <SettingsPage part="Agent">
      {(project) => (
        <>
          <SettingsForm project={project} name="agent">
            {(editing) => <Defaults {...editing} />}
          </SettingsForm>
          <Checkouts project={project} />
        </>
      )}
    </SettingsPage>
  );
}
