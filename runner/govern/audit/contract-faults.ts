/** What is wrong with a contract that is well formed. */
import {
  AGENT_NAMES,
  CONTRACT_FILE,
  type Contract,
  familyOf,
  type Gate,
  isByProcedure,
  refusalOf,
} from '@steward/core';
import type { Path } from '../../yaml/complaint.ts';
import type { YamlFile } from '../../yaml/read.ts';
import { forbiddenBy } from '../verify/forbidden.ts';
import { allowanceOfNoTests, excuseOfStep } from './cannot-fail.ts';
import { loopsInScript } from './loops.ts';
import type { Finding, Place } from './rules.ts';
import { secretIn } from './secrets.ts';
import { callsModel } from './shell.ts';
import { globsOfTests, isTest } from './test-globs.ts';
import { type Step, scriptsUnder, stepsUnder, trace } from './trace.ts';
import type { Tree } from './tree.ts';

type Audited = { tree: Tree; contract: Contract; gates: (Gate & { step: Step })[]; at(...path: Path): Place };

function noObjectiveGate({ gates, at }: Audited): Finding[] {
  const isOpinion = ({ step }: Audited['gates'][number]): boolean =>
    stepsUnder(step).some(({ words }) => callsModel(words)) &&
    stepsUnder(step).every(
      (one) =>
        one.scripts ||
        callsModel(one.words) ||
        /^(grep|jq|cat|git|test|\[)$/.test(one.words[0] ?? '') ||
        excuseOfStep(one),
    );
  if (!gates.every(isOpinion)) return [];
  const message = `${gates.length === 0 ? 'There is no gate' : 'Every gate asks a model'}, so no work can be proven.`;
  const fix = 'Add a gate that runs the tests, such as { name: test, argv: [npm, test] }.';
  return [{ rule: 'no-objective-gate', ...at('gates'), message, fix }];
}

const gatesThatCannotFail = ({ gates }: Audited): Finding[] =>
  gates.flatMap(({ name, step }): Finding[] => {
    const rule = 'gate-cannot-fail';
    const excuse = excuseOfStep(step);
    if (excuse) {
      const fix = excuse.hides ? 'Let the check’s own exit code through.' : 'Have it run a real check.';
      return [
        { rule, file: excuse.file, line: excuse.line, message: `The gate “${name}” cannot fail: ${excuse.why}.`, fix },
      ];
    }
    const allowance = allowanceOfNoTests(step);
    if (!allowance) return [];
    const { flag, ...place } = allowance;
    return [{ rule, ...place, message: `The gate “${name}” passes when no test runs.`, fix: `Take out ${flag}.` }];
  });

const gatesThatNeedShell = ({ gates }: Audited): Finding[] =>
  gates.flatMap(({ name, argv, step: { file, line } }): Finding[] => {
    const syntax = argv.find(
      (word, index) => /^(&&|\|\|?|>>?|2>&1)$/.test(word) || (index === 0 && /^\w+=/.test(word)),
    );
    if (!syntax) return [];
    const message = `The gate “${name}” has \`${syntax.replace(/=.*/s, '=')}\`, which is a plain word without a shell.`;
    return [{ rule: 'gate-needs-shell', file, line, message, fix: 'Write it as [sh, -c, "…"], or as several gates.' }];
  });

function missingLimit({ contract: { limits, maker }, at }: Audited): Finding[] {
  if (limits.runUsd !== null || limits.runTokens !== null || limits.minutes !== null) return [];
  const message = 'Nothing limits a run’s cost or time, and one iteration can go on for hours.';
  const fix = `Set limits.minutes${maker && typeof maker !== 'string' ? '' : ', limits.runUsd or limits.runTokens'}.`;
  return [{ rule: 'missing-limit', ...at('limits'), message, fix }];
}

function limitNotHonoured({ contract, at }: Audited): Finding[] {
  const refusal = contract.maker && refusalOf({ ...contract, reviews: [] }, contract.maker);
  if (!refusal) return [];
  const [message = '', ...fix] = refusal.split(/(?<=\.) (?=[A-Z])/);
  return [{ rule: 'invalid-contract', ...at('limits'), message, fix: fix.join(' ') }];
}

const faultyReviews = ({ tree, contract: { maker, reviews }, at }: Audited): Finding[] =>
  reviews.flatMap((review, index): Finding[] => {
    if (isByProcedure(review)) return [];
    const { name, agent, rubricFile } = review;
    const place = at('reviews', index);
    if (familyOf(maker ?? 'claude') === agent) {
      const message = `The review “${name}” is by ${agent}, the ${maker ? '' : 'default '}maker’s own model family.`;
      const fix = `Give it to ${AGENT_NAMES.filter((other) => other !== agent).join(' or ')}, or name another maker.`;
      return [{ rule: 'same-family-judge', ...place, message, fix }];
    }
    if (!rubricFile || tree.paths.includes(rubricFile)) return [];
    const message = `The rubric of “${name}”, ${rubricFile}, is not in the repository.`;
    return [{ rule: 'invalid-contract', ...place, message, fix: 'Commit it, or write the rubric in the contract.' }];
  });

/** The shell scripts that a gate runs decide as much as the tests do. */
export const filesOfGate = (step: Step): string[] =>
  scriptsUnder(step).flatMap(({ kind, file }) => (kind === 'file' ? [file] : []));

const ACCEPT_TESTS = ' That forbids new tests too. If the maker should write some, pass --ignore editable-tests.';

function editableTests({ tree, contract, gates, at }: Audited): Finding[] {
  const isForbidden = forbiddenBy(contract.forbiddenPaths);
  const tests = tree.paths.filter((path) => isTest(path) && !isForbidden(path));
  const scripts = gates.flatMap(({ step }) => filesOfGate(step)).filter((path) => !isForbidden(path) && !isTest(path));
  const editable = [...new Set([...scripts, ...tests])];
  if (editable.length === 0) return [];
  const named = editable.length === 1 ? editable[0] : `${editable[0]} or ${editable.length - 1} more like it`;
  const globs = [...new Set([...scripts, ...globsOfTests(tests)])].map((glob) => JSON.stringify(glob));
  const message = `The maker could turn a gate green by editing ${named}.`;
  const fix = `Add to forbiddenPaths: ${globs.slice(0, 8).join(', ')}${globs.length > 8 ? ', and so on' : ''}.${tests.length > 0 ? ACCEPT_TESTS : ''}`;
  return [{ rule: 'editable-tests', ...at('forbiddenPaths'), message, fix }];
}

function secrets({ tree, contract, gates, at }: Audited): Finding[] {
  const commands = [
    ...gates.map(({ name, argv, step }) => ({ who: `The gate “${name}”`, argv, step })),
    ...(contract.setup ?? []).map(({ argv }, index) => ({
      who: 'The set-up',
      argv,
      step: trace(tree, argv, at('setup', index)),
    })),
  ];
  return commands.flatMap(({ who, argv, step }, index): Finding[] => {
    const found = secretIn(argv, step);
    if (!found || (found.variable && index >= gates.length)) return [];
    const [message, fix] = found.variable
      ? [
          `${who} reads $${found.variable}, which is kept from gates because they run the maker’s code.`,
          'Test against a fake.',
        ]
      : [`${who} has a secret written in it, which the maker can read.`, 'Take it out, and revoke it.'];
    return [{ rule: 'secret-in-gate', file: found.file, line: found.line, message, fix }];
  });
}

/** Those in files of their own are found with every other script. */
function inlineLoops({ tree, contract: { maker }, gates, at }: Audited): Finding[] {
  const own = maker && typeof maker !== 'string' ? [trace(tree, maker.argv, at('maker'))] : [];
  const scripts = [...own, ...gates.map(({ step }) => step)].flatMap(scriptsUnder);
  return scripts.filter(({ file }) => file === CONTRACT_FILE).flatMap(loopsInScript);
}

const CHECKS = [
  noObjectiveGate,
  gatesThatCannotFail,
  gatesThatNeedShell,
  missingLimit,
  limitNotHonoured,
  faultyReviews,
  editableTests,
  secrets,
  inlineLoops,
];

export function faultsOf(tree: Tree, { value: contract, lineOf }: YamlFile<Contract>): Finding[] {
  const at = (...path: Path): Place => ({ file: CONTRACT_FILE, line: lineOf(path) });
  const gates = contract.gates.map((gate, index) => ({
    ...gate,
    step: trace(tree, gate.argv, at('gates', index, 'argv')),
  }));
  return CHECKS.flatMap((check) => check({ tree, contract, gates, at }));
}
