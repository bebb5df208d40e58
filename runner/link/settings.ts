import { DEFAULT_SETTINGS, type Settings } from '@steward/core';
import { type ProjectSettings, projectSettings } from '@steward/protocol';
import { z } from 'zod';
import { CacheFile, readStored } from '../host/stored.ts';

const schema = z.object({
  version: z.literal(1),
  projects: projectSettings,
  draining: z.boolean().default(false),
  laptop: z.boolean().default(false),
  runnerId: z.string().default(''),
});

/** The projects' settings as last heard, kept on disk so that a runner that is cut off still obeys them. */
export class SettingsCache {
  readonly file: CacheFile;
  private projects: ProjectSettings;
  private drained: boolean;
  private portable: boolean;
  private knownAs: string;

  constructor(path: string) {
    this.file = new CacheFile(path);
    const stored = readStored(path, schema);
    this.projects = stored?.projects ?? [];
    this.drained = stored?.draining ?? false;
    this.portable = stored?.laptop ?? false;
    this.knownAs = stored?.runnerId ?? '';
  }

  /** Empty until the first welcome. */
  get runnerId(): string {
    return this.knownAs;
  }

  setRunnerId(runnerId: string): void {
    if (runnerId === this.knownAs) return;
    this.knownAs = runnerId;
    this.changed();
  }

  /** While it is, no round starts. */
  get draining(): boolean {
    return this.drained;
  }

  setDraining(draining: boolean): void {
    if (draining === this.drained) return;
    this.drained = draining;
    this.changed();
  }

  get laptop(): boolean {
    return this.portable;
  }

  setLaptop(laptop: boolean): void {
    if (laptop === this.portable) return;
    this.portable = laptop;
    this.changed();
  }

  /** Steward does nothing by itself in a project whose settings it has not heard. */
  of(projectId: string): Settings {
    return this.heardOf(projectId)?.settings ?? { ...DEFAULT_SETTINGS, enabled: false };
  }

  heardOf(projectId: string): ProjectSettings[number] | undefined {
    return this.projects.find((project) => project.projectId === projectId);
  }

  /** Keeps the projects that are not among these. */
  merge(projects: ProjectSettings): void {
    const named = new Set(projects.map(({ projectId }) => projectId));
    this.replace([...projects, ...this.projects.filter(({ projectId }) => !named.has(projectId))]);
  }

  replace(projects: ProjectSettings): void {
    if (JSON.stringify(projects) === JSON.stringify(this.projects)) return;
    this.projects = projects;
    this.changed();
  }

  private changed(): void {
    const { projects, draining, laptop, runnerId } = this;
    this.file.write({ version: 1, projects, draining, laptop, runnerId });
  }
}
