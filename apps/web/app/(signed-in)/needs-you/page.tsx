export { Inbox as default } from '../../../features/inbox/inbox.tsx';
