"""Passwords in sentences, on command lines, in cookies and in URLs. All are made up."""

import pytest

from amnesia.core.strip.stripper import Stripper

strip = Stripper().text

SENTENCES = [
    "the password for staging is {}",
    "the password for the admin user on staging is {}, log in with it",
    "Password (staging): {}",
    "the password we use there is now `{}`.",
    "I changed the password to {} yesterday",
    "use {} as the admin password",
    "user ada, pw {}",
    "log in with ada@example.com / {} and look",
    "creds: ada:{}",
    "| password | {} |",
    "**Password:** **{}**",
    "here is the password:\n{}",
    "the api key for staging is {}",
    "password：{}",
    "测试账号 admin，密码：{}",
    "数据库密码是{}，请不要写进代码",
    "密码{}然后点击登录",
    "把密码改成 {} 再试一次",
    "用{}作为密码登录",
    "密碼為「{}」。",
    "密钥：{}，别提交",
    "パスワードは {} です",
    "パスワードを{}に変更してください",
    "비밀번호는 {}입니다",
    "รหัสผ่านคือ{}ครับ",
    "пароль: {}",
    "Пароль от базы — {}, не коммить его",
    "зайди с паролем {}",
    "das Datenbankpasswort lautet {}",
    "le mot de passe de la base est «{}»",
    "mot de passe\u00a0: {}",
    "la contraseña del servidor es {}.",
    "a senha do banco é {}",
    "la password è {}",
    "het wachtwoord is {}",
    "hasło to {}",
    "şifresi {}",
    "mật khẩu là {}",
    "पासवर्ड {} है",
    "كلمة المرور هي {}",
    "הסיסמה היא {}",
]


@pytest.mark.parametrize("value", ["Heron#2207", "tulip4ever", "Kiwi!9!", "p@ssWord"])
@pytest.mark.parametrize("sentence", SENTENCES)
def test_a_value_that_the_sentence_calls_a_password_goes(sentence, value):
    if "key" in sentence or "密钥" in sentence:
        value += "77"
    assert strip(sentence.format(value)) == sentence.format("[secret]")


@pytest.mark.parametrize(
    ("sentence", "value"),
    [
        ("the password is {}", "swordfish"),
        ("the password for staging is {}. Try it", "swordfish"),
        ('the passphrase is "{}" for now', "correct horse battery"),
        ("the PIN is {}", "4821"),
        ("密码是{}，登录看看", "swordfish"),
        ("密码：{}", "123456"),
        ("密码是“{}”", "芝麻开门"),
        ("密码：{}。", "Ｈｅｒｏｎ２２０７"),
        ("пароль: {}", "Цапля2207"),
        ("a senha é {} mesmo", "postgres"),
        ("password: {0}\nand {0} works on staging too", "Heron#2207"),
        ("${{DB_PASSWORD:-{}}}", "swordfish"),
        ("<password>{}</password>", "swordfish"),
        ("CREATE USER app WITH PASSWORD '{}';", "swordfish"),
        ("alter user app identified by '{}'", "swordfish"),
    ],
)
def test_a_plainer_value_goes_where_nothing_else_could_stand(sentence, value):
    assert strip(sentence.format(value)) == sentence.format("[secret]")


@pytest.mark.parametrize(
    "command",
    [
        "sshpass -p {} ssh -p 22 app@db",
        "mariadb-dump -u app -p'{}' shop",
        "mongosh db.example.com -u app -p {}",
        "docker login -u app -p {} registry.example.com",
        "redis-cli -h cache -p 6379 -a {} ping",
        "sqlcmd -S db -U sa \\\n  -P {}",
        "unzip -P {} backup.zip",
        "surreal start -u root -p {}",
        "gh secret set DEPLOY --body {}",
        "7z x backup.7z -p{}",
        "ldapsearch -x -D cn=app -w {}",
        "openssl pkcs12 -in a.p12 -passin pass:{}",
        "keytool -list -storepass {}",
        "ssh-keygen -t ed25519 -N '{}'",
        "htpasswd -bc users ada {}",
        "curl -su 'ada:{}' example.com",
        "http -a ada:{} example.com",
        "smbclient -L files -U ada%{}",
        "sqlplus app/{}@db",
        "redis-server --requirepass {}",
        "echo {} | sudo -S make install",
        "echo 'ada:{}' | chpasswd",
        "ConvertTo-SecureString '{}' -AsPlainText",
    ],
)
def test_a_programs_password_flag_loses_its_value(command):
    assert strip(command.format("swordfish")) == command.format("[secret]")
    assert strip(command.format("$PW")) == command.format("$PW")


@pytest.mark.parametrize(
    ("sentence", "value"),
    [
        ("Cookie: {} gives a 403", "sid=abc; theme=dark"),
        ("Set-Cookie: {}; Path=/; SameSite=Lax; HttpOnly", "sid=abc"),
        ('send {{"cookie": "{}"}}', "sid=abc; theme=dark"),
        ("curl -b '{}' example.com", "sid=abc"),
        ("我的cookie是{}，帮我抓取", "uid=7; pass_hash=abc"),
        ("try with {} again", "lang=en; u=0a1b2c3d4e5f6a7b8c9d"),
        ("PHPSESSID={} is mine", "0a1b2c3d4e5f6a7b"),
        ("example.com\tFALSE\t/\tTRUE\t0\tsid\t{}", "abc"),
        ("https://example.com/a.zip?X-Amz-Expires=60&X-Amz-Signature={}", "0a1b2c3d" * 8),
        ("https://example.com/a?sp=r&sig={}&se=2026", "ab%2Bcd1ef%2Fgh%3D"),
        ("打开https://example.com/a?Signature={}看看", "ab~cd1ef-gh2ij__"),
        ("(https://example.com/callback?code={})", "0a1b2c3d4e5f6a7b"),
    ],
)
def test_cookies_and_signatures_go(sentence, value):
    assert strip(sentence.format(value)) == sentence.format("[secret]")


@pytest.mark.parametrize(
    "sentence",
    [
        "设置DB_PASSWORD={}然后重启服务",
        "password: {}でログインしてください",
        "用Authorization: Bearer {}请求接口",
        "运行mysql -uroot -p{}之后报错",
        "curl -u ada:{}を実行して",
        "连接redis://:{}@cache，然后通知ada@example.com",
    ],
)
def test_a_secret_ends_where_the_script_changes(sentence):
    assert strip(sentence.format("tulip4ever")) == sentence.format("[secret]")


@pytest.mark.parametrize(
    "text",
    [
        "the password is wrong again",
        "the password is incorrect.",
        "the password for staging is expired, ask Ada",
        "the password is stored in DB_PASSWORD_V2_FILE",
        "the password hash is argon2id and the token is base64",
        "the password minimum is 12, and the limit is 1024 characters",
        "password reset is broken since v2.3.1, see #1234",
        "the password check moved to auth/login2.py:40",
        "the token limit is 200000",
        "das Passwort ist falsch",
        "a senha é obrigatória",
        "пароль не подходит",
        "password: 不要写在代码里",
        "密码是必填项，至少8位",
        "密码使用bcrypt加密",
        "パスワードはハッシュ化してください",
        "fetch with credentials: 'include'",
        "prod runs SECRET_STORE=azure_key_vault",
        "use ${DB_PASSWORD:?missing}",
        "proxy_pass http://api:8000;",
        "send Authorization: Basic base64(user:token)",
        "the cookie needs SameSite=None",
        "Cookie: sid=<id>",
        "mysql -P 3306 -p shop",
        "mysql -u root -p shop",
        "journalctl -u nginx -p warning",
        "they pass `GIT_PROMPT=0` to it",
        "invite the user ada@example.com, bob2@example.com]",
        "docker run -p 27017:27017 mongo",
        "after login run mkdir -p build",
        "https://example.com/?code=404&key=name",
    ],
)
def test_talk_about_secrets_stays(text):
    assert strip(text) == text
