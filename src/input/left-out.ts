// Chooses between the files of a folder or a ZIP file. Games and ZIP files often lie beside the boards that were made
// of them, so they count only where no other file has boards.

import { UsageError } from '../errors.js';
import { plural } from '../text.js';
import type { InputFile } from './input-file.js';
import type { Hints } from './layout.js';
import { ARCHIVE, ZIP_EXTENSION } from './names.js';
import { holdsNoBoards, withoutFieldHints } from './no-boards.js';
import { openPath } from './open-file.js';

const PGN = new RegExp(`\\.pgn(?:${ARCHIVE})?$`, 'i');

/** Files of one folder or ZIP file that are not read, for one reason. */
export interface LeftOut {
  container: string;
  files: InputFile[];
  code: 'left-out' | 'not-boards';
}

export interface ChoiceOptions extends Hints {
  onLeftOut?(leftOut: LeftOut): void;
}

/** What `--log` says of a file that was left out. */
export interface LeftOutFile {
  file: string;
  code: LeftOut['code'];
  message: string;
}

/** A file that cannot be read counts as having boards, so that its failure is reported when its turn comes. */
async function anyHasBoards(files: InputFile[], hints: Hints): Promise<boolean> {
  const { signal } = new AbortController();
  for (const file of files) {
    try {
      const dataset = await openPath(file, { hints, signal }).catch((error) => {
        if (!(error instanceof UsageError)) throw error;
        return openPath(file, { hints: withoutFieldHints(hints), signal });
      });
      dataset.close();
      if (dataset.layout.hasRecords) return true;
    } catch (error) {
      if (!holdsNoBoards(error)) return true;
    }
  }
  return false;
}

export async function preferBoards(
  container: string,
  files: InputFile[],
  { onLeftOut, ...hints }: ChoiceOptions,
): Promise<InputFile[]> {
  const leaveOut = (code: LeftOut['code'], isLeftOut: (file: InputFile) => boolean): void => {
    onLeftOut?.({ container, files: files.filter(isLeftOut), code });
    files = files.filter((file) => !isLeftOut(file));
  };
  const isOther = ({ path }: InputFile): boolean => !ZIP_EXTENSION.test(path) && !PGN.test(path);
  if (files.every(isOther)) return files;
  if (!(await anyHasBoards(files.filter(isOther), hints))) leaveOut('not-boards', isOther);
  const isFallback = ({ path }: InputFile): boolean =>
    ZIP_EXTENSION.test(path) || (hints.from !== 'pgn' && PGN.test(path));
  if (!files.every(isFallback)) leaveOut('left-out', isFallback);
  return files;
}

function reasonFor({ code, files }: LeftOut): string {
  if (code === 'not-boards') return 'no boards were found there';
  const advice = files[0]?.entry ? 'to read them, --exclude the others' : 'to read them too, name them or give a glob';
  return `.pgn and .zip files give way to other inputs; ${advice}`;
}

/** Warns once of each group, and lists its files. A file that another input brings in after all is not left out. */
export function reportLeftOut(groups: LeftOut[], inputs: InputFile[], warn?: (message: string) => void): LeftOutFile[] {
  const read = new Set(inputs.flatMap(({ path, identity }) => [path, identity]));
  return groups.flatMap((group) => {
    const paths = group.files
      .filter(({ path, identity, entry }) => !read.has(entry ? path : identity))
      .map(({ path }) => path);
    const reason = reasonFor(group);
    if (paths[0])
      warn?.(`${group.container}: left out ${plural(paths.length, 'file')}, such as ${paths[0]}, as ${reason}`);
    return paths.map((file) => ({ file, code: group.code, message: `${file}: left out, as ${reason}` }));
  });
}
