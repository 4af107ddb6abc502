/** A name for a server that was given none. What a server calls itself is not used, since it could claim another's. */

const LAUNCHER =
  /^(npx|pnpx|bunx|uvx|pipx|npm|pnpm|yarn|bun|deno|uv|node|tsx|python[\d.]*|py|ruby|java|dotnet|go|docker|podman|cmd|env|run|exec|dlx|tool)$/;
const GENERIC = /^(index|main|cli|server|app|dist|build|src|lib|bin|out|\.{1,2}|)$/;
/** Options of those launchers whose value is not the server. */
const TAKES_VALUE = /^(-[ev]|--(env|env-file|volume|mount|name|network|with|from|python|directory|project|import))$/;

/** `server-github` for `npx -y @acme/server-github@1.2`, and `notes` for `node ~/notes/dist/index.js` */
export function serverName(argv: string[]): string {
  const names = argv
    .filter((word, index) => !/^(-|\/c$)|=/.test(word) && !TAKES_VALUE.test(argv[index - 1] ?? ''))
    .map(
      (word) =>
        word
          .split(/[\\/]/)
          .map(stem)
          .findLast((name) => !GENERIC.test(name)) ?? 'server',
    );
  return (names.find((name) => !LAUNCHER.test(name)) ?? names[0] ?? 'server').replace(/[^\w.-]+/g, '-');
}

function stem(name: string): string {
  return name.replace(/(?<=.)[@:].*$/, '').replace(/\.([cm]?[jt]s|py|rb|jar|dll|exe|cmd|sh)$/i, '');
}
