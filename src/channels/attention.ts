import { messageOf } from '../errors.js';
import type { Log } from '../log.js';
import type { Store } from '../store/store.js';
import { shorten, visibleLine } from '../text/visible.js';
import { notifyDesktop } from './notify.js';

/** Requests closer together than this are one burst. */
const QUIET_MS = 15_000;
const MARK = 'attention';

/** Tells the user that a request waits: once for a burst, however many processes it came through. */
export class Attention {
  #lastMarked = 0;

  constructor(
    private readonly store: Store,
    private readonly log: Log,
    private readonly enabled: () => boolean,
    private readonly openInbox: () => Promise<void>,
  ) {}

  async draw(text: string): Promise<void> {
    const time = Date.now();
    if (!this.enabled() || time - this.#lastMarked < 1000) return;
    this.#lastMarked = time;
    try {
      const previous = await this.store.write(async (db) => {
        const row = await db
          .deleteFrom('marks')
          .where('name', '=', MARK)
          .returning('time')
          .executeTakeFirst();
        await db.insertInto('marks').values({ name: MARK, time, text: '' }).execute();
        return row?.time ?? 0;
      });
      if (Math.abs(time - previous) < QUIET_MS) return;
      notifyDesktop(shorten(visibleLine(text), 200), (error) =>
        this.log.debug(`No desktop notification: ${error.message}`),
      );
      await this.openInbox();
    } catch (error) {
      this.log.warn(`A request is waiting, but the inbox could not be opened: ${messageOf(error)}`);
    }
  }
}
