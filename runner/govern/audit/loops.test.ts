import { expect, test } from 'vitest';
import { packageWith, treeOf } from './audit.fixture.ts';
import { unboundedLoops } from './loops.ts';

const inScript = (script) => unboundedLoops(treeOf({ 'loop.sh': script })).map(({ message }) => message);

test.each([
  'while :; do cat PROMPT.md | claude -p; done',
  'until npm test; do codex exec "fix it"; done',
  'while ! claude -p go | grep -q DONE; do sleep 5; done',
  'for ((;;)); do npx -y @anthropic-ai/claude-code -p go; done',
  'while true; do out=$(timeout 30m claude -p go); [[ $out == *DONE* ]] && break; done',
  'while [ ! -f DONE ]; do i=$((i+1)); echo "round $i" > log; claude -p go; done',
  'while true; do ((n++)); claude -p go 2>&1 | tee "log-$n"; if grep -q DONE "log-$n" 2>/dev/null; then exit; fi; done',
  'i=0; while [ $i -lt 5 ]; do claude -p go; done',
  `step() { "$AGENT" -p go; }\nAGENT="\${AGENT:-claude}"\nwhile true; do step; done`,
  'while true; do if claude -p go; then bad=0; else bad=$((bad+1)); fi; [ $bad -ge 3 ] && break; done',
  'while true; do ((n++)); claude -p go > "log-$n" || exit 1; done',
  'save() { git push || return; }; while :; do ((n++)); claude -p go; if (( n % 5 == 0 )); then save; fi; done',
  'run=(\n  codex exec go\n)\nwhile true; do if TERM=xterm $run; then echo ok; fi; done',
  'nohup bash -c "while true; do claude -p go; done" &',
])('%j has no limit', (script) => {
  expect(inScript(script)).toEqual([expect.stringMatching(/^This loop calls (claude|codex).*no counter or clock/)]);
});

test('a limit that is off by default is named', () => {
  const script = (limit) => `MAX=\${1:-${limit}}
while true; do
  if [ "$MAX" -gt 0 ] && [ "$n" -ge "$MAX" ]; then break; fi
  claude -p go
  n=$((n + 1))
done`;
  expect(inScript(script(0))).toEqual(['This loop calls claude, and its limit is off unless someone sets MAX.']);
  expect(inScript(script(20))).toEqual([]);
});

test.each([
  'for i in $(seq 1 10); do claude -p go; done',
  'for ((i = 0; i < 9; i++)); do claude -p go; done',
  'i=0; while [ $i -lt "$MAX" ]; do claude -p go; i=$((i + 1)); done',
  'while (( tries++ < 5 )); do claude -p go; done',
  'while (( left-- )); do claude -p go; done',
  'until npm test; do claude -p fix; let n+=1; [ "$n" -ge 5 ] && exit 1; done',
  'while true; do n=`expr $n + 1`; if test $n = 5; then break; fi; claude -p go; done',
  'while [ $SECONDS -lt 3600 ]; do claude -p go; done',
  'while true; do now=$(date +%s); (( now > deadline )) && break; claude -p go; done',
  'while :; do now=$(date +%s); spent=$((now - start)); [ $spent -ge 60 ] && break; claude -p go; done',
  'more() { [ $n -lt 5 ]; }; while more; do claude -p go; ((++n)); done',
  'die() { exit 1; }; while :; do ((n++)); [ $n -le 5 ] || die; claude -p go; done',
  'while IFS= read -r file; do claude -p "review $file"; done < files.txt',
  'while [ $# -gt 0 ]; do claude -p "$1"; shift; done',
  'while true; do read -rp "> " ask; claude -p "$ask"; done',
  'until claude --version; do sleep 1; done',
  'while pgrep claude; do echo "claude is busy"; sleep 1; done; claude -p go',
  '# while true; do claude -p go; done\ncat <<EOF\nwhile true; do claude; done\nEOF',
  'timeout 2h sh -c "while true; do claude -p go; done"',
])('%j is left alone', (script) => {
  expect(inScript(script)).toEqual([]);
});

test('loops are found wherever scripts are kept, and not in prose', () => {
  const loop = 'while true; do claude -p go; done';
  const python = 'import subprocess\nwhile True:\n    subprocess.run(["claude", "-p", "go"])\n';
  const findings = unboundedLoops(
    treeOf({
      '.github/workflows/night.yml': `jobs:\n  night:\n    steps:\n      - run: |\n          npm ci\n          ${loop}\n`,
      Makefile: `night:\n\t@echo starting\n\t${loop}\n`,
      'README.md': loop,
      'bin/night': `#!/usr/bin/env bash\n\n${loop}\n`,
      'bounded.py': `${python}    n += 1\n    if n >= 5:\n        break\n`,
      'night.mjs': "while (true) {\n  execSync('codex exec go');\n}\n",
      'night.py': python,
      NOTES: loop,
      'web/package.json': packageWith({ night: loop }),
    }),
  );
  expect(findings.map(({ file, line }) => `${file}:${line}`)).toEqual([
    '.github/workflows/night.yml:6',
    'Makefile:3',
    'bin/night:3',
    'night.mjs:1',
    'night.py:2',
    'web/package.json:4',
  ]);
});
