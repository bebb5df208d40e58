export { Prices as default } from '../../../../features/spend/prices.tsx';
