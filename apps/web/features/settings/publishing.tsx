import { NOT_ON_GITHUB, PULL_REQUEST_MODE_WORDS } from '@steward/core';
import type { CheckoutView, ProjectView } from '@steward/protocol';
import type { ReactNode } from 'react';
import { Select } from '../../ui/fields.tsx';
import { ROWS, Section } from '../../ui/section.tsx';
import { Sentence } from '../../ui/text.tsx';
import { ForgeLink } from '../card/forge-link.tsx';
import { type Editing, Setting } from './settings-form.tsx';

const MODES = [
  ['branch', 'Branch'],
  ['pull_request', 'Pull request'],
  ['direct', 'Direct'],
] as const;

function obstacleIn({ runner, remote, allowDirect, path }: CheckoutView): string | null {
  if (!remote) return `Nothing can land from ${runner.name}, because the repository has no remote.`;
  if (allowDirect) return null;
  return `${runner.name} does not allow it yet. In its runner.yaml, add \`allowDirect: true\` to the checkout of \`${path}\`.`;
}

function Allowance({ checkout }: { checkout: CheckoutView }): ReactNode {
  const obstacle = obstacleIn(checkout);
  return (
    <p className={`px-4 py-3 ${obstacle ? 'text-need' : 'text-soft'}`}>
      <Sentence text={obstacle ?? `${checkout.runner.name} allows landing on \`${checkout.baseBranch}\`.`} />
    </p>
  );
}

export function Publishing({ project, editing }: { project: ProjectView; editing: Editing }): ReactNode {
  const { publish } = editing.values;
  const about = {
    branch: 'Finishing pushes the card’s branch. On GitHub, Review then offers Open pull request.',
    pull_request: PULL_REQUEST_MODE_WORDS,
    direct:
      'Proven work lands on the base branch as one commit. That needs gates in loop-contract.yaml, and allowDirect in runner.yaml. Without them, the card’s branch is pushed.',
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
        {publish === 'direct' &&
          project.checkouts.map((checkout) => <Allowance key={checkout.runner.id} checkout={checkout} />)}
        {publish !== 'direct' &&
          project.checkouts.map(({ runner, forge }) =>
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
