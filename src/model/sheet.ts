/** A report on one screen. The editor draws it as a page, and the CLI as text. */
export interface Sheet {
  title: string;
  summary: string;
  sections: Section[];
}

export interface Section {
  heading: string;
  rows: Row[];
  /** The rows are an offer's proposals, in order, and start ticked or not. */
  ticks?: 'on' | 'off';
  /** The rows' texts are commands or rules. */
  code?: boolean;
}

export interface Row {
  /** "asks → passes" */
  tag?: string;
  text: string;
  detail?: string;
  warning?: string;
}

/** To the page. */
export interface SheetNews {
  sheet: Sheet;
  /** The first is the usual choice. */
  buttons: string[];
}

/** From the page. With no `button`, it is closed and nothing is saved. */
export type SheetReply = { type: 'ready' } | { type: 'press'; button?: string; ticked: number[] };
