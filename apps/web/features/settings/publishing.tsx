import { NOT_ON_GITHUB, PULL_REQUEST_MODE_WORDS } from '@steward/core';
import type { ProjectView } from '@steward/protocol';
import type { ReactNode } from 'react';
import { Select } from '../../ui/fields.tsx';
import { ROWS, Section } from '../../ui/section.tsx';
import { Sentence } from '../../ui/text.tsx';
import { ForgeLink } from '../card/forge-link.tsx';
import { type Editing, Setting } from './settings-form.tsx';

const MODES = [
  ['branch', 'Branch'],
  ['pull_request', 'Pull request'],
] as const;

export function Publishing({ project, editing }: { project: ProjectView; editing: Editing }): ReactNode {
  const { publish } = editing.values;
  const about = {
    branch: 'Finishing pushes the card’s branch. On GitHub, Review then offers Open pull request.',
    pull_request: PULL_REQUEST_MODE_WORDS,
  };
  return (
    <Section title="Publishing">
      <div className={ROWS}>
        <Setting wide label="Publish as" about={about[publish]}>
          {(wiring) => (
            <Select
              {...wiring}
              className="w-full sm:w-36"
              options={MODES}
              value={publish}
              onValue={(mode) => editing.edit({ publish: mode })}
            />
          )}
        </Setting>
        {project.checkouts.map(({ runner, forge }) =>
          forge?.problem === null ? (
            <p key={runner.id} className="px-4 py-3 text-soft">
              {runner.name} has a working token for <ForgeLink href={forge.url}>{forge.repository}</ForgeLink>.
            </p>
          ) : (
            <p key={runner.id} className={`px-4 py-3 ${publish === 'pull_request' ? 'text-need' : 'text-soft'}`}>
              <Sentence text={`Pull requests cannot be opened. ${forge?.problem ?? NOT_ON_GITHUB}`} />
            </p>
          ),
        )}
      </div>
    </Section>
  );
}
