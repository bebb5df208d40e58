import type { Finding } from '@steward/runner';
import { type Command, Option } from 'commander';
import manifest from '../../../package.json' with { type: 'json' };
import { define } from '../commands/define.ts';
import { type Format, oneLine, paragraphs, print } from '../output.ts';
import { Problem } from '../problem.ts';

type Options = Format & { format: 'text' | 'json' | 'sarif'; sarif?: boolean; ignore?: string[] };

const describe = ({ file, line, level, rule, message, fix }: Finding & { level: string }): string =>
  `${oneLine(file)}:${line}  ${level}  ${rule}\n  ${oneLine(message)}\n  ${oneLine(fix)}`.trimEnd();

export function addAuditCommand(govern: Command): void {
  define(
    govern,
    'audit',
    'Find faults in the contract and in loop scripts, without running anything; exit 1 if there are any',
    'steward govern audit --sarif > audit.sarif',
  )
    .addOption(new Option('--format <format>', 'how to print').choices(['text', 'json', 'sarif']).default('text'))
    .option('--sarif', 'print SARIF 2.1.0, for code scanning')
    .option('--ignore <rules...>', 'leave out what these rules find')
    .action(async ({ json, format, sarif, ignore = [] }: Options) => {
      const { AUDIT_RULES, auditRepository, sarifOf } = await import('@steward/runner');
      const [rules, ignored] = [Object.keys(AUDIT_RULES), ignore.flatMap((names) => names.split(','))];
      const stranger = ignored.find((name) => !rules.includes(name));
      if (stranger !== undefined) throw new Problem(`There is no rule “${stranger}”. They are ${rules.join(', ')}.`);

      const findings = (await auditRepository(process.cwd(), process.env))
        .filter(({ rule }) => !ignored.includes(rule))
        .map((finding) => ({ ...finding, level: AUDIT_RULES[finding.rule].level }));
      const total = findings.length === 1 ? '1 finding.' : `${findings.length || 'No'} findings.`;
      if (sarif || format === 'sarif') print({ json: true }, sarifOf(findings, manifest.version), String);
      else print({ json: json || format === 'json' }, findings, () => paragraphs(...findings.map(describe), total));
      if (findings.length > 0) process.exitCode = 1;
    });
}
