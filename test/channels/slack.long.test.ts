import { once } from 'node:events';
import { expect, test } from 'vitest';
import { approvalOf, connect, statusOf } from '../support/client.js';
import { Sandbox, until } from '../support/sandbox.js';
import { slackStandIn } from './slack-stand-in.js';

async function open(config = {}) {
  const slack = await slackStandIn();
  const box = new Sandbox({ channels: { team: slack.entry }, ...config });
  return { slack, box, client: await connect(box) };
}

test('two listed people make a quorum, across a renewed connection, and nobody else counts', async () => {
  const { slack, box, client } = await open({
    rules: [{ ask: 'echo', approvers: ['lead', 'oncall'], quorum: 2 }],
  });
  await connect(box);
  const call = client.call('echo', { text: 'hello' });
  const message = await slack.saying(0, 'Needs 2 of lead, oncall');
  for (const stranger of ['U9', 'constructor']) await slack.press(message, 'allow', stranger);
  await slack.press(message, 'allow', 'U1');
  await slack.saying(0, 'Allowed so far by lead.');
  await slack.press(message, 'allow', 'U1');
  await until(() => slack.whispers.length === 3);
  expect(box.runs).toEqual([]);
  await slack.renew();
  await slack.press(message, 'allow', 'U2');
  expect(statusOf(await call)).toBe('ran');
  const { blocks } = await slack.saying(0, 'Allowed by lead and oncall.');
  expect([blocks.map(({ type }) => type), slack.messages.length]).toEqual([
    ['section', 'section', 'section'],
    1,
  ]);
});

test('tool text pings nobody, and the message shows an answer from elsewhere', async () => {
  const { slack, box, client } = await open({ holdSeconds: 0 });
  const { requestId } = approvalOf(await client.call('echo', { text: '<!channel> <@U1> *bold* &amp;' }));
  const message = await slack.saying(0, '&lt;!channel&gt; &lt;@U1&gt; *bold* &amp;amp;');
  expect(message).toMatchObject({ link_names: 'false', unfurl_links: 'false' });
  expect(JSON.stringify(message.blocks)).not.toMatch(/<|mrkdwn/);
  await box.cli('deny', requestId);
  await slack.saying(0, 'Denied by the user at the terminal.');

  await client.call('echo', { text: '<'.repeat(2000) });
  const { blocks } = await slack.saying(1, 'too long');
  expect(blocks[1].text.text.length).toBeLessThan(3000);
  expect(blocks[2].elements.map(({ action_id }) => action_id)).toEqual(['deny']);
});

test('a rate limit is reported and caught up on, and a stalled Slack holds up neither an answer nor the exit', async () => {
  const { slack, box, client } = await open();
  slack.isLimited = true;
  const call = client.call('echo', { n: 1 });
  await until(() => slack.limited > 0);
  expect(JSON.stringify((await box.json('doctor')).problems)).toContain('rate limit');
  slack.isLimited = false;
  await slack.saying(0, 'n: 1');

  slack.isStalled = true;
  await box.approveNext();
  expect(statusOf(await call)).toBe('ran');
  client.child.stdin.end();
  expect(await once(client.child, 'close')).toEqual([0, null]);
});

test('a wrong token or an unset variable is named, and stops nothing else', async () => {
  const slack = await slackStandIn();
  const channels = {
    wrong: { ...slack.entry, appToken: 'other' },
    unset: { ...slack.entry, botToken: `\${NOT_SET}` },
  };
  const box = new Sandbox({ channels });
  expect((await box.json('doctor')).problems.map(({ message }) => message)).toEqual([
    expect.stringMatching(/"wrong".*invalid_auth/),
    expect.stringMatching(/"unset".*NOT_SET/),
  ]);
  const call = (await connect(box)).call('echo');
  await box.approveNext();
  expect(statusOf(await call)).toBe('ran');
});
