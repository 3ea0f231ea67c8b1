// Tabs whose code is fetched only when they are opened. Links hold their ids, so an id never changes.
import type { ComponentType } from 'preact';
import type { LinkState, Move, Position } from 'serialab';
import { isRecorded } from '../history/takes';

export interface ViewProps {
  /** The text in the editor. */
  text: string;
  /** Opens a text in the editor, with Undo. `what` ends the sentence "Opened …". */
  onOpen(state: LinkState, what: string): void;
  /** The last file dropped on the page, if this view takes it. */
  file?: File;
  /** The id of the open view, and how far it has been played. Both go into links. */
  view: string;
  step?: number;
  onShow(place: Pick<LinkState, 'view' | 'step'>): void;
  /** The value of the text's `protocol` line. */
  protocol?: string;
  onMove(move: Move, step?: number): Promise<Position | undefined>;
}

export interface MoreView {
  id: string;
  /** Views that name the same tab share it, and it opens on the first. */
  tab: string;
  load(): Promise<{ default: ComponentType<ViewProps> }>;
  /** It has no use for the editor, and gets the whole width. */
  wide?: boolean;
  /** Whether a dropped file is for this view. A file that no view takes opens in the editor. */
  takes?(file: File): boolean | Promise<boolean>;
}

export const moreViews: MoreView[] = [
  { id: 'explore', tab: 'Explore', load: () => import('../explore/ExploreView') },
  { id: 'scheduler', tab: 'Play', load: () => import('../play/PlayView') },
  { id: 'order', tab: 'Play', load: () => import('../play/PlayView') },
  { id: 'verify', tab: 'Lab', wide: true, load: () => import('../explore/LabView') },
  { id: 'rates', tab: 'Lab', wide: true, load: () => import('../explore/LabView') },
  { id: 'exercises', tab: 'Lab', wide: true, load: () => import('../explore/LabView') },
  { id: 'history', tab: 'History', load: () => import('../history/HistoryView'), wide: true, takes: isRecorded },
];
