/** The environment for every git that a test starts: no settings but the throwaway home's, and no transport but files. */
export function gitEnvironment(home: string) {
  return { HOME: home, PATH: process.env.PATH ?? '', GIT_CONFIG_NOSYSTEM: '1', GIT_ALLOW_PROTOCOL: 'file' };
}
