/** Controls, zero-width and direction-changing characters, and spaces that are not the plain one. */
const UNSEEN = /(?![ \t\n])[\p{C}\p{Z}\p{Default_Ignorable_Code_Point}\u2800]/gu;

/** Spells out each character that could hide or reorder text, as in `rm ⟨U+202E⟩txt`. Lines and tabs stay. */
export function visible(text: string): string {
  return text.replace(UNSEEN, (found) => `⟨U+${found.codePointAt(0)?.toString(16).toUpperCase().padStart(4, '0')}⟩`);
}
