import { UsageError } from '../errors.js';
import { squareName, squaresOf } from '../rules/coordinates.js';
import { GAME_RULES, isGame, RULE_SETS, type RuleSet } from '../rules/index.js';

const HEX_MASK = /^0x[\da-f]+$/i;

/** The names of a mask's squares, from a1 along each rank. A mask may be spelt as in the outputs, and `null` has none. */
export function squares(mask: bigint | string | null, rules: RuleSet): string[] {
  if (!isGame(rules))
    throw new UsageError(`only the squares of ${GAME_RULES.join(' and ')} have names; give one of those as the rules`);
  if (mask !== null && typeof mask !== 'bigint' && !(typeof mask === 'string' && HEX_MASK.test(mask)))
    throw new UsageError('a mask is a bigint, or hexadecimal text that starts with 0x');
  const grid = { rules, numbering: 'algebraic', ...RULE_SETS[rules].size } as const;
  const area = grid.width * grid.height;
  const bits = BigInt(mask ?? 0n);
  // A negative mask, as `~` makes, is allowed.
  if (bits >> BigInt(area) > 0n) throw new UsageError(`the mask has more than the ${area} squares of ${rules}`);
  return squaresOf(BigInt.asUintN(area, bits)).map((square) => squareName(grid, square));
}
