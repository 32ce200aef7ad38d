import { UsageError } from '../../errors.js';
import { GAME_RULES, isGame } from '../../rules/index.js';
import type { Compression } from '../../schema/formats.js';
import type { Container, OutputShape } from '../container.js';
import { createContainer as createTextContainer } from '../text/container.js';

export function createContainer(shape: OutputShape, compression: Compression | null): Promise<Container> {
  const { rules, lead } = shape;
  if (lead.layout.hasRecords && !isGame(rules))
    throw new UsageError(
      `${lead.name}: it holds ${rules} boards, and pgn output is only for ${GAME_RULES.join(' and ')}`,
    );
  return createTextContainer(shape, compression);
}
