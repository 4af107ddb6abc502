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

export function listOf(names: string[]): string {
  return new Intl.ListFormat('en').format(names);
}

export const clockTime = timeFormat({ hour: 'numeric', minute: '2-digit' });
export const calendarDay = timeFormat({});

/** A formatter takes far longer to make than to use. */
function timeFormat(options: Intl.DateTimeFormatOptions): (time: number) => string {
  let format: Intl.DateTimeFormat | undefined;
  return (time) => {
    format ??= new Intl.DateTimeFormat([], options);
    return format.format(time);
  };
}
