import { ExactNumber } from './values.js';

export type Numeric = number | ExactNumber;

/** The value is sign × 0.digits × 10^exponent, with no zero at either end of the digits. */
function decimal(text: string): { sign: number; digits: string; exponent: bigint } {
  const [mantissa = '', power = '0'] = text.toLowerCase().split('e');
  const [whole = '', fraction = ''] = mantissa.replace('-', '').split('.');
  const all = whole + fraction;
  const start = all.search(/[1-9]/);
  if (start < 0) return { sign: 0, digits: '', exponent: 0n };
  let end = all.length;
  while (all[end - 1] === '0') end--;
  return {
    sign: text.startsWith('-') ? -1 : 1,
    digits: all.slice(start, end),
    exponent: BigInt(whole.length - start) + BigInt(power),
  };
}

export function isNumeric(value: unknown): value is Numeric {
  return Number.isFinite(value) || value instanceof ExactNumber;
}

/** Negative, zero or positive, with no rounding. */
export function compareNumbers(left: Numeric, right: Numeric): number {
  if (typeof left === 'number' && typeof right === 'number') return left - right;
  const a = decimal(String(left));
  const b = decimal(String(right));
  if (a.sign !== b.sign) return a.sign - b.sign;
  if (a.exponent !== b.exponent) return a.exponent < b.exponent ? -a.sign : a.sign;
  if (a.digits === b.digits) return 0;
  return a.digits < b.digits ? -a.sign : a.sign;
}

/** A plain number when writing it out again gives the same number, in a form that a reader takes the same way. */
export function numberFrom(text: string): Numeric {
  const value = Number(text);
  const exact = new ExactNumber(text);
  if (!Number.isFinite(value) || Math.abs(value) >= 1e21) return exact;
  return compareNumbers(value, exact) === 0 ? value : exact;
}

const PLACES = 18;

/** An amount of 0 or more, exactly, in units of 10^-18. Text counts only as a plain decimal. */
export function toUnits(value: unknown): bigint | undefined {
  const isPlain = typeof value === 'string' && /^(?:0|[1-9]\d{0,29})(?:\.\d{1,18})?$/.test(value);
  if (!isPlain && !isNumeric(value)) return undefined;
  const { sign, digits, exponent } = decimal(String(value));
  const zeros = exponent + BigInt(PLACES - digits.length);
  return sign < 0 || zeros < 0n || exponent > 30n ? undefined : BigInt(digits || 0) * 10n ** zeros;
}

export function fromUnits(units: bigint): string {
  const text = String(units).padStart(PLACES + 1, '0');
  return `${text.slice(0, -PLACES)}.${text.slice(-PLACES)}`.replace(/\.?0*$/, '');
}
