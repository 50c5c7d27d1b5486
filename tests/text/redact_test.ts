import assert from "node:assert/strict";
import * as fc from "fast-check";
import { redact } from "../../lib/text/redact.ts";

// Put together here so that no scanner takes this file for a leak.
const body = (length) => "aB3dE6gH9".repeat(20).slice(0, length);
const keyLine = (edge) => `-----${edge} RSA ${"PRIVATE"} KEY-----`;

const TOKENS = [
  ["gh", "p_", body(36)],
  ["github", "_pat_", body(60)],
  ["sk", "-ant-api03-", body(80)],
  ["sk", "_live_", body(24)],
  ["xox", "b-123-", body(24)],
  ["AK", "IA", body(16).toUpperCase()],
  ["AI", "za", body(35)],
  ["gl", "pat-", body(20)],
  ["np", "m_", body(36)],
  ["ey", "J", body(20), ".", body(30), ".", body(30)],
].map((pieces) => pieces.join(""));

/** `§` stands for the secret. */
const PLACES = [
  "API_KEY=§ npm start",
  'export DB_PASSWORD="§"',
  "PGPASSWORD=§ psql",
  "user: root pw: §",
  "DB_PW=§",
  "password＝§",
  "密码＝§",
  "gh secret set DB --body §",
  "npm config set //registry.example.com/:_authToken §",
  "git config --global github.token §",
  "pulumi config set dbPassword § --secret",
  "ngrok config add-authtoken §",
  "setx API_KEY §",
  "htpasswd -b users li §",
  "unzip -P § a.zip",
  "7z a -p§ a.7z",
  "sqlcmd -U sa -P §",
  "keytool -list -storepass §",
  "dotnet nuget push a.nupkg -k §",
  "twine upload -u li -p §",
  "vault login §",
  "redis-cli auth §",
  "CREATE USER li IDENTIFIED BY '§'",
  'ConvertTo-SecureString "§" -AsPlainText',
  "密码：\n§",
  "STRIPE_KEY=§",
  "const clientSecret = '§';",
  '{"password": "§", "user": "a"}',
  String.raw`-d "{\"api_key\":\"§\"}"`,
  "db:\n  password: §\n  port: 1",
  "login --password § --verbose",
  "deploy --api-token=§",
  "curl -u admin:§ https://a.test",
  "mysql -u root -p§ shop",
  "docker login -u a -p §",
  "aws configure set aws_secret_access_key §",
  "curl -H 'Authorization: Bearer §' a.test",
  'curl -H "X-Api-Key: §" a.test',
  "Cookie: §",
  "postgres://app:§@db.test:5432/shop",
  "https://a.test/?access_token=§&page=2",
  "the password is § for now",
  "the password for the admin user is §",
  "my api key is §",
  "密码是§，帮我登录",
  "資料庫密碼：§",
  "token 是 §",
];

const HARMLESS = [
  "vault login fails, so set token expiry to 30 days",
  "a project is identified by 'origin'",
  "unzip -p a.zip README.md",
  `git show ${"3f2a9c1b".repeat(5)}`,
  "id 123e4567-e89b-12d3-a456-426614174000",
  "edit /home/a/src/auth/token_store.ts and C:\\keys\\secret.txt",
  "see src/auth/token.ts:42",
  "TOKEN=$GITHUB_TOKEN gh pr list",
  'login --password "${DB_PASSWORD}"',
  "curl -H 'Authorization: Bearer $TOKEN'",
  "token: ${{ secrets.NPM_TOKEN }}",
  "https://a:$PASS@a.test",
  "const token = process.env.TOKEN",
  "const token = getToken()",
  "if (password === other)",
  "password: string;",
  "the password is not being saved",
  "the password is wrong",
  "the token is expired.",
  "the token is stored in localStorage",
  "fix(auth): refresh the token",
  "auth: fix the login page",
  "密码是不是没有保存",
  "max_tokens=4096",
  "docker login --password-stdin a.test",
  "docker run -u 1000:1000 app",
  "git push -u origin main:main",
  "http://localhost:3000/@me",
  "git clone git@github.com:a/b.git",
  "the task-manager-component-v2-final branch",
];

Deno.test("known token shapes are redacted wherever they stand", () => {
  for (const token of TOKENS) assert.equal(redact(`用${token}, ok`), "用[redacted], ok");
});

Deno.test("a value in a secret's place is redacted, and its surroundings kept", () => {
  for (const place of PLACES) {
    const secret = place.startsWith("Cookie") ? `sid=${body(12)}` : body(12);
    assert.equal(redact(place.replace("§", secret)), place.replace("§", "[redacted]"));
  }
});

Deno.test("a secret is redacted whole, whatever it is made of", () => {
  for (
    const [text, expected] of [
      ['PASSWORD="two words"', 'PASSWORD="[redacted]"'],
      ["PASSWORD=a;b&c", "PASSWORD=[redacted]"],
      ['PASSWORD="cut-off', "PASSWORD=[redacted]"],
      ["redis://:p@ss@db.test", "redis://:[redacted]@db.test"],
      ["password: swordfish", "password: [redacted]"],
      ["the password is swordfish.", "the password is [redacted]."],
    ]
  ) assert.equal(redact(text), expected);
});

Deno.test("a private key is redacted, even with one end cut off", () => {
  const lines = `${body(64)}\n${body(64)}\n`;
  assert.equal(redact(`a ${keyLine("BEGIN")}\n${lines}${keyLine("END")} b`), "a [redacted] b");
  assert.equal(redact(`a ${keyLine("BEGIN")}\n${lines}`), "a [redacted]");
  assert.equal(redact(`${lines}${keyLine("END")} b`), "[redacted] b");
});

Deno.test("hashes, paths, references and talk about secrets are left alone", () => {
  for (const text of HARMLESS) assert.equal(redact(text), text);
});

Deno.test("redacting twice changes nothing more", () => {
  const piece = fc.constantFrom(
    ...TOKENS,
    ...HARMLESS,
    ...PLACES.flatMap((place) => place.split("§")),
    body(12),
    " ",
    '"',
  );
  fc.assert(
    fc.property(fc.array(piece, { maxLength: 6 }), (pieces) => {
      const once = redact(pieces.join(""));
      assert.equal(redact(once), once);
    }),
    { seed: 1, numRuns: 3000 },
  );
});
