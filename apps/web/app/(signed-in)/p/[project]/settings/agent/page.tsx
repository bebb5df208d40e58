export { AgentSettings as default } from '../../../../../../features/settings/agent-settings.tsx';
