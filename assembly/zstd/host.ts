import { ZstdError } from './abi';

/** Throws the host's error for a damaged frame. */
export declare function fail(error: ZstdError): void;
