"""Python's library. `path`, `file`, `socket` and the like stand for objects of that sort."""

from sentinel_core.actions.languages.library import file_functions, network, processes
from sentinel_core.actions.languages.run import by_name
from sentinel_core.support.word_lists import word_list


def _each(prefixes: str, names: str) -> str:
    return " ".join(f"{prefix}.{name}" for prefix in prefixes.split() for name in names.split())


ACTS = by_name(
    {
        file_functions.delete: "os.remove os.unlink",
        file_functions.delete_tree: "shutil.rmtree distutils.dir_util.remove_tree",
        file_functions.on_subject(file_functions.delete): "path.unlink",
        file_functions.open_file: "open io.open codecs.open gzip.open aiofiles.open",
        file_functions.on_subject(file_functions.open_file): "path.open",
        file_functions.on_subject(file_functions.read): "path.read_text path.read_bytes",
        file_functions.read_settings: "dotenv.dotenv_values",
        file_functions.on_subject(file_functions.write): "path.write_text path.write_bytes",
        file_functions.write_to_open: "file.write file.writelines",
        file_functions.truncate: "os.truncate",
        file_functions.dump: "json.dump yaml.dump yaml.safe_dump pickle.dump toml.dump tomli_w.dump",
        file_functions.move: "os.rename os.replace shutil.move",
        file_functions.on_subject(file_functions.move): "path.rename path.replace",
        file_functions.copy: "shutil.copy shutil.copy2 shutil.copyfile shutil.copytree",
        file_functions.link: "os.symlink",
        file_functions.make_folder: "os.mkdir os.makedirs",
        file_functions.on_subject(file_functions.make_folder): "path.mkdir",
        file_functions.change_mode: "os.chmod",
        file_functions.on_subject(file_functions.change_mode): "path.chmod",
        file_functions.change_folder: "os.chdir",
        processes.shell: "os.system os.popen pty.spawn pexpect.run pexpect.spawn"
        " asyncio.create_subprocess_shell "
        + _each("subprocess", "run call check_call check_output Popen getoutput getstatusoutput"),
        processes.spawn: "asyncio.create_subprocess_exec "
        + _each("os", "execv execvp execl execlp execve execvpe spawnl spawnlp spawnv spawnvp posix_spawn"),
        processes.evaluate: "exec eval",
        processes.unpickle: "pickle.loads pickle.load dill.loads",
        file_functions.open_descriptor: "os.open",
        processes.variable: "os.getenv os.environ.get os.environ.pop",
        network.request: "urllib.request.Request urllib2.Request connection.request urllib3.request "
        + _each("requests httpx", "get post put patch delete head request stream"),
        network.open_url: "urllib.request.urlopen urllib2.urlopen urllib.urlopen",
        network.download: "urllib.request.urlretrieve urllib.urlretrieve",
        network.connect: "socket.connect socket.connect_ex socket.create_connection socket.accept",
        network.transmit: "socket.send socket.sendall socket.sendto",
        network.open_database: "sqlite3.connect aiosqlite.connect duckdb.connect sqlalchemy.create_engine",
    }
)

COMPUTES = by_name(
    {
        file_functions.as_path(file_functions.join): "pathlib.Path pathlib.PurePath pathlib.PosixPath",
        file_functions.as_path(file_functions.on_subject(file_functions.join)): "path.joinpath",
        file_functions.as_path(
            file_functions.on_subject(file_functions.absolute)
        ): "path.resolve path.absolute",
        file_functions.as_path(file_functions.on_subject(file_functions.expand_home)): "path.expanduser",
        file_functions.as_path(file_functions.home): "pathlib.Path.home",
        file_functions.as_path(file_functions.working_folder): "pathlib.Path.cwd",
        file_functions.on_subject(file_functions.paths_in): "path.iterdir path.glob path.rglob",
        file_functions.on_subject(processes.same): "path.as_posix",
        file_functions.paths_in: "os.scandir",
        file_functions.join: "os.path.join",
        file_functions.absolute: "os.path.abspath os.path.realpath",
        file_functions.expand_home: "os.path.expanduser os.path.expandvars glob.escape",
        file_functions.parent: "os.path.dirname",
        file_functions.working_folder: "os.getcwd",
        file_functions.temp_folder: "tempfile.gettempdir",
        file_functions.scratch: _each(
            "tempfile", "mkdtemp mkstemp mktemp TemporaryDirectory NamedTemporaryFile"
        ),
        file_functions.names_in: "os.listdir",
        file_functions.matching: "glob.glob glob.iglob",
        file_functions.walk: "os.walk",
        file_functions.standard_input: "input sys.stdin.read sys.stdin.readline sys.stdin.readlines"
        " sys.stdin.buffer.read",
        processes.show: "print pprint.pprint sys.stdout.write sys.stderr.write sys.stdout.buffer.write",
        processes.same: "str bytes list tuple set sorted reversed iter compile os.fspath os.path.normpath"
        " textwrap.dedent shlex.quote sqlalchemy.text",
        processes.reshaped: "repr dict next zip map filter json.dumps json.load json.loads yaml.safe_load"
        " yaml.load tomllib.load tomllib.loads base64.b64encode base64.urlsafe_b64encode binascii.hexlify"
        " re.findall re.search re.sub re.match urllib.parse.urlencode urllib.parse.quote pprint.pformat",
        processes.decoded: "bytes.fromhex binascii.unhexlify binascii.a2b_base64 codecs.decode"
        " zlib.decompress marshal.loads "
        + _each("base64", "b64decode urlsafe_b64decode b32decode b16decode b85decode decodebytes"),
        processes.character: "chr",
        processes.words: "shlex.split",
        processes.pairs: "enumerate",
        processes.nothing: "os.stat os.environ.keys sys.exit file.close file.flush "
        + _each("path", "exists is_file is_dir stat relative_to with_suffix with_name"),
        network.session("requests"): "requests.Session requests.session httpx.Client httpx.AsyncClient"
        " aiohttp.ClientSession urllib3.PoolManager",
        network.session("connection"): "http.client.HTTPConnection http.client.HTTPSConnection",
        network.session("socket"): "socket.socket",
        network.receive: "socket.recv socket.makefile connection.getresponse",
    }
)

# Functions that change nothing, and modules that have only such functions.
HARMLESS = frozenset(
    word_list(
        "len int float bool abs min max sum round range any all type isinstance hasattr ord hex bin divmod"
        " pow dir format frozenset exit quit Exception ValueError SystemExit json re math statistics datetime"
        " time collections itertools string textwrap hashlib base64 binascii csv decimal fractions"
        " unicodedata uuid random pprint difflib ast tomllib typing fnmatch datetime.datetime os.path"
        " urllib.parse __future__"
    )
)
# Importing these changes nothing either.
STANDARD = HARMLESS | {"sys", "os", "pathlib", "glob", "io", "subprocess", "shlex", "yaml"}
