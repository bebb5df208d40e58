export { Bills as default } from '../../../../features/spend/bills.tsx';
