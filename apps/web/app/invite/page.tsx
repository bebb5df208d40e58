export { Invite as default } from '../../features/sign-in/invite.tsx';
