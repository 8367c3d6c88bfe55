"""Paths that name nobody, such as `/etc/hosts`: they are made only of words that any machine has.

A word belongs here only if it says nothing of a person, an employer or a client.
"""

import re
from functools import cache

from amnesia.core.lazy import pattern
from amnesia.core.strip import vocabulary

_SYSTEM = """
    applications bin boot cellar caskroom dev etc frameworks homebrew include launchagents
    launchdaemons lib libexec library linuxbrew local locallow mnt nix opt private proc program
    programdata programs roaming root run sbin share snap srv sys system syswow temp tmp usr var
    windows appdata application support preferences containers commandlinetools developer contents
    macos resources deriveddata coresimulator platforms utilities drivers windowspowershell
    microsoft windowsapps common files workspace workspaces www html null zero random urandom stdin
    stdout stderr tty fd shm self cpuinfo meminfo kernel vm net ipv fs cgroup class kvm dri hosts
    hostname passwd shadow group sudoers fstab crontab cron daily resolv nsswitch os release
    environment localtime timezone locale shells paths motd machine id sysctl security limits pam
    udev modprobe modules grub efi network netplan networkmanager interfaces ssl tls pki certs
    certificates ca letsencrypt sources list keyrings preferences archives sites enabled available
    syslog messages journal logrotate rsyslog systemd init rc service services timer sock socket pid
    lock linux gnu aarch arm amd darwin unix wsl xdg fonts icons themes man dict zoneinfo autostart
    desktop documents downloads pictures trash keychains authorized keys known rsa ed ecdsa pub
    home disk by uuid firmware spool mail load xresources xorg hba
"""
_TOOLS = """
    act aider alacritty amp amnesia anaconda android ansible antigravity apache asdf atuin aws azure
    bash bat buildkit bundler caddy caddyfile ccache chrome chromium clang claude cline cloudflared
    code codeium codex colima containerd continue copilot cuda cups cursor dbus direnv dnsmasq
    dotnet dpkg droid editorconfig elasticsearch emacs espanso factory fail ban ffmpeg firefox fish
    flatpak fly fnm fzf gcc gcloud gemini ghostty github gitlab gnupg google goose gpg grafana
    haproxy helix hermes httpd hub huggingface hypr hyprland ideavim iptables ipython iterm jcode
    jdk jetbrains jj jq jupyter jvm karabiner kiro kitty kube kubernetes lazygit lima llvm mamba
    mariadb maven miniconda miniforge mongod mongodb mosquitto ms mysql mysqld nano neovim nginx
    nixos nodejs nuget nushell nvidia nvim nvm oh ollama omz openai openclaw opencode openssl
    orbstack perl pg pgpass pi pkg postfix postgres postgresql powershell prometheus psql pwsh
    pyenv pypi pypoetry qwen rancher rbenv redis roo rust rustc rustup rvm safari samba sdkman smb
    sqlite ssh sshd starship supervisor sway tailscale tmux torch traefik vim volta vs vscode
    wezterm wget windsurf wireguard xcode yum zed zellij zprofile zshenv zlogin cmd netrc input
    avd chrony fpm pacman php selinux swiftpm ufw
"""
_GENERAL = """
    about account agent agents aliases api app apps archive articles assets attributes auth backup
    backups base blog book books build builds bundle cache caches callback cart cfg chapter chat
    checkout cli client command commands completions conf config configs contact context core
    coverage credentials current custom daemon dashboard data db debug default defaults demo dist
    doc docs dotfiles edit env envs error errors access example examples export extensions feed
    file folder functions git global history hooks ignore image images index info install intro
    items keybindings latest live log login logout logs main manifest marketplaces mcp memory
    messages metrics model models my new old orders out output package packages page pages path
    plans plugin plugins policy pricing privacy product products profile profiles project projects
    prompts public readme refs register registry repo repos report reports result results rules
    sandbox scratch script scripts sdk search secrets series server session sessions settings setup
    shell shims signin signup site skill skills slug snapshots src state static status storage store
    styles tag tags target tasks templates terms test tests to todos toolchains tools upload uploads
    user venv venvs version versions virtualenvs web work worktrees review tool
    check commit commits events jpg screenshot screenshots snapshot usage
    bak bat cert cnf crt css csv diff dll dylib el exe gz ini js json jsonc jsonl jsx key lua md mdc
    patch pem plist png properties ps py rb so sql tar toml ts txt xml yaml yml zip
"""
_WORD = pattern(r"[^\W\d_]+")
_LONG_NUMBER = pattern(r"(?<!ed)(?<!\d)\d{5}")
_MAX_CHARS = 200
# Whatever stands directly in these was put there by the system or a package manager.
_INSTALLED = pattern(
    r"""
    (?: (?:/usr|/opt/homebrew|/snap)? /s?bin | ~/\.cargo/bin | /dev | /proc(?:/self)?
      | /opt/homebrew/(?:opt|cellar) | /usr/(?:include|lib|libexec) | c:/windows(?:/system32)?
    ) / [\w.+-]+ /?
    | /(?:proc/sys|sys) (?:/[a-z\d_]+)+
    """,
    re.VERBOSE,
)
_ENDINGS = ("rc", "config", "ignore", "attributes")


def is_standard(path: str) -> bool:
    """Tell whether a path names nobody. It is in lower case, with `/`, and `~` for a home."""
    if len(path) > _MAX_CHARS or _LONG_NUMBER.search(path):
        return False
    return bool(_INSTALLED.fullmatch(path)) or all(map(is_standard_word, _WORD.findall(path)))


def is_standard_word(word: str) -> bool:
    """Tell whether a word is a common name, a letter, or made of one as `zshrc` is."""
    known = _standard_words()
    if word in known or (len(word) == 1 and word.isascii()):
        return True
    return word.endswith(_ENDINGS) and any(word.removesuffix(end) in known for end in _ENDINGS)


def is_tool(name: str) -> bool:
    return name in vocabulary.KNOWN or name in _tools()


@cache
def _tools() -> frozenset[str]:
    return frozenset(_TOOLS.split())


@cache
def _standard_words() -> frozenset[str]:
    return _tools().union(_WORD.findall(" ".join((_SYSTEM, _GENERAL, *vocabulary.KNOWN))))
