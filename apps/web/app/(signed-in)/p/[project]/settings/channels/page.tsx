export { ProjectChannels as default } from '../../../../../../features/channels/project-channels.tsx';
