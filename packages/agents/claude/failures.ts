import { type Failure, failureFor } from '../meaning.ts';
import type { Sighting } from '../reset-time.ts';

type Reason = Failure['reason'];

/** How the CLI's own banners begin. Each is anchored, since prose may mention any of them. */
const BANNER = new RegExp(
  `^(?:${[
    'API Error\\b',
    'Request timed out|Unable to connect to API|Repeated 529|\\w+ is experiencing high load',
    "You(?:['’]ve| have) (?:hit|reached) your|You['’]re out of|Your \\w+ is out of",
    '(?:[\\w.-]+ ){1,3}(?:limit|cap) reached\\b|Limit reached\\b|Automatic continue stopped',
    'Credit balance (?:is )?too low',
    'Invalid API key|Not logged in|Please run /login|Login expired|Failed to authenticate|Authentication error',
    'OAuth (?:token|session) (?:has )?(?:been )?(?:expired|revoked)|(?:[\\w-]+ ){1,2}credentials (?:expired|invalid)',
    '(?:Your|This) (?:organization|account) (?:has|does not have)',
    'Prompt is too long|Request too large|Error during compaction',
    "There['’]s an issue with the selected model",
  ].join('|')})`,
);

/** Where only the CLI writes, any of these words marks a banner, however it begins. */
const COMPLAINT =
  /\b(?:error|fail(?:ed|ing)|limit|unable|can(?:not|['’]t)|could(?: not|n['’]t)|invalid|expired|revoked|disabled|required|exceed\w*|too (?:large|long|many)|not (?:available|valid|include)|on hold|timed out|overloaded|thrashing|protected)\b|\/login/i;

/** The first row that matches wins. Among mere words, what no retry can clear comes before what one can. */
const REASONS: [RegExp, Reason][] = [
  [/not your usage limit/i, 'rate_limited'],
  [/^API Error\W+5\d\d\b/i, 'server_error'],
  [/^API Error\W+402\b/i, 'credit_spent'],
  [/prompt is too long|context (?:limit|window)|too large|conversation too long/i, 'prompt_too_long'],
  [
    /credit balance|insufficient (?:balance|credits|quota)|spend(?:ing)? (?:limit|cap)|shared budget|API usage limits|out of .*credits|usage (?:allocation|credits are (?:spent|exhausted))/i,
    'credit_spent',
  ],
  [/(?:hit|reached|exceed) your [\w'’ -]{0,30}rate.limit/i, 'rate_limited'],
  [/usage.limit|(?:hit|reached) your|out of (?:extra )?usage|(?<!rate )limit reached/i, 'usage_limit'],
  [
    /^API Error\W+40[13]\b|\/login|API.?key|logged in|authenticat|credentials|oauth|^\w+ (?:organization|account)/i,
    'login_needed',
  ],
  [/selected model|not available with|^API Error\W+404\b/i, 'model_not_found'],
  [/^API Error\W+4(?!08|29|99)\d\d\b|usage policy|safeguards|content filter|certificate/i, 'request_rejected'],
  [/\b429\b|rate.limit/i, 'rate_limited'],
  [
    /mid-(?:response|stream)|stopped arriving|stalled|may be incomplete|partial response|output token maximum/i,
    'cut_off',
  ],
  [
    /overloaded|server.error|server-side|unavailable|high load|at capacity|bad gateway|"api_error"|(?:\(|HTTP )5\d\d\b/i,
    'server_error',
  ],
  [
    /connect|socket|network|timed? ?out|fetch failed|terminated|stream|no response|malformed response|reach the API|internet|^API Error\W+(?:408|499)\b|ECONN|ENOTFOUND|EAI_AGAIN|EPIPE/i,
    'network_error',
  ],
];

/** The reasons that each of the CLI's error codes allows. The first stands when the text names none of them. */
const REASONS_BY_CODE = new Map<string, Reason[]>([
  ['server_error', ['server_error', 'network_error', 'cut_off']],
  ['overloaded', ['server_error']],
  ['max_output_tokens', ['cut_off']],
  ['rate_limit', ['rate_limited', 'usage_limit', 'credit_spent']],
  ['usage_limit', ['usage_limit', 'credit_spent']],
  ['billing_error', ['credit_spent']],
  ['authentication_failed', ['login_needed']],
  ['model_not_found', ['model_not_found']],
  ['invalid_request', ['request_rejected', 'prompt_too_long', 'model_not_found', 'login_needed']],
]);

const BANNER_CHARS = 1000;

export const isBanner = (text: string): boolean => BANNER.test(text);

export const isComplaint = (text: string): boolean => COMPLAINT.test(text.slice(0, BANNER_CHARS));

/** What an error's text means, within what its code allows. An error that is not understood is not retryable. */
export function failureOf(text: string, sighting: Sighting, code = ''): Failure {
  const banner = text.slice(0, BANNER_CHARS);
  const allowed = REASONS_BY_CODE.get(code);
  const match = REASONS.find(([pattern, reason]) => (allowed?.includes(reason) ?? true) && pattern.test(banner));
  return failureFor(match?.[1] ?? allowed?.[0] ?? 'request_rejected', banner, sighting);
}
