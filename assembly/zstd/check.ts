import { ZstdError } from './abi';
import { fail } from './host';


@inline
export function check(isSound: bool, error: ZstdError = ZstdError.Corrupt): void {
  if (isSound) return;
  fail(error);
  // The compiler keeps values in registers past a call that it knows not to return.
  unreachable();
}
