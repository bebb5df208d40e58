import type { DigestView, ProjectView } from '@steward/protocol';
import { useQuery } from '@tanstack/react-query';
import { useSearchParams } from 'next/navigation';
import type { ReactNode } from 'react';
import { api } from '../../api/client.ts';
import { changeQuery } from '../../ui/address.tsx';
import { Section } from '../../ui/section.tsx';
import { Segments } from '../../ui/segments.tsx';
import { Loaded } from '../../ui/states.tsx';
import { DigestFrame, DigestParts } from './digest.tsx';

type CurrentProps = { project: ProjectView; latest: DigestView | undefined; soFar: boolean };

function CurrentDigest({ project, latest, soFar }: CurrentProps): ReactNode {
  const { enabled } = project.settings;
  const input = { project: project.id, preview: true };
  const preview = useQuery(api.digests.get.queryOptions({ input, enabled: soFar && enabled }));
  const digest = soFar ? preview.data : latest;
  const note = !soFar && latest?.preview ? 'No digest yet, so this is today’s' : undefined;

  return (
    <DigestFrame project={project} digest={enabled ? digest : undefined} note={note}>
      {!enabled && <p className="px-4 py-2.5 text-faint">Steward is switched off here, so there is no digest.</p>}
      {enabled && !soFar && latest && <DigestParts digest={latest} />}
      {enabled && soFar && (
        <Loaded query={preview} what="the day so far">
          {(data) => <DigestParts digest={data} />}
        </Loaded>
      )}
    </DigestFrame>
  );
}

export function Digests({ projects, latest }: { projects: ProjectView[]; latest: DigestView[] }): ReactNode {
  const soFar = useSearchParams().get('digest') === 'today';
  const choice = (
    <Segments
      label="Period"
      off="Latest digest"
      on="Day so far"
      value={soFar}
      onValue={(today) => changeQuery({ digest: today ? 'today' : null }, 'replaceState')}
    />
  );
  return (
    <Section title="Digest" aside={choice}>
      {projects.map((project) => (
        <CurrentDigest
          key={project.id}
          project={project}
          latest={latest.find((digest) => digest.project.id === project.id)}
          soFar={soFar}
        />
      ))}
    </Section>
  );
}
