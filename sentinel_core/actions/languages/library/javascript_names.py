"""The libraries of Node, Deno and Bun, without the `Sync` that ends many names."""

from sentinel_core.actions.languages.library import files, network, processes
from sentinel_core.actions.languages.run import by_name
from sentinel_core.support.word_lists import names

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
        files.delete: "fs.unlink fs.rm fs.rmdir Deno.remove",
        files.delete_tree: "fs.remove fs.emptyDir rimraf rimraf.sync rimraf.rimraf del del.deleteAsync",
        files.read: "fs.readFile fs.readJson fs.createReadStream Deno.readTextFile Deno.readFile Bun.file",
        files.write: "fs.writeFile fs.appendFile fs.outputFile fs.writeJson Deno.writeTextFile"
        " Deno.writeFile Bun.write",
        files.open_file: "fs.open fs.createWriteStream",
        files.write_to_open: "file.write file.end",
        files.truncate: "fs.truncate",
        files.move: "fs.rename fs.move Deno.rename",
        files.copy: "fs.copyFile fs.cp fs.copy Deno.copyFile",
        files.link: "fs.symlink",
        files.make_folder: "fs.mkdir fs.ensureDir Deno.mkdir",
        files.change_mode: "fs.chmod",
        files.change_folder: "process.chdir",
        processes.shell: "child_process.exec shelljs.exec execa.execaCommand execa.$ zx.$ Bun.$ $ Bun.spawn"
        " tools.exec_command tools.exec tools.shell tools.bash tools.shell_command",
        processes.spawn: "child_process.spawn child_process.execFile execa execa.execa cross-spawn"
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
        files.join: "path.join",
        files.absolute: "path.resolve fs.realpath",
        files.parent: "path.dirname",
        files.home: "os.homedir",
        files.working_folder: "process.cwd Deno.cwd",
        files.temp_folder: "os.tmpdir",
        files.scratch: "fs.mkdtemp Deno.makeTempDir Deno.makeTempFile",
        files.names_in: "fs.readdir",
        files.matching: "glob.glob glob.sync fs.glob fast-glob",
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
    names("Math JSON Date Number Boolean Array Map RegExp Error parseInt parseFloat isNaN path os url assert")
)
STANDARD = HARMLESS | {"fs", "util", "child_process", "process"}
