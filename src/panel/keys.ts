/** Arrow keys move through rows and open them, as in the editor's own trees. They never reach an answer's button. */
export function moveByKeys(event: KeyboardEvent): void {
  const row = event.target;
  if (!(row instanceof HTMLElement) || !row.matches('.row') || event.altKey || event.ctrlKey || event.metaKey) return;
  const rows = [...document.querySelectorAll<HTMLElement>('button.row')];
  const index = rows.indexOf(row);
  const expanded = row.getAttribute('aria-expanded');
  const parent = row.closest('.inside')?.previousElementSibling as HTMLElement | undefined;
  const moves: Record<string, () => void> = {
    ArrowDown: () => rows[index + 1]?.focus(),
    ArrowUp: () => rows[index - 1]?.focus(),
    Home: () => rows[0]?.focus(),
    End: () => rows.at(-1)?.focus(),
    ArrowRight: () => (expanded === 'false' ? row.click() : rows[index + 1]?.focus()),
    ArrowLeft: () => (expanded === 'true' ? row.click() : parent?.focus()),
  };
  if (!moves[event.key]) return;
  event.preventDefault();
  moves[event.key]?.();
}
