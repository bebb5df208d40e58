export { SpendPage as default } from '../../../features/spend/spend.tsx';
