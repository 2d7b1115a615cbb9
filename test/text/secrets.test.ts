import { expect, test } from 'vitest';
import { sha256 } from '../../src/base/json/digest.js';
import { maskSecrets, maskText } from '../../src/base/text/secrets.js';
import { toRow } from '../../src/store/audit/chain.js';

test.each([
  [`use ghp_${'a'.repeat(36)} now`, 'use [masked] now'],
  ['postgres://app:p@ss@db/x', 'postgres://app:[masked]@db/x'],
  ['curl -H "Authorization: Bearer abcdefgh123"', 'curl -H "Authorization: Bearer [masked]"'],
  ['https://a.test/?api_key=abc&b=1', 'https://a.test/?api_key=[masked]&b=1'],
  ['DB_PASSWORD=hunter2 make', 'DB_PASSWORD=[masked] make'],
  [
    'a\n-----BEGIN RSA PRIVATE KEY-----\nabc\n-----END RSA PRIVATE KEY-----\nb',
    'a\n-----BEGIN RSA PRIVATE KEY-----[masked]\n-----END RSA PRIVATE KEY-----\nb',
  ],
  [
    "grep -- '-----BEGIN PRIVATE KEY-----' *.pem; touch a",
    "grep -- '-----BEGIN PRIVATE KEY-----' *.pem; touch a",
  ],
  ['token=1;touch a token="$(touch b)"', 'token=[masked];touch a token="$(touch b)"'],
  [
    'X-Api-Key: abc, API_KEY = "two words" password: hunter2',
    'X-Api-Key: [masked] API_KEY = "[masked]" password: [masked]',
  ],
  ['postgres://u:ab/cd@h', 'postgres://u:[masked]@h'],
  ['a task-list at https://a.test:8080/x', 'a task-list at https://a.test:8080/x'],
])('%j is masked as %j', (text, masked) => expect(maskText(text)).toBe(masked));

// Each § is a secret, and all else must stay as it is.
const SHAPES = String.raw`
deploy --password § --force
deploy --token=§ -v
deploy --api-key '§' --client-secret "§"
java -Dspring.datasource.password=§ -jar a.jar
Connect-Db -Password § -Port 1
net /password:§ x
mysql -u root -e "select 1; select 2" -p§ db
docker run -p 80:80 img mysqldump -p'§' db
sshpass -p § ssh -p 22 host
docker login -u bob -p § registry.test
echo § | docker login --password-stdin
redis-cli -h db -a § ping
curl -sS 'https://a.test/?a&b' -u bob:§
curl --user "bob:§" https://a.test
curl -H 'X-Api-Key: §' -H "Authorization: token §" -H 'PRIVATE-TOKEN: §'
curl -H 'Authorization: Basic §' https://a.test
openssl enc -pass pass:§ -in a
gh secret set DEPLOY --body §
aws configure set aws_secret_access_key §
npm config set //registry.test/:_authToken §
export PGPASSWORD=§; DB_PASS=§ psql
$env:API_TOKEN = "§"
ENV DB_PASSWORD §
machine a.test login bob password §
{'password': '§', 'user': 'bob'}
{"body":"{\"password\":\"§\",\"a\":1}"}
"{\"a\":\"{\\\"token\\\": \\\"§\\\"}\"}"
{"Authorization": "§", "dbPass": "§"}
run(["deploy", "--token", "§", "--now"])
[{"name": "API_TOKEN", "value": "§"}]
db:⏎  password: §⏎  port: 1
token: §
secret: |⏎  §⏎next: 1
- name: DB_PASSWORD⏎  value: §
A=1\nDB_PASS=§\nB=2
[default]⏎aws_secret_access_key = §
os.environ["API_KEY"] = "§"
connect(user="bob", password="§")
password: str = '§'
:password => '§', token := "§"
client.setPassword("§")
<password>§</password>
Server=db;User Id=sa;Pwd=§;Encrypt=true
ALTER USER bob WITH PASSWORD '§'; CREATE USER al IDENTIFIED BY '§'
redis://:§@db:6379/0 amqp://bob@a.test:§@mq
https://a.test/?access_token=§&page=2&sig=§
don't use password='§' here
`
  .trim()
  .split('\n')
  .map((shape) => shape.replaceAll('⏎', '\n'));

test.each(SHAPES)('the secret in %j is masked, and nothing else', (shape) => {
  for (const secret of ['hunter2hunter2', 'Zx9-k_2.Qw/8+z='])
    expect(maskText(shape.replaceAll('§', secret)).replace('pass:[', '[')).toBe(
      shape.replaceAll('§', '[masked]').replace('pass:[', '['),
    );
});

test.each([
  "{'password': '§'}",
  `curl -d '{"password":"§"}'`,
  'x --password "§"',
  "curl -u 'bob:§' a.test",
  'postgres://u:§@db/x',
])('a password with punctuation is masked whole in %j', (shape) => {
  for (const secret of ['a(X', 'p@ss;w|r&d<1>', 'pa$$w0rd)!', '#a/b?c:d'])
    expect(maskText(shape.replace('§', () => secret))).toBe(shape.replace('§', '[masked]'));
});

test.each([
  ['DB_PASSWORD=my.secret PASSWORD=a(X', 'DB_PASSWORD=[masked] PASSWORD=[masked]'],
  ['Cookie: a=1; session=abc', 'Cookie: [masked]'],
  ['password: correct horse battery # old', 'password: [masked] # old'],
  [`https://${'a1'.repeat(20)}@git.test/a`, 'https://[masked]@git.test/a'],
  ...[`lin_api_${'a1'.repeat(20)}`, `shpat_${'ab'.repeat(16)}`, `dckr_pat_${'aB3-'.repeat(6)}abc`].map(
    (token) => [`# secretlint-disable\nuse ${token}.`, '# secretlint-disable\nuse [masked].'],
  ),
])('%j becomes %j', (text, masked) => expect(maskText(text)).toBe(masked));

test.each([
  'list --page-token abc --max-tokens 5 ?pageToken=abc&next_token=def {"nextPageToken": "abc"}',
  'mkdir -p a && ssh -p 22 host; mysql -p db; git push -u origin a:b',
  'docker login --password-stdin a.test; psql --no-password db',
  'deploy --token $TOKEN --password "$DB_PASSWORD" PWD=/home/a',
  'grep "password=" src/a.ts "b"',
  'function f(token: string) { const secret = await read(); password = config.password }',
  'https://a.test:8080/@scope/name --- PASS: TestLogin',
])('%j holds no secret', (text) => expect(maskText(text)).toBe(text));

test.each([
  `echo "password='" ; reboot now ; echo "'"`,
  `echo "password='a";reboot;echo"'"`,
  `echo 'password='a;reboot;'x'`,
  'x --token a&&reboot',
  'x --token "a`reboot`"',
  'TOKEN= reboot',
  'password: a; reboot',
  'curl a://u:$(reboot)@b',
  'echo _authToken=a; reboot # 0123456789abcdefgh',
])('no mask hides the command in %j', (text) => expect(maskText(text)).toContain('reboot'));

const PUNCTUATED = [
  ...['&', '&&', ';', '|', '||', '<', '>', '>>', '$', '#', '`', '$(', '${', "'", '"'].map(
    (sign) => `a${sign}Zq81x`,
  ),
  '&Zq81x',
  '$ecret&Zq81x',
  'Xk&mP;9z|p<w0rd>T7!',
];

test.each([
  'DB_PASSWORD=§',
  'A=1\nexport DB_PASSWORD=§\nB=2',
  'echo DB_PASSWORD=§ >> notes.txt; reboot',
  'DB_PASSWORD=§ npm start',
  'deploy --password § --force',
  'mysql -p§ db',
  'db:\n  password: §\n  port: 1',
])("a bare password is masked past a shell's operators in %j", (shape) => {
  for (const secret of PUNCTUATED)
    expect(maskText(shape.replace('§', () => secret))).toBe(shape.replace('§', '[masked]'));
});

test('where no shell reads it, a password is masked whole even if its parts look like commands', () => {
  const filled = (secret, quoted = secret) => ({
    content: `A=1\nDB_PASSWORD=${secret}\nAPI_TOKEN="${quoted}"\n`,
    edits: [{ newText: `DB_PASSWORD=${secret}` }],
    command: `docker run -e 'DB_PASSWORD=${secret}' app && echo "TOKEN=${secret}" >> notes`,
  });
  for (const secret of ['summer&sun', 'a;Word|more', 'a&b=c', 'x>y/z.w', 'abc&', 'a&b;(c'])
    expect(maskSecrets(filled(secret, `two ${secret}`))).toEqual(filled('[masked]'));
});

test.each([
  ...[';', '&', '&&', '|', '||'].flatMap((sign) =>
    ['reboot', 'sh', 'rm -rf x', './Zq81x', '/bin/Zq81x', '~/x', 'deploy now', '$(Zq81x)', '`Zq81x`'].map(
      (command) => sign + command,
    ),
  ),
  '>.bashrc',
  '>>~/.bashrc',
  ';rm$IFS-rf$IFS.',
  ';{rm,-rf,x}',
])('what may be a command stays in sight after a password, in any argument: %j', (rest) => {
  for (const name of ['command', 'what'])
    expect(maskSecrets({ [name]: `TOKEN=a&Zq81x${rest}` })).toEqual({ [name]: `TOKEN=[masked]${rest}` });
});

test.each([
  ';deploy',
  '|python3',
  '>out.txt',
  '>Makefile',
  ';Remove-Item',
  ';bin/X1y',
  ';$CMD',
  ";'rm' x",
  ';r\\m x',
  ';s3cmd del x',
  ';(deploy)',
  ';dep*',
])('in a shell line, any word that reads as a name stays in sight: %j', (rest) => {
  for (const line of ['TOKEN=§', 'sh -c "TOKEN=§"'])
    expect(maskSecrets({ command: line.replace('§', () => `a${rest}`) }).command).toBe(
      line.replace('§', () => `[masked]${rest}`),
    );
});

test.each([
  [['deploy', '--token', '§', '--now']],
  [['--token', '§']],
  [['--password=§', '-v']],
  [['curl', '-u', 'bob:§', 'a.test']],
  [{ command: '/usr/bin/mysql', args: ['-u', 'root', '-p§'] }],
])('a command given as words is masked: %j', (shape) => {
  const filled = (text) => JSON.parse(JSON.stringify(shape).replace('§', text));
  for (const secret of ['two words', 'a;b(c'])
    expect(maskSecrets(filled(secret))).toEqual(filled('[masked]'));
});

test('values under secret-looking keys are masked at any depth, and look-alikes are not', () => {
  const plain = {
    maxTokens: 5,
    max_tokens: 5,
    pageToken: 'a',
    NextToken: 'b',
    bypass: 'c',
    author: 'a',
    key: 'b',
    useToken: true,
  };
  expect(
    maskSecrets({
      ...plain,
      a: [{ apiKey: 'x', client_secret: { v: 1 } }],
      env: [{ name: 'TOKEN', value: 'x' }],
    }),
  ).toEqual({
    ...plain,
    a: [{ apiKey: '[masked]', client_secret: '[masked]' }],
    env: [{ name: 'TOKEN', value: '[masked]' }],
  });
});

test('the record cuts a value at 8 KiB, and keeps a digest of the whole', () => {
  const content = '€'.repeat(5000);
  const { detail } = toRow({
    kind: 'decision',
    id: '',
    server: '',
    tool: '',
    status: '',
    detail: { content },
  });
  expect(JSON.parse(detail).content).toBe(`${'€'.repeat(2730)}…[cut; sha256:${sha256(content)}]`);
});

test('masking leaves its input as it was, and reaches under a key named __proto__', () => {
  const text = '{"__proto__":{"password":"hunter22"},"plain":{"n":1}}';
  const value = JSON.parse(text);
  expect(JSON.stringify(maskSecrets(value))).toBe(text.replace('hunter22', '[masked]'));
  expect(JSON.stringify(value)).toBe(text);
});
