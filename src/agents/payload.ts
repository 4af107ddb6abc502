/** Reads fields of a hook's payload. Each throws an error that names the field. */
import type { Payload } from './agent';

export function isPayload(value: unknown): value is Payload {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

export function text(from: Payload, field: string): string {
  const value = from[field];
  if (typeof value !== 'string') throw new Error(`"${field}" is not text`);
  return value;
}

export function optionalText(from: Payload, field: string): string | undefined {
  return from[field] === undefined || from[field] === null ? undefined : text(from, field);
}

export function object(from: Payload, field: string): Payload {
  const value = from[field];
  if (!isPayload(value)) throw new Error(`"${field}" is not an object`);
  return value;
}

export function objects(from: Payload, field: string): Payload[] {
  const value = from[field];
  if (!Array.isArray(value) || !value.every(isPayload)) throw new Error(`"${field}" is not a list of objects`);
  return value;
}

export function texts(from: Payload, field: string): string[] {
  const value = from[field];
  if (Array.isArray(value) && value.every((item) => typeof item === 'string')) return value;
  throw new Error(`"${field}" is not a list of texts`);
}

/** Some agents send a tool's arguments as JSON within a string. */
export function objectOrJson(from: Payload, field: string): Payload {
  const value = from[field];
  return object({ [field]: typeof value === 'string' ? parsedOrText(value) : value }, field);
}

export function parsedOrText(value: string): unknown {
  try {
    return JSON.parse(value);
  } catch {
    return value;
  }
}

/** For a field that has had several names. */
export function firstText(from: Payload, ...fields: [string, ...string[]]): string {
  return text(from, fields.find((field) => from[field] !== undefined) ?? fields[0]);
}

/** The number that a pattern's first group finds in a tool's result. */
export function numberIn(result: unknown, pattern: RegExp): number | undefined {
  const digits = typeof result === 'string' ? pattern.exec(result)?.[1] : undefined;
  return digits === undefined ? undefined : Number(digits);
}
