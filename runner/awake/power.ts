import { readdir, readFile } from 'node:fs/promises';
import { join } from 'node:path';

/** Linux only. A mouse has a battery too, whose scope is `Device`. */
export async function isOnBattery(folder = '/sys/class/power_supply'): Promise<boolean> {
  for (const supply of await readdir(folder).catch(() => [])) {
    const read = async (name: string): Promise<string> =>
      (await readFile(join(folder, supply, name), 'utf8').catch(() => '')).trim();
    if ((await read('status')) === 'Discharging' && (await read('scope')) !== 'Device') return true;
  }
  return false;
}
