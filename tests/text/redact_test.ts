import assert from "node:assert/strict";
import * as fc from "fast-check";
import { redact } from "../../lib/text/redact.ts";
import { FORMS, makers } from "./secret_forms.ts";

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
  "sha1sum a.txt && md5sum b.txt, then move the s3bucket to web3auth and auth0client",
  "the user table broke in manylinux_2_28 on ubuntu-2204",
  "rename the password field to passwordHash, see PROJ-12",
  `GIT_COMMIT=${"3f2a9c1b".repeat(4)} BASE_POINT=${
    "3f2a9c1b".repeat(5)
  } TENANT_ID=123e4567-e89b-12d3-a456-426614174000`,
  `https://api.a.test/v1/orders/${"3f2a9c1b".repeat(4)} and pack-${"3f2a9c1b".repeat(5)}`,
  "first_pass: lexing, tests_pass=yes",
  "exec-9800bcbf-73c5-492f-a786-ee0f0ed15828 made a clean-up-pass on one skill: quick-start-guide",
  "vault login fails, so set token expiry to 30 days",
  "a project is identified by 'origin'",
  "unzip -p a.zip README.md",
  "ssh-keygen -t ed25519 -N '' -f id",
  "license: Apache-2.0, ACCESS_LOG=logs/access2.log",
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
  "API_KEY_FILE=/run/secrets/api TOKEN_TTL=3600 SORT_KEY=name npm start",
  "connect(password=password, token=self.token)",
  "const token = response.data.accessToken;",
  "permissions:\n  id-token: write",
  "hash the password with argon2id, and sign the token with HS256",
  "the token limit is 200000, see src/auth/limits2.ts:14",
  "upgrade the token library to v2.14.0-beta.3 for PROJ-1234",
  "AbstractSingletonProxyFactoryBean2 calls getHTTP2ServerPushStreamById",
  "cargo build --target x86_64-unknown-linux-musl",
  "numpy-2.1.0-cp312-cp312-manylinux_2_17_x86_64.whl",
  "kubectl logs api-gateway-7d9f8b6c5d-x2k4j",
  "https://registry.a.test:8443/@scope/name",
  "docker run -p 8080:80 -t shop:v1.2 node:22@sha256:" + "3f2a9c1b".repeat(8),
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
      [`https://a.test/?token=${"3f2a9c1b".repeat(90)}&page=2`, "https://a.test/?token=[redacted]&page=2"],
      ["密码我设的 Aa135790", "密码我设的 [redacted]"],
      ["password: swordfish", "password: [redacted]"],
      ['get(url, auth=("bob", "persimmon12"))', 'get(url, auth=("bob", "[redacted]"))'],
      ["Client(http_auth=(user, 'persimmon'))", "Client(http_auth=(user, '[redacted]'))"],
      ["'auth' => ['bob', 'persimmon12']", "'auth' => ['bob', '[redacted]']"],
      ['HTTPDigestAuth("bob", "persimmon12")', 'HTTPDigestAuth("bob", "[redacted]")'],
      ['get(url).auth("bob", "persimmon12")', 'get(url).auth("bob", "[redacted]")'],
      ['define("PASSWORD", "elderflower")', 'define("PASSWORD", "[redacted]")'],
      ['setProperty("db.password", "elderflower")', 'setProperty("db.password", "[redacted]")'],
      ["password: abcd efgh ijkl mnop-Xk29!z", "password: [redacted]"],
      ["define('DB_PASSWORD', 'elderflower');", "define('DB_PASSWORD', '[redacted]');"],
      ["define( 'DB_PASSWORD', 'elderflower' );", "define( 'DB_PASSWORD', '[redacted]' );"],
      ['os.getenv("SMTP_PASS", "elderflower")', 'os.getenv("SMTP_PASS", "[redacted]")'],
      ["SMTP_PASS=abcd efgh ijkl mnop\nPORT=25", "SMTP_PASS=[redacted]\nPORT=25"],
      ["my app password is abcd efgh ijkl mnop, use it", "my app password is [redacted], use it"],
      ["password: abcd efgh ijkl mnop", "password: [redacted]"],
      ["应用密码是 abcd efgh ijkl mnop", "应用密码是 [redacted]"],
      ["SMTP_PASS=abcd make test", "SMTP_PASS=[redacted] make test"],
    ]
  ) assert.equal(redact(text), expected);
});

const forms = Object.entries(FORMS).flatMap(([kinds, lines]) =>
  lines.split(/\n */).map((form) => ({ form: form.replaceAll("⏎", "\n"), kinds: kinds.split(" ") }))
);

Deno.test("made-up secrets are redacted whole in every form", () => {
  assert.ok(forms.length >= 100);
  const make = makers(1);
  const missed = [];
  let tried = 0;
  for (const { form, kinds } of forms) {
    for (const kind of kinds) {
      const texts = Array.from({ length: 20 }, () => form.split("§").join(make[kind]()));
      const misses = texts.filter((text) => redact(text) !== form.replace("§", "[redacted]"));
      // By chance, a random value now and then reads like words.
      assert.ok(misses.length <= 4, `${misses[0]} became ${redact(misses[0] ?? "")}`);
      missed.push(...misses);
      tried += texts.length;
    }
  }
  assert.ok(missed.length / tried < 0.01, `${missed.length} of ${tried} were missed`);
});

Deno.test("a random string stays where it is an id, a hash or part of a path", () => {
  const make = makers(2);
  for (let round = 0; round < 50; round++) {
    for (
      const text of [
        `revert ${make.hex()} and ${make.uuid()}`,
        `the token bug came in with commit ${make.hex()}`,
        `see https://docs.a.test/document/d/${make.urlsafe()}/edit?tab=${make.alnum()}`,
        `/nix/store/${make.lower()}-git-2.47/bin/git`,
        `C:\\Users\\li\\cache\\${make.alnum()}`,
        `open dist/chunk-${make.alnum()}.js`,
        `git push origin agent/fix-login-${make.alnum()}`,
        `"integrity": "sha512-${make.base64()}"`,
        `toolu_${make.alnum()} failed, request_id: ${make.alnum()}`,
      ]
    ) assert.equal(redact(text), text);
  }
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

Deno.test("what only stands where a password could is left alone", () => {
  for (
    const text of [
      'need("DB_PASSWORD", "DB_HOST")',
      't("RESET_PASSWORD", "Reset password")',
      't("login.password", "Password")',
      '"auth": ["read", "write"]',
      "Always check that the token is sent with each call.",
      "Fix the token: make sure that this test runs",
      "the password is very weak here also",
    ]
  ) assert.equal(redact(text), text);
});

Deno.test("redacting twice changes nothing more", () => {
  const piece = fc.constantFrom(
    ...TOKENS,
    ...HARMLESS,
    ...PLACES.flatMap((place) => place.split("§")),
    ...forms.flatMap(({ form }) => form.split("§")),
    ...Object.values(makers(3)).map((make) => make()),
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
