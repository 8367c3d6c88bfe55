"""An absolute path leaves its file name in the project, itself if it names nobody, or `[path]`."""

import pytest

from amnesia.core.strip.stripper import Stripper

strip = Stripper(("/home/ada/shop",)).text


@pytest.mark.parametrize(
    "path",
    [
        "/home/ada",
        "/home/ada/shop",
        "/home/ada/shop-old/cart.py",
        "/home/ada/shop/../diary.txt",
        "/etc/nginx/acme.conf",
        "/data/acme/export.csv",
        "/var/folders/zz/k3x9q7w2m5b8n1c4v6z0r2t40000gn/T/shot.png",
        "~/notes/todo.md",
        "~ada/notes",
        "$HOME/.ssh/acme",
        "${HOME}/.ssh/acme",
        "file:///Users/ada/a.pdf",
        "/Users/Ada Byron/Tax Returns/2025 final.pdf",
        "/Users/ada/my old stuff/notes.txt",
        "/Users/ada/Library/Acme Support",
        r"/Users/ada/my\ stuff",
        "/Users/ada/Screenshot 2026-01-02 at 10.30.11.png",
        "/home/zoë/文档/计划.txt",
        "/mnt/c/Users/ada/acme.txt",
        r"C:\Users\ada\acme.txt",
        r"C:\\Users\\ada\\acme.txt",
        "c:/Users/ada/acme.txt",
        r"C:\Users\Ada O'Byron\My Documents\acme.txt",
        r"C:\Program Files (x86)\Acme\acme.exe",
        r"C:\Documents and Settings\ada\acme.txt",
        r"D:\OneDrive - Acme Corp\plans\acme.txt",
        r"\\server\share\a.txt",
        r"%USERPROFILE%\.config\acme.toml",
        "-Users-ada-work-shop",
        "Users-ada-work-shop",
        "%2Fhome%2Fada%2Fshop",
    ],
)
@pytest.mark.parametrize("sentence", ["see {} and fix it", "see {}.", "see `{}`", "[it]({})"])
def test_a_path_outside_the_project_goes(path, sentence):
    assert strip(sentence.format(path)) == sentence.format("[path]")


@pytest.mark.parametrize(
    ("folder", "path", "left"),
    [
        ("/home/ada/shop", "/home/ada/shop/src/cart.py:12", "cart.py:12"),
        ("/home/ada/shop", "~/shop/src/cart.py", "cart.py"),
        ("/home/ada/shop", "file:///home/ada/shop/cart.py", "cart.py"),
        ("/home/ada/the shop of a kind", "/home/ada/the shop of a kind/cart.py", "cart.py"),
        ("/api/shop", "/api/shop/cart.py", "cart.py"),
        (r"C:\Users\Ada Byron\shop", r"c:\users\ada byron\shop\src\Cart.cs", "Cart.cs"),
        (r"C:\Users\ada\shop", "C:/Users/ada/shop/Cart.cs", "Cart.cs"),
        # These folders are too wide to be a project.
        ("/home/ada", "/home/ada/diary.txt", "[path]"),
        ("/home", "/home/ada", "[path]"),
        ("/", "/home/ada", "[path]"),
    ],
)
def test_a_path_in_the_project_leaves_its_file_name(folder, path, left):
    assert Stripper((folder,)).text(f"open {path} please") == f"open {left} please"


@pytest.mark.parametrize(
    ("text", "stripped"),
    [
        ("copy /tmp/acme to src/b", "copy [path] to src/b"),
        (r"cp /tmp/Acme Old\  now", "cp [path] now"),
        ("check /tmp/acme before editing a.py", "check [path] before editing a.py"),
        (r"cp /api/a\ /home/ada", r"cp /api/a\ [path]"),
        ("cp /tmp/acme /tmp/globex", "cp [path] [path]"),
        ('open "/home/ada/plans for the year" now', 'open "[path]" now'),
        ("PATH=/home/ada/acme:/usr/bin", "PATH=[path]:/usr/bin"),
        ("cc -I/home/ada/acme", "cc -I[path]"),
        ("scp box:/home/ada/acme.txt .", "scp box:[path] ."),
        ("run it >/data/acme/out.log", "run it >[path]"),
        ("see **/data/acme/out.log** now", "see **[path]** now"),
        ("It is in /tmp/acme. Then run a/b.py", "It is in [path]. Then run a/b.py"),
        ("看/home/ada/acme.txt这个文件", "看[path]这个文件"),
    ],
)
def test_the_sentence_around_a_path_stays(text, stripped):
    assert strip(text) == stripped


@pytest.mark.parametrize(
    "text",
    [
        "the database layer lives in internal/store",
        "see ./src/cart.py and ../lib/a.py",
        "edit src/pages/home/index.tsx and app/[id]/home/page.tsx",
        "match **/tests/unit and src/*/lib/a.py",
        "open https://example.com/home/ada/page",
        "GET /orders/7 and /api/orders both fail",
        "redirect /shelves/$shelfId there",
        "run /compact first",
        "Java/C#/PHP/Go and C/C++/Rust/Zig",
        "read and/or write, 24/7, about ~5/s",
        "close the </div> and <br/>",
        "it fails on file:// links",
    ],
)
def test_what_is_no_absolute_path_stays(text):
    assert strip(text) == text


@pytest.mark.parametrize(
    ("text", "stripped"),
    [
        ("it lives in internal/store.", "it lives in [path]."),
        (r"see ..\lib\a.cs and ./b.py", "see [path] and [path]"),
        ("read and/or write 24/7 in CI/CD", "read and/or write 24/7 in CI/CD"),
        ("open https://example.com/a/b", "open https://example.com/a/b"),
    ],
)
def test_a_setting_removes_relative_paths(text, stripped):
    assert Stripper(keep_relative_paths=False).text(text) == stripped


@pytest.mark.parametrize(
    "path",
    [
        "/etc/fstab",
        "/etc/ssh/sshd_config",
        "/usr/bin/xmllint",
        "/dev/stderr",
        "/proc/sys/vm/swappiness",
        "/var/log/nginx/error.log",
        "~/.gitconfig",
        "~/.config/nvim/init.lua",
        "$HOME/.cargo/bin",
        r"C:\Windows\System32\drivers\etc\hosts",
        r"%APPDATA%\npm",
    ],
)
@pytest.mark.parametrize("sentence", ["leave {} alone", "see `{}`.", "{}を消さないで"])
def test_a_path_that_names_nobody_stays(path, sentence):
    assert strip(sentence.format(path)) == sentence.format(path)


@pytest.mark.parametrize("home", ["/home/grace", "/Users/grace", r"C:\Users\Grace", "~grace"])
def test_a_tools_file_is_kept_without_its_user(home):
    assert strip(f"edit {home}/.codex/config.toml now") == "edit ~/.codex/config.toml now"


@pytest.mark.parametrize(
    ("text", "stripped"),
    [
        ("/srv/acme/siteは触らないこと", "[path]は触らないこと"),
        ("ログは~/acme/outに出力して", "ログは[path]に出力して"),
        ("~/仕事/請求書を開いて", "[path]を開いて"),
        ("把/home/ada/acme目录删掉", "把[path]目录删掉"),
        ("/home/ada/acme에서 실행해", "[path]에서 실행해"),
        ('run "/srv/acme/bin/rails db:migrate" first', 'run "[path] db:migrate" first'),
        ("use `~/acme/deploy.sh staging`", "use `[path] staging`"),
        ("/usr/bin/python3 manage.py check", "/usr/bin/python3 manage.py check"),
        ("the route /shelves/fiction is slow", "the route /shelves/fiction is slow"),
    ],
)
def test_the_words_and_arguments_after_a_path_stay(text, stripped):
    assert strip(text) == stripped


@pytest.mark.parametrize(
    ("path", "kept"),
    [
        ("/home/ada/clients/acme/plan.md", "~/clients/acme/plan.md"),
        (r"C:\Users\Ada\acme\plan.md", "~/acme/plan.md"),
        ("/srv/acme/releases", "/srv/acme/releases"),
        ("/home/deploy/acme", "/home/deploy/acme"),
        ("/home/ada/shop/src/cart.py", "src/cart.py"),
        ("/home/ada/backups/ada-laptop", "[path]"),
    ],
)
def test_a_belief_saved_on_purpose_keeps_its_path_without_the_user(path, kept):
    assert Stripper(("/home/ada/shop",)).saved(f"look in {path} first") == f"look in {kept} first"
