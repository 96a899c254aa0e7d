"""What local programs do."""

# "module:function" of each handler, with the programs that it reads.
PROGRAMS: dict[str, str] = {
    "archives:tar": "tar gtar bsdtar",
    "archives:zip_files": "zip 7z 7za 7zz rar",
    "archives:unzip": "unzip",
    "archives:compress": "gzip gunzip zcat bzip2 bunzip2 bzcat xz unxz xzcat zstd unzstd lz4 pigz brotli",
    "credentials:security": "security",
    "credentials:password_store": "pass gopass secret-tool keyring kwallet-query",
    "credentials:gpg": "gpg",
    "credentials:openssl": "openssl",
    "credentials:ssh_keygen": "ssh-keygen",
    "credentials:printenv": "printenv",
    "credentials:clipboard": "pbcopy xclip xsel wl-copy clip",
    "disks:formats": "mkfs mkfs.* mke2fs mkswap mkdosfs mkntfs newfs newfs_apfs newfs_hfs blkdiscard nwipe",
    "disks:partitions": "wipefs fdisk sfdisk cfdisk gdisk sgdisk parted badblocks hdparm mdadm",
    "disks:volumes": "lvm lvremove vgremove pvremove lvreduce vgreduce lvresize pvcreate",
    "disks:by_verb": "zfs zpool btrfs cryptsetup diskutil nvme dmsetup tmutil gpart snapper vssadmin wbadmin",
    "editors:sed": "sed gsed",
    "editors:awk": "awk gawk mawk nawk",
    "editors:patch": "patch apply_patch applypatch",
    "editors:property_list": "plutil plistbuddy",
    "editors:editor": "vi vim view nvim nano emacs ed ex",
    "file_utilities:remove": "rm unlink shred srm wipe rimraf del-cli grm",
    "file_utilities:trash": "trash trash-put rmdir",
    "file_utilities:move": "mv",
    "file_utilities:copy": "cp install ditto ddrescue",
    "file_utilities:link": "ln link",
    "file_utilities:tee": "tee sponge",
    "file_utilities:make": "mkdir touch mkfifo",
    "file_utilities:truncate": "truncate",
    "file_utilities:dd": "dd dcfldd",
    "file_utilities:split": "split csplit",
    "filters:cat": "cat bat batcat less more most",
    "filters:transform": (
        "head tail tac nl sort uniq rev tr fold fmt column paste join comm expand unexpand strings od hexdump"
        " diff sdiff colordiff iconv pr look pv shuf hexyl hd tsort ptx base58 vimdiff"
    ),
    "filters:cut": "cut",
    "grep:grep": "grep egrep fgrep zgrep rg ag ack ugrep",
    "filters:query": "jq yq",
    "filters:encode": "base64 base32 basenc xxd uudecode uuencode",
    "filters:summarise": "wc md5 md5sum shasum sha1sum sha256sum sha512sum b2sum cksum sum cmp",
    "find:find": "find gfind",
    "finders:fd": "fd fdfind",
    "finders:xargs": "xargs",
    "finders:parallel": "parallel",
    "git.entry:git": "git",
    "git.history:filter_repo": "git-filter-repo bfg",
    "interpreters:shell": "sh bash zsh dash ash ksh mksh fish csh tcsh rbash yash posh",
    "interpreters:python": "python pypy py ipython",
    "interpreters:javascript": "node nodejs tsx ts-node zx",
    "interpreters:deno": "deno",
    "interpreters:other": "perl ruby php lua luajit rscript osascript julia tclsh expect",
    "interpreters:unread": (
        "r groovy scala kotlin kotlinc jshell elixir escript guile racket sbcl clisp clojure clj bb"
        " raku runghc runhaskell ghci ocaml irb jruby jython micropython qjs gjs coffee nu xonsh elvish osh"
        " swift iex wish octave dotnet-script rust-script"
    ),
    "interpreters:java": "java",
    "packages:node_manager": "npm pnpm yarn bun",
    "packages:node_runner": "npx bunx pnpx",
    "packages:environment_runner": (
        "uv poetry pipenv pdm hatch rye pipx conda mamba micromamba pixi bundle mise asdf"
    ),
    "packages:each_script": "npm-run-all run-s run-p",
    "packages:uvx": "uvx",
    "packages:toolchain": "go cargo pip",
    "permissions:attributes": "chmod chown chgrp chattr chflags setfacl",
    "printing:echo": "echo",
    "printing:printf": "printf",
    "printing:path_part": "basename dirname realpath readlink pwd",
    "printing:mktemp": "mktemp",
    "printing:which": "which",
    "printing:name": "whoami logname",
    "printing:number": "seq date nproc uuidgen",
    "printing:ls": "ls",
    "printing:looks": (
        "stat file du df tree type whereis id groups uname uptime free vmstat top sleep yes"
        " cal expr bc tty locale getconf lscpu lsblk blkid lsusb lspci netstat ss who w last man help"
        " sw_vers tput clear cloc tokei exa eza locate mdfind nm ldd otool objdump readelf hostname lvdisplay"
        " vgdisplay pvdisplay lvs vgs pvs"
    ),
    "remote_copy:ssh": "ssh autossh mosh",
    "remote_copy:scp": "scp",
    "remote_copy:sftp": "sftp ftp lftp",
    "remote_copy:rsync": "rsync",
    "remote_copy:ssh_copy_id": "ssh-copy-id",
    "sockets:netcat": "nc ncat netcat nc.* telnet websocat",
    "sockets:socat": "socat",
    "sockets:mail": "mail mailx sendmail mutt msmtp swaks",
    "sockets:lookup": "dig nslookup host ping whois traceroute",
    "startup:crontab": "crontab",
    "startup:process_manager": "pm2",
    "startup:at": "at batch",
    "startup:service_manager": (
        "systemctl service launchctl update-rc.d chkconfig rc-update loginctl schtasks"
    ),
    "startup:accounts": (
        "useradd adduser usermod userdel deluser groupdel gpasswd passwd chpasswd chsh visudo dscl"
        " sysadminctl ssh-import-id ssh-import-id-gh dseditgroup"
    ),
    "system:power": "shutdown reboot halt poweroff init telinit",
    "system:kill": "kill pkill killall fkill fkill-cli",
    "system:processes": "ps pgrep pidof lsof",
    "system:firewall": "iptables ip6tables nft ufw firewall-cmd pfctl socketfilterfw",
    "system:defence": (
        "setenforce aa-disable aa-teardown aa-complain auditctl spctl csrutil sysctl setcap fdesetup"
        " journalctl history pre-commit lefthook defaults mokutil insmod systemsetup networksetup xattr"
        " tccutil mdatp kextunload"
    ),
    "system:system_packages": "apt apt-get aptitude dpkg rpm yum dnf zypper pacman apk",
    "system:machine": "ip ifconfig ifdown mount umount efibootmgr flashrom nvram nmcli grub-install debugfs",
    "system:getent": "getent",
    "tasks:make": "make gmake",
    "tasks:just": "just",
    "web:curl": "curl",
    "web:wget": "wget aria2c fetch",
    "web:text_browser": "lynx w3m links elinks lwp-request curlie",
    "web:browser": "open xdg-open wslview",
    "web:httpie": "http https xh xhs",
    "wrappers:transparent": (
        "doas pkexec run0 nice ionice nohup time stdbuf setsid strace ltrace caffeinate unbuffer busybox"
        " toybox unshare nsenter firejail fakeroot xvfb-run proxychains torsocks valgrind sshpass setpriv"
        " prlimit numactl chronic ifne cross-env xcrun corepack eatmydata systemd-inhibit dbus-run-session"
        " sandbox-exec rlwrap shx entr command exec"
        " env-cmd taskpolicy cpulimit faketty winpty daemonize catchsegv"
    ),
    "wrappers:after_operand": "timeout gtimeout chrt taskset chroot gosu su-exec",
    "wrappers:arch": "arch",
    "wrappers:sudo": "sudo",
    "wrappers:wsl": "wsl",
    "wrappers:dotenv": "dotenv",
    "wrappers:systemd_run": "systemd-run",
    "wrappers:debugger": "gdb lldb",
    "wrappers:env": "env",
    "wrappers:with_command_option": "su runuser sg script flock nix-shell",
    "wrappers:joined_arguments": "watch",
    "wrappers:each_argument": "concurrently hyperfine",
    "wrappers:terminal": "tmux screen",
    "wrappers:after_marker": "direnv nix",
}
