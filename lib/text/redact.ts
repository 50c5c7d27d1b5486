const REDACTED = "[redacted]";

const MAX_PASSES = 5;

interface Rule {
  /** A cheap test that spares most texts the pattern, and the cost of compiling it. */
  hint: RegExp;
  /** Its first group is kept, and the rest of the match is the secret. */
  pattern: RegExp;
  isSecret?: (value: string, lead: string) => boolean;
}

const NAME = "(?:pass(?:word|wd|phrase|code)?|pwd?|secret|token|credentials?|auth|dsn|" +
  "(?:api|access|secret|private|signing|encryption|account|license|master|app|client|auth)[_-]?key(?:[_-]?(?:id|base))?)";
const QUOTED = String.raw`\\"[^"\n]{1,500}\\"|"(?:[^"\\\n]|\\.){1,4000}"|'[^'\n]{1,4000}'|“[^”\n]{1,500}”|` +
  "`[^`\\n]{1,500}`";
const BARE = String.raw`["']?[^\s"'\x60\u3000-\u9fff\uff00-\uffef]+`;
const VALUE = `(?:${QUOTED}|${BARE})`;

const TOKEN_SHAPES = [
  /(?:gh[pousr]|github_pat|npm|hf|gsk|r8|dop_v1|shp(?:at|ss|ca)|sbp|whsec|lin_api|ntn|dd[op])_(?=\w{0,40}[A-Z\d])\w{20,}/,
  /(?:sk|glpat|glrt|xai|pplx|tvly|xapp|xox[a-z]|GOCSPX)-(?=[\w-]{0,40}[A-Z\d])[\w-]{16,}/,
  /[sr]k_(?:live|test)_\w{10,}|pypi-Ag[\w-]{20,}|AIza[\w-]{30,}|ya29\.[\w.-]{20,}|hv[sb]\.[\w-]{20,}/,
  /(?:AKIA|ASIA)[A-Z\d]{16}\b|(?:LTAI|AKID)[A-Za-z\d]{12,}|AGE-SECRET-KEY-\w{20,}/,
  /SG\.[\w-]{16,80}\.[\w-]{16,}|eyJ[\w-]{8,}\.[\w-]{8,}(?:\.[\w-]*)?|\d{8,10}:AA[\w-]{30,}/,
].map((shape) => shape.source).join("|");

const ARGUMENTS = String.raw`\b[^\n|;&]{0,200}? `;

/** What stands before a secret in programs whose flags do not say so. */
const SECRET_FLAGS = String.raw`\b(?:(?:zip|unzip|sqlcmd)${ARGUMENTS}-P |7z[az]?${ARGUMENTS}-p|twine${ARGUMENTS}-p |` +
  String
    .raw`nuget${ARGUMENTS}-k |secret set${ARGUMENTS}(?:-b|--body)[ =]|htpasswd -\w{0,3}b\w{0,3} (?:\S{1,200} ){2})|` +
  " -(?:store|key)pass ";

/** What stands before a secret that is a plain argument, or has a line to itself. Prose may say the same. */
const SECRET_PLACES = String.raw`\b(?:(?:setx?|config)(?: --?\w{1,20})? [^\s=]{0,80}?${NAME} |vault login |` +
  String
    .raw`redis-cli${ARGUMENTS}auth |(?:user|grant)${ARGUMENTS}identified by (?=')|convertto-securestring (?:-string )?)|` +
  String.raw`(?:password|密[码碼])[:：] ?\r?\n(?=\S{4,200}$)`;

function unquoted(value: string): string {
  return value.replace(/^\\?["'`“]|\\?["'`”]$/g, "");
}

/** False for a reference, a placeholder, a path or a piece of code: things that stand where a secret would. */
function isLiteral(value: string): boolean {
  const text = unquoted(value);
  return text !== "" && !text.startsWith(REDACTED) &&
    !/^(?:\$(?:[{(]|[A-Z_][A-Z_\d]*\b|[a-z_]+$|env:)|%\w+%|\{\{|<[\w -]+>?$|\*+$|\.{3}|…|[{[(|>=]+$|~\/|\.{1,2}\/)/
      .test(text) &&
    !/^(?:(?:true|false|null|none|nil|undefined|string|str|number|boolean)[,;)}]*$|(?:process\.env|os\.environ|Deno\.env)\b)/i
      .test(text) &&
    !/^\/[a-z]+\/[\w./-]+$|^[a-z_][\w.]{0,80}\((?:\)|$)/.test(text);
}

/** In prose only a value that is no ordinary word can be told from the rest of a sentence. */
function looksSecret(value: string): boolean {
  const word = value.replace(/[.,;:!?)]{1,5}$/, "");
  return isLiteral(value) &&
    (unquoted(value) !== value || (word.length >= 4 && /[\d!@#$%^&*+=_]|[a-z][A-Z]/.test(word)));
}

function isAssigned(value: string, lead: string): boolean {
  // "bypass", "compass" and "oauth" end like the name of a secret; "pass" and "auth" alone are everyday words.
  if (/(?:by|com|sur)pass\W|oauth\W/i.test(lead) || /^O?L?D?PWD=/.test(lead) && value.startsWith("/")) return false;
  if (/^\W?(?:pass|auth)\W/i.test(lead)) return looksSecret(value) && !/^\d{1,3}\b/.test(value);
  return isLiteral(value);
}

let rules: Rule[] | undefined;

function buildRules(): Rule[] {
  const named = new RegExp("pass|pw|secret|token|credential|auth|dsn|key", "i");
  const key = String.raw`(?<![\w-])[\w-]{0,60}?${NAME}(?:_?\d)?`;
  return [
    {
      hint: /PRIVATE KEY/,
      pattern: /()-----BEGIN [A-Z\d ]{0,30}PRIVATE KEY(?: BLOCK)?-----[^]*?(?:-----END [A-Z\d ]{1,50}-----|$)/g,
    },
    {
      hint: /-----END [A-Z\d ]{0,30}PRIVATE KEY/,
      pattern: /()(?<![\w+/=])(?:[\w+/=]{1,80}(?:\r?\n|\\n)){1,120}-----END [A-Z\d ]{0,30}PRIVATE KEY(?: BLOCK)?-----/g,
    },
    { hint: /[\w-]{16}/, pattern: new RegExp(String.raw`()(?<![\w-])(?:${TOKEN_SHAPES})`, "g") },
    { hint: /:\/\//, pattern: /(:\/\/[^\s/:@]{0,200}:)(?!\d+\/)[^\s/]{1,500}(?=@)/g, isSecret: isLiteral },
    { hint: /:\/\//, pattern: /(:\/\/)[\w-]{20,500}(?=@)/g },
    {
      hint: /hook/,
      pattern: /(hooks\.slack\.com\/services\/|discord(?:app)?\.com\/api\/webhooks\/|\/bot\/v2\/hook\/)[\w/-]+/g,
    },
    { hint: /[?&]/, pattern: /([?&](?:key|sig|(?:x-amz-)?signature)=)[\w%+/=.-]{12,}/gi },
    {
      hint: /authorization/i,
      pattern:
        /(authorization\\?["']?[ \t]{0,4}[:=][ \t]{0,4}\\?["']?(?:(?:bearer|basic|token|bot|digest) {1,4})?)([^\s"'\\]+)/gi,
      isSecret: (value, lead) => /[a-z] +$/i.test(lead) ? isLiteral(value) : looksSecret(value),
    },
    { hint: /bearer/i, pattern: /(\bbearer )[\w.~+/=-]{12,}/gi, isSecret: looksSecret },
    { hint: /cookie/i, pattern: /(\bcookie["']?: ?["']?)[\w.-]{1,100}=[^\n"']+/gi },
    {
      hint: /--/,
      pattern: new RegExp(String.raw`((?<![\w-])--(?!no-)(?:[a-z]{1,20}-){0,3}${NAME} {1,4})(?!-)${VALUE}`, "gi"),
      isSecret: (value) => isLiteral(value) && !/^(?:flag|option|argument|is|to|and|or|for|in)$/.test(value),
    },
    {
      hint: /-u|-U/,
      pattern: /((?:^|\s)(?:-u|-U|--user|--proxy-user)[ =]?["']?[\w.@+-]{1,100}:)(?!\d{1,5}\b|\/\/)[^\s"']+/g,
      isSecret: isLiteral,
    },
    {
      hint: / -[pa]/,
      pattern: new RegExp(
        String.raw`(\b(?:(?:mysql|mariadb)\w{0,8}\b[^\n|;&]{0,200}? -p|sshpass -p ?|` +
          String.raw`(?:login|mongo\w{0,8})\b[^\n|;&]{0,200}? -p |redis-cli\b[^\n|;&]{0,200}? -a ))${VALUE}`,
        "g",
      ),
      isSecret: isLiteral,
    },
    {
      hint: /zip |7z|sqlcmd|twine|nuget|secret set|-(?:store|key)pass|htpasswd/,
      pattern: new RegExp(`(${SECRET_FLAGS})(?!-)${VALUE}`, "g"),
      isSecret: isLiteral,
    },
    {
      hint: /\b(?:setx?|config|vault|redis-cli|identified) |securestring|[:：] ?\r?\n/i,
      pattern: new RegExp(`(${SECRET_PLACES})(?!-)${VALUE}`, "gim"),
      isSecret: looksSecret,
    },
    {
      hint: named,
      pattern: new RegExp(
        String
          .raw`(${key}[ \t]{0,4}:?=(?![=>])(?:(?<=[ \t:]=)[ \t]{1,4})?)(?:${QUOTED}|${BARE}?(?=&\w{1,40}=|;\s|[\s"'\x60\u3000-\u9fff\uff00-\uffef]|$))`,
        "gi",
      ),
      isSecret: isAssigned,
    },
    { hint: /_key /, pattern: /(\baws_secret_access_key +)[\w/+=]{12,}/g },
    {
      hint: /_KEY/,
      pattern: new RegExp(String.raw`(_KEY(?:=|: ))${VALUE}`, "g"),
      isSecret: (value) => value.length >= 8 && looksSecret(value),
    },
    {
      hint: named,
      pattern: new RegExp(String.raw`(${key}\\?["']?[ \t]{0,4}[:：＝](?!:)[ \t]{0,4})${VALUE}(?=( \S)?)`, "gi"),
      isSecret: (value, lead) => isAssigned(value, lead) && looksSecret(value),
    },
    {
      // With nothing after it on its line, even a plain word is the value of a field.
      hint: named,
      pattern: new RegExp(String.raw`(^[ \t-]{0,40}${key}: {1,4})[^\s"']+(?=[ \t]{0,8}\r?$)`, "gim"),
      isSecret: isAssigned,
    },
    {
      hint: named,
      pattern: new RegExp(
        String.raw`(\b(?:pass(?:word|wd|phrase|code)|pwd|secret|token|(?:api|access|secret|private) ?key)` +
          String
            .raw`(?:(?: (?:for|of|on|to)(?: \S{1,40}){1,3}?)? (?:is|was|to|should be|will be)(?: now)?:?|:)? {1,4})(?!(?:is|was|for|of|on|to) )${VALUE}`,
        "gi",
      ),
      isSecret: (value, lead) =>
        looksSecret(value) && (/ \S/.test(lead) || /^pass/i.test(lead) && /\d/.test(value) && !/[./]\w/.test(value)),
    },
    {
      // A plain word that ends the sentence is the password, unless it describes one.
      hint: /password is/i,
      pattern: /(\bpassword is )[a-z]{4,40}(?=[.,]?(?:\s*$|\n)|[.,] )/gi,
      isSecret: (value) =>
        !/(?:ed|ing|ble|ive|ory|ly)$|^(?:wrong|(?:in)?correct|(?:in)?valid|empty|blank|null|weak|strong|short|long|fine|right|okay|good|optional|hidden|shown|sent|lost|gone|there|here|below|above|broken|unknown|unset|reset|(?:in)?secure|(?:un)?safe|different|plaintext|public|stale|known|case)$/i
          .test(value),
    },
    {
      hint: /[密口令秘金]/,
      pattern: new RegExp(
        String
          .raw`((?:密[码碼]|口令|[密秘金][钥鑰]|令牌) ?(?:就?是|[改设設]置?[为為成]|[为為])?[ :：=＝]{0,3})${VALUE}`,
        "g",
      ),
      isSecret: (value, lead) =>
        /[是为為成:：=＝]/.test(lead) ? isLiteral(value) && value.length >= 4 : looksSecret(value) && /\d/.test(value),
    },
    {
      hint: /[是为為]/,
      pattern: new RegExp(String.raw`((?:password|token|secret|key) ?[是为為][ :：]{0,3})${VALUE}`, "gi"),
      isSecret: looksSecret,
    },
  ];
}

const ANY_HINT =
  /pass|pw|secret|token|credential|auth|dsn|key|bearer|cookie|nuget|vault|identified|secures|:\/\/|-[upa]|[?&]|[\w-]{16}|[密口令秘金]/i;

/** Raised whenever `redact` learns to find more, so that what was stored before is redacted again. */
export const REDACTION_VERSION = 2;

/** The text with each secret replaced by `[redacted]`. Redacting twice changes nothing more. */
export function redact(text: string): string {
  if (!ANY_HINT.test(text)) return text;
  // Taking one secret out can bring the next within a rule's reach.
  let result = text;
  for (let pass = 0; pass < MAX_PASSES; pass++) {
    const next = applyRules(result);
    if (next === result) break;
    result = next;
  }
  return result;
}

function applyRules(text: string): string {
  let result = text;
  for (const { hint, pattern, isSecret } of rules ??= buildRules()) {
    if (!hint.test(result)) continue;
    result = result.replace(pattern, (whole: string, lead: string) => {
      const value = whole.slice(lead.length);
      if (isSecret && !isSecret(value, lead)) return whole;
      const [, open = "", close = ""] = /^(\\?["'`“])[^]*?(\\?["'`”])$/.exec(value) ?? [];
      return `${lead}${open}${REDACTED}${close}`;
    });
  }
  return result;
}
