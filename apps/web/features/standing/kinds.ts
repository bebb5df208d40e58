import type { DutyKind } from '@steward/core';
import { BookOpen, CalendarClock, HeartPulse, type LucideIcon, Repeat, Rocket, ScrollText } from 'lucide-react';

export const StandingIcon = Repeat;

export const KINDS: Record<DutyKind, { title: string; icon: LucideIcon; about: string }> = {
  target: { title: 'Targets', icon: Rocket, about: 'Deploy what lands, and see that it is what runs.' },
  probe: { title: 'Probes', icon: HeartPulse, about: 'Repeat a check, and file a repair when it keeps failing.' },
  rhythm: {
    title: 'Rhythms',
    icon: CalendarClock,
    about: 'Run a procedure by the clock, when there is something new.',
  },
  procedure: {
    title: 'Procedures',
    icon: ScrollText,
    about: 'Instructions that you have accepted, each run as a card.',
  },
  world: { title: 'The world', icon: BookOpen, about: 'A repository of what is known, which you can talk to.' },
};
