import { moveToRunner } from '@steward/control';
import { returning, signedIn } from './binding.ts';

export const movingHandlers = { moves: { make: signedIn.moves.make.handler(returning(moveToRunner)) } };
