export { Runners as default } from '../../../features/runners/runners.tsx';
