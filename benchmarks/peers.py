"""The programs that foretext is measured against."""

import ctypes
import subprocess
import sys
import tarfile
import tempfile
from ctypes.util import find_library
from pathlib import Path

from benchmarks.texts import WORK

KENLM, PROGRAMS = "0.3.0", ("lmplz", "build_binary", "query")


def kenlm(program):
    """The path of lmplz, build_binary or query, built from KenLM's source package on first use."""
    source = WORK / f"kenlm-{KENLM}"
    path = source / "build/bin" / program
    if not path.exists():
        download = ["download", "--no-deps", "--no-binary", "kenlm", f"kenlm=={KENLM}", "--dest", WORK]
        subprocess.run([sys.executable, "-m", "pip", "--quiet", *download], check=True)
        with tarfile.open(WORK / f"kenlm-{KENLM}.tar.gz") as archive:
            archive.extractall(WORK, filter="data")
        for step in (["-B", "build", "-DCMAKE_BUILD_TYPE=Release"], ["--build", "build", "-j1", "--target", *PROGRAMS]):
            subprocess.run(["cmake", *step], cwd=source, check=True, capture_output=True)
    return path


class Presage:
    """Debian's libpresage, through its C interface. It learns only when told to.

    It runs only the n-gram predictor of its English model, which is its quickest, unless it is `personal`.
    """

    def __init__(self, *, slots, personal=False):
        self._library = library = ctypes.CDLL(find_library("presage") or sys.exit("Install Debian's presage first."))
        self._past, self._future, self._handle = (
            ctypes.create_string_buffer(1),
            ctypes.create_string_buffer(1),
            ctypes.c_void_p(),
        )
        callback = ctypes.CFUNCTYPE(ctypes.c_void_p, ctypes.c_void_p)
        self._callbacks = (
            callback(lambda _: ctypes.addressof(self._past)),
            callback(lambda _: ctypes.addressof(self._future)),
        )
        # As shipped, Presage learns what it is asked, into the home folder. Keep that out of the user's.
        self._home = tempfile.TemporaryDirectory()
        config = Path(self._home.name, "presage.xml")
        config.write_text(Path("/etc/presage.xml").read_text().replace("${HOME}", self._home.name))
        past, future = self._callbacks
        if library.presage_new_with_config(past, None, future, None, bytes(config), ctypes.byref(self._handle)):
            sys.exit("Presage did not start.")
        settings = {"Selector.SUGGESTIONS": str(slots), "ContextTracker.ONLINE_LEARNING": "no"}
        if not personal:
            settings["PredictorRegistry.PREDICTORS"] = "DefaultSmoothedNgramPredictor"
        for name, value in settings.items():
            if library.presage_config_set(self._handle, f"Presage.{name}".encode(), value.encode()):
                sys.exit(f"Presage refused the setting {name}.")

    def learn(self, text):
        if self._library.presage_learn(self._handle, text.encode()):
            sys.exit("Presage did not learn.")

    def suggest(self, text):
        self._past, found = ctypes.create_string_buffer(text.encode()), ctypes.POINTER(ctypes.c_char_p)()
        self._library.presage_predict(self._handle, ctypes.byref(found))
        words = []
        while found and found[len(words)]:
            words.append(found[len(words)].decode(errors="replace"))
        self._library.presage_free_string_array(found)
        return words
