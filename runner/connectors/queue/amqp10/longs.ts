// rhea rounds some 64-bit integers and gives others as bare bytes, and has no option to do otherwise.
import rhea from 'rhea';
import { Exact } from '../../../../language/values/value.ts';

const signedLong = 0x81;
const unsignedLong = 0x80;
const { wrap_long, wrap_ulong } = rhea.types;

/** An integer that a number cannot hold. */
class Long extends Exact {
  /** What rhea calls when it is sent on. */
  readonly toRheaTyped: () => unknown;

  constructor(bytes: Buffer, isSigned: boolean) {
    super(String(isSigned ? bytes.readBigInt64BE() : bytes.readBigUInt64BE()));
    this.toRheaTyped = () => (isSigned ? wrap_long(bytes) : wrap_ulong(bytes));
  }
}

interface Reading {
  readonly buffer: Buffer;
  readonly position: number;
  read_fixed_width(this: Reading, type: { typecode: number }): unknown;
}

const reading = (rhea.types as unknown as { Reader: { prototype: Reading } }).Reader.prototype;
const readAsRhea = reading.read_fixed_width;

function readExactly(this: Reading, type: { typecode: number }): unknown {
  const value = readAsRhea.call(this, type);
  if ((type.typecode !== signedLong && type.typecode !== unsignedLong) || Number.isSafeInteger(value)) return value;
  return new Long(this.buffer.subarray(this.position - 8, this.position), type.typecode === signedLong);
}

/** Call it before any message is read. */
export function keepLongsExact(): void {
  reading.read_fixed_width = readExactly;
}
