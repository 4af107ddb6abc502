/** The runs of text between white space. Tables list their names this way. */
export function words(list: string): string[] {
  return list.match(/\S+/g) ?? [];
}
