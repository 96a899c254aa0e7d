"""Spreads a large history over the processor's cores."""

import gc
import multiprocessing
import os
import signal
from collections.abc import Iterator, Sequence
from contextlib import suppress
from multiprocessing.connection import Connection, wait
from typing import Any

from installers.replay.judging import Replayer, Setting
from installers.replay.results import Batch
from installers.replay.sources import Transcript
from sentinel_core.errors import SentinelError

# Less than this is done before another process has started.
_BYTES_PER_WORKER = 2 * 2**20
_MOST_WORKERS = 8
# At the usual 700, looking for cycles among the rows of a transcript takes a twentieth of the time.
_OBJECTS_BETWEEN_COLLECTIONS = 50_000


def batches(transcripts: Sequence[Transcript], setting: Setting, jobs: int | None = None) -> Iterator[Batch]:
    size = sum(transcript.size for transcript in transcripts)
    jobs = min(len(transcripts), jobs or min(os.cpu_count() or 1, _MOST_WORKERS, size // _BYTES_PER_WORKER))
    return _in_parallel(_shares(transcripts, jobs), setting) if jobs > 1 else _in_turn(transcripts, setting)


def _in_turn(transcripts: Sequence[Transcript], setting: Setting) -> Iterator[Batch]:
    replayer = Replayer(setting)
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    for transcript in transcripts:
        yield from replayer.batches(transcript)


def _shares(transcripts: Sequence[Transcript], count: int) -> list[list[Transcript]]:
    shares: list[list[Transcript]] = [[] for _ in range(count)]
    sizes = [0] * count
    for transcript in sorted(transcripts, key=lambda transcript: -transcript.size):
        lightest = sizes.index(min(sizes))
        shares[lightest].append(transcript)
        sizes[lightest] += transcript.size
    return shares


def _in_parallel(shares: list[list[Transcript]], setting: Setting) -> Iterator[Batch]:
    """A pipe for each worker holds it back while the reader is slow, and ends it if the reader dies."""
    spawner = multiprocessing.get_context("spawn")
    running: dict[Any, multiprocessing.process.BaseProcess] = {}
    try:
        for share in shares:
            reader, writer = spawner.Pipe(duplex=False)
            process = spawner.Process(target=_work, args=(share, setting, writer), daemon=True)
            process.start()
            running[reader] = process
            writer.close()
        while running:
            ready: Any = wait(running)
            for reader in ready:
                try:
                    yield reader.recv()
                except EOFError:
                    ended = running.pop(reader)
                    ended.join()
                    if ended.exitcode:
                        raise SentinelError(
                            f"a replay process ended with status {ended.exitcode}; try --jobs 1"
                        ) from None
    finally:
        for left in running.values():
            left.kill()
            left.join()


def _work(share: list[Transcript], setting: Setting, writer: Connection) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # The parent answers Ctrl-C.
    with suppress(BrokenPipeError):
        for batch in _in_turn(share, setting):
            writer.send(batch)
