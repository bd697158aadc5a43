"""What goes into the app, and what is left out.

PyInstaller follows import statements. That finds neither what we import by name nor what a student
will import, so our own package, Python's library, numpy and SciPy go in whole.
"""

import compileall
import re
import shutil
import sys
import sysconfig
import tomllib
from collections.abc import Iterable, Iterator
from functools import cache
from importlib import metadata
from importlib.util import find_spec
from pathlib import Path, PurePath
from py_compile import PycInvalidationMode

from packaging.requirements import Requirement

from .places import ROOT, copy_folder

# Of these we use a small part, which PyInstaller finds from `_PARTS` and the window's imports.
_IN_PART = ("PIL", "PySide6", "shiboken6", "pyqtgraph", "tqdm")
_PARTS = ("PIL.Image", "pyqtgraph", "tqdm", "PySide6.QtOpenGL", "PySide6.QtOpenGLWidgets")
_LEFT_OUT = (
    *("_pyrepl", "_tkinter", "antigravity", "curses", "dbm", "distutils", "ensurepip", "idlelib"),
    *("lib2to3", "pydoc_data", "readline", "test", "tkinter", "turtle", "turtledemo", "venv"),
    *("numpy._pyinstaller", "numpy.distutils", "psygnal._pyinstaller_util"),
    *("scipy.datasets", "scipy.misc"),
    *("PIL._avif", "PIL._imagingcms", "PIL._imagingft", "PIL._imagingtk", "PIL._webp"),
    *("PIL.ImageQt", "PySide6.QtNetwork", "PySide6.QtTest", "PySide6.QtUiTools"),
)
_NO_CODE = {"tests", "test", "conftest", "__main__", "__pycache__", "_examples"}
_QT_PLUGINS = re.compile(
    r"platforms/(lib)?q(cocoa|offscreen|wayland|windows|xcb)\b|imageformats/(lib)?q(jpeg|svg)\b"
    r"|platforminputcontexts/lib(compose|ibus)|platformthemes/libqxdg|libxdg-shell|iconengines/"
    r"|styles/|wayland-decoration-client/"
)
# Only the plugins that are left out need these libraries.
_UNUSED = re.compile(
    r"Qt6?(Egl|Network|Pdf|Qml|Quick|VirtualKeyboard|WlShell)|opengl32sw|PySide6/.*translations/"
)
# Of Linux's own libraries, these are Python's and those that a desktop may lack. The others must
# be the desktop's, to suit its fonts, settings and drivers.
_FROM_LINUX = re.compile(
    r"lib(xcb-|xkbcommon|python|bz2|crypto|expat|ffi|lzma|mpdec|sqlite|ssl|uuid|zstd)"
)


@cache
def distributions() -> dict[str, metadata.Distribution]:
    """The project's dependencies and theirs."""
    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    found, waiting = {}, [*project["dependencies"]]
    while waiting:
        needed = Requirement(waiting.pop())
        if not needed.marker or needed.marker.evaluate({"extra": ""}):
            each = metadata.distribution(needed.name)
            found[each.name] = each
            waiting += each.requires or []
    return dict(sorted(found.items()))


def modules() -> list[str]:
    library = Path(sysconfig.get_path("stdlib"))
    packages = (library / name for name in sys.stdlib_module_names)
    files = [file.relative_to(library) for folder in packages for file in folder.rglob("*.py")]
    ours = "".join(file.read_text(encoding="utf-8") for file in (ROOT / "gui").rglob("*.py"))
    names = {
        *filter(find_spec, sys.stdlib_module_names),
        *_module_names(files),
        *_module_names(_whole_files()),
    }
    names |= {*_PARTS, *re.findall(rf"from ((?:{'|'.join(_IN_PART)})[.\w]*) import", ours)}
    left_out = tuple(f"{name}." for name in _LEFT_OUT)
    return sorted(name for name in names if not f"{name}.".startswith(left_out))


def excluded_modules() -> list[str]:
    """With all that is only installed for development, which a library may import if it can."""
    owners = metadata.packages_distributions()
    others = (name for name in owners if not distributions().keys() & owners[name])
    return sorted({*_LEFT_OUT, *others} - (sys.stdlib_module_names - {*_LEFT_OUT}))


def data_files() -> list[tuple[str, str]]:
    """Each with its folder in the app. PyInstaller knows the other libraries' own."""
    wanted = (".ttf", ".txt")
    return [
        (str(file.locate()), str(file.parent))
        for each in distributions().values()
        for file in each.files or []
        if (file.parts[0] in ("latex2mathml", "ziafont", "ziamath") and file.suffix in wanted)
        or file.match("*.dist-info/METADATA")  # About shows the versions
    ]


def copy_our_package(folder: Path) -> None:
    """As the wheel has it. The source gives a traceback its lines."""
    shutil.rmtree(folder, ignore_errors=True)
    for name in ("engine", "gui", "resources"):
        copy_folder(ROOT / name, folder / name)
    shutil.copy(ROOT / "main.py", folder)
    (folder / "__init__.py").touch()
    # Installing changes the files' times, after which Python would compile them at every start.
    unchecked = PycInvalidationMode.UNCHECKED_HASH
    if not compileall.compile_dir(folder, quiet=1, ddir=folder.name, invalidation_mode=unchecked):
        sys.exit("The source does not compile.")


def is_needed(place: str, source: str) -> bool:
    """Of a file that PyInstaller would copy from `source` to `place` in the app."""
    path = PurePath(place).as_posix()
    if path.startswith("PySide6/") and "/plugins/" in path:
        return bool(_QT_PLUGINS.search(path))
    if is_from_linux(source):
        return bool(_FROM_LINUX.match(path))
    return not _UNUSED.search(path)


def is_from_linux(source: str) -> bool:
    return bool(re.fullmatch(r"(/usr)?/lib(64)?(/[^/]+-linux-gnu)?/[^/]+", source))


def _whole_files() -> Iterator[PurePath]:
    for each in distributions().values():
        yield from (file for file in each.files or [] if file.parts[0] not in _IN_PART)


def _module_names(files: Iterable[PurePath]) -> Iterator[str]:
    for file in files:
        parts = *file.parts[:-1], file.name.partition(".")[0]
        is_code = file.suffix in (".py", ".pyd", ".so") and not _NO_CODE & {*parts}
        if is_code and all(re.fullmatch(r"\w+", part) for part in parts):
            yield ".".join(parts).removesuffix(".__init__")
