export { Members as default } from '../../../../../../features/settings/members.tsx';
