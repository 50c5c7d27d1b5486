// Finds secrets by a known shape or a known place: a provider's prefix, a URL, a header, a program's flag.
import {
  completed,
  isHex,
  isLiteral,
  isPasswordWord,
  looksChosen,
  looksLikePassword,
  looksSecret,
  oddness,
  type Span,
  valueAt,
} from "./values.ts";

interface Rule {
  /**
   * Spares most texts the pattern, and the cost of compiling it. As a string it lists, in lower case and between `|`,
   * pieces of which the text must hold one, which needs no compiling either.
   */
  hint: string | RegExp;
  /** Its group is the secret. If it has none, the secret is the value that follows it. */
  pattern: string;
  ignoresCase?: true;
  /** Without this, any literal value is a secret. */
  isSecret?: (value: string) => boolean;
}

const TOKEN_SHAPES = [
  /(?:gh[pousr]|github_pat|npm|hf|gsk|r8|dop_v1|shp(?:at|ss|ca)|sbp|whsec|lin_api|ntn|dd[op])_(?=\w{0,40}[A-Z\d])\w{20,}/,
  /(?:sk|glpat|glrt|xai|pplx|tvly|xapp|xox[a-z]|GOCSPX|PMAK|NRAK)-(?=[\w-]{0,40}[A-Z\d])[\w-]{16,}/,
  /[sr]k_(?:live|test)_\w{10,}|pypi-Ag[\w-]{20,}|AIza[\w-]{30,}|ya29\.[\w.-]{20,}|hv[sb]\.[\w-]{20,}/,
  /(?:AKIA|ASIA)[A-Z\d]{16}\b|(?:LTAI|AKID)[A-Za-z\d]{12,}|AGE-SECRET-KEY-\w{20,}/,
  /SG\.[\w-]{16,80}\.[\w-]{16,}|eyJ[\w-]{8,}\.[\w-]{8,}(?:\.[\w-]*)?|\d{8,10}:AA[\w-]{30,}/,
  /(?:SK|dapi|rubygems_)[\da-f]{32,}|[\da-f]{32}(?:-us\d{1,2}|\.[A-Za-z\d]{16}|\.[\da-f]{32})\b|\$2[aby]\$\d\d\$[\w./]{53}/,
].map((shape) => shape.source).join("|");

const ARGUMENTS = String.raw`\b[^\n|;&]{0,200}? `;
const KEY_EDGE = String.raw`[A-Z\d ]{0,30}PRIVATE KEY(?: BLOCK)?-----`;
const NOT_A_KEY = String.raw`SHA|MD5|HASH|SUM|DIGEST|COMMIT|REV|REVISION|REF|VERSION|TAG|(?<!APP)IDS?|TENANT|` +
  "SUBSCRIPTION|ACCOUNT|PROJECT|ZONE|SESSION|IMAGE|FINGERPRINT|THUMBPRINT|ADDRESS";
const ACCOUNT_WORDS =
  "-u |user|login|log in|sign in|root|admin|account|cred|pass|secret|unlock|snmp|connect|账|帳|登录|登入";
const always = (): boolean => true;

/** A URL's password may hold any sign. It runs to the last `@`, but not past a host with a path, or into a query. */
const URL_PASSWORD = String
  .raw`(?!\d{2,5}(?:[/?#,]|\s|$))((?:(?!:\/\/|\?\w{1,30}=|@[\w-]{1,60}[.:][\w.:-]{1,99}\/)[^\s"\x60]){1,300})`;

const RULES: Rule[] = [
  {
    hint: "private key",
    pattern: String.raw`(-----BEGIN ${KEY_EDGE}[^]*?(?:-----END [A-Z\d ]{1,50}-----|$))`,
    isSecret: always,
  },
  {
    hint: "private key",
    pattern: String.raw`(?<![\w+/=])((?:[\w+/=]{1,80}(?:\r?\n|\\n)){1,120}-----END ${KEY_EDGE})`,
    isSecret: always,
  },
  { hint: /[\w-]{16}/, pattern: String.raw`(?:(?<![\w-])|(?<=\/bot))(${TOKEN_SHAPES})`, isSecret: always },
  { hint: "://", pattern: String.raw`:\/\/[^\s/:[]{0,200}:${URL_PASSWORD}(?=@[\w[$/{<])` },
  { hint: "://", pattern: String.raw`:\/\/([\w-]{20,500})(?=(?::[\w-]{0,20})?@)` },
  {
    hint: "@",
    pattern: String.raw`(?<![^\s"'=])[\w.-]{1,40}:([^\s/"']{6,60})(?=@(?:tcp\(|[a-z\d][\w.-]{0,99}(?![\w.-]|:\w{20})))`,
    isSecret: looksSecret,
  },
  {
    hint: "hook",
    pattern: String.raw`(?:hooks\.slack\.com\/\w{1,12}|discord(?:app)?\.com\/api\/webhooks|\/v2\/hook|\/webhookb2|` +
      String.raw`hooks\/catch)\/([\w/@-]+)`,
  },
  {
    // A resource's id comes after its name. What comes straight after an API's host or version, or a hook, is a key.
    hint: "://",
    pattern: String.raw`:\/\/(?:[\w.-]{1,99}\/(?:\w{1,12}\/)?(?:v\d|live\d?)|[\w.-]{0,40}api\.[\w.-]{1,60}|` +
      String.raw`[\w./-]{0,99}(?:hook|\bping|\bpush|\bkey|\btoken)s?\b[\w.-]{0,40})\/([\w@-]{20,200})`,
    isSecret: (value) => looksSecret(value) && (isHex(value) || oddness(value) >= 0.45),
  },
  {
    // A variable's hexadecimal value is a key, unless its name or its length is that of a hash or an id.
    hint: /[\dA-Fa-f]{12}/,
    pattern: String
      .raw`\b(?![A-Z\d_]{0,60}(?:${NOT_A_KEY})(?![A-Z]))[A-Z][A-Z\d_]{3,60}["']?(?: ?= ?|(?<=_\w{1,40}["']?):? )["']?` +
      String.raw`((?:0x)?(?![\da-f]{40}\b)[\da-f]{32,}|[\da-f]{8}-[\da-f-]{27})(?![\w/.-])`,
  },
  {
    hint: "?|&",
    pattern: String.raw`[?&](?:key|sig|(?:x-\w{1,6}-)?signature|code|sid|session|ticket|app_?id|ak)=([\w%+/=.~-]{12,})`,
    ignoresCase: true,
    isSecret: looksSecret,
  },
  {
    hint: "authorization",
    pattern: String.raw`authorization\W{1,8}(?:bearer|basic|token|bot|digest|api-?key|key|ssws) {1,4}([^\s"'\x60\\]+)`,
    ignoresCase: true,
    isSecret: (value) => isLiteral(value) && !/^(?:token|header|auth\w*|and|or|is)\W?$/i.test(value),
  },
  {
    hint: "authorization|bearer",
    pattern: String.raw`authorization\\?["']? ?[:=] ?|\bbearer `,
    ignoresCase: true,
    isSecret: (value) => value.length >= 8 && looksSecret(value),
  },
  {
    hint: "cookie",
    pattern: String.raw`\bcookie(?:["']?: ?["']?| ["'])([\w.-]{1,100}=[^\n"']+)`,
    ignoresCase: true,
    isSecret: (value) => isLiteral(value.slice(value.indexOf("=") + 1)),
  },
  {
    hint: "sess|sid",
    pattern: String.raw`\b(?:\w{0,10}sess(?:ion)?id|sid|_\w{1,20}_session)=`,
    ignoresCase: true,
    isSecret: (value) => value.length >= 16 && !value.includes("-") && looksSecret(value),
  },
  {
    hint: "-u|-a",
    pattern: String.raw`(?:^|\s)(?:-[uU]|--user|--proxy-user|--auth|(?<=\bhttps? )-a)[ =]?["']?[\w.@+\\-]{2,100}:` +
      String.raw`(?!\d{1,5}\b|\/\/)([^\s"']+)`,
  },
  {
    hint: "mysql|mariadb|sshpass|mongo|redis-cli|zip |7z|rar |sqlcmd|twine|nuget|secret set|htpasswd|ldap|wpa_|keygen",
    pattern: String.raw`\b(?:(?:(?:mysql|mariadb)\w{0,8}|7z[az]?|(?:un)?rar)${ARGUMENTS}-p|sshpass -p ?|` +
      String.raw`(?:mongo\w{0,8}|twine)${ARGUMENTS}-p |redis-cli${ARGUMENTS}-a |ldap\w{1,8}${ARGUMENTS}-w |` +
      String.raw`(?:zip|unzip|sqlcmd)${ARGUMENTS}-P |nuget${ARGUMENTS}-k |secret set${ARGUMENTS}(?:-b|--body)[ =]|` +
      String
        .raw`htpasswd -\w{0,3}b\w{0,3} (?:\S{1,200} ){2}|wpa_passphrase \S{1,40} |ssh-keygen${ARGUMENTS}-[NP] (?!""|''))(?!-)`,
  },
  {
    hint: " -p | -w | -k | -t | -a | /p",
    pattern: " (?:-[pPwkta] |/[pP][ :])",
    isSecret: (value) => looksLikePassword(value) && !/[:/=]/.test(value),
  },
  { hint: "curl", pattern: String.raw` (?:-u|--user) ["']?([\w-]{20,200}):(?=["']?\s)` },
  {
    hint: "oracle|sqlplus",
    pattern: String.raw`(?:thin:|sqlplus (?:-\w )?)\w{1,40}\/(\S{1,100})@`,
  },
  // A line of `.pgpass`.
  { hint: /:\d{4}:/, pattern: String.raw`:\d{4}:[\w*-]{1,60}:[\w*-]{1,60}:(?=\S)`, isSecret: looksSecret },
  {
    // A call that takes a user's name and then a password.
    hint: "(\"|('",
    pattern: String.raw`(?:connect|login|auth|sign_?in)\w{0,10}\((?:["'][^"'\n]{1,80}["'], ?){1,2}`,
    ignoresCase: true,
    isSecret: looksLikePassword,
  },
  {
    // A call or tuple whose second item is a password or a signing key, whatever it looks like.
    hint: "login(|jwt.|hmac(|auth|credential",
    pattern: String
      .raw`(?:[lL]ogin|jwt\.(?:sign|verify|encode|decode)|Hmac|(?:Basic|Digest|Ntlm)Auth|auth(?: ?= ?)?|Credentials?|credentials ?= ?)\([^,()\n]{1,80}, ?(?=["'])`,
  },
  {
    // The same as a list, which could also be one of rights.
    hint: "auth|cred",
    pattern: String.raw`(?:auth|cred(?:ential)?s)["']? ?(?::|=>?) ?\[[^,[\]\n]{1,80}, ?(?=["'][^"'\n]{1,200}["']\])`,
    ignoresCase: true,
    isSecret: (value) => looksSecret(value) || looksChosen(value),
  },
  // A line of `.netrc`.
  { hint: "login ", pattern: String.raw`\b(?:machine \S{1,99}|default)\s{1,9}login \S{1,99}\s{1,9}password ` },
  { hint: /[\da-f]{32}/, pattern: String.raw`(?:login[ =]|-[\da-f]{12}:|\d{12}:)([\da-f]{32,})\b`, ignoresCase: true },
  // Elsewhere this is the shell's working folder.
  { hint: ";pwd=", pattern: ";PWD=" },
  { hint: "<<<", pattern: String.raw`(?:secret|login|sudo -S|-stdin)${ARGUMENTS}<<< ?` },
  { hint: "smb|rpcclient", pattern: String.raw` -U ?[\w.\\/-]{1,100}%` },
  { hint: " -p ", pattern: String.raw`\blogin${ARGUMENTS}-p (?!-)` },
  { hint: "-storepass|-keypass| pass:", pattern: " -(?:(?:store|key)pass |pass(?:in|out)? pass:)" },
  {
    hint: "sudo -s|chpasswd|-stdin|--with-token|secret ",
    pattern: String.raw`\b(?:echo(?: -n)?|printf(?: ["']?%s["']?)?) (?=\S{1,200} ?\|[^\n|;]{0,200}?` +
      "(?:sudo -S|chpasswd|password-stdin|--with-token|secret (?:put|set)))",
  },
  {
    hint: "identified ",
    pattern: String.raw`\b(?:user|grant)${ARGUMENTS}identified (?:with \w+ )?by (?=['"])`,
    ignoresCase: true,
  },
  { hint: "password '", pattern: String.raw`\b(?:user|role)${ARGUMENTS}password (?=')`, ignoresCase: true },
  {
    hint: "vault login|cargo login|redis-cli|securestring|net use",
    pattern: String.raw`\b(?:(?:vault|cargo) login |redis-cli${ARGUMENTS}auth |convertto-securestring (?:-string )?|` +
      String.raw`net use${ARGUMENTS}\/user:\S{1,60} |net user \S{1,60} )(?!-)`,
    ignoresCase: true,
    isSecret: looksSecret,
  },
  {
    // A user's name and a password, as a pair.
    hint: "login|log in|sign in|cred|account|auth|admin|root|账|帳",
    pattern:
      String.raw`(?:(?:login|log in|sign in|cred(?:ential)?s?|account|[账帳][号號户])(?: (?:with|as|is|are))?\W{0,4}` +
      String
        .raw`[\w.@+-]{1,60}(?: ?\/ ?|:| and | with )|\b(?:admin|root)(?: ?\/ ?|:)|(?:auth|credentials?) ?[=(]\(?["'][^"'\n]{1,60}["'], ?)`,
    ignoresCase: true,
    isSecret: looksLikePassword,
  },
  {
    // Programs that take a password are too many to list, but a word about an account is seldom far before it.
    hint: ACCOUNT_WORDS,
    pattern:
      String.raw`(?<![^\s"'\x60,:=\u3000-\uffef])([a-z][a-z\d!@#$%^*]{6,40})(?=[.,;]?(?:[\s"'\x60\u3000-\uffef]|$))` +
      String.raw`(?<=(?<![a-z])(?:${ACCOUNT_WORDS})[^\n|;&]{0,60}[^a-z\d]\1)`,
    ignoresCase: true,
    isSecret: isPasswordWord,
  },
  {
    // The name comes after the value.
    hint: " password| token| secret| key",
    pattern:
      String.raw`(?<![^\s"'\x60])([^\s"'\x60]{8,200})["'\x60]? (?:as|is|for) (?:the|my|our|your|a) (?:\w{1,20} ){0,2}` +
      String.raw`(?:password|token|secret|key)\b(?! \w{4})`,
    ignoresCase: true,
    isSecret: (value) => looksLikePassword(value) || /^[\da-f]{32}$/.test(value),
  },
];

const HINTS = RULES.map((rule) => ({ rule, hint: typeof rule.hint === "string" ? rule.hint.split("|") : rule.hint }));
const compiled = new Map<Rule, RegExp>();

export function* placedSecrets(text: string): Generator<Span> {
  const lower = text.toLowerCase();
  const holds = (piece: string): boolean => lower.includes(piece);
  for (const { rule, hint } of HINTS) {
    if (!(Array.isArray(hint) ? hint.some(holds) : hint.test(text))) continue;
    const pattern = compiled.get(rule) ?? new RegExp(rule.pattern, rule.ignoresCase ? "dgi" : "dg");
    compiled.set(rule, pattern);
    let found = 0;
    for (const match of text.matchAll(pattern)) {
      if (match.index < found) continue;
      const span = match.indices?.[1] ?? valueAt(text, match.index + match[0].length)?.span;
      if (!span || !(rule.isSecret ?? isLiteral)(text.slice(...span))) continue;
      const whole = completed(text, span);
      found = whole[1];
      yield whole;
    }
  }
}
