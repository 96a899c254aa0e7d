"""What programs in other languages than the POSIX shell do."""

# "module:function" of each handler, with the programs that it reads.
PROGRAMS: dict[str, str] = {
    "powershell.launch:powershell": "pwsh powershell",
    "powershell.launch:cmdlet": "remove-item",
    "cmd:launch": "cmd",
    "windows:program": "reg bcdedit wevtutil diskpart icacls manage-bde sc net cipher takeown"
    " fsutil auditpol",
    "windows_programs:robocopy": "robocopy",
    "windows_programs:xcopy": "xcopy",
    "windows_programs:taskkill": "taskkill",
    "windows_programs:wmic": "wmic",
    "windows:downloader": "certutil bitsadmin mshta regsvr32 msiexec",
}

# "module:function" of each language's reader.
READERS: dict[str, str] = {
    "python": "python:read",
    "javascript": "javascript:read",
    "powershell": "powershell.interpreter:read",
    "cmd": "cmd:read",
    "ruby": "light:ruby",
    "perl": "light:perl",
    "php": "light:php",
    "lua": "light:lua",
    "rscript": "light:rscript",
    "julia": "light:julia",
    "osascript": "light:osascript",
}
