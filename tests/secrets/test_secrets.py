import time
from unicodedata import normalize

import pytest
import yaml

from memtriage.secrets import MASK, find_secrets, mask, redact

# Tokens are joined at run time so that scanners leave this file alone.
BODY = "q7Zr2LmV" + "9tXc4NbK" * 4
KEY_LINE = "-----{} RSA PRIVATE " + "KEY-----"

TOKENS = [
    ("Anthropic key", "sk-" + "ant-api03-" + BODY),
    ("OpenAI key", "sk-" + "proj-" + BODY),
    ("GitHub token", "ghp" + "_" + BODY),
    ("GitHub token", "github" + "_pat_" + BODY),
    ("AWS access key", "AK" + "IA" + BODY[:16].upper()),
    ("Slack token", "xox" + "b-1234-" + BODY),
    ("Stripe key", "sk" + "_live_" + BODY),
    ("Google key", "AI" + "za" + BODY),
    ("GitLab token", "gl" + "pat-" + BODY),
    ("npm token", "npm" + "_" + BODY),
    ("Hugging Face token", "hf" + "_" + BODY),
    ("JSON web token", "ey" + f"J{BODY}.{BODY}.{BODY}"),
]

LABELLED = [
    ("bot 123456789:{}", "AA" + BODY),
    ("https://hooks.slack" + ".com/services/{}", "T01/B02/" + BODY),
    ("https://discord" + ".com/api/webhooks/123456789012345678/{}", BODY),
    ("postgres://shop:{}@db.example/shop", "p@ss-w0rd"),
    ("Authorization: Bearer {}", BODY),
    ("Authorization: Basic {}", BODY),
    ('"apiKey": "{}"', BODY),
    ("AWS_SECRET_ACCESS_KEY={}", BODY),
    ("토큰은 {}입니다", BODY),
    ("password: {}", "marmalade"),
    ("password: {}", "mango.tree47"),
    ("password: {}", "sunny/day47"),
    ("비밀번호: `{}`", "Blue.sky.rain2031!"),
    ("password: {}", "Inyourdreams47!"),
    ("password: {}", "open-your-eyes47"),
    ("password: {}", "notyourbusiness"),
    ("Passwort: {}", "Yourk3ttle"),
    ("password - {}", "plum47tree"),
    ("**Password** — `{}` (staging)", "sunny/day47"),
    ("İİ **Password:** {} (staging)", "plum-47"),
    ("the staging password is `{}`.", "marmalade"),
    ("The password for the admin page is {}.", "plum47!"),
    ('passphrase: "{}"', "plum kettle moon"),
    ("비밀번호는 {}입니다", "plum47"),
    ("パスワード：{}", "plum47"),
    ("パスワードは「{}」です", "marmalade"),
    ("密码是 {}。", "plum47"),
    ("| password | {} |", "plum47"),
    ("| User | Password |\n|---|---|\n| admin | `{}` |\n\n| a | b |\n| c | plain |", "marmalade"),
    ("PGPASSWORD={} psql", "marmalade"),
    ("mysql -u root -p{} shop", "plum47"),
    ("sshpass -p '{}' ssh box", "plum47"),
    ("tool --password {} --verbose", "plum47"),
    ("curl -s -u admin:{} localhost", "plum47"),
]


@pytest.mark.parametrize(("kind", "token"), TOKENS)
def test_a_provider_token_is_named_and_hidden_whole(kind, token):
    text = f"token: {token}, 키는{token}입니다"
    assert [secret.kind for secret in find_secrets(text)] == [kind, kind]
    assert mask(text) == f"token: {MASK}, 키는{MASK}입니다"


@pytest.mark.parametrize(("template", "value"), LABELLED)
def test_only_the_value_is_hidden_and_stays_hidden(template, value):
    text = template.format(value)
    assert mask(text) == template.format(MASK)
    assert redact(text) == template.format("REDACTED")
    assert find_secrets(mask(text)) == find_secrets(redact(text)) == []


@pytest.mark.parametrize(
    "text",
    [
        "password reset flow",
        "The password is hashed with bcrypt.",
        "Password: ask the owner",
        "password: string",
        "password: your-password",
        "password: yourPassword123",
        "password: your_s3_login",
        "password: settings.admin01",
        "password: form.password12",
        "password: hashlib.sha256",
        "password: vault/shop01",
        "password: team/logins",
        "password: logins2031.md",
        "password - required",
        "password - argon2id",
        "Reset password - oauth2 comes later",
        "password: Optional[str]",
        "token: string",
        "password: <your password>",
        "password = process.env.DB_PASSWORD",
        "PGPASSWORD=$DB_PASSWORD psql",
        "The password is `DB_PASSWORD` in 1Password.",
        "postgres://user:password@localhost/shop",
        "postgres://shop:${PASSWORD}@localhost:5432/shop",
        "Authorization: Bearer YOUR_ACCESS_TOKEN",
        "ghp" + "_" + "x" * 36,
        "task-runner-with-a-long-name-2024abc1",
        "Fixed in 3f2a9c1b27de4f6a8b0c3f2a9c1b27de4f6a8b0c",
        "cache key: 29a2f200-1b2c-4d3e-8f90-a1b2c3d4e5f6",
        "비밀번호는 8자 이상",
        "mysql -u root -p shop",
        "tests pass: 1234",
        KEY_LINE.format("BEGIN") + " opens such a file",
    ],
)
def test_talk_about_secrets_is_no_secret(text):
    assert find_secrets(text) == []


def test_a_key_block_keeps_its_line_ends_and_indentation():
    def block(*lines):
        lines = ["key: |", KEY_LINE.format("BEGIN"), *lines, KEY_LINE.format("END")]
        return "\r\n  ".join(lines)

    assert redact(block(BODY, BODY, "Ab==")) == block(*["REDACTED"] * 3)
    assert mask(mask(block(BODY, "Ab=="))) == block(MASK, MASK)


@pytest.mark.parametrize(
    "line",
    [
        "password: {}",
        'description: "password: {}"',
        r'description: "the password is \"{}\""',
        "description: 'the password is ''{}'''",
        "metadata: {{password: {}, type: user}}",
    ],
)
def test_redacted_frontmatter_is_the_same_yaml(line):
    assert yaml.safe_load(redact(line.format("plum47"))) == yaml.safe_load(line.format("REDACTED"))


@pytest.mark.parametrize("form", ["NFC", "NFD"])
@pytest.mark.parametrize(
    "line",
    [
        "비밀번호: {}",
        "관리자 비번은 {} 입니다",
        "토큰을 {} 로 바꿨다",
        "パスワード: {}",
        "API 키: {}",
        "| 계정 | 비밀번호 |\n|---|---|\n| 관리자 | {} |",
    ],
)
def test_a_label_is_found_composed_or_decomposed(line, form):
    line = normalize(form, line)
    assert mask(line.format(BODY)) == line.format(MASK)


@pytest.mark.parametrize(
    "text",
    [
        "Shop.Core, Version=2.0.0.0, Culture=neutral, PublicKeyToken=4c1e9b07d2a35f68",
        '<assemblyIdentity name="Shop" publicKeyToken="4c1e9b07d2a35f68" />',
        "Search for `password|secret.*=` before a release",
        "grep -E '(password|oauth2)' src",
        "| Leaks | `token|password|secret.+` |",
        "look for password|secret.*key",
    ],
)
def test_an_assembly_name_or_a_pattern_is_no_secret(text):
    assert mask(text) == text


@pytest.mark.parametrize("row", ["|password|{}|", "| password|{} |", "password|{}", "pw | `{}`"])
def test_a_tight_table_still_hides_its_password(row):
    assert mask(row.format("plum47")) == row.format(MASK)


@pytest.mark.parametrize(
    ("template", "value"),
    [
        ("password: {}", "Kq7wEr4t;YuZz9"),
        ("password: {}, then log in", "Ab3;dE,f9hJ"),
        ("password: {}; user: admin", "plum47,tree"),
        ("Password={};Server=db", "plum47"),
        ("Server=db;Password={};User Id=sa;", "Kq7w;Er4tYu"),
        ("Password={};TrustServerCertificate=True", "plum47"),
        ("pwd={};initial catalog=shop", "plum47"),
        ("{{password: {},type: user}}", "plum47"),
        ("[password: {}](login.md)", "plum47"),
        ("password: {}", "Kq7w(Er4t)Yu"),
        ("password: {}", "Summer(24)rain"),
        ("password: {}", "Kq7w[Er4tYu"),
        ("password: {}", "Kq7w]Er4t}Yu"),
        ("password: {}", "Kq7wEr<4tYu9z"),
        ("password: {}", "Kq7w.Er4t'Yu"),
        ("아이디/비밀번호: admin / {}", "Kq7wEr4tYu!"),
        ("ID/PW: admin / {}", "plum47"),
        ("ID / PW: `admin` / `{}`", "plum47"),
        ("**Username/password:** admin/{}", "Kq7wEr4tYu!"),
        ("Email/password: qa1@shop.test / {}", "plum47"),
        ("user/pass: admin:{}", "plum47"),
        ("账号密码：admin / {}", "Kq7wEr4tYu!"),
        ("Credentials: admin:{}", "Kq7wEr4tYu"),
        ("Test account: qa@example.com / {}", "Qa5tPw88xY!"),
        ("테스트 계정: qa / {}", "Plumtree47!"),
        ("Log in as admin with password {}.", "Kq7wEr4tYu"),
        ("비밀번호 {}", "Kq7wEr4tYu!"),
        ("Password:\n{}\n", "Kq7wEr4tYu!"),
        ("**Password:**\r\n\r\n    {}\r\n", "plumtree47"),
        ("Password:\n\n```text\n{}\n```\n", "Kq7wEr4tYu"),
        ('password: "{}"', "Blue Sky 2024!"),
        ("password: '{}'", "correct horse battery staple"),
    ],
)
def test_a_password_goes_whole_however_it_is_written_down(template, value):
    test_only_the_value_is_hidden_and_stays_hidden(template, value)


@pytest.mark.parametrize(
    "text",
    [
        'password: "must not be empty"',
        'password: "At least 8 characters!"',
        'password: "Mot de passe"',
        'password: "Too short"',
        'password: "needs twelve mixed characters"',
        "password: `pass show shop staging`",
        "password reset2fa flow",
        "password Argon2id hashing, password PBKDF2-SHA256, password e2eTest1",
        "password = getpass()",
        "login(password=f'db{number}')",
        "password = base64.b64decode(raw)",
        "password: getS3Secret(key)",
        "password=args[1],port=5432",
        "connect(password=None,timeout)",
        "password: required,min8",
        "Username/password: see / ask",
        "ID/PW: admin / <password>",
        "Login: OAuth2 / SAML2",
        "Credentials: aws:us-east-1",
        "Credentials: ~/.aws/credentials",
        "Credentials: config/s3Prod2.json",
        "Account: staging / 123456789012",
        "Test account: qa@shop.test / qa2@shop.test",
        "login: https://shop.test/a1B2c3D4e5",
        "비밀번호 8자리 이상, 비밀번호 bcrypt12",
        "To change the password:\n\n```sh\npasswd\n```",
        "Forgot password:\nAUTH-1234",
        "password:\n  minLength: 12",
        "Password:\n\n## Step2",
    ],
)
def test_a_look_alike_is_no_password(text):
    assert find_secrets(text) == []


@pytest.mark.parametrize("others", [0, 300])
def test_a_telling_value_is_hidden_where_it_stands_again(others):
    known = {"Zq8vLm3Xp9Tk", "20481024", *(f"other-{number:04}" for number in range(others))}
    text = "pw: {0}\nType {0}, or -p{1}. See Zq8vLm3Xp9Tk.md; 920481024 is not {2}."
    filled = text.format("plum47tree", "Zq8vLm3Xp9Tk", "20481024")
    assert mask(filled, known) == text.format(MASK, MASK, MASK)
    assert mask("pw: marmalade\nBuy marmalade") == f"pw: {MASK}\nBuy marmalade"


@pytest.mark.parametrize(
    "piece", ["pw=a;", "pw:\n", "pw (", "pw=(;", "/pw:a/", 'pw: "a ', "login:a:", ";Aaa", "a(A1"]
)
def test_a_long_run_takes_linear_time(piece):
    started = time.process_time()
    mask("password: " + piece * 40_000)
    assert time.process_time() - started < 5


HEX = "9c41e07ab35d" + "f2861c0e" * 2 + "47ab"


@pytest.mark.parametrize("form", ["NFC", "NFD"])
@pytest.mark.parametrize(
    ("template", "value"),
    [
        ("- NAS: 192.0.2.7 user=backup pass={}", "Rk4mWz8q"),
        ("- Printer: user=admin pass={} port=631", "tulip"),
        ("user: pi\npass: {}\n", "raspberry"),
        ("- pass: {}", "k3ttle"),
        ("The router pass: {} (on its label)", "Rk4mWz8q!"),
        ("UID=sa;PWD={};", "plum47"),
        ("Benutzer: anna, Passwort: {}", "tulpe"),
        ("Das Kennwort lautet {}.", "Tür-2291"),
        ("Contraseña: {}", "Añejo771"),
        ("Mot de passe : {}", "été2291!"),
        ("Пароль: {}", "Ёлка2291"),
        ("senha: `{}`", "macaco"),
        ("비밀번호: {}", "사과나무2291!"),
        ("password: {}", "Blüte2291!z"),
        ("password: {}", "$ilver2291"),
        ("password: {}", "%plum2291"),
        ("password: {}", "Kq7w/Er4t\\Yu"),
        ('password: "{}"', "it's2291"),
        ("DB password: {}", "Pl4m tr&e9"),
        ("DB password: {} for staging", "Pl4m tr&e9"),
        ("Wi-Fi password: {} (guests)", "Blue Sky 2024"),
        ("password: `{}`", "my d0g Rex!"),
        ("passphrase: {}", "plum kettle moon river"),
        ("amqp://shop:{}@mq.test/orders", "ke/ttle77"),
        ("amqp://shop:{}@mq.test/@x", "kettle77"),
        ("smtp://qa@shop.test:{}@mail.test", "Tür#2291"),
        ("https://shop.test/in?user=a&password={}&next=home", "plum47"),
        ("mysqldump -uroot -p{} shop", "plum47"),
        ("mysql -p'{}' shop", "plum tree"),
        ('tool --password "{}" --verbose', "plum tree"),
        ("wget --http-password {} x", "plum47"),
        ("docker login -u qa -p {} registry.test", "plum47"),
        ("mongosh -u qa -p {}", "plum47"),
        ("sqlcmd -U sa -P {}", "plum47"),
        ("curl -su qa:{} localhost", "plum47"),
        ("openssl rsa -passin pass:{}", "plum47"),
        ("CREATE USER qa PASSWORD '{}';", "plum tree"),
        ('DB_PASSWORD="{}"', "plum tree"),
        ("| Host | User | Pass |\n|---|---|---|\n| nas | qa | {} |", "tulip"),
        ("Host | Password (test)\n--- | ---\nnas | {} (old)", "plum47"),
        ("| Dienst | Admin-Passwort |\n|---|---|\n| nas | {} |", "Tür 22&x"),
        ("| Service | API key |\n|---|---|\n| maps | `{}` |", HEX),
        ("MAPS_KEY={}", HEX),
        ("MAPS_KEY={}", "5b1e77c2-40aa-4e19-9d03-c81f6a2be450"),
        ("SECRET_KEY_BASE={}", HEX),
        ("SESSION_SECRET={}", "k3ttle!2291"),
        ("host=nas pass={}", "tulip"),
        ("root pass: {}", "tulip"),
        ("Пароль от базы: {}", "Rk4mWz8q"),
        ("DB password (test): {}", "Rk4mWz8q"),
        ("p/w -> {}", "Rk4mWz8q"),
        ("password: {}", 'pl|um"22<91*'),
        ("password: {}", "🔑plum2291?"),
        ("echo '{}' | sudo -S ls", "plum47"),
        ("htpasswd -b users qa {}", "plum47"),
        ("AccountName=shop;AccountKey={};EndpointSuffix=x", BODY + "+/Ab=="),
    ],
)
def test_a_secret_goes_whole_whatever_its_label_and_characters(template, value, form):
    template, value = normalize(form, template), normalize(form, value)
    test_only_the_value_is_hidden_and_stays_hidden(template, value)


@pytest.mark.parametrize(
    "text",
    [
        "tests pass: 42",
        "first pass=done",
        "second pass: cleanup2",
        "pass=1200 fail=3",
        "--- PASS: TestLogin2 (0.01s)",
        "Pass: 12/12",
        "db pass: done",
        "password: RSA-OAEP-256",
        "Password hash algorithm: PBKDF2-HMAC-SHA256",
        "echo $PASSWORD | sudo -S ls",
        "pass: 3f2a9c1b",
        "bypass=Rk4mWz8q",
        "| Suite | Pass | Fail |\n|---|---|---|\n| login | 1200 | none |",
        "| Account | Password |\n|---|---|\n| qa | ask the owner |\n| 관리자 | 없음입니다 |",
        "password: SCRAM-SHA-256",
        "password: PBKDF2WithHmacSHA512",
        "Passwort: `AES-256-GCM`",
        "비밀번호: argon2id",
        "password: $dbPassword",
        "password: $DB_PASS2",
        "password: %DB_PASSWORD%",
        "password: /run/secrets/db1",
        "password: bcrypt cost 12",
        "Passwort: erforderlich",
        'password: "Contraseña"',
        "密码：至少8位",
        "PWD=/home/qa1",
        "http://localhost:4873/@shop/ui@2",
        "Use the --password option",
        "docker run -p 5432:5432 mongo -p 27017:27017",
        "ssh login -p 2222",
        f"CACHE_KEY={HEX}",
        f"publicKey: {HEX}",
        "STORAGE_KEY=shop_settings_v2_migrated",
    ],
)
def test_a_result_an_algorithm_or_a_variable_is_no_secret(text):
    assert find_secrets(text) == []


@pytest.mark.parametrize("space", ["\u00a0", "\u202f"])
@pytest.mark.parametrize(
    "lead", ["db password:_", "mot de passe_: ", "the password_is_", "api key:_", "Bearer_"]
)
def test_a_no_break_space_does_not_hide_a_secret(lead, space):
    lead = lead.replace("_", space)
    assert mask(f"{lead}Hv4nRt8Wc2LsQ9x7") == f"{lead}{MASK}"
