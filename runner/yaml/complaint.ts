/** Turns what zod found into the one sentence that helps most, with a guess at what was meant. */
import { closestMatch } from 'leven';
import { z } from 'zod';

export type Path = PropertyKey[];
type Issue = z.core.$ZodIssue;
type Shape = z.core.JSONSchema.JSONSchema;

const SHOWN_CHARS = 60;

/** What other tools call a field. */
const OTHER_NAMES: Record<string, RegExp> = {
  argv: /^(command|cmd|run|args|script)$/,
  gates: /^(checks?|tests?|verify)$/,
  reviews: /^(judges?|critics?|verifiers?)$/,
  maker: /^(agent|worker)$/,
  goal: /^(task|prompt|objective)$/,
  rubric: /^(prompt|instructions)$/,
  runUsd: /usd|dollars|budget|cost/,
  runTokens: /tokens/,
  forbiddenPaths: /^(protected|deny)/,
};

const plain = (word: string): string => word.toLowerCase().replace(/[^a-z\d]/g, '');

function nearest(typed: string, known: string[]): string | undefined {
  const word = plain(typed.slice(0, SHOWN_CHARS));
  const closest = closestMatch(word, known.map(plain), { maxDistance: word.length > 3 ? 2 : 1 });
  const overlaps = (name: string): boolean => word.includes(name) || (word.length > 2 && name.includes(word));
  return (
    known.find((name) => plain(name) === closest) ??
    known.find((name) => OTHER_NAMES[name]?.test(word)) ??
    known.find((name) => overlaps(plain(name)))
  );
}

const formsOf = (shape: unknown): Shape[] =>
  shape && typeof shape === 'object' ? ((shape as Shape).anyOf?.flatMap(formsOf) ?? [shape as Shape]) : [];

const inside = (forms: Shape[], key: PropertyKey): Shape[] =>
  forms.flatMap((form) => formsOf(typeof key === 'number' ? form.items : form.properties?.[String(key)]));

const fieldsOf = (forms: Shape[]): string[] => forms.flatMap((form) => Object.keys(form.properties ?? {}));

const formsAt = (schema: z.ZodType, path: Path): Shape[] =>
  path.reduce(inside, formsOf(z.toJSONSchema(schema, { io: 'input', unrepresentable: 'any' })));

/** A union's issues are those of the form that the value has, if it has one. */
export const issuesIn = (issues: Issue[]): Issue[] =>
  issues.flatMap((issue) => {
    const isOfForm = ({ code, path }: Issue): boolean => path.length > 0 || code === 'unrecognized_keys';
    const form = issue.code === 'invalid_union' && issue.errors.find((found) => found.some(isOfForm));
    return form ? issuesIn(form).map((one) => ({ ...one, path: [...issue.path, ...one.path] })) : [issue];
  });

function adviceOnField(key: string, schema: z.ZodType, holder: Path): string {
  const forms = formsAt(schema, holder);
  const known = fieldsOf(forms);
  const owner = known.find((field) => fieldsOf(inside(forms, field)).includes(key) && key !== 'argv');
  if (owner) return `It belongs under ${owner}.`;
  if (holder.length > 0 && fieldsOf(formsAt(schema, [])).includes(key)) return 'It belongs at the top, not indented.';
  const guess = nearest(key, known);
  return guess ? `Did you mean ${guess}?` : `The fields here are ${known.join(', ')}.`;
}

const adviceOnComma = (rest: string): string =>
  /^\d+$/.test(rest)
    ? 'A number takes a point and no comma, as in 2.50 or 1000000.'
    : 'Inside { }, a text with a comma in it needs quotes, and a colon needs a space after it.';

function aboutValue({ input, message, path }: Issue, schema: z.ZodType): string {
  if (input == null) return 'is missing.';
  if (message.startsWith('Invalid input: expected string')) return 'must be a text. Put it in quotes.';
  const choices = formsAt(schema, path).flatMap((form) => form.enum?.map(String) ?? []);
  const guess = typeof input === 'string' && nearest(input, choices);
  const isQuotedNumber = typeof input === 'string' && /^\d+(\.\d+)?$/.test(input) && /number|dollars/.test(message);
  const advice = guess ? ` Did you mean ${guess}?` : isQuotedNumber ? ' Take away its quotes.' : '';
  return `${message.replace(/^Invalid input: /, '')}.${advice}`;
}

const nameOf = (path: Path): string =>
  path
    .map((key) =>
      String(key)
        .slice(0, SHOWN_CHARS)
        .replace(/\p{Cc}/gu, ' '),
    )
    .join('.') || 'the file';

/** An unknown field comes first, because a field that is missing is often the same mistake. */
export function complaintOf(
  issues: Issue[],
  schema: z.ZodType,
  isInline: (path: Path) => boolean,
): { path: Path; sentence: string } {
  const newer = issues.find(({ path, input }) => path.join() === 'version' && typeof input === 'number');
  const unknown = newer ? undefined : issues.find((issue) => issue.code === 'unrecognized_keys');
  if (unknown) {
    const [key = ''] = unknown.keys;
    const path = [...unknown.path, key];
    const isCutOff = isInline(unknown.path) && unknown.input?.[key] === null;
    const advice = isCutOff ? adviceOnComma(key) : adviceOnField(key, schema, unknown.path);
    return { path, sentence: `${nameOf(path)} is not a known field. ${advice}` };
  }
  const issue = newer ?? (issues[0] as Issue);
  return { path: issue.path, sentence: `${nameOf(issue.path)} ${aboutValue(issue, schema)}` };
}
