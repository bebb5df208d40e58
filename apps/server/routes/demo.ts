import * as features from '@steward/control';
import { anyone, confirming, signedIn } from './binding.ts';

export const demoHandlers = {
  demo: {
    get: anyone.demo.get.handler(({ context }) => features.getDemo(context.control)),
    start: signedIn.demo.start.handler(({ context: { control, caller, serverUrl } }) =>
      features.startDemo(control, caller, serverUrl),
    ),
    end: signedIn.demo.end.handler(confirming(features.endDemo)),
  },
};
