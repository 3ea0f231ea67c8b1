import { readLink } from '../../../wasm/src/link';

/** What a fragment holds. The gallery is fetched only for a link to an example. */
export const openAddress = async (hash: string) =>
  hash.startsWith('#example=') ? (await import('../playground/examples')).readAddress(hash) : readLink(hash);
