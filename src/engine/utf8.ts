const encoder = new TextEncoder();
/** A byte order mark inside a value is part of it. */
const decoder = new TextDecoder('utf-8', { ignoreBOM: true });

export function toUtf8(text: string): Uint8Array {
  return encoder.encode(text);
}

export function fromUtf8(bytes: Uint8Array): string {
  return decoder.decode(bytes);
}

/** Well below the number of arguments that a call can take. */
const MAX_ARGUMENTS = 8192;

/** A character for each byte. What `TextDecoder` calls latin1 is Windows-1252. */
export function fromLatin1(bytes: Uint8Array): string {
  if (globalThis.Buffer) return Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length).toString('latin1');
  let text = '';
  for (let at = 0; at < bytes.length; at += MAX_ARGUMENTS)
    text += Reflect.apply(String.fromCharCode, null, bytes.subarray(at, at + MAX_ARGUMENTS));
  return text;
}

export function toLatin1(text: string): Uint8Array<ArrayBuffer> {
  if (globalThis.Buffer) return Buffer.from(text, 'latin1');
  const bytes = new Uint8Array(text.length);
  for (let at = 0; at < text.length; at++) bytes[at] = text.charCodeAt(at);
  return bytes;
}
