/** The host in a URL or in `user@host:path`, in lower case. */
export function hostIn(address: string): string {
  const authority = address.replace(/^[a-z][\w+.-]*:\/\//i, '').split(/[/?#]/, 1)[0] ?? '';
  const host = authority.slice(authority.lastIndexOf('@') + 1).toLowerCase();
  return /^\[([^\]]*)\]/.exec(host)?.[1] ?? (host === '::1' ? host : host.replace(/:.*/s, ''));
}

export function isThisMachine(address: string): boolean {
  return /^(localhost|[\w.-]+\.localhost|127(\.\d+){1,3}|0\.0\.0\.0|0|::1)\.?$/.test(hostIn(address));
}
