import { line } from '../fields.ts';
import { byId, route } from './route.ts';
import { cardDetail } from './views/index.ts';

export const movingRoutes = {
  moves: {
    make: route('PUT', '/tasks/{id}/runner', 'Move a card to another runner, named by its name or id')
      .input(byId.extend({ to: line(255) }))
      .output(cardDetail),
  },
};
