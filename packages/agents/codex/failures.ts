import { type Failure, failureFor } from '../meaning.ts';
import type { Sighting } from '../reset-time.ts';

type Reason = Failure['reason'];

const BANNER_CHARS = 1000;

/** The first row that matches wins. A status outranks the words after it, and what no retry clears outranks what one can. */
const REASONS: [RegExp, Reason][] = [
  [/^(?:unexpected status|exceeded retry limit, last status:) 5\d\d\b/i, 'server_error'],
  [/context.(?:window|length)|too (?:large|long)/i, 'prompt_too_long'],
  [/usage.limit/i, 'usage_limit'],
  [
    /quota.exceeded|insufficient.quota|current quota|out of credits|spend cap|upgrade to plus|status:? 402/i,
    'credit_spent',
  ],
  [/status:? 40[13]\b|unauthorized|(?:refresh|access) token|(?:sign|log)(?:g?ing)? ?in\b|API.key/i, 'login_needed'],
  [/model.not.found|model.{0,80} (?:not supported|does not exist)|status:? 404/i, 'model_not_found'],
  [
    /status:? 4(?!08|29)\d\d\b|invalid.(?:request|prompt)|policy|flagged|content.filter|certificate/i,
    'request_rejected',
  ],
  [/status:? 429|rate.limit/i, 'rate_limited'],
  [/high demand|at capacity|overloaded|server.error|error occurred while processing/i, 'server_error'],
  [/error sending request|connection failed|request timed out|status:? 408/i, 'network_error'],
  [/stream (?:disconnected|closed)|error while reading the server response/i, 'cut_off'],
];

/** The CLI's codes that settle the matter. A limit and spent credit share one, so there the words choose. */
const REASONS_BY_CODE = new Map<unknown, Reason[]>([
  ['context_window_exceeded', ['prompt_too_long']],
  ['usage_limit_exceeded', ['usage_limit', 'credit_spent']],
  ['internal_server_error', ['server_error']],
  ['server_overloaded', ['server_error']],
  ['unauthorized', ['login_needed']],
  ['bad_request', ['request_rejected', 'model_not_found', 'prompt_too_long']],
  ['cyber_policy', ['request_rejected']],
]);

/** What an error's text means, within what its code allows. An error that is not understood is not retryable. */
export function failureOf(text: string, sighting: Sighting, code?: unknown): Failure {
  const banner = text.slice(0, BANNER_CHARS);
  const allowed = REASONS_BY_CODE.get(code) ?? REASONS.map(([, reason]) => reason);
  const [, named] = REASONS.find(([words, reason]) => allowed.includes(reason) && words.test(banner)) ?? [];
  return failureFor(named ?? REASONS_BY_CODE.get(code)?.[0] ?? 'request_rejected', banner, sighting);
}
