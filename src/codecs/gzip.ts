import { createGunzip } from 'node:zlib';
import { AttackmapError, messageOf } from '../errors.js';
import { errorCode } from '../io/errors.js';
import { corruptArchive } from './errors.js';

/** zlib works on the thread pool, and large blocks double its speed. */
const BLOCK_BYTES = 2 << 20;

export async function* gunzip(name: string, blocks: AsyncIterable<Uint8Array>): AsyncIterable<Uint8Array> {
  const inflater = createGunzip({ chunkSize: BLOCK_BYTES });
  let inputBytes = 0;
  let contentEnd = 0;
  let isAbandoned = false;

  async function feed(): Promise<void> {
    for await (const block of blocks) {
      if (isAbandoned) return;
      const lastContent = block.findLastIndex((byte) => byte !== 0);
      if (lastContent >= 0) contentEnd = inputBytes + lastContent + 1;
      const isInflating = inflater.bytesWritten === inputBytes && !inflater.destroyed;
      inputBytes += block.length;
      if (!isInflating) continue;
      await new Promise<void>((resolve) => {
        inflater.once('close', resolve).write(block, () => {
          inflater.off('close', resolve);
          resolve();
        });
      });
    }
    inflater.end();
  }

  const feeding = feed();
  feeding.catch((error) => inflater.destroy(error));
  try {
    yield* inflater;
    await feeding;
  } catch (error) {
    if (error instanceof AttackmapError) throw error;
    const reason = errorCode(error) === 'Z_BUF_ERROR' ? 'cut off' : `corrupt (${messageOf(error)})`;
    throw corruptArchive(name, 'gzip', reason);
  } finally {
    isAbandoned = true;
    inflater.destroy();
  }
  // zlib takes a zero after a member for padding, and ignores all that follows.
  if (contentEnd > inflater.bytesWritten) throw corruptArchive(name, 'gzip', 'corrupt (data follows its end)');
}
