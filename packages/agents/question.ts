/** Whether a reply closes by asking the person something. It reads Markdown, or the same as a screen draws it. */

const CLOSING_CHARS = 1500;
const FENCE = /^\s{0,12}(?:```|~~~)/;
const NOT_SPOKEN = /^\s{0,12}(?:>|#{1,6} |\||│|▎)|[{};]\s*$| = |=>/;
const LIST_ITEM = /^\s{0,12}(?:[-*•]|\(?(?:\d{1,2}|[A-Za-z])[.)]) /;
const QUESTION_END = /(?:(?<=[\p{L}\p{N})*_%])\?|？)[)*_]{0,3}$/u;
/** Sets a question to the person apart from one that the reply goes on to answer. */
const TO_THE_PERSON = /\b(?:you|your|shall|which|prefer|want me|(?:should|may|can|do) (?:I|we)|ok(?:ay)? to)\b/i;
const AFTERWORD = /^(?:let me know|tell me|just say|(?:once|if) you|I['’]ll wait|I can|I(?:['’]d)? recommend)\b/i;

export function withoutCodeBlocks(text: string): string {
  let isInside = false;
  const isProse = (line: string): boolean => {
    if (!FENCE.test(line)) return !isInside;
    isInside = !isInside;
    return false;
  };
  return text.split('\n').filter(isProse).join('\n');
}

function paragraphsOf(reply: string): string[] {
  const lines = withoutCodeBlocks(reply)
    .trimEnd()
    .slice(-CLOSING_CHARS)
    .replace(/`[^`\n]*`|"[^"\n]*"|“[^”\n]*”|\b(?:https?:\/\/|www\.)\S*/g, 'x')
    .split('\n')
    .filter((line) => !NOT_SPOKEN.test(line));
  const text = lines.map((line) => (LIST_ITEM.test(line) ? `\n${line}` : line.trim())).join('\n');
  return text
    .split(/\n{2,}/)
    .map((paragraph) => paragraph.replace(/\s+/g, ' ').trim())
    .filter(Boolean);
}

const questionsIn = (paragraph: string): string[] =>
  paragraph.split(/(?<=[.!?？][)*_]{0,3}) /).filter((sentence) => QUESTION_END.test(sentence));

export function closesWithQuestion(reply: string): boolean {
  const paragraphs = paragraphsOf(reply);
  if (QUESTION_END.test(paragraphs.at(-1) ?? '')) return true;
  // Options and a closing word may follow the question.
  const lead = paragraphs.findLastIndex((text) => !LIST_ITEM.test(text) && !AFTERWORD.test(text));
  return paragraphs
    .slice(Math.max(lead, 0))
    .flatMap(questionsIn)
    .some((question) => TO_THE_PERSON.test(question));
}
