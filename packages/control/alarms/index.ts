export { reviewHosts } from './review.ts';
export { keepVigil } from './vigil.ts';
