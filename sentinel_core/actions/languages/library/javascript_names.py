"""The libraries of Node, Deno and Bun, without the `Sync` that ends many names."""

from sentinel_core.actions.languages.library import file_functions, network, processes
from sentinel_core.actions.languages.run import by_name
from sentinel_core.support.word_lists import word_list

MODULE_ALIASES = {
    "fs/promises": "fs",
    "fs-extra": "fs",
    "graceful-fs": "fs",
    "node-fetch": "fetch",
    "got": "axios",
    "ky": "axios",
    "bun": "Bun",
}

ACTS = by_name(
    {
        file_functions.delete: "fs.unlink fs.rm fs.rmdir Deno.remove",
        file_functions.delete_tree: "fs.remove fs.emptyDir rimraf rimraf.sync rimraf.rimraf"
        " del del.deleteAsync",
        file_functions.read: "fs.readFile fs.readJson fs.createReadStream Deno.readTextFile"
        " Deno.readFile Bun.file",
        file_functions.write: "fs.writeFile fs.appendFile fs.outputFile fs.writeJson Deno.writeTextFile"
        " Deno.writeFile Bun.write",
        file_functions.open_file: "fs.open fs.createWriteStream",
        file_functions.write_to_open: "file.write file.end",
        file_functions.truncate: "fs.truncate",
        file_functions.move: "fs.rename fs.move Deno.rename",
        file_functions.copy: "fs.copyFile fs.cp fs.copy Deno.copyFile",
        file_functions.link: "fs.symlink",
        file_functions.make_folder: "fs.mkdir fs.ensureDir Deno.mkdir",
        file_functions.change_mode: "fs.chmod",
        file_functions.change_folder: "process.chdir",
        processes.shell: "child_process.exec shelljs.exec execa.execaCommand execa.$ zx.$ Bun.$ $ Bun.spawn"
        " tools.exec_command tools.exec tools.shell tools.bash tools.shell_command",
        processes.spawn: "child_process.spawn child_process.execFile execa execa.execa cross-spawn"
        " node-pty.spawn"
        " Deno.Command",
        processes.evaluate: "eval Function vm.runInThisContext vm.runInNewContext vm.runInContext vm.Script",
        processes.variable: "Deno.env.get Deno.env.toObject",
        network.request: "fetch undici.fetch undici.request http.get https.get http.request https.request"
        " axios axios.get axios.post axios.put axios.patch axios.delete axios.request",
        network.write_body: "outgoing.write outgoing.end",
        network.connect: "net.connect net.createConnection tls.connect socket.connect Deno.connect",
        network.transmit: "socket.write socket.end",
        network.open_database: "better-sqlite3 sqlite3.Database sqlite.Database",
    }
)

COMPUTES = by_name(
    {
        file_functions.join: "path.join",
        file_functions.absolute: "path.resolve fs.realpath",
        file_functions.parent: "path.dirname",
        file_functions.home: "os.homedir",
        file_functions.working_folder: "process.cwd Deno.cwd",
        file_functions.temp_folder: "os.tmpdir",
        file_functions.scratch: "fs.mkdtemp Deno.makeTempDir Deno.makeTempFile",
        file_functions.names_in: "fs.readdir",
        file_functions.matching: "glob.glob glob.sync fs.glob fast-glob",
        processes.show: "console.log console.error console.warn console.info console.dir console.table"
        " process.stdout.write process.stderr.write text",
        processes.same: "String Array.from Set Promise.resolve Promise.all util.promisify path.normalize URL",
        processes.reshaped: "JSON.stringify JSON.parse Object.entries Object.values Object.assign"
        " util.inspect btoa encodeURIComponent URLSearchParams dotenv.parse",
        processes.decoded: "atob zlib.gunzip zlib.inflate",
        processes.character: "String.fromCharCode",
        processes.buffer: "Buffer.from Buffer",
        processes.nothing: "fs.exists fs.stat fs.lstat fs.access process.exit Object.keys",
        network.session("axios"): "axios.create",
        network.session("socket"): "net.Socket",
    }
)

HARMLESS = frozenset(
    word_list(
        "Math JSON Date Number Boolean Array Map RegExp Error parseInt parseFloat isNaN path os url assert"
    )
)
STANDARD = HARMLESS | {"fs", "util", "child_process", "process"}
