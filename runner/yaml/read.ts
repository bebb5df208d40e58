/** Reads a YAML file that a person wrote. Whatever is wrong with it is told as one line, with its place. */
import {
  type Document,
  isCollection,
  isMap,
  isNode,
  isScalar,
  LineCounter,
  parseDocument,
  type Scalar,
  visit,
  type YAMLMap,
} from 'yaml';
import type { z } from 'zod';
import { messageOf, RunnerProblem } from '../host/problem.ts';
import { complaintOf, issuesIn, type Path } from './complaint.ts';

export class YamlProblem extends RunnerProblem {
  constructor(
    name: string,
    readonly line: number,
    readonly complaint: string,
  ) {
    super(`${name}, line ${line}: ${complaint}`);
  }
}

export type YamlFile<T> = {
  value: T;
  document: Document;
  /** The line of a field, or of the nearest thing that holds it. */
  lineOf(path: Path): number;
};

const SYNTAX_ADVICE: Partial<Record<string, string>> = {
  MULTIPLE_DOCS: 'a second document starts here. Keep one, and delete this ---',
  RESOURCE_EXHAUSTION: 'this is nested too deeply',
  BLOCK_AS_IMPLICIT_KEY: 'check the indentation here. A text with ": " in it needs quotes',
  TAG_RESOLVE_FAILED: 'a text that starts with ! needs quotes',
};

export function textOf(name: string, bytes: Buffer): string {
  const encoding = bytes[0] === 0xff && bytes[1] === 0xfe ? 'utf-16le' : bytes[0] === 0xfe ? 'utf-16be' : 'utf-8';
  try {
    return new TextDecoder(encoding, { fatal: true })
      .decode(bytes)
      .replace(/\r\n?/g, '\n')
      .replace(/\u00a0(?<=^[ \u00a0]{1,80}|[:,-]\u00a0)/gm, ' ');
  } catch {
    throw new RunnerProblem(`${name} is not UTF-8 text. Save it as UTF-8.`);
  }
}

/** The library's own check takes seconds on a large map. */
function repeatedKeyIn({ items }: YAMLMap): Scalar | undefined {
  const seen = new Set<unknown>();
  return items
    .map(({ key }) => key)
    .filter(isScalar)
    .find(({ value }) => seen.size === seen.add(value).size);
}

function syntaxFaultIn(source: string, document: Document): [offset: number, message: string] | null {
  const fence = source.search(/^```/m);
  const syntax = document.errors[0] ?? document.warnings.find(({ code }) => code === 'TAG_RESOLVE_FAILED');
  if (syntax && fence >= 0) return [fence, 'this is a Markdown fence, not YAML. Delete the lines with ```'];
  if (syntax) return [syntax.pos[0], SYNTAX_ADVICE[syntax.code] ?? syntax.message];
  if (document.contents === null) return [0, 'the file is empty. It needs at least `version: 1`'];
  const anchors = new Set<string | undefined>();
  let fault: [number, string] | null = null;
  visit(document, {
    Value(_, node): void {
      const { anchor, range } = node;
      const repeated = isMap(node) && repeatedKeyIn(node);
      if (repeated) fault ??= [repeated.range?.[0] ?? 0, 'this field is given twice. Keep one'];
      if (anchor === '&') fault ??= [range?.[0] ?? 0, '&& needs a shell, as in [sh, -c, "a && b"]'];
      anchors.add(anchor);
    },
    Alias(_, { source, range }): void {
      if (anchors.has(source)) return;
      fault ??= [range?.[0] ?? 0, `*${source} names no anchor. If it is text, put it in quotes`];
    },
  });
  return fault;
}

function offsetOf(document: Document, path: Path): number {
  if (path.length === 0) return document.contents?.range?.[0] ?? 0;
  const parent = document.getIn(path.slice(0, -1), true);
  const node = isMap(parent)
    ? parent.items.map(({ key }) => key).find((key) => isScalar(key) && String(key.value) === path.at(-1))
    : document.getIn(path, true);
  return isNode(node) && node.range ? node.range[0] : offsetOf(document, path.slice(0, -1));
}

/** Where text is wanted, `[sleep, 5]`, `[true]` and `3.10` mean what was typed. Returns whether any was put back. */
function restoreTexts(document: Document, issues: z.core.$ZodIssue[]): boolean {
  let restored = false;
  for (const issue of issues) {
    if (issue.code !== 'invalid_type' || issue.expected !== 'string') continue;
    const node = document.getIn(issue.path, true);
    if (!isScalar(node) || !node.source || (node.value === null && typeof issue.path.at(-1) !== 'number')) continue;
    node.value = node.source;
    restored = true;
  }
  return restored;
}

export function readYaml<S extends z.ZodType>(name: string, bytes: Buffer, schema: S): YamlFile<z.output<S>> {
  const source = textOf(name, bytes);
  const lineCounter = new LineCounter();
  const document = parseDocument(source, {
    lineCounter,
    prettyErrors: false,
    merge: true,
    uniqueKeys: false,
    logLevel: 'error',
  });
  const lineAt = (offset: number): number => lineCounter.linePos(offset).line || 1;
  const lineOf = (path: Path): number => lineAt(offsetOf(document, path));

  const fault = syntaxFaultIn(source, document);
  if (fault) throw new YamlProblem(name, lineAt(fault[0]), `${fault[1]}.`);

  const check = (): z.ZodSafeParseResult<z.output<S>> => {
    try {
      return schema.safeParse(document.toJS(), { reportInput: true });
    } catch (error) {
      throw new YamlProblem(name, 1, `its anchors cannot be expanded: ${messageOf(error)}.`);
    }
  };
  let parsed = check();
  if (parsed.error && restoreTexts(document, issuesIn(parsed.error.issues))) parsed = check();
  if (parsed.success) return { value: parsed.data, document, lineOf };

  const isInline = (path: Path): boolean => {
    const node = document.getIn(path, true);
    return isCollection(node) && node.flow === true;
  };
  const { path, sentence } = complaintOf(issuesIn(parsed.error.issues), schema, isInline);
  throw new YamlProblem(name, lineOf(path), sentence);
}
