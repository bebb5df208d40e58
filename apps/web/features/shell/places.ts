import {
  Activity,
  Bell,
  CircleUser,
  House,
  Inbox,
  type LucideIcon,
  Newspaper,
  Radar,
  Receipt,
  Send,
  Server,
  Tag,
  Wallet,
} from 'lucide-react';
import { INBOX_PATH } from '../inbox/use-inbox.ts';

export type Place = { href: string; icon: LucideIcon; name: string };

/** At the head of the navigation. */
export const PLACES: Place[] = [
  { href: '/', icon: House, name: 'Overview' },
  { href: INBOX_PATH, icon: Inbox, name: 'Needs you' },
  { href: '/fleet', icon: Radar, name: 'Fleet' },
  { href: '/runners', icon: Server, name: 'Runners' },
  { href: '/spend', icon: Wallet, name: 'Spend' },
  { href: '/notifications', icon: Bell, name: 'Notifications' },
  { href: '/activity', icon: Activity, name: 'Activity' },
];

export const OTHER_PLACES: Place[] = [
  { href: '/digest', icon: Newspaper, name: 'Digest' },
  { href: '/spend/bills', icon: Receipt, name: 'Bills' },
  { href: '/spend/prices', icon: Tag, name: 'Prices' },
  { href: '/channels', icon: Send, name: 'Channels' },
  { href: '/account', icon: CircleUser, name: 'Account' },
];
