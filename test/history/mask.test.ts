import { expect, test } from 'vitest';
import { mask } from '../../src/history/mask';

/** Made up here, so that no scanner takes this file for a leak. */
const RANDOM = 'Zq7'.repeat(12);

/** The secret is between « and ». */
const SECRETS = [
  ...['ghp_', 'github_pat_', 'glpat-', 'npm_', 'hf_', 'sk-', 'sk-ant-api03-', 'sk_live_', 'xoxb-', 'AIza'].map(
    (prefix) => `echo «${prefix}${RANDOM}»`,
  ),
  `send «SG.${RANDOM}.${RANDOM}» along`,
  'it answered with bearer «abc.123456»',
  `aws configure set aws_access_key_id «AKIA${'Q7'.repeat(8)}»`,
  `aws configure set aws_secret_access_key «${RANDOM}/+x»`,
  `use «eyJ${RANDOM}.${RANDOM}.${RANDOM}» to log in`,
  `-----BEGIN RSA PRIVATE KEY-----«\n${RANDOM}\n»-----END RSA PRIVATE KEY-----`,
  `curl https://hooks.slack.com/services/«T0/B0/${RANDOM}»`,
  'psql postgres://app:«p4ss%40word»@db.example.com/shop',
  'redis-cli -u redis://:«hunter2»@localhost',
  `git clone https://«${RANDOM}»@example.com/a.git`,
  "curl 'https://example.com/?page=2&api_key=«abc123»&x=1'",
  "curl 'https://example.com/?sig=«abc123»'",
  'curl -H "Authorization: Bearer «abc.123»" https://example.com',
  "curl -H 'authorization: Basic «YTpi»' https://example.com",
  'curl -H "X-Api-Key: «abc123»" https://example.com',
  "curl -H 'Cookie: «sid=1; theme=dark»' https://example.com",
  'curl -su admin:«hunter2» https://example.com',
  'curl -d \'{"user":"a","password":"«two words»"}\' https://example.com',
  'curl -d "{\\"client_secret\\": \\"«abc123»\\"}" https://example.com',
  'export STRIPE_SECRET_KEY=«abc123»',
  "PGPASSWORD='«two words»' psql",
  'DB_PASS=«hunter2» npm start',
  'MYSQL_PWD=«hunter2» mysql',
  'SENTRY_AUTH_TOKEN=«abc123»; make',
  '$env:API_TOKEN = "«abc123»"',
  'set -x API_TOKEN «abc123»',
  'npm config set //example.com/:_authToken «abc123»',
  'tool --password «hunter2» --verbose',
  'tool --api-key=«abc123»',
  'kubectl create secret generic db --from-literal=password=«hunter2»',
  'mysql -u root -p«hunter2» shop',
  'docker login -u me -p «hunter2» example.com',
  'sshpass -p «hunter2» ssh example.com',
  'redis-cli -a «hunter2» ping',
  'openssl rsa -in a.pem -passin pass:«hunter2»',
  'echo «hunter2» | docker login --password-stdin example.com',
  'echo "«hunter2»" | sudo -S true',
  'gh secret set DEPLOY --body «abc123»',
  'psql -c "create user app password \'«hunter2»\'"',
  'the password is «Tr0ub4dor&3» for now',
  'my api key is «abc123def456»',
  'password: «hunter2»',
];

test.each(SECRETS)('masks %s', (marked) => {
  const expected = marked.replace(/«([^»]*)»/g, (_, secret) => '•'.repeat(secret.length));
  expect(mask(marked.replace(/[«»]/g, ''))).toBe(expected);
});

test.each([
  'git checkout 3f11ee0a9c1b2d3e4f5a6b7c8d9e0f1a2b3c4d5e',
  'curl -H "Authorization: Bearer $TOKEN" https://example.com:8080/a@b',
  'export API_KEY=${API_KEY}',
  'TOKEN=$(gh auth token) make',
  'grep -rn password src/auth',
  'cat src/token.ts docs/secrets.md',
  'mkdir -p build && docker run -p 8080:80 app',
  'docker login --password-stdin example.com',
  'pip install scikit-learn task-runner-for-everyone',
  'ssh git@example.com',
  'Fix the password reset form, and rename the key column',
])('leaves %s as it is', (text) => expect(mask(text)).toBe(text));

test.each(['a', 'token=', 'password ', '://a:', 'curl ', 'eyJ', ' --', 'set ', '"', 'echo '])(
  'gets through a long run of %j',
  (piece) => {
    const text = piece.repeat(37_000 / piece.length);
    expect(mask(text)).toHaveLength(text.length);
  },
);
