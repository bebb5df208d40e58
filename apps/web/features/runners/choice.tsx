import type { ProjectView } from '@steward/protocol';
import type { ReactNode } from 'react';
import { SelectField } from '../../ui/fields.tsx';
import { byName, labelOf } from './standing.ts';
import { useRunners } from './use-runners.ts';

type RunnerChoiceProps = { project: ProjectView; value: string | null; onValue: (runnerId: string | null) => void };

/** Where a card is to run. It is shown only where there is a choice, or one to undo. */
export function RunnerChoice({ project, value, onValue }: RunnerChoiceProps): ReactNode {
  const wanted = project.checkouts.length > 1 || value !== null;
  const known = useRunners(wanted).data;
  if (!wanted) return null;
  const options = project.checkouts
    .map(({ runner }) => runner)
    .sort(byName)
    .flatMap(({ id, name }) => {
      const runner = known?.find((each) => each.id === id);
      return runner?.revokedAt && id !== value ? [] : [[id, runner ? labelOf(runner) : name] as const];
    });
  return (
    <SelectField
      label="Runner"
      className="sm:w-[calc(6.25rem+(100%-6.25rem)/3)]"
      options={[['', 'Any with room'], ...options]}
      value={value ?? ''}
      onValue={(id) => onValue(id || null)}
    />
  );
}
