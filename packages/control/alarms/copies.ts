/**
 * An incident belongs to a project, and that decides who may see it. So an alarm about a host has a copy in each project
 * there. Their ids begin alike, and whatever lists several projects shows one.
 */
import { newId } from '../ids.ts';

export const newAlarmId = (): string => `host-${newId()}`;
export const newCopyId = (alarmId: string): string => `${alarmId}-${newId(6)}`;
export const alarmIdOf = (incidentId: string | null): string | null =>
  incidentId?.match(/^host-[a-z\d]{16}(?=-)/)?.[0] ?? null;

/** `keyOf` gives an item's incident, and what else must be alike. */
export function oncePerAlarm<T>(items: T[], keyOf: (item: T) => [incidentId: string | null, ...unknown[]]): T[] {
  const seen = new Set<string>();
  return items.filter((item) => {
    const [incidentId, ...rest] = keyOf(item);
    const alarmId = alarmIdOf(incidentId);
    const key = [alarmId, ...rest].join(' ');
    return alarmId === null || (!seen.has(key) && seen.add(key));
  });
}
