/** The token stays on the runner, so whatever needs GitHub is asked of it. */
import { NOT_ON_GITHUB } from '@steward/core';
import { checkoutRecord, type IssueWithBody } from '@steward/protocol';
import type { Control } from '../control.ts';
import type { Link } from '../link/link.ts';
import { Refusal } from '../refusal.ts';

/** `runnerId` is null when any runner of the project will do. */
export async function linkToForge(
  { prisma, links }: Control,
  projectId: string,
  runnerId: string | null,
): Promise<Link> {
  const checkouts = await prisma.checkout.findMany({ where: { projectId, runnerId: runnerId ?? undefined } });
  const hosted = checkouts
    .flatMap(({ runnerId: id, record }) => {
      const { forge } = checkoutRecord.parse(record);
      return forge ? { runnerId: id, lacksToken: forge.problem !== null } : [];
    })
    .sort((a, b) => Number(a.lacksToken) - Number(b.lacksToken));
  if (hosted.length === 0) throw new Refusal('CONFLICT', NOT_ON_GITHUB);
  const [link] = hosted.flatMap((checkout) => links.get(checkout.runnerId) ?? []);
  if (link) return link;
  throw new Refusal(
    'SERVICE_UNAVAILABLE',
    'Only the runner can ask GitHub, and it is not connected. Start it, then try again.',
  );
}

export async function askForIssue(control: Control, projectId: string, issue: string | number): Promise<IssueWithBody> {
  const link = await linkToForge(control, projectId, null);
  return link.ask({ ask: 'issue', projectId, reference: String(issue) }, async (reply) => reply.issue);
}
