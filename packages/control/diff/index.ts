export { getDiff } from './fetch.ts';
export { sendReview } from './review.ts';
