import fs from 'node:fs';
import path from 'node:path';

/** As the real one does, it prefers the environment, and gives the Enterprise variable to any host but github.com. */
const SCRIPT = `#!/bin/sh
[ "$1 $2 $3" = "auth token --hostname" ] || { echo "the stand-in gh knows only: auth token --hostname HOST" >&2; exit 2; }
if [ "$4" = github.com ]; then token=\${GH_TOKEN:-$GITHUB_TOKEN}; else token=$GH_ENTERPRISE_TOKEN; fi
[ -n "$token" ] && echo "$token" && exit
cat "$HOME/.gh-$4" 2>/dev/null || { echo "no oauth token found for $4" >&2; exit 1; }
`;

/** Takes the place of any `gh` that the machine has. It is logged in nowhere. */
export function installStandInGh(bin: string): void {
  fs.rmSync(path.join(bin, 'gh'), { force: true });
  fs.writeFileSync(path.join(bin, 'gh'), SCRIPT, { mode: 0o755 });
}

export function logInToGh(home: string, host: string, token: string): void {
  fs.writeFileSync(path.join(home, `.gh-${host}`), `${token}\n`);
}
