import { listDuties, retargetDuty, runDuty } from '@steward/control';
import { returning, signedIn } from './binding.ts';

export const dutyHandlers = {
  duties: {
    list: signedIn.duties.list.handler(returning(listDuties)),
    run: signedIn.duties.run.handler(returning(runDuty)),
    retarget: signedIn.duties.retarget.handler(returning(retargetDuty)),
  },
};
