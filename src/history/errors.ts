import { causeOf } from '../host/errors';

const UNWRITABLE = 'History cannot be written to';

/** Its message is fit to show to the user. */
export class HistoryError extends Error {}

/** An error that has crossed between threads has lost its class, and may have been worded already. */
export function unwritable(folder: string, error: unknown): HistoryError {
  const cause = causeOf(error);
  return new HistoryError(cause.startsWith(UNWRITABLE) ? cause : `${UNWRITABLE} ${folder}: ${cause}.`, {
    cause: error,
  });
}
