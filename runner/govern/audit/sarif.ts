/** Findings as SARIF 2.1.0, which GitHub's code scanning and editors show beside the line. */
import { AUDIT_RULES, type Finding } from './rules.ts';

export function sarifOf(findings: Finding[], version: string): object {
  const rules = Object.entries(AUDIT_RULES).map(([id, { level, title }]) => ({
    id,
    shortDescription: { text: title },
    defaultConfiguration: { level },
  }));
  const results = findings.map(({ rule, file, line, message, fix }) => ({
    ruleId: rule,
    ruleIndex: rules.findIndex(({ id }) => id === rule),
    level: AUDIT_RULES[rule].level,
    message: { text: `${message} ${fix}` },
    locations: [
      {
        physicalLocation: {
          artifactLocation: { uri: file.split('/').map(encodeURIComponent).join('/'), uriBaseId: '%SRCROOT%' },
          region: { startLine: line },
        },
      },
    ],
  }));
  return {
    $schema: 'https://json.schemastore.org/sarif-2.1.0.json',
    version: '2.1.0',
    runs: [{ tool: { driver: { name: 'steward govern audit', version, rules } }, results }],
  };
}
