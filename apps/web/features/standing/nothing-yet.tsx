import { DUTY_KINDS } from '@steward/core';
import type { ProjectView } from '@steward/protocol';
import type { ReactNode } from 'react';
import { Copyable } from '../../ui/copyable.tsx';
import { ROWS, Section } from '../../ui/section.tsx';
import { Empty } from '../../ui/states.tsx';
import { Sentence } from '../../ui/text.tsx';
import { KINDS, StandingIcon } from './kinds.ts';

const FIRST_PROBE = 'probes: [{ name: site, argv: [curl, -fsS, "http://127.0.0.1:8080/"], monitorOnly: true }]';

export function NothingYet({ project: { name, checkouts } }: { project: ProjectView }): ReactNode {
  const host = checkouts.length === 1 ? checkouts[0]?.runner.name : 'one of its runners';
  return (
    <div className="mx-auto -mt-6 flex w-full max-w-xl flex-col gap-8">
      <div className="-mb-14">
        <Empty icon={StandingIcon} title="No standing work yet">
          With it, Steward looks after {name} for weeks, and tells you only what it cannot mend.
        </Empty>
      </div>
      <Section
        title="Start with a probe"
        about={
          <Sentence
            text={`Add this line to the project’s checkout in \`runner.yaml\` on ${host}. \`docs/standing.md\` has the rest.`}
          />
        }
      >
        <Copyable label="A first probe" text={FIRST_PROBE} />
      </Section>
      <Section title="What it can do">
        <ul className={ROWS}>
          {DUTY_KINDS.map((kind) => {
            const { icon: Icon, title, about } = KINDS[kind];
            return (
              <li key={kind} className="flex gap-3 px-4 py-2.5">
                <Icon className="mt-0.5 text-faint" />
                <div className="flex min-w-0 gap-x-3 max-sm:flex-col">
                  <h3 className="w-20 shrink-0 font-medium">{title}</h3>
                  <p className="text-soft">{about}</p>
                </div>
              </li>
            );
          })}
        </ul>
      </Section>
    </div>
  );
}
