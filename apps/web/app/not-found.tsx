export { NotFound as default } from '../features/shell/dead-end.tsx';
