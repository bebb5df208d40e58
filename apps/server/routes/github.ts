import * as features from '@steward/control';
import { returning, signedIn } from './binding.ts';

const { issues, pullRequests } = signedIn;

export const githubHandlers = {
  issues: {
    find: issues.find.handler(returning(features.findIssue)),
    link: issues.link.handler(returning(features.linkIssue)),
    unlink: issues.unlink.handler(returning(features.unlinkIssue)),
  },
  pullRequests: {
    open: pullRequests.open.handler(returning(features.openPullRequest)),
    sendBack: pullRequests.sendBack.handler(returning(features.sendBack)),
  },
};
