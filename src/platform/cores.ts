import { readFileSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { dirname, join } from 'node:path';

export function readOrEmpty(path: string): string {
  try {
    return readFileSync(path, 'utf8');
  } catch {
    return '';
  }
}

/** The CPU quota of one control group (v1 or v2), in cores. */
function cgroupQuota(group: string): number {
  const text =
    readOrEmpty(join(group, 'cpu.max')) ||
    `${readOrEmpty(join(group, 'cpu.cfs_quota_us'))} ${readOrEmpty(join(group, 'cpu.cfs_period_us'))}`;
  const [quota = 0, period = 0] = text.trim().split(/\s+/).map(Number);
  return quota > 0 && period > 0 ? quota / period : Number.POSITIVE_INFINITY;
}

/** The tightest quota on this process's control group and those above it. Node 20 does not look at them. */
export function cpuQuota(root = '/'): number {
  let quota = Number.POSITIVE_INFINITY;
  for (const line of readOrEmpty(join(root, 'proc/self/cgroup')).split('\n')) {
    const [, controllers, path] = /^\d+:([^:]*):(\/.*)$/.exec(line) ?? [];
    if (path === undefined || (controllers && !controllers.split(',').includes('cpu'))) continue;
    const mount = join(root, 'sys/fs/cgroup', controllers ? 'cpu' : '');
    for (let group = path; ; group = dirname(group)) {
      quota = Math.min(quota, cgroupQuota(join(mount, group)));
      if (group === '/') break;
    }
  }
  return quota;
}

export function usableCores(): number {
  return Math.min(availableParallelism(), Math.ceil(cpuQuota()));
}
