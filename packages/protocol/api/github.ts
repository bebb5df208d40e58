import { issueReference, issueWithBody } from '../forge.ts';
import { byId, inProject, route } from './route.ts';
import { cardDetail } from './views/index.ts';

const issue = issueReference;

export const githubRoutes = {
  issues: {
    find: route('GET', '/projects/{project}/issue', 'Read an open issue of the project’s repository')
      .input(inProject.extend({ issue }))
      .output(issueWithBody),
    link: route('PUT', '/tasks/{id}/issue', 'Link a card to an open issue, so that Run creates none')
      .input(byId.extend({ issue }))
      .output(cardDetail),
    unlink: route('DELETE', '/tasks/{id}/issue', 'Unlink a card from its issue').input(byId).output(cardDetail),
  },
  pullRequests: {
    open: route(
      'POST',
      '/tasks/{id}/pull-request',
      'Open a pull request for a card in review, or reopen its closed one',
    )
      .input(byId)
      .output(cardDetail),
    sendBack: route('POST', '/tasks/{id}/send-back', 'Give the agent its failed checks, conflict and new comments')
      .input(byId)
      .output(cardDetail),
  },
};
