import { createContext } from 'preact';
import { useContext } from 'preact/hooks';
import type { Catalog, PropertyId, ProtocolEntry } from 'serialab';

export const emptyCatalog: Catalog = { properties: [], protocols: [], conventions: [] };

export const CatalogContext = createContext(emptyCatalog);

export function usePropertyName(): (id: PropertyId) => string {
  const { properties } = useContext(CatalogContext);
  return (id) => properties.find((entry) => entry.id === id)?.name ?? id;
}

/** Entries under their headings, both in the order given. */
export function grouped<T extends { group: string }>(entries: T[]): [string, T[]][] {
  const headings = new Set(entries.map((entry) => entry.group));
  return [...headings].map((heading) => [heading, entries.filter((entry) => entry.group === heading)]);
}

export interface ChosenProtocol {
  entry: ProtocolEntry;
  /** One for each of its options. */
  words: string[];
  /** With the choices that were spelled out. */
  name: string;
}

/** Finds a protocol's id and option words, such as `2pl strict`, in the catalog. */
export function findProtocol(catalog: Catalog, setting = ''): ChosenProtocol | undefined {
  const [id, ...given] = setting.toLowerCase().split(/\s+/);
  const entry = catalog.protocols.find((protocol) => protocol.id === id);
  if (!entry) return undefined;
  const stated = entry.options.map(({ choices }) => choices.find(({ word }) => given.includes(word)));
  const flaw = entry.flaws.find(({ protocol }) => given.includes(protocol.split(' ').at(-1) ?? ''));
  return {
    entry,
    words: entry.options.map(({ choices }, index) => (stated[index] ?? choices[0])?.word ?? ''),
    name: [entry.name, ...[...stated, flaw].flatMap((choice) => choice?.name ?? [])].join(' · '),
  };
}
