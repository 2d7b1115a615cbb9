import { asString, type JsonObject } from '../../base/json/values.js';
import { shorten, visibleLine } from '../../base/text/visible.js';
import type { Peer } from './outlet.js';

export function callerOf(peer: Peer, clientInfo: JsonObject | undefined): string {
  return peer.caller ?? visibleLine(shorten(asString(clientInfo?.name) || 'unknown client', 100));
}
