import { formatPath, type PathSegments, type Problem } from '@playbus/contracts';

/** Of one kind of check, in one document or file. */
export const MAX_PROBLEMS = 200;

export function error(code: string, at: PathSegments, message: string, hint?: string): Problem {
  return { severity: 'error', code, message, hint, path: formatPath(at) };
}

export function warning(code: string, at: PathSegments, message: string, hint?: string): Problem {
  return { ...error(code, at, message, hint), severity: 'warning' };
}

/** A path that was relative to `at`, from the root. */
export function under(at: PathSegments, path = ''): string {
  const parent = formatPath(at);
  return parent && path && !path.startsWith('[') ? `${parent}.${path}` : parent + path;
}
