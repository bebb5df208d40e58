export { StewardSettings as default } from '../../../../../../features/settings/steward-settings.tsx';
