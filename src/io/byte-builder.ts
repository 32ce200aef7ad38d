/** Below this length, a loop beats making a view and calling `set`. */
const SHORT_COPY = 192;

export function viewOf(bytes: ArrayBufferView): DataView {
  return new DataView(bytes.buffer, bytes.byteOffset, bytes.byteLength);
}

export function bytesAt(view: DataView, start: number, end: number): Buffer {
  return Buffer.from(view.buffer, view.byteOffset + start, end - start);
}

/** A growable byte buffer. `bytes` and `view` are valid until the next addition. */
export class ByteBuilder {
  bytes = Buffer.allocUnsafe(64);
  view = viewOf(this.bytes);
  length = 0;
  #capacity = this.bytes.length;

  get contents(): Buffer {
    return this.bytes.subarray(0, this.length);
  }

  reserve(more: number): void {
    if (this.length + more > this.#capacity) this.#grow(more);
  }

  #grow(more: number): void {
    const larger = Buffer.allocUnsafeSlow(Math.max(this.#capacity * 2, this.length + more));
    larger.set(this.contents);
    this.bytes = larger;
    this.#capacity = larger.length;
    this.view = viewOf(larger);
  }

  addByte(byte: number): void {
    this.reserve(1);
    this.bytes[this.length++] = byte;
  }

  addAscii(text: string): void {
    this.reserve(text.length);
    const { bytes, length } = this;
    for (let at = 0; at < text.length; at++) bytes[length + at] = text.charCodeAt(at);
    this.length += text.length;
  }

  add(bytes: Uint8Array): void {
    this.reserve(bytes.length);
    this.bytes.set(bytes, this.length);
    this.length += bytes.length;
  }

  addRange(source: DataView, start: number, end: number): void {
    if (end - start > SHORT_COPY) {
      this.add(new Uint8Array(source.buffer, source.byteOffset + start, end - start));
      return;
    }
    this.reserve(end - start);
    const { view } = this;
    let out = this.length;
    for (; start + 4 <= end; start += 4, out += 4) view.setInt32(out, source.getInt32(start, true), true);
    while (start < end) view.setUint8(out++, source.getUint8(start++));
    this.length = out;
  }
}
