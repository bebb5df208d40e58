export { findIssue, linkIssue, unlinkIssue } from './issues.ts';
export { openPullRequest, sendBack } from './pull-requests.ts';
