import { InputError } from '../errors.js';

export function corruptArchive(file: string, kind: string, reason: string): InputError {
  return new InputError('corrupt-archive', `the ${kind} archive is ${reason}; fetch or make it again`, { file });
}
