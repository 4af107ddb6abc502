/** Puts an agent's text into the editor's own widgets. */
import { count } from '../model/narration';
import { visible } from '../model/visible';

/** Notifications turn `[a](command:b)` into a link, and lists turn `$(a)` into an icon. A zero-width space stops both. */
export function inert(text: string): string {
  return visible(text).replace(/([\]$])\(/g, '$1\u200b(');
}

/** For widgets that show one line. */
export function inertLine(text: string, longest: number): string {
  return shorten(inert(text.trim().replaceAll('\n', ' ⏎ ')), longest);
}

/** Says how much it left out. */
export function shorten(text: string, longest: number): string {
  if (text.length <= longest) return text;
  return `${text.slice(0, longest)}… (${count(text.length - longest, 'more character')})`;
}

/** Its formatter is made on use, since the first loads locale data, which would slow activation. */
export function listOf(names: string[]): string {
  return new Intl.ListFormat('en').format(names);
}

export function clockTime(time: number): string {
  return new Date(time).toLocaleTimeString([], { hour: 'numeric', minute: '2-digit' });
}
