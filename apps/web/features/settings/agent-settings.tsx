'use client';

import type { CheckoutView } from '@steward/protocol';
import type { ReactNode } from 'react';
import { SelectField, TextField } from '../../ui/fields.tsx';
import { Facts, ROWS, Section } from '../../ui/section.tsx';
import { Code, Sentence } from '../../ui/text.tsx';
import { type Editing, SettingsForm } from './settings-form.tsx';
import { SettingsPage } from './settings-page.tsx';
import { AGENT_OPTIONS, describeRemote, MODE_OPTIONS } from './words.tsx';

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

function codeLines(lines: string[]): ReactNode {
  if (lines.length === 0) return 'None';
  return [...new Set(lines)].map((line) => (
    <p key={line}>
      <Code>{line}</Code>
    </p>
  ));
}

function Checkout({ checkout }: { checkout: CheckoutView }): ReactNode {
  const { runner } = checkout;
  return (
    <div className="p-4">
      <Facts
        facts={{
          Runner: `${runner.name} (${runner.connected ? 'connected' : 'disconnected'})`,
          Path: <Code>{checkout.path}</Code>,
          Remote: describeRemote(checkout.remote),
          'Task remote': checkout.taskRemote && (
            <>
              <Code>{checkout.taskRemote.address}</Code>
              {checkout.taskRemote.problem && <p className="mt-1 text-soft">Failing: {checkout.taskRemote.problem}</p>}
            </>
          ),
          'Base branch': <Code>{checkout.baseBranch}</Code>,
          'Set-up': codeLines(checkout.setup),
          'Copied files': codeLines(checkout.copy),
        }}
      />
    </div>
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
          <Section
            title="Checkout"
            about={
              <Sentence text="These live in `runner.yaml` in Steward’s home on the host, and are changed there." />
            }
          >
            <div className={ROWS}>
              {project.checkouts.map((checkout) => (
                <Checkout key={checkout.runner.id} checkout={checkout} />
              ))}
              {project.checkouts.length === 0 && (
                <p className="p-4 text-faint">No runner has a checkout of this project.</p>
              )}
            </div>
          </Section>
        </>
      )}
    </SettingsPage>
  );
}
