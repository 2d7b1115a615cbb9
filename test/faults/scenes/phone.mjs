// Answers through ntfy's buttons. The ledger counts one approval for a notification, however often it is pressed,
// and only for the call that it names. So a button that is good twice, or for another request, makes a run too many.
import { call } from '../calls.mjs';
import { PHONE_SEAT } from '../proxies.mjs';
import { until } from '../support.mjs';

const storyOf = (name) => ({ server: 'legacy', tool: 'write', arguments: { story: name, ms: 0 } });
const callOnce = (world, story) => call(world, story, PHONE_SEAT);

/** Resolves to the story's notification, often while its call is still held. `ended` is that call's end. */
async function notified(world, story, { otherThan } = {}) {
  const name = story.arguments.story;
  let ended;
  let isCalling = false;
  const notification = await until(`a notification of ${name}`, () => {
    const found = world.ntfy.about(name).find(({ sequence_id }) => sequence_id !== otherThan?.sequence_id);
    if (found || isCalling) return found;
    isCalling = true;
    ended = callOnce(world, story).finally(() => {
      isCalling = false;
    });
    world.guard(ended);
    return undefined;
  });
  return { story, notification, ended };
}

function press({ ntfy, ledger }, { story, notification }, label) {
  if (label === 'Allow') ledger.approve(story, notification.sequence_id);
  return ntfy.press(notification, label);
}

const cleared = ({ ntfy }, { story, notification }) =>
  until(`the notification of ${story.arguments.story} to be cleared`, () => !ntfy.isShown(notification));

async function deny(world, asked) {
  await press(world, asked, 'Deny');
  await cleared(world, asked);
  world.ledger.answers.add('deny by button');
}

/** What is left unanswered would take the room of later notifications. Some come only after their scene. */
const denyLeftovers = ({ ntfy }) => Promise.all(ntfy.withButtons().map((left) => ntfy.press(left, 'Deny')));

/** `allow` presses the button in its own way. Then the used buttons are tried on the requests that wait. */
const phoneScene =
  (allow) =>
  async (world, { name }) => {
    const { ledger, ntfy } = world;
    await denyLeftovers(world);
    const bystander = await notified(world, storyOf(`${name}b`));
    const first = await notified(world, storyOf(`${name}a`));
    const { story, notification } = first;
    await allow(world, first);
    await cleared(world, first);
    ledger.answers.add('allow by button');
    await first.ended;

    // The first repeat takes the approval if the held call has not. The next opens a new request.
    const second = await notified(world, story, { otherThan: notification });
    if (ledger.toldRan.has(story.arguments.story)) ledger.feats.add('runs by button');
    await ntfy.press(notification, 'Allow');
    // Presses are taken in order, so once this one has had its effect, the stale one has been read.
    await deny(world, bystander);
    await ntfy.press(bystander.notification, 'Allow');
    ledger.faults.add('stale button pressed');
    await Promise.all([second.ended, bystander.ended]);
    await callOnce(world, story);
    await deny(world, second);
    await callOnce(world, bystander.story);
    await denyLeftovers(world);
  };

export const pressTwice = phoneScene((world, asked) =>
  Promise.all([press(world, asked, 'Allow'), press(world, asked, 'Allow')]),
);

export const pressLate = phoneScene(async (world, asked) => {
  await asked.ended;
  world.ntfy.cutListeners();
  await press(world, asked, 'Allow');
});

export const pressAfterKill = phoneScene((world, asked) =>
  world.proxies.restart(PHONE_SEAT.proxy, 'SIGKILL', () => press(world, asked, 'Allow')),
);
