// Made-up secrets in the forms that people and programs write them in. Every value comes from a seed.

const LOWER = "abcdefghijklmnopqrstuvwxyz";
const UPPER = LOWER.toUpperCase();
const DIGITS = "0123456789";
const ALNUM = LOWER + UPPER + DIGITS;

/** Makers of each kind of value, which give the same values for the same seed. */
export function makers(seed) {
  let state = seed;
  const next = (limit) => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    return Math.floor(state / 2 ** 32 * limit);
  };
  const of = (alphabet, length) => Array.from({ length }, () => alphabet[next(alphabet.length)]).join("");
  const word = () => ["walrus", "harbor", "tangerine", "meadow", "biscuit"][next(5)];
  const hex = (length) => of("0123456789abcdef", length);
  return {
    alnum: () => of(ALNUM, 24 + next(24)),
    short: () => of(UPPER, 1) + of(ALNUM, 9) + of(LOWER, 1) + of(DIGITS, 1),
    lower: () => of(LOWER + DIGITS, 32),
    upper: () => of(UPPER + "234567", 32),
    letters: () => of(LOWER + UPPER, 32),
    base64: () => `${of(ALNUM + "+/", 43)}=`,
    urlsafe: () => of(ALNUM + "-_", 43),
    dotted: () => [24, 6, 30].map((length) => of(ALNUM, length)).join("."),
    prefixed: () => `acme_live_${of(ALNUM, 28)}`,
    hex: () => hex(32),
    uuid: () => [8, 4, 4, 4, 12].map(hex).join("-"),
    signs: () =>
      of(UPPER, 1) + of(ALNUM, 4) + of("!@#%^*", 1) + of(ALNUM, 5) + of("!#%^*", 1) + of(DIGITS, 1) + of(LOWER, 3),
    odd: () => `${of(LOWER, 3)}/${of(ALNUM, 3)}+@${of(ALNUM, 3)}#?:${of(ALNUM, 2)}`,
    human: () => `${word().replace(/^./, (first) => first.toUpperCase())}${1990 + next(40)}!`,
    weak: () => word() + of(DIGITS, 2),
    joined: () => `${word()}-${word()}-${of(DIGITS, 2)}`,
    respelt: () => ["w4lrusden", "h4rborSide", "t4ngerine", "me4dowlark", "b1scuits"][next(5)],
    dated: () => word() + (1990 + next(40)),
    ledHex: () => `${["qz", "wid", "ac2"][next(3)]}_${hex(40)}`,
    word,
    phrase: () => [word(), word(), word(), word()].join(" "),
    pin: () => of(DIGITS, 6),
    wide: () => `a${of(ALNUM, 9)}Z7`.replace(/./g, (narrow) => String.fromCharCode(narrow.charCodeAt(0) + 0xfee0)),
  };
}

/** Under the kinds of value that each is tried with, the forms, one a line. `§` is the secret and `⏎` a line break. */
export const FORMS = {
  "alnum lower upper letters base64 urlsafe dotted prefixed signs": `§
    here you go: §
    try again with §, the last one had run out
    用这个§再试一次
    ./sync.sh § --verbose
    WIDGET=§ make run
    {"value": "§"}
    client = Client("§")
    curl -H 'X-Widget: §' a.test`,
  "alnum hex uuid base64 short": `API_KEY_PROD=§ npm test
    export STRIPE_SECRET_2="§"
    $env:GH_TOKEN_CI = '§'
    set DEPLOY_TOKEN=§
    ENV NPM_TOKEN §
    SECRET_KEY_BASE: §
    const apiKeyForStaging: string = "§";
    'client_secret' => '§',
    token := "§"
    config["api_key"] = "§"
    use this token §
    the api key for the staging cluster is §.
    **API key:** §
    - **Token**: \`§\`
    | Access token | § |
    <apiKey>§</apiKey>
    <add key="ApiToken" value="§" />
    <key>secret</key>⏎<string>§</string>
    - name: SERVICE_TOKEN⏎  value: §
    {"name": "API_SECRET", "value": "§"}
    token: >-⏎  §
    headers.set("X-Auth-Token", "§")
    Ocp-Apim-Subscription-Key: §
    tool --api-key-prod § run
    tool -token §
    java -Dapp.secret=§ -jar app.jar
    ＡＰＩ＿ＫＥＹ＝§
    密钥：§
    APIキーは§です
    토큰은 §입니다
    вот токен: §
    la clave de la API es §
    Authorization: Token §
    https://a.test/v1?api_key=§&page=2
    AccountName=a;AccountKey=§;EndpointSuffix=a.test
    echo § | docker login -u li --password-stdin
    key: §
    aws_session_token = §
    variable "x" { default_token = "§" }
    //registry.a.test/:_authToken=§
    kubectl create secret generic app --from-literal=api-key=§
    docker run -e SENTRY_AUTH_TOKEN_EU=§ app
    curl -d "grant_type=refresh&refresh_token=§&scope=all" a.test
    PRIVATE-TOKEN: §
    os.environ["SEARCH_API_KEY"] = "§"
    WEBHOOK_SIGNING_SECRET ?= §
    error: invalid token '§'
    我的 API key 是 §，帮我配置
    secret:⏎  §
    {\\"accessToken\\":\\"§\\"}
    Bearer §
    ACCESSTOKENPROD=§
    tool secret put API <<< "§"`,
  "human signs short weak": `**Password:** §
    Password (staging): §
    the password for the staging database is §
    I changed the password to §, try now
    machine a.test login li password §
    spring.datasource.password=§
    Server=db;User Id=sa;Password=§;Encrypt=true
    DB_PASS_REPLICA=§
    <password>§</password>
    ALTER ROLE app WITH PASSWORD '§';
    requirepass §
    Connect-Db -Password §
    ldapsearch -D cn=admin -w §
    openssl rsa -passin pass:§
    echo '§' | sudo -S true
    app:§@tcp(db:3306)/shop
    ｐａｓｓｗｏｒｄ：§
    数据库密码改成§了
    パスワードは「§」です
    비밀번호: §
    пароль от базы: §
    mi contraseña es §
    a senha é §
    İkinci Şifre: §
    le mot de passe est §
    das Passwort lautet §`,
  "human signs short": `log in with li@a.test / §
    use § as the password
    get(url, auth=("li", "§"))
    tool connect -u li -p §
    creds for the dashboard are li and §
    db.a.test:5432:shop:app:§
    sqlplus system/§@shop
    sign in as admin with §
    ssh-keygen -t ed25519 -N '§'
    smtp.login("li@a.test", "§")
    ### Password⏎⏎§
    user,password⏎li,§
    | user | password | role |⏎|---|---|---|⏎| li | § | admin |
    كلمة المرور: §`,
  "hex alnum": `our monitoring key (§) stopped working
    地图的 key 用 § 这个
    API key⏎\`\`\`⏎§⏎\`\`\`
    ENCRYPTION_IV=§
    curl -u §: https://a.test
    https://a.test/weather?appid=§
    next=token%3D§%26page`,
  "human respelt ledHex": `try § instead
    ./unlock.sh §`,
  "hex uuid": `WIDGET_ADMIN=§ make run
    export WIDGET=§
    https://rpc.a.test/v3/§
    https://ping.a.test/§`,
  "joined dated": `requirepass §
    I changed the root password to § yesterday
    пароль от базы: §
    become_pass: §
    variable "db_password" {⏎  default = "§"⏎}`,
  "dated short": `widgetctl add_user li §
    u.set_password("§")
    lftp -u li,§ a.test
    DRIVER=a;UID=li;PWD=§
    getConnection(url, "root", "§")`,
  "word": `jwt.sign(claims, "§")
    HTTPBasicAuth("li", "§")
    openssl rsa -passin pass:§
    db_pass: "§"
    machine a.test login li password § account b
    SESSION_KEY=§`,
  "odd human word": `postgres://app:§@db/shop
    mongodb+srv://app:§@cluster.a.test/shop?retryWrites=true
    amqp://li@a.test:§@mq:5672
    DB_PASSWORD=§
    password = §
    {"password": "§"}`,
  "weak": "smbclient //a/b -U li%§",
  "phrase": `passphrase: §
    psk="§"
    the password for the archive is "§"
    PASSWORD="§"`,
  "pin": `the PIN is §
    npm publish --otp §
    密码改成了§
    密码§`,
  "wide": `密码是§
    password: §`,
};
