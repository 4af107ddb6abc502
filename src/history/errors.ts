/** Its message is fit to show to the user. */
export class HistoryError extends Error {}
