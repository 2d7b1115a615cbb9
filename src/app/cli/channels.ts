import { UsageError } from '../../base/errors.js';
import { didYouMean } from '../../base/text/nearest.js';
import { visibleLine } from '../../base/text/visible.js';
import { withMessenger } from '../../inbox/channels/away/with-messenger.js';
import { type CommonOptions, withStore } from './context.js';
import { print, printJson } from './output.js';

/** Bright white on black whatever the theme, as a camera needs the code dark on light. */
const inContrast = (code: string) => code.replace(/^.+$/gm, '\x1b[97;40m$&\x1b[0m');

export function channels(options: CommonOptions): Promise<void> {
  return withStore(options, async (store, config) => {
    const listed = [];
    for (const spec of config.channels) {
      const { type } = spec.entry;
      const address = type === 'ntfy' ? await withMessenger(spec, store, (it) => it.address) : undefined;
      listed.push({ name: spec.name, type, address });
    }
    if (options.json)
      return printJson(listed.map(({ name, type, address }) => ({ name, type, topic: address?.topic })));
    if (listed.length === 0) print('The config has no "channels".');
    for (const { name, type, address } of listed) {
      print(visibleLine(`${name}: ${type}`));
      if (!address) continue;
      print(`  Subscribe to ${address.url} in the ntfy app. Whoever has that address can answer.`);
      if (process.stdout.isTTY)
        print(inContrast((await import('uqr')).renderUnicodeCompact(address.link, { border: 2 })));
    }
  });
}

export function test(name: string, options: CommonOptions): Promise<void> {
  return withStore(options, async (store, config) => {
    const spec = config.channels.find((it) => it.name === name);
    if (!spec) {
      const hint =
        didYouMean(
          name,
          config.channels.map((it) => it.name),
        ) ?? '"channels" lists them.';
      throw new UsageError(`There is no channel named "${name}".`, hint);
    }
    await withMessenger(spec, store, async (messenger) => {
      await messenger.check();
      await messenger.post({
        id: 'trial',
        title: 'A trial of the approval proxy',
        text: 'Requests will come here.',
      });
    });
    print(visibleLine(`Sent a trial to ${name}.`));
  });
}
