import * as features from '@steward/control';
import { returning, signedIn } from './binding.ts';

export const nightHandlers = { night: signedIn.night.handler(returning(features.getNight)) };
