import { clock } from '../../../base/time.js';
import { newKey } from './messenger.js';

// The public server reaches phones through Firebase. It cuts the text of a push whose JSON is too long, and keeps the buttons.
// https://github.com/binwiederhier/ntfy/blob/main/server/server_firebase.go

const MAX_PUSH_BYTES = 4000;
/** For fields that a later server may add. */
const SPARE_BYTES = 120;
/** iOS is also sent the start of the text as an alert. */
const ALERT_BYTES = 100;

/** Go's encoder escapes these too. */
const encoded = (value: unknown) =>
  JSON.stringify(value).replace(/[<>&\u2028\u2029\ufffd]/g, String.raw`\u0000`);

interface Push {
  topic: string;
  title: string;
  text: string;
  actions: object[];
}

/** Whether a phone is sent all of the text. A push holds each field twice: for Android, and for iOS. */
export function passesWhole({ topic, title, text, actions }: Push): boolean {
  const id = 'x'.repeat(12);
  const data = {
    ...{ id, time: String(clock.now()), event: 'message', topic, sequence_id: newKey(), priority: '4' },
    ...{ tags: '', click: '', icon: '', title, message: text, content_type: '', encoding: '' },
    actions: encoded(actions.map((action) => ({ id, ...action }))),
  };
  const alert = { title, body: Buffer.from(text).subarray(0, ALERT_BYTES).toString() };
  const apns = { payload: { ...data, aps: { alert, 'mutable-content': 1 } } };
  return (
    Buffer.byteLength(encoded({ topic, data, android: { priority: 'high' }, apns })) <=
    MAX_PUSH_BYTES - SPARE_BYTES
  );
}
