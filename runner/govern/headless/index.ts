export { callAgent, type Listener } from './call.ts';
export { askReview } from './review.ts';
export { rubricOf } from './rubric.ts';
export { runTethered } from './tethered.ts';
