import { hasRole } from '@steward/core';
import type { ProjectView } from '@steward/protocol';
import { useMutation } from '@tanstack/react-query';
import { Pause } from 'lucide-react';
import type { ReactNode } from 'react';
import { api } from '../../api/client.ts';
import { Banner } from '../../ui/banner.tsx';
import { IconButton } from '../../ui/button.tsx';

export function PauseButton({ project }: { project: ProjectView }): ReactNode {
  const pause = useMutation(api.projects.pause.mutationOptions());
  if (project.settings.paused) return null;
  return <IconButton icon={Pause} label="Pause new work" onClick={() => pause.mutate({ project: project.id })} />;
}

export function PausedBanner({ project }: { project: ProjectView }): ReactNode {
  const resume = useMutation(api.projects.resume.mutationOptions());
  if (!project.settings.paused) return null;
  return (
    <Banner tone="neutral" icon={Pause}>
      Paused. No new round or run starts, and what is running goes on.{' '}
      {hasRole(project.role, 'operator') && (
        <button
          type="button"
          className="font-medium text-accent-ink"
          onClick={() => resume.mutate({ project: project.id })}
        >
          Resume
        </button>
      )}
    </Banner>
  );
}
