"""Someone who presses every key, button and menu entry that the window offers, in any order."""

import random
from collections import Counter, deque

from PySide6.QtCore import QEvent, QPoint, QPointF, Qt
from PySide6.QtGui import QAction, QHelpEvent, QKeySequence, QWheelEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractSlider,
    QApplication,
    QFileDialog,
    QLineEdit,
    QMenu,
    QPlainTextEdit,
    QScrollArea,
    QTableView,
    QWidget,
)
from shiboken6 import isValid

from banditorium.engine import library
from banditorium.gui.screens.settings.slider import Slider
from banditorium.gui.widgets.fact_text import drawn_facts
from tests.gui.user import drop_file
from tests.gui.writer import surface_of
from tests.odd_bandits import ODD_BANDITS

LEFT = Qt.MouseButton.LeftButton
NUMBERS = "0|1|2|3|5|7|10|50|200|3000|0.5|0.25|0.1|0.9|-1|1e9|1e-9|1/3|25%|2 to 4|0.1, 0.5|abc|"
WORDS = (
    "x|x^2|1-x|sin(x)|1/x|x*y|log(x)|y|beta|normal|discrete|uniform|<b>x</b>|=1+1|Arm 1| |価格|"
    "low = 0, high = 2|a = 2, b = 2|values = [1, 2], probabilities = [0.5, 0.5]"
)
SHORT = {"Runs": "2|9|20", "Rounds": "60|150|250"}
PASTES = (
    *("1\t2\n3\t4", "0.5\n0.5", "a,b\n1,2\n3,4", "\n", "x\nx^2\n1-x", "1\t\t2", "A\tB\tC"),
    "state\tprobability\tA\tB\nx\t0.5\t1\t2\ny\t0.5\t2\t0",
)
PHRASES = (
    *("Look. ", "{round}", "{mean_1:1}", "{average_1}", "{best:arm}", "{", "}", "{x}", "\n\n"),
    *("$$x^2$$", "$$", r"\frac{a}{b}", "round > 0", "<b>価格</b>", "words " * 60),
)
PLAIN_KEYS = ("Tab", "Shift+Tab", "Return", "Del", "F2", "Ctrl+A", "Left", "Right", "Up", "Down")
LESSON_KEYS = ("PgDown",) * 10 + ("PgUp", "Ctrl+3", "Ctrl+3") * 4
"""Pressed more often in a lesson, so that pages are turned on edits."""
SIZES = ((880, 420), (911, 512), (960, 640), (1024, 768), (1280, 720), (1366, 768), (1920, 1080))
POLICY_ENDINGS = ("", "\n# a comment\n", "\n1 / 0\n", "\ndef broken(:\n")


class RandomUser:
    """It reads and writes files only in `folder`."""

    def __init__(self, seed, folder):
        self.random, self.folder = random.Random(seed), folder
        self.window = None
        self.history, self.pressed = deque(maxlen=12), Counter()
        for number, text in enumerate(ODD_BANDITS.values()):
            (folder / f"odd-{number}.toml").write_text(text, "utf-8")
        (folder / "table.csv").write_text("p;Low;High\n0,5;1;0\n0,5;1;3\n", "utf-8")
        (folder / "damaged.toml").write_text("[bandit\n", "utf-8")
        self._starter = (library.RESOURCES / "starter_policy.py").read_text("utf-8")
        (folder / "class.d").mkdir(exist_ok=True)  # with an ending, so that it is also dropped
        for number, ending in enumerate(POLICY_ENDINGS):
            (folder / "class.d" / f"{number}.py").write_text(self._starter + ending, "utf-8")
        self.edit_policy()

    def act(self):
        if dialogs := self.visible(QFileDialog):
            self.name_file(dialogs[0])
        elif isinstance(menu := QApplication.activePopupWidget(), QMenu):
            self.use_menu(menu)
        else:
            if QApplication.activeWindow() is not self.window:
                self.window.activateWindow()  # off screen, there is no window manager to do it
                QApplication.processEvents()
            weights = {
                self.press_key: 34,
                self.click_button: 24,
                self.drag: 10,
                self.drag_number: 6,
                self.type_in_field: 8,
                self.shorten_experiment: 3,
                self.type_in_cell: 8,
                self.type_in_box: 8,
                self.click_number: 5,
                self.open_menu_bar: 4,
                self.hover: 4,
                self.turn_wheel: 2,
                self.paste: 2,
                self.drop: 1,
                self.resize: 0.5,
                self.edit_policy: 0.2,
            }
            while self.random.choices([*weights], [*weights.values()])[0]() is False:
                pass  # there was nothing of that kind on screen

    def note(self, kind, name=""):
        self.history.append(f"{kind} {name}")
        self.pressed[kind, name] += 1

    def visible(self, kind):
        return [w for w in self.window.findChildren(kind) if w.isVisible() and w.isEnabled()]

    def scroll_to(self, widget):
        for area in self.visible(QScrollArea):
            if area.isAncestorOf(widget):
                area.ensureWidgetVisible(widget)

    def press(self, key):
        pressed = QKeySequence(key)[0]
        target = QApplication.focusWidget() or self.window
        QTest.keyClick(target, pressed.key(), pressed.keyboardModifiers())

    def press_key(self):
        owners = [self.window, self.window.screens.current]
        if self.window.appearance.writing:
            owners.append(self.window.writer.panel)
        actions = [action for owner in owners for action in owner.actions() if action.shortcuts()]
        keys = [self.random.choice(action.shortcuts()) for action in actions if self.wants(action)]
        session = self.window.session
        keys += [
            *PLAIN_KEYS,
            "Ctrl+B",
            *LESSON_KEYS * bool(session.progress.lesson),
            *["Z"] * 5 * bool(session.kept.sets),
        ]
        key = QKeySequence(self.random.choice(keys))
        self.note("key", key.toString())
        self.press(key)

    def wants(self, action):
        """Seldom Quit, so that a window lives long enough to get into odd states."""
        return action.menuRole() != QAction.MenuRole.QuitRole or self.random.random() < 0.05

    def click_button(self):
        buttons = self.visible(QAbstractButton)
        answers = [button for button in buttons if self.window.banner.isAncestorOf(button)]
        button = self.random.choice(answers if answers and self.random.random() < 0.5 else buttons)
        self.note("button", button.accessibleName())
        self.scroll_to(button)
        (QTest.mouseClick if self.random.random() < 0.95 else QTest.mouseDClick)(button, LEFT)

    def open_menu_bar(self):
        bar = self.window.menus
        if not bar.isVisible() or bar.isNativeMenuBar():
            return False
        action = self.random.choice(bar.actions())
        self.note("menu", action.text())
        QTest.mouseClick(bar, LEFT, pos=bar.actionGeometry(action).center())
        return True

    def use_menu(self, menu):
        entries = [a for a in menu.actions() if a.text() and a.isEnabled() and self.wants(a)]
        if not entries or self.random.random() < 0.05:
            self.note("menu", "Esc")
            QTest.keyClick(menu, Qt.Key.Key_Escape)
            return
        entry = self.random.choice(entries)
        self.note("menu", entry.text())
        menu.setActiveAction(entry)
        if QApplication.activePopupWidget() is menu:  # a submenu opens by itself
            QTest.keyPress(menu, Qt.Key.Key_Return)
            QTest.keyRelease(self.window, Qt.Key.Key_Return)  # the menu has closed by then

    def name_file(self, dialog):
        self.note("dialog", dialog.windowTitle())
        if self.random.random() < 0.15:
            dialog.reject()
            return
        if dialog.fileMode() == QFileDialog.FileMode.Directory:
            path = self.folder / "class.d"
        elif dialog.acceptMode() == QFileDialog.AcceptMode.AcceptSave:
            kinds = self.random.choice(dialog.nameFilters())
            ending = kinds.partition("*")[2].replace(")", " ").split()[0]
            path = self.folder / f"saved-{self.random.randrange(5)}{ending}"
            dialog.setOption(QFileDialog.Option.DontConfirmOverwrite)  # Qt's own modal question
        else:
            python = "*.py" in dialog.nameFilters()[0]
            path = self.any_file(("*.py",) if python else ("*.toml", "*.csv"))
        self.history.append(path.name)
        field = dialog.findChild(QLineEdit, "fileNameEdit")
        field.setText(str(path))
        QTest.keyClick(field, Qt.Key.Key_Return)

    def any_file(self, kinds):
        return self.random.choice(sorted(p for kind in kinds for p in self.folder.glob(kind)))

    def drop(self):
        path = self.any_file(("*.*",))
        self.note("drop", path.suffix)
        self.history.append(path.name)
        drop_file(self.window, path)

    def type_in_field(self):
        if not (fields := self.visible(QLineEdit)):
            return False
        field = self.random.choice(fields)
        self.note("field", field.accessibleName())
        self.scroll_to(field)
        QTest.mouseClick(field, LEFT)
        self.type(field, NUMBERS if self.random.random() < 0.9 else WORDS)
        return True

    def shorten_experiment(self):
        """So that it ends between two actions, and its numbers can be checked."""
        fields = [it for it in self.visible(QLineEdit) if it.accessibleName() in SHORT]
        if len({field.accessibleName() for field in fields}) < len(SHORT):
            return False
        self.note("shorten the experiment")
        for field in fields:
            if isValid(field):
                field.setFocus()
                self.type(field, SHORT[field.accessibleName()])
        self.press("Ctrl+2")
        return True

    def type_in_cell(self):
        if not (views := self.visible(QTableView)):
            return False
        view = self.random.choice(views)
        self.note("cell", view.accessibleName())
        QTest.mouseClick(view.viewport(), LEFT, pos=self.point_in(view.viewport()))
        self.press("F2")
        if isinstance(field := QApplication.focusWidget(), QLineEdit):
            self.type(field, NUMBERS if self.random.random() < 0.7 else WORDS)
        return True

    def type_in_box(self):
        if not (boxes := self.visible(QPlainTextEdit)):
            return False
        box, text = self.random.choice(boxes), self.random.choice(PHRASES)
        self.note("box", box.accessibleName())
        self.history.append(repr(text[:20]))
        QTest.mouseClick(box.viewport(), LEFT, pos=self.point_in(box.viewport()))
        if self.random.random() < 0.4:
            box.selectAll()
        box.insertPlainText(text)
        if self.random.random() < 0.6:
            self.press("Esc")
        return True

    def click_number(self):
        panes = [pane for pane in self.visible(QWidget) if hasattr(pane, "drawn_texts")]
        numbers = [(pane, it) for pane in panes for it in drawn_facts(pane.drawn_texts)]
        if not (numbers and self.window.appearance.writing):
            return False
        pane, number = self.random.choice(numbers)
        self.note("number", type(pane).__name__)
        at = number.box.center().toPoint()
        QTest.mouseMove(surface_of(pane), at)
        QTest.mouseClick(surface_of(pane), LEFT, pos=at)
        return True

    def type(self, field, choices):
        text = self.random.choice(choices.split("|"))
        self.history.append(repr(text))
        field.selectAll()
        QTest.keyClick(field, Qt.Key.Key_Backspace)
        field.insert(text)  # QTest types only ASCII
        if self.random.random() < 0.85:
            self.press(self.random.choice(("Return", "Return", "Tab", "Esc")))

    def paste(self):
        text = self.random.choice(PASTES)
        self.note("paste", repr(text))
        QApplication.clipboard().setText(text)
        self.press("Ctrl+V")

    def point_in(self, widget):
        width, height = max(widget.width(), 1), max(widget.height(), 1)
        return QPoint(self.random.randrange(width), self.random.randrange(height))

    def any_spot(self, kind):
        """What is on top at a random place, or else a slider, which is easy to miss."""
        sliders = self.visible(QAbstractSlider)
        if sliders and self.random.random() < 0.1:
            widget = self.random.choice(sliders)
            at = self.point_in(widget)
        else:
            at = self.point_in(self.window)
            widget = self.window.childAt(at) or self.window
            at = widget.mapFrom(self.window, at)
        self.note(kind, type(widget).__name__)
        return widget, at

    def drag(self):
        widget, at = self.any_spot("drag")
        QTest.mousePress(widget, LEFT, pos=at)
        for _ in range(self.random.choice((0, 0, 3))):
            at += QPoint(self.random.randint(-40, 40), self.random.randint(-60, 60))
            QTest.mouseMove(widget, at)
        QTest.mouseRelease(widget, LEFT, pos=at)

    def drag_number(self):
        """With pauses, so that curves come in meanwhile, and now and then a key in mid-drag."""
        if not (sliders := self.visible(Slider)):
            return False
        slider = self.random.choice(sliders)
        self.note("slider", slider.accessibleName())
        self.scroll_to(slider)
        at = self.point_in(slider)
        QTest.mousePress(slider, LEFT, pos=at)
        for _ in range(self.random.randrange(5)):
            at += QPoint(self.random.randint(-60, 60), self.random.randint(-9, 9))
            QTest.mouseMove(slider, at)
            QTest.qWait(self.random.choice((0, 0, 80)))
            if not isValid(slider):
                return True
            if self.random.random() < 0.1:
                self.press(self.random.choice(("Esc", "Esc", "N", "Ctrl+2")))
        QTest.mouseRelease(slider, LEFT, pos=at)
        return True

    def hover(self):
        widget, at = self.any_spot("hover")
        QTest.mouseMove(widget, at)
        QApplication.sendEvent(widget, QHelpEvent(QEvent.Type.ToolTip, at, widget.mapToGlobal(at)))

    def turn_wheel(self):
        widget, at = self.any_spot("wheel")
        turn = QPoint(0, self.random.choice((-1200, -120, 120, 1200)))
        how = Qt.MouseButton.NoButton, Qt.KeyboardModifier.NoModifier, Qt.ScrollPhase.NoScrollPhase
        places = QPointF(at), QPointF(QWidget.mapToGlobal(widget, at))
        QApplication.sendEvent(widget, QWheelEvent(*places, QPoint(), turn, *how, False))

    def resize(self):
        size = self.random.choice(SIZES)
        self.note("resize", size)
        self.window.resize(*size)

    def edit_policy(self):
        self.note("edit the policy")
        text = self._starter + self.random.choice(POLICY_ENDINGS)
        (self.folder / "mine.py").write_text(text, "utf-8")
