export { BudgetSettings as default } from '../../../../../../features/spend/budget-settings.tsx';
