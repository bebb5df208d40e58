import { DEFAULT_SETTINGS, type Settings } from '@steward/core';
import { settings } from '@steward/protocol';

/** A setting that is newer than the project's row has its default. */
export const settingsOf = (project: { settings: unknown }): Settings => ({
  ...DEFAULT_SETTINGS,
  ...settings.partial().parse(project.settings),
});

const SETTING_WORDS: Record<keyof Settings, string> = {
  enabled: 'Steward',
  silenceMinutes: 'silence threshold',
  digestTime: 'digest time',
  nudge: 'nudge',
  dismiss: 'dismiss',
  resume: 'resume',
  holdPushes: 'hold pushes',
  continueAtReset: 'continue at reset',
  continueAfterOutage: 'continue after an outage',
  shadow: 'shadow mode',
  backgroundMinutes: 'background ceiling',
  reservePercent: 'reserve',
  slotPattern: 'slot pattern',
  shipContent: 'ship session content',
  publish: 'publish',
  agent: 'agent',
  model: 'model',
  permissionMode: 'permission mode',
};

function describeValue(key: keyof Settings, value: Settings[keyof Settings]): string {
  if (typeof value === 'boolean') return value ? 'on' : 'off';
  if (typeof value === 'number') return key === 'reservePercent' ? `${value}%` : `${value} min`;
  return value ?? (key === 'slotPattern' ? 'none' : 'default');
}

/** "nudge off", for each setting that differs. */
export function describeDifferences(before: Settings, after: Settings): string[] {
  return settings
    .keyof()
    .options.filter((key) => before[key] !== after[key])
    .map((key) => `${SETTING_WORDS[key]} ${describeValue(key, after[key])}`);
}
