import { execFileSync } from 'node:child_process';
import { readFileSync, statSync } from 'node:fs';

/** When a process began, or nothing if it has ended. A zombie has ended. */
function birthOf(pid: number): string | undefined {
  try {
    if (process.platform !== 'linux') {
      const row = execFileSync('ps', ['-o', 'state=,lstart=', '-p', String(pid)], {
        encoding: 'utf8',
        env: { PATH: '/bin:/usr/bin', TZ: 'UTC' },
      });
      const [state, ...started] = row.trim().split(/[\s:]+/);
      return state?.startsWith('Z') ? undefined : started.join('-');
    }
    const stat = readFileSync(`/proc/${pid}/stat`, 'utf8');
    const fields = stat.slice(stat.lastIndexOf(')') + 2).split(' ');
    const boot = readFileSync('/proc/sys/kernel/random/boot_id', 'utf8').trim();
    return fields[0] === 'Z' ? undefined : `${boot}-${fields[19]}`;
  } catch {
    return undefined;
  }
}

/**
 * Names a process as the user of a folder. The mark fits no later process with the same id, and
 * means nothing in a copy of the folder.
 */
export function markOf(pid: number, folder: string): string | undefined {
  const birth = birthOf(pid);
  return birth && `${pid}.${birth}.${statSync(folder).ino}`;
}

/** The id of the marked process, if it still runs. */
export function runningProcess(mark: string, folder: string): number | undefined {
  const pid = Number.parseInt(mark, 10);
  return pid > 0 && markOf(pid, folder) === mark ? pid : undefined;
}
