import * as features from '@steward/control';
import { returning, signedIn } from './binding.ts';

export const spendHandlers = {
  spend: {
    get: signedIn.spend.get.handler(returning(features.getSpend)),
    csv: signedIn.spend.csv.handler(returning(features.exportSpend)),
  },
  budgets: {
    get: signedIn.budgets.get.handler(returning(features.getBudgets)),
    setCeiling: signedIn.budgets.setCeiling.handler(returning(features.setCeiling)),
  },
  bills: {
    get: signedIn.bills.get.handler(returning(features.getBills)),
    check: signedIn.bills.check.handler(returning(features.checkBills)),
    setKey: signedIn.bills.setKey.handler(returning(features.setAdminKey)),
    removeKey: signedIn.bills.removeKey.handler(returning(features.removeAdminKey)),
  },
  prices: {
    list: signedIn.prices.list.handler(returning(features.listPrices)),
    set: signedIn.prices.set.handler(returning(features.setPrice)),
    reset: signedIn.prices.reset.handler(returning(features.resetPrice)),
  },
};
