export { Channels as default } from '../../../features/channels/channels.tsx';
