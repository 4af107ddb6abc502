/** The command line was wrong. The message is printed with a pointer to `--help`. */
export class UsageError extends Error {
  /** Each bundle has a class of its own, so it is known by name. */
  override name = 'UsageError';
}
