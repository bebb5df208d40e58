export { Fleet as default } from '../../../features/fleet/fleet.tsx';
