export { Standing as default } from '../../../../../features/standing/standing.tsx';
