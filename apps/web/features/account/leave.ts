import { toast } from 'sonner';
import { signOut } from '../../api/client.ts';
import { messageOf } from '../../api/failure.ts';
import { forgetDrafts } from '../../ui/draft.ts';
import { unsubscribe } from '../push/browser.ts';

/** Signs out, and leaves nothing that was typed for the next person at this browser. */
export async function leave(): Promise<void> {
  try {
    await signOut();
    await unsubscribe();
    location.replace('/sign-in');
    forgetDrafts();
  } catch (error) {
    toast.error(messageOf(error));
  }
}
